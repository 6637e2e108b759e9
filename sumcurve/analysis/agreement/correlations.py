"""Correlations of two columns of values, with intervals that resample whole topics."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from sumcurve.analysis.statistics import ALPHA, SEED, TIE

RESAMPLES = 1000
_NUMBERS_A_BLOCK = 2_000_000
_FEWEST_POINTS = 3
# With fewer, the resamples are too much alike for their spread to mean anything.
_FEWEST_TOPICS = 5


class Correlation(NamedTuple):
    value: float
    low: float = np.nan
    high: float = np.nan


class Correlations(NamedTuple):
    spearman: Correlation
    pearson: Correlation
    points: int


def spearman(a: np.ndarray, b: np.ndarray) -> float:
    """Without an interval, and so quick enough to rank many metrics by."""
    if len(a) < _FEWEST_POINTS:
        return np.nan
    weights = np.ones((1, len(a)))
    return float(_pearson(_Ties(a).ranks(weights), _Ties(b).ranks(weights), weights)[0])


def of_summaries(a: np.ndarray, b: np.ndarray, topics: np.ndarray) -> Correlations:
    """`topics` numbers each summary's topic, from 0 and without gaps."""
    draws = _draws(topics)
    blocks = np.array_split(draws, min(len(draws), 1 + len(draws) * len(a) // _NUMBERS_A_BLOCK))
    ties, found = [_Ties(a), _Ties(b)], []
    for block in blocks:
        weights = block[:, topics]
        x, y = (each.ranks(weights) for each in ties)
        found.append([_pearson(x, y, weights), _pearson(a, b, weights)])
    return _with_intervals(np.concatenate(found, axis=1), len(a))


def of_systems(
    a: np.ndarray, b: np.ndarray, topics: np.ndarray, systems: np.ndarray
) -> Correlations:
    """Of the systems' means. The systems themselves are not resampled."""
    from scipy.stats import rankdata

    draws = _draws(topics)
    counts, *sums = (
        draws @ sparse.csr_array((values, (topics, systems))) for values in (np.ones(len(a)), a, b)
    )
    present = counts > 0
    with np.errstate(invalid="ignore"):
        means = [_rounded(total / counts) for total in sums]
    ranks = [rankdata(each, axis=1, nan_policy="omit") for each in means]
    found = [_pearson(np.nan_to_num(x), np.nan_to_num(y), present) for x, y in (ranks, means)]
    return _with_intervals(np.array(found), counts.shape[1])


class _Ties:
    """A column's distinct values, sorted once for every resample."""

    def __init__(self, values: np.ndarray) -> None:
        self._groups = np.unique(_rounded(values), return_inverse=True)[1]
        self._members = sparse.csr_array(
            (np.ones(len(values)), (np.arange(len(values)), self._groups))
        )

    def ranks(self, weights: np.ndarray) -> np.ndarray:
        """As if each value were there as often as its weight says. Ties share their mean rank."""
        sizes = weights @ self._members
        return (sizes.cumsum(axis=1) - sizes / 2)[:, self._groups]


def _draws(topics: np.ndarray) -> np.ndarray:
    """How often each topic is drawn. The first row is the sample itself."""
    size = topics.max() + 1
    resamples = RESAMPLES if size >= _FEWEST_TOPICS else 0
    drawn = np.random.default_rng(SEED).multinomial(size, np.full(size, 1 / size), resamples)
    return np.vstack([np.ones(size), drawn])


def _pearson(a: np.ndarray, b: np.ndarray, weights: np.ndarray) -> np.ndarray:
    shares = weights / weights.sum(axis=1, keepdims=True)
    x, y = (each - (shares * each).sum(axis=1, keepdims=True) for each in (a, b))
    spreads = [np.sqrt((shares * each**2).sum(axis=1)) for each in (x, y)]
    scale = np.where(np.minimum(*spreads) > TIE, spreads[0] * spreads[1], np.nan)
    return ((shares * x * y).sum(axis=1) / scale).clip(-1, 1)


def _rounded(values: np.ndarray) -> np.ndarray:
    """So that the order of a sum breaks no tie."""
    return values.round(10)


def _with_intervals(found: np.ndarray, points: int) -> Correlations:
    def bounded(values: np.ndarray) -> Correlation:
        resampled = values[1:][np.isfinite(values[1:])]
        if points < _FEWEST_POINTS or np.isnan(values[0]):
            return Correlation(np.nan)
        if not len(resampled):
            return Correlation(float(values[0]))
        low, high = np.quantile(resampled, [ALPHA / 2, 1 - ALPHA / 2])
        return Correlation(float(values[0]), float(low), float(high))

    return Correlations(bounded(found[0]), bounded(found[1]), points)
