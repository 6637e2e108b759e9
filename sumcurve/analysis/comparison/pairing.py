"""The topics that several runs share. A topic is known by its text, whatever it is called."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sumcurve.library.study import Study

Level = tuple[str, float]


@dataclass(frozen=True)
class Pairing:
    studies: Sequence[Study]
    positions: np.ndarray
    """Runs by shared topics: where each run has the topic, in the first run's order."""

    @classmethod
    def of(cls, *studies: Study) -> "Pairing":
        partners = np.array([_partners(studies[0], study) for study in studies], dtype=int)
        return cls(studies, partners[:, (partners >= 0).all(axis=0)])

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
    def repeated(self) -> int:
        """Shared topics that have the text of an earlier one."""
        contents = _contents(self.studies[0])
        return len(self) - len({contents[position] for position in self.positions[0].tolist()})

    @property
    def levels(self) -> list[Level]:
        first, *others = self.studies
        return [level for level in first.levels if all(level in s.levels for s in others)]


def _partners(ours: Study, theirs: Study) -> list[int]:
    """For each of our topics, the position of theirs with the same text, or -1. One to one."""
    keys = list(zip(_contents(ours), ours.topics, strict=True))
    unclaimed = {key: n for n, key in enumerate(zip(_contents(theirs), theirs.topics, strict=True))}
    # Among topics with one text, those with the same id also had the same noise.
    found = [unclaimed.pop(key, -1) for key in keys]
    spare: dict[str, deque[int]] = defaultdict(deque)
    for (content, _), position in unclaimed.items():
        spare[content].append(position)
    return [
        spare[content].popleft() if position < 0 and spare.get(content) else position
        for (content, _), position in zip(keys, found, strict=True)
    ]


def _contents(study: Study) -> list[str]:
    return [f"{study.plan.corpus_hash}/{name}" for name in study.topics]
