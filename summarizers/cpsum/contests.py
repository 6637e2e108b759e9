"""How often each of a topic's bigrams beat each other one, counted when it is asked for."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from summarizers.cpsum.background import Background, stretches
from summarizers.text.keys import find


class _ByPair(NamedTuple):
    """Some of `width` bigrams, a stretch a pair."""

    starts: np.ndarray
    columns: np.ndarray
    width: int

    @classmethod
    def of(cls, by_bigram: sparse.csr_array) -> "_ByPair":
        """Sorting numbers made of pair and bigram is thrice as fast as `tocsc`."""
        (width, count), pairs = by_bigram.shape, by_bigram.indices
        bits = width.bit_length()
        kind = np.uint32 if count << bits < 2**32 else np.uint64
        bigrams = np.repeat(np.arange(width, dtype=kind), np.diff(by_bigram.indptr))
        entries = np.sort(pairs.astype(kind) << bits | bigrams)
        starts = np.cumsum(np.bincount(pairs + 1, minlength=count + 1), dtype=np.int32)
        return cls(starts, (entries & (2**bits - 1)).astype(np.int32), width)

    def counts_in(self, pairs: sparse.csr_array) -> np.ndarray:
        """For each row of pairs and each bigram, how many of those pairs have it.

        A sparse product gives the same, but takes two passes to find out which counts are 0.
        """
        entries, starts = stretches(self.starts, pairs.indices)
        repeated = np.ones(len(entries), np.int32), self.columns[entries], starts[pairs.indptr]
        return sparse.csr_array(repeated, shape=(pairs.shape[0], self.width)).toarray()


class Contests:
    """Rows and columns are the bigrams at `places`."""

    def __init__(self, background: Background, places: np.ndarray) -> None:
        self._background, self._places, commons = background, places, background.commons
        self._columns = find(commons.places, places)
        self._common = np.flatnonzero(self._columns >= 0)
        self._rare = np.flatnonzero(self._columns < 0)
        self._common_wins = commons.wins
        self.kept = background.kept(places)
        self.was_kept = self.kept.sign()
        self._rare_kept = self.was_kept[self._rare]
        self.kept_by_pair = _ByPair.of(self.kept)
        self._rare_left = _ByPair.of(background.left(places[self._rare]))
        self._common_left = _ByPair(commons.starts, commons.columns, len(commons.places))

    def wins(self, rows: np.ndarray) -> np.ndarray:
        """Of those rows over every bigram, outside any context."""
        columns = self._columns[rows]
        over_commons = np.empty((len(rows), self._common_left.width), dtype=np.int32)
        over_commons[columns >= 0] = self._common_wins[columns[columns >= 0]]
        over_commons[columns < 0] = self._common_left.counts_in(self.kept[rows[columns < 0]])
        return self._joined(self.kept[rows], over_commons)

    def losses(self, rows: np.ndarray) -> np.ndarray:
        """Of those rows to every bigram, outside any context."""
        background, places, columns = self._background, self._places[rows], self._columns[rows]
        losses = np.empty((len(rows), len(self._places)), dtype=np.int32)
        losses[columns < 0] = self.kept_by_pair.counts_in(background.left(places[columns < 0]))
        common = np.flatnonzero(columns >= 0)
        for row, pairs in zip(common, background.left(places[common]).toarray(), strict=True):
            losses[row, self._rare] = self._rare_kept @ pairs
            losses[row, self._common] = self._common_wins[self._columns[self._common], columns[row]]
        return losses

    def left_out(self, pairs: sparse.csr_array) -> np.ndarray:
        """For each row of pairs and each bigram: how many of those pairs left it out."""
        return self._joined(pairs, self._common_left.counts_in(pairs))

    def _joined(self, pairs: sparse.csr_array, of_commons: np.ndarray) -> np.ndarray:
        """`left_out`, given the counts for all the background's common bigrams."""
        counts = np.empty((pairs.shape[0], len(self._places)), dtype=np.int32)
        counts[:, self._rare] = self._rare_left.counts_in(pairs)
        counts[:, self._common] = of_commons[:, self._columns[self._common]]
        return counts
