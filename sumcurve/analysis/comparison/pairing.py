"""The topics that several runs share. A topic is known by its text, whatever it is called."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from store.connection import Database
from sumcurve.analysis.frames import Level
from sumcurve.library.results.study import Study

_Key = tuple[str, str]
"""A topic's content and its id."""


@dataclass(frozen=True)
class Pairing:
    studies: Sequence[Study]
    positions: np.ndarray
    """Runs by shared topics: where each run has the topic, in the first run's order."""
    repeated: int
    """Shared topics that have the text of an earlier one."""

    @classmethod
    def of(cls, db: Database, *studies: Study) -> "Pairing":
        # Most weeks have the same corpus, which is then read once.
        kinds = [(study.run.corpus_id, len(study.topics), study.where) for study in studies]
        read = {
            kind: [(t.documents_hash + t.references_hash, t.name) for t in study.topic_infos(db)]
            for kind, study in dict(zip(kinds, studies, strict=True)).items()
        }
        keys = [read[kind] for kind in kinds]
        partners = np.array([_partners(keys[0], theirs) for theirs in keys], dtype=int)
        positions = partners[:, (partners >= 0).all(axis=0)]
        texts = {keys[0][position][0] for position in positions[0].tolist()}
        return cls(studies, positions, positions.shape[1] - len(texts))

    def __len__(self) -> int:
        return self.positions.shape[1]

    @cached_property
    def names(self) -> list[list[str]]:
        """Each run's ids for the shared topics."""
        pairs = zip(self.studies, self.positions.tolist(), strict=True)
        return [[study.topics[position] for position in row] for study, row in pairs]

    @property
    def renamed(self) -> int:
        """Shared topics with more than one id. The id seeds a topic's noise."""
        return sum(len(set(names)) > 1 for names in zip(*self.names, strict=True))

    @property
    def levels(self) -> list[Level]:
        first, *others = self.studies
        return [level for level in first.levels if all(level in s.levels for s in others)]


def _partners(keys: list[_Key], theirs: list[_Key]) -> list[int]:
    """For each of our topics, the position of theirs with the same text, or -1. One to one."""
    unclaimed = {key: position for position, key in enumerate(theirs)}
    # Among topics with one text, those with the same id also had the same noise.
    found = [unclaimed.pop(key, -1) for key in keys]
    spare: dict[str, deque[int]] = defaultdict(deque)
    for (content, _), position in unclaimed.items():
        spare[content].append(position)
    return [
        spare[content].popleft() if position < 0 and spare.get(content) else position
        for (content, _), position in zip(keys, found, strict=True)
    ]
