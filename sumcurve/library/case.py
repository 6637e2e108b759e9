"""One topic in one condition: the stored summaries, with where each sentence came from."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from store.connection import Database
from store.corpora import get_topic
from store.records import Cell, Condition, Place, unpack
from store.results import get_cell, get_input
from sumcurve.engine.plan import ORIGINAL_CONDITION
from sumcurve.library.corpora import as_topic
from sumcurve.library.study import Study
from sumcurve.metrics.rouge.scorer import RougeScorer
from sumcurve.noise.model import NoisyTopic, Sentence
from sumcurve.noise.packing import unpack_input


@dataclass(frozen=True)
class Choice:
    """One system's summary of one input."""

    cell: Cell | None
    source: NoisyTopic | None

    @cached_property
    def detail(self) -> dict[str, Any]:
        """The fields of the system's `Summary`. Empty for an imported or failed one."""
        return unpack(self.cell.detail) if self.cell and self.cell.detail else {}

    @cached_property
    def indices(self) -> list[int | None]:
        """An imported sentence has one only where the input has the very same text."""
        if "indices" in self.detail:
            return self.detail["indices"]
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
        lines = self.cell.summary.split("\n") if self.cell else []
        return [line for line in lines if line.strip()]


class Case:
    def __init__(self, db: Database, study: Study, topic: str, condition: Condition) -> None:
        self.study, self.condition = study, condition
        self._db, self._position = db, study.topics.index(topic)
        self.topic = as_topic(get_topic(db, study.run.corpus_id, self._position))
        _, self.rouge = study.plan.scoring.for_topic(self.topic.references)
        self.scorer = RougeScorer(self.topic.references, self.rouge, self.topic.language)
        self._inputs = {each: self._input(each) for each in (ORIGINAL_CONDITION, condition)}

    def clean(self, system: str) -> Choice:
        return self._choice(system, ORIGINAL_CONDITION)

    def noisy(self, system: str) -> Choice:
        return self._choice(system, self.condition)

    def _choice(self, system: str, condition: Condition) -> Choice:
        place = Place(self._position, system, *condition)
        return Choice(get_cell(self._db, self.study.run.id, place), self._inputs[condition])

    def _input(self, condition: Condition) -> NoisyTopic | None:
        stored = get_input(self._db, self.study.run.id, self._position, condition)
        return unpack_input(stored.body, self.topic.sentences) if stored else None
