"""The base of all that computes metrics. Most scorers have one metric; ROUGE has several."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

from sumcurve.attribution import Support, attribute
from sumcurve.backends.cache import Usage
from sumcurve.backends.component import Component, each_or_its_error
from sumcurve.metrics.budget import within_budget
from sumcurve.metrics.metric import VALUE, Metric
from sumcurve.noise.model import NoisyTopic
from sumcurve.summary import Summary
from summarizers.budget import Budget


class Reads(StrEnum):
    """What a value depends on, besides the summary's text and the language."""

    REFERENCES = "references"
    SOURCE = "source"
    INPUT = "input"
    """The noisy input, and with it the summary's indices."""
    CLEAN_SUMMARY = "clean summary"
    BUDGET = "budget"
    ANSWER = "answer"
    """The text as the system returned it, and its outcome."""
    TOPIC = "topic"
    """The topic's id and fields."""
    FACTS = "facts"
    USAGE = "usage"
    """What the answer took: its seconds, tokens and cost."""


@dataclass(frozen=True)
class Subject:
    """A summary to score. A scorer uses only the parts that it says it reads."""

    summary: Summary
    language: str
    references: list[str]
    source: list[list[str]]
    """The clean documents."""
    input: NoisyTopic
    clean_summary: Summary | None
    """The same system's summary of the clean documents."""
    budget: Budget
    cut: int | None = None
    """The word at which ROUGE stops reading."""
    topic_id: str = ""
    fields: dict[str, str] = field(default_factory=dict)
    """The columns that the corpus keeps with the topic."""
    facts: list[str] = field(default_factory=list)
    """What a summary must mention."""

    @cached_property
    def credited(self) -> list[str]:
        """The part of the summary that can earn credit. It reads the budget."""
        return within_budget(self.summary.sentences, self.budget, self.language)

    @cached_property
    def supports(self) -> list[list[Support]]:
        """What each sentence rests on. It reads the input and the clean summary."""
        return attribute(self.summary, self.input.sentences, self.language, self.clean_summary)


class Values(NamedTuple):
    numbers: dict[str, dict[str, float]]
    """By metric, then by statistic. One that does not apply to this summary is left out."""
    detail: Any = None
    """JSON for the Topic page, such as marked words or a judge's reason."""


class Scorer(Component, ABC):
    reads: frozenset[Reads] = frozenset()
    needs_summary = True
    """False if `score` also takes an empty, refused or malformed answer."""

    @property
    @abstractmethod
    def metrics(self) -> list[Metric]:
        """A single metric is named `self.spec.key`."""

    @abstractmethod
    def score(self, subject: Subject) -> Values:
        """An exception makes a failed value."""

    def score_all(self, subjects: Sequence[Subject]) -> Iterator[tuple[int, Values | Exception]]:
        """Each result with its subject's index, in any order, as soon as it is there."""
        return each_or_its_error(self.score, subjects)

    def evaluate(self, subjects: Sequence[Subject]) -> Iterator[tuple[int, Values | Exception]]:
        """As `score_all`, under the rule that saying nothing never wins. Runs call this."""
        to_score = []
        for index, subject in enumerate(subjects):
            if self.needs_summary and not subject.summary.sentences:
                yield index, self.without_summary(subject)
            else:
                to_score.append(index)
        for number, result in self.score_all([subjects[index] for index in to_score]):
            yield to_score[number], result

    def without_summary(self, subject: Subject) -> Values:
        """The worst value of each credit metric, and none of any other."""
        return Values(
            {
                metric.name: dict.fromkeys(metric.statistics, metric.worst)
                for metric in self.metrics
                if metric.role == "credit" and metric.worst is not None and not metric.is_diagnostic
            }
        )

    def usage(self, input_words: float, summary_words: float) -> Usage:
        """About what an endpoint would charge for one value."""
        return Usage()

    def single(self, value: float, detail: Any = None) -> Values:
        return Values({self.spec.key: {VALUE: value}}, detail)
