"""One topic in one condition: the stored summaries, with where each sentence came from."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from store.connection import Database
from store.corpora import get_corpus, get_topic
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
from summarizers.budget import Budget
from summarizers.denoise.reasons import Dropped

_TITLE_COLUMNS = ("title", "headline", "subject")
_OPENING = 60


@dataclass(frozen=True)
class SystemResult:
    """What one system made of one input, and what the metrics said of it."""

    input: NoisyTopic | None
    language: str
    summary: Summary | None = None
    """None if it has not been made yet, or failed."""
    error: str | None = None
    clean_summary: Summary | None = None
    """The same system's, of the original text."""
    values: dict[str, dict[str, float]] = field(default_factory=dict)
    """By metric, the diagnostic ones too, and then by statistic."""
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
        return attribute(self.summary, self.passages, self.language, self.clean_summary)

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
        position = self.attributed.quoted(number, self.language)
        return None if position is None else self.passages[position]

    def value(self, metric: Metric, statistic: str) -> float:
        return self.values.get(metric.name, {}).get(statistic, math.nan)

    def restored_value(self, metric: Metric, statistic: str) -> float | None:
        """Of the same sentences without their word errors."""
        return self.values.get(metric.name + RESTORED, {}).get(statistic)


class Case:
    """`study` has all its run's topics, unfiltered."""

    def __init__(self, db: Database, study: Study, topic: str, condition: Condition) -> None:
        self.study, self.condition = study, condition
        self._db, self._position = db, study.topics.index(topic)
        self.topic = as_topic(get_topic(db, study.run.corpus_id, self._position))
        self._inputs = {each: self._input(each) for each in (ORIGINAL_CONDITION, condition)}

    @cached_property
    def budget(self) -> Budget:
        return self.study.plan.scoring.for_topic(self.topic.references, self.topic.language)[0]

    @cached_property
    def scorer(self) -> RougeScorer | None:
        references, language = self.topic.references, self.topic.language
        if not references:
            return None
        _, settings = self.study.plan.scoring.for_topic(references, language)
        return RougeScorer(references, settings, language)

    def clean(self, system: str, sample: int = 0) -> SystemResult:
        return self._result(Place(self._position, system, *ORIGINAL_CONDITION, sample), None)

    def noisy(self, system: str, sample: int = 0) -> SystemResult:
        """Under the case's condition, which may be the original."""
        clean = self.clean(system, sample)
        if self.condition == ORIGINAL_CONDITION:
            return clean
        return self._result(Place(self._position, system, *self.condition, sample), clean.summary)

    def _result(self, place: Place, clean: Summary | None) -> SystemResult:
        db, run_id, given = self._db, self.study.run.id, self._inputs[place.condition]
        stored = get_summary(db, run_id, place)
        if stored is None or stored.error is not None:
            return SystemResult(given, self.topic.language, error=stored and stored.error)
        result = SystemResult(given, self.topic.language, Summary.read(stored), None, clean)
        for scorer in self.study.plan.scorers:
            if found := get_values(db, run_id, place, scorer.spec):
                result.values.update(scorer.named(list(found.numbers)))
                if found.detail:
                    result.details[scorer.spec] = Detail.read(unpack(found.detail))
                if found.error is not None:
                    result.failures[scorer.spec] = found.error
        return result

    def _input(self, condition: Condition) -> NoisyTopic | None:
        stored = get_input(self._db, self.study.run.id, self._position, condition)
        return unpack_input(stored.body, self.topic.sentences) if stored else None


def detail_at(db: Database, study: Study, place: Place, metric: str) -> Detail:
    """What one metric found in one summary, without reading the topic."""
    values = get_values(db, study.run.id, place, study.plan.scorer_of(metric).spec)
    return Detail.read(unpack(values.detail)) if values and values.detail else Detail()


def corpus_credit(db: Database, study: Study) -> str:
    return get_corpus(db, study.run.corpus_id).credit


def first_words(db: Database, study: Study, topic: str) -> str:
    """They tell a reader which topic it is, where it has no title. `study` is unfiltered."""
    stored = get_topic(db, study.run.corpus_id, study.topics.index(topic))
    opening = " ".join(as_topic(stored).sentences[:3])
    return opening if len(opening) <= _OPENING else f"{opening[:_OPENING].rstrip()}…"


def topic_titles(db: Database, study: Study) -> dict[str, str]:
    """By topic, where the corpus has a column for them."""
    titles = {}
    for topic in study.topic_infos(db):
        columns = {name.casefold(): text for name, text in topic.fields.items()}
        title = next(filter(None, map(columns.get, _TITLE_COLUMNS)), topic.name)
        if title != topic.name:
            titles[topic.name] = title
    return titles
