"""SumBasic: cover the likeliest word, then square the probabilities of the words just used."""

from collections.abc import Iterator

import numpy as np

from summarizers.budget import Budget
from summarizers.extract import Extract
from summarizers.selection import rank, settle, take
from summarizers.text.source import Source


def summarize(source: Source, budget: Budget) -> Extract:
    return Extract(take(source, _greedy(source), budget))


def _greedy(source: Source) -> Iterator[int]:
    counts = source.distinct.content_counts
    lengths = np.maximum(counts.sum(axis=1), 1)
    frequencies = source.copies @ counts
    probabilities = frequencies / (frequencies.sum() or 1)
    is_free = np.ones(len(source), dtype=bool)
    while is_free.any():
        is_on_offer = np.bincount(source.rows, is_free) @ counts > 0
        is_likeliest = settle(probabilities * is_on_offer) == 1
        is_eligible = is_free & (counts @ is_likeliest > 0)[source.rows]
        means = (counts @ probabilities / lengths)[source.rows]
        index = rank(source, np.where(is_eligible, means, -np.inf), is_free)[0]
        yield index
        is_free[index] = False
        row = source.rows[index]
        probabilities[counts.indices[counts.indptr[row] : counts.indptr[row + 1]]] **= 2
