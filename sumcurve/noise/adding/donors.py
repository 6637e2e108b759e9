"""The topics that lend their text to another."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from random import Random

import numpy as np

from sumcurve.noise.detokenizing import detokenized
from sumcurve.topic import Topic
from summarizers.errors import InputError


class Donors(list[Topic]):
    """A run makes them once, so that a topic's noise costs no more in a large corpus."""

    def __init__(self, topics: Iterable[Topic]) -> None:
        super().__init__(map(detokenized, topics))

    @classmethod
    def of(cls, topics: Iterable[Topic]) -> "Donors":
        return topics if isinstance(topics, cls) else cls(topics)

    def draw(self, count: int, borrower: Topic, chance: Random) -> list[str]:
        """Sentences that the borrower does not have. None is drawn twice until all have been."""
        barred = [at for text in borrower.sentences for at in self._positions.get(text, ())]
        barred += self._positions_by_topic.get(borrower.id, ())
        pool = np.delete(np.arange(len(self._sentences)), barred)
        if not len(pool):
            raise InputError(
                "off-topic draws on other topics' sentences, and this corpus has none."
            )
        rounds, rest = divmod(count, len(pool))
        drawn = [*np.tile(pool, rounds), *pool[chance.sample(range(len(pool)), rest)]]
        return [self._sentences[at] for at in drawn]

    @cached_property
    def _sentences(self) -> list[str]:
        return [text for donor in self for text in donor.sentences]

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        return _positions_of(self._sentences)

    @cached_property
    def _positions_by_topic(self) -> dict[str, list[int]]:
        return _positions_of(donor.id for donor in self for _ in donor.sentences)


def _positions_of(items: Iterable[str]) -> dict[str, list[int]]:
    positions = defaultdict(list)
    for position, item in enumerate(items):
        positions[item].append(position)
    return positions
