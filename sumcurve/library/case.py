"""One topic in one condition: the stored summaries, with where each sentence came from."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from store.connection import Database
from store.corpora import get_topic
from store.records import Condition, Place, unpack
from store.results import get_input, get_summary, get_values
from sumcurve.engine.plan import ORIGINAL_CONDITION
from sumcurve.library.study import Study
from sumcurve.metrics.rouge.scorer import RougeScorer
from sumcurve.noise.model import NoisyTopic, Sentence
from sumcurve.noise.packing import unpack_input
from sumcurve.summary import Summary
from sumcurve.topic import as_topic


@dataclass(frozen=True)
class Choice:
    """One system's summary of one input."""

    source: NoisyTopic | None
    summary: Summary | None = None
    """None if the cell is missing, or failed."""
    error: str | None = None
    values: dict[str, dict[str, float]] = field(default_factory=dict)
    """By metric, the diagnostic ones too, and then by field."""
    details: dict[str, Any] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    """Both by scorer, which is named as its metric is if it has only one."""

    @property
    def detail(self) -> dict[str, Any]:
        return self.summary.detail if self.summary else {}

    @cached_property
    def indices(self) -> list[int | None]:
        """An imported sentence has one only where the input has the very same text."""
        if self.summary and self.summary.indices is not None:
            return list(self.summary.indices)
        sentences = self.source.sentences if self.source else []
        first = {sentence.text: index for index, sentence in reversed(list(enumerate(sentences)))}
        return [first.get(line.strip()) for line in self._lines]

    @cached_property
    def sentences(self) -> list[Sentence]:
        return [
            self.source.sentences[index]
            if self.source and index is not None
            else Sentence(line, "", None)
            for index, line in zip(self.indices, self._lines, strict=True)
        ]

    @property
    def _lines(self) -> list[str]:
        return self.summary.sentences if self.summary else []


class Case:
    def __init__(self, db: Database, study: Study, topic: str, condition: Condition) -> None:
        self.study, self.condition = study, condition
        self._db, self._position = db, study.topics.index(topic)
        self.topic = as_topic(get_topic(db, study.run.corpus_id, self._position))
        _, self.rouge = study.plan.scoring.for_topic(self.topic.references, self.topic.language)
        self.scorer = RougeScorer(self.topic.references, self.rouge, self.topic.language)
        self._inputs = {each: self._input(each) for each in (ORIGINAL_CONDITION, condition)}

    def clean(self, system: str) -> Choice:
        return self._choice(system, ORIGINAL_CONDITION)

    def noisy(self, system: str) -> Choice:
        return self._choice(system, self.condition)

    def _choice(self, system: str, condition: Condition) -> Choice:
        place = Place(self._position, system, *condition)
        db, run_id, source = self._db, self.study.run.id, self._inputs[condition]
        stored = get_summary(db, run_id, place)
        if stored is None or stored.error is not None:
            return Choice(source, error=stored and stored.error)
        choice = Choice(source, Summary.read(stored))
        for scorer in self.study.plan.scorers:
            if found := get_values(db, run_id, place, scorer.spec):
                choice.values.update(scorer.named(list(found.numbers)))
                if found.detail:
                    choice.details[scorer.spec] = unpack(found.detail)
                if found.error is not None:
                    choice.failures[scorer.spec] = found.error
        return choice

    def _input(self, condition: Condition) -> NoisyTopic | None:
        stored = get_input(self._db, self.study.run.id, self._position, condition)
        return unpack_input(stored.body, self.topic.sentences) if stored else None
