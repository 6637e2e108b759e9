"""One topic in one condition: the stored summaries, with where each sentence came from."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from store.connection import Database
from store.corpora import get_topic
from store.records import Condition, Place, unpack
from store.results import get_input, get_summary, get_values
from sumcurve.attribution import Support, attribute
from sumcurve.engine.plan import ORIGINAL_CONDITION
from sumcurve.library.results.study import Study
from sumcurve.metrics.detail import Detail
from sumcurve.metrics.diagnostics.tracing import Attributed
from sumcurve.metrics.metric import RESTORED, Metric
from sumcurve.metrics.rouge.scorer import RougeScorer
from sumcurve.noise.model import NoisyTopic, Sentence
from sumcurve.noise.packing import unpack_input
from sumcurve.summary import Summary
from sumcurve.topic import as_topic
from summarizers.denoise.reasons import Dropped

__all__ = ["Case", "Choice", "Condition", "topic_titles"]

_TITLE_COLUMNS = ("title", "headline", "subject")


@dataclass(frozen=True)
class Choice:
    """One system's summary of one input."""

    input: NoisyTopic | None
    language: str
    summary: Summary | None = None
    """None if the cell is missing, or failed."""
    error: str | None = None
    values: dict[str, dict[str, float]] = field(default_factory=dict)
    """By metric, the diagnostic ones too, and then by field."""
    details: dict[str, Detail] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    """Both by scorer, which is named as its metric is if it has only one."""

    @property
    def sentences(self) -> list[str]:
        return self.summary.sentences if self.summary else []

    @property
    def passages(self) -> list[Sentence]:
        """The input's sentences."""
        return self.input.sentences if self.input else []

    @property
    def detail(self) -> dict[str, Any]:
        return self.summary.detail if self.summary else {}

    @cached_property
    def supports(self) -> list[list[Support]]:
        if not (self.summary and self.input):
            return [[] for _ in self.sentences]
        return attribute(self.summary, self.input.sentences, self.language)

    @property
    def attributed(self) -> Attributed:
        return Attributed(self.sentences, self.supports, self.passages)

    @cached_property
    def dropped(self) -> list[Dropped] | None:
        """None unless the system has `denoise=true`."""
        rows = self.detail.get("dropped")
        return None if rows is None else [Dropped(*row) for row in rows]

    def quoted(self, number: int) -> Sentence | None:
        """The input's sentence, if the summary's is just that."""
        place = self.attributed.quoted(number, self.language)
        return None if place is None else self.passages[place]

    def value(self, metric: Metric, field: str) -> float:
        return self.values.get(metric.name, {}).get(field, math.nan)

    def restored_value(self, metric: Metric, field: str) -> float | None:
        """Of the same sentences without their word errors."""
        return self.values.get(metric.name + RESTORED, {}).get(field)


class Case:
    def __init__(self, db: Database, study: Study, topic: str, condition: Condition) -> None:
        self.study, self.condition = study, condition
        self._db, self._position = db, study.topics.index(topic)
        self.topic = as_topic(get_topic(db, study.run.corpus_id, self._position))
        self._inputs = {each: self._input(each) for each in (ORIGINAL_CONDITION, condition)}

    @cached_property
    def scorer(self) -> RougeScorer | None:
        references, language = self.topic.references, self.topic.language
        if not references:
            return None
        _, settings = self.study.plan.scoring.for_topic(references, language)
        return RougeScorer(references, settings, language)

    def clean(self, system: str) -> Choice:
        return self._choice(system, ORIGINAL_CONDITION)

    def noisy(self, system: str) -> Choice:
        return self._choice(system, self.condition)

    def _choice(self, system: str, condition: Condition) -> Choice:
        place = Place(self._position, system, *condition)
        db, run_id, source = self._db, self.study.run.id, self._inputs[condition]
        stored = get_summary(db, run_id, place)
        if stored is None or stored.error is not None:
            return Choice(source, self.topic.language, error=stored and stored.error)
        choice = Choice(source, self.topic.language, Summary.read(stored))
        for scorer in self.study.plan.scorers:
            if found := get_values(db, run_id, place, scorer.spec):
                choice.values.update(scorer.named(list(found.numbers)))
                if found.detail:
                    choice.details[scorer.spec] = Detail.read(unpack(found.detail))
                if found.error is not None:
                    choice.failures[scorer.spec] = found.error
        return choice

    def _input(self, condition: Condition) -> NoisyTopic | None:
        stored = get_input(self._db, self.study.run.id, self._position, condition)
        return unpack_input(stored.body, self.topic.sentences) if stored else None


def topic_titles(db: Database, study: Study) -> dict[str, str]:
    """By topic, where the corpus has a column for them."""
    titles = {}
    for facts in study.topic_infos(db):
        columns = {name.casefold(): text for name, text in facts.fields.items()}
        title = next(filter(None, map(columns.get, _TITLE_COLUMNS)), facts.name)
        if title != facts.name:
            titles[facts.name] = title
    return titles
