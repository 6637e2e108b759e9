"""Zopf's sentence similarity (equation 10), and the order in which equation 9 picks copies."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from summarizers.errors import InputError
from summarizers.text.analysis import Analysis
from summarizers.text.source import Source

MEAN_SIMILARITY = "mean similarity"
MAX_SENTENCES = 10_000
_BLOCK_CELLS = 500_000
_REMEMBERED_CELLS = 25_000_000


class Picks(NamedTuple):
    rows: list[int]
    mean_before: float
    mean_after: float
    """Over all pairs of two sentences of the collection, copies included."""


def least_central(source: Source, count: int) -> Picks:
    """`count` rows, each with the least summed similarity to the collection as it has grown."""
    similarities = _similarities(source.distinct, tuple(source.copies))
    sums, copies, rows = similarities.sums.copy(), source.copies.copy(), []
    for _ in range(count):
        rows.append(int(sums.argmin()))
        sums += similarities.row(rows[-1])
        copies[rows[-1]] += 1
    return Picks(rows, _mean(similarities.sums, source.copies), _mean(sums, copies))


class _Similarities:
    """The mean of TF-IDF cosine and Jaccard. A large topic's matrix is never held whole."""

    def __init__(self, distinct: Analysis, copies: tuple[float, ...]) -> None:
        size = len(distinct)
        if size > MAX_SENTENCES:
            raise InputError(
                f"This noise takes at most {MAX_SENTENCES:,} distinct sentences a topic; "
                f"this one has {size:,}."
            )
        self._vectors, self._has_term = distinct.vectors, distinct.counts.sign()
        self._vectors_by_term = self._vectors.T.tocsr()
        self._has_term_by_term = self._has_term.T.tocsr()
        self._remembered: dict[int, np.ndarray] = {}
        self._room = _REMEMBERED_CELLS // size
        self.sums = np.empty(size)
        weights, step = np.array(copies), max(_BLOCK_CELLS // size, 1)
        for start in range(0, size, step):
            block = self._block(start, start + step)
            self.sums[start : start + step] = (block * weights).sum(axis=1)
            if size <= step:
                self._remembered = dict(enumerate(block))

    def row(self, row: int) -> np.ndarray:
        """The first rows to be picked are picked most often, so those are the ones remembered."""
        if row in self._remembered:
            return self._remembered[row]
        found = self._block(row, row + 1)[0]
        if len(self._remembered) < self._room:
            self._remembered[row] = found
        return found

    def _block(self, start: int, end: int) -> np.ndarray:
        term_counts = np.diff(self._has_term.indptr)
        shared = (self._has_term[start:end] @ self._has_term_by_term).toarray()
        jaccard = shared / (np.add.outer(term_counts[start:end], term_counts) - shared).clip(min=1)
        block = ((self._vectors[start:end] @ self._vectors_by_term).toarray() + jaccard) / 2
        # A sentence without words is still like its own copies; otherwise it would be the only one.
        np.fill_diagonal(block[:, start:], 1)
        return block.round(12)


_similarities = lru_cache(maxsize=1)(_Similarities)


def _mean(sums: np.ndarray, copies: np.ndarray) -> float:
    total = copies.sum()
    return float((copies @ sums - total) / max(total * (total - 1), 1))
