"""Luhn: a sentence is as good as its densest cluster of frequent content words."""

from itertools import chain

import numpy as np

from summarizers.budget import Budget
from summarizers.extract import Extract
from summarizers.selection import rank, take
from summarizers.text.source import Source

_MIN_OCCURRENCES = 2


def scores(source: Source, significant: float, gap: int) -> np.ndarray:
    distinct = source.distinct
    terms = np.fromiter(
        map(distinct.vocabulary.__getitem__, chain.from_iterable(distinct.terms)), dtype=np.int64
    )
    rows = np.repeat(np.arange(len(distinct)), list(map(len, distinct.terms)))
    frequencies = np.bincount(terms, source.copies[rows], len(distinct.vocabulary))
    frequencies = frequencies * ~distinct.is_stop
    places = np.flatnonzero(frequencies[terms] >= _least_frequency(frequencies, significant))

    opens_cluster = np.ones(len(places), dtype=bool)
    opens_cluster[1:] = (np.diff(places) > gap + 1) | (np.diff(rows[places]) > 0)
    firsts = np.flatnonzero(opens_cluster)
    sizes = np.diff(firsts, append=len(places))
    spans = places[firsts + sizes - 1] - places[firsts] + 1
    factors = np.zeros(len(distinct))
    np.maximum.at(factors, rows[places[firsts]], sizes**2 / spans)
    return factors[source.rows]


def summarize(source: Source, budget: Budget, significant: float, gap: int) -> Extract:
    return Extract(take(source, rank(source, scores(source, significant, gap)), budget))


def _least_frequency(frequencies: np.ndarray, share: float) -> float:
    """That of the last word within the commonest `share` of the content words."""
    descending = np.sort(frequencies[frequencies > 0])[::-1]
    commonest = descending[: max(1, round(share * len(descending)))]
    return max(commonest[-1] if len(commonest) else 0, _MIN_OCCURRENCES)
