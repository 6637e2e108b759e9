"""Intervals and paired tests. A row is one thing measured, a column one topic, NaN a gap."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit, ndtr, ndtri, stdtrit

ALPHA = 0.05
RESAMPLES = 2000
FLIPS = 9999
# Scores have five decimals, so anything smaller is rounding in a sum.
TIE = 1e-10
SEED = 2016
_MOST_BOOTSTRAPPED = 2000
_MOST_ENUMERATED = 13
_MOST_FLIPPED = 200
_ROWS_A_BLOCK = 200
# Under this, too few random flips are as extreme to count on.
_RARE = 0.005
# No family of tests is so large that a p under this could fail.
_NEGLIGIBLE = 1e-8
_TILTED_FLIPS = 2000
POWER = 0.8


class Estimates(NamedTuple):
    value: np.ndarray
    low: np.ndarray
    high: np.ndarray
    topics: np.ndarray


def estimate(values: np.ndarray, base: np.ndarray | None = None) -> Estimates:
    """Each row's mean with its 95% interval or, given `base`, the ratio of the two means."""
    if base is None and values.shape[1] > _MOST_BOOTSTRAPPED and np.isfinite(values).all():
        mean, size = values.mean(axis=1), values.shape[1]
        margin = _margin(values - mean[:, None])
        return Estimates(mean, mean - margin, mean + margin, np.full(len(values), size))
    base = np.ones_like(values) if base is None else base
    present = ~np.isnan(values + base)
    topics = present.sum(axis=1)
    results = np.full((3, len(values)), np.nan)
    for size in np.unique(topics[topics > 0]).tolist():
        rows = topics == size
        above, below = values[rows], base[rows]
        if size < values.shape[1]:
            above, below = (side[present[rows]].reshape(-1, size) for side in (above, below))
        with np.errstate(divide="ignore", invalid="ignore"):
            results[0, rows] = ratio = above.sum(axis=1) / below.sum(axis=1)
            if size > _MOST_BOOTSTRAPPED:
                results[1:, rows] = _student(above, below, ratio)
            elif size > 1:
                results[1:, rows] = _bootstrap(above, below)
    value, low, high = np.where(np.isfinite(results), results, np.nan)
    return Estimates(value, low, high, topics)


def paired_p_values(differences: np.ndarray) -> np.ndarray:
    """Two-sided permutation test of each row's mean against zero, by flipping signs."""
    differs = np.abs(differences) > TIE
    cleaned = differences if differs.all() else np.where(differs, differences, 0.0)
    sizes = differs.sum(axis=1)
    totals = np.abs(cleaned.sum(axis=1))
    deviations = totals / np.sqrt(np.einsum("ij,ij->i", cleaned, cleaned)).clip(min=TIE)
    # Hoeffding's bound, which is never too low.
    bounds = 2 * np.exp(-(deviations**2) / 2)
    p_values = np.where(sizes > _MOST_FLIPPED, 2 * ndtr(-deviations), bounds)
    sampled = (sizes > _MOST_ENUMERATED) & (sizes <= _MOST_FLIPPED) & (bounds > _NEGLIGIBLE)
    for rows, signs in (
        (sizes <= _MOST_ENUMERATED, _all_signs),
        (sampled & (bounds >= _RARE), _random_signs),
    ):
        if rows.any():
            p_values[rows] = _share_as_extreme(cleaned[rows], totals[rows], signs())
    for row in np.flatnonzero(sampled & (p_values < _RARE)):
        p_values[row] = _rare_share(cleaned[row], totals[row])
    return p_values


def fewest_topics(tests: int) -> int:
    """On fewer, even a win on every topic fails Holm's correction for this many tests."""
    return math.floor(math.log2(tests / ALPHA)) + 2


def topics_to_show(differences: np.ndarray, tests: int) -> int | None:
    """About how many topics show a mean difference like this one, four times in five."""
    if len(differences) < 3 or abs(differences.mean()) <= TIE:
        return None
    deviations = ndtri(1 - ALPHA / tests / 2) + ndtri(POWER)
    # The flips spread as the differences do around zero, not around their mean.
    needed = deviations**2 * (differences**2).mean() / differences.mean() ** 2
    # From so few topics, one figure is all that can be known.
    return int(float(f"{needed:.1g}"))


def holm(p_values: np.ndarray) -> np.ndarray:
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return adjusted.clip(max=1)


def _bootstrap(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """Hesterberg's expanded percentiles: the plain ones cover too little on few topics."""
    size = above.shape[1]
    tail = ndtr(np.sqrt(size / (size - 1)) * stdtrit(size - 1, ALPHA / 2))
    weights = _resamples(size)
    return np.quantile((above @ weights) / (below @ weights), [tail, 1 - tail], axis=1)


def _student(above: np.ndarray, below: np.ndarray, ratio: np.ndarray) -> np.ndarray:
    margin = _margin(above - ratio[:, None] * below) / below.mean(axis=1)
    return np.array([ratio - margin, ratio + margin])


def _margin(residuals: np.ndarray) -> np.ndarray:
    """Half of each row's t interval. A row sums to 0."""
    size = residuals.shape[1]
    variances = np.einsum("ij,ij->i", residuals, residuals) / (size - 1)
    return stdtrit(size - 1, 1 - ALPHA / 2) * np.sqrt(variances / size)


@lru_cache(maxsize=8)
def _resamples(size: int) -> np.ndarray:
    """How often each topic is drawn, in each resample."""
    draws = np.random.default_rng(SEED).integers(size, size=(size, RESAMPLES))
    slots = (draws * RESAMPLES + np.arange(RESAMPLES)).ravel()
    return np.bincount(slots, minlength=size * RESAMPLES).reshape(size, RESAMPLES).astype(float)


@lru_cache(maxsize=1)
def _all_signs() -> np.ndarray:
    bits = np.arange(2**_MOST_ENUMERATED) >> np.arange(_MOST_ENUMERATED)[:, None] & 1
    return 1.0 - 2 * bits


@lru_cache(maxsize=1)
def _random_signs() -> np.ndarray:
    signs = np.random.default_rng(SEED).choice([-1.0, 1.0], size=(_MOST_FLIPPED, FLIPS + 1))
    # The observed signs count as one arrangement, so that p is never 0.
    signs[:, 0] = 1
    return signs


def _share_as_extreme(cleaned: np.ndarray, totals: np.ndarray, signs: np.ndarray) -> np.ndarray:
    # Ties cannot be flipped. Sorting them away also makes p independent of the topics' order.
    width = int(np.count_nonzero(cleaned, axis=1).max())
    sizes = -np.sort(-np.abs(cleaned), axis=1)[:, :width]
    shares = []
    for start in range(0, len(sizes), _ROWS_A_BLOCK):
        block = slice(start, start + _ROWS_A_BLOCK)
        sums = np.abs(sizes[block] @ signs[:width])
        shares.append((sums >= totals[block, None] - TIE).mean(axis=1))
    return np.concatenate(shares)


def _rare_share(differences: np.ndarray, total: float) -> float:
    """A small p by importance sampling: signs lean towards `total`, and are weighted back."""
    sizes = np.sort(np.abs(differences[differences != 0]))
    tilt = 0.0
    # Newton's steps to the lean at which `total` is the mean sum. Any lean would be unbiased.
    for _ in range(6):
        leans = np.tanh(tilt * sizes)
        tilt += (total - sizes @ leans) / max(sizes**2 @ (1 - leans**2), TIE**2)
    sums = 2 * sizes @ (_uniforms()[: len(sizes)] < expit(2 * tilt * sizes)[:, None]) - sizes.sum()
    log_scale = (np.logaddexp(tilt * sizes, -tilt * sizes) - math.log(2)).sum()
    share = 2 * np.exp(log_scale - tilt * sums[sums >= total - TIE]).sum() / _TILTED_FLIPS
    return max(float(share), 2.0 ** (1 - len(sizes)))


@lru_cache(maxsize=1)
def _uniforms() -> np.ndarray:
    return np.random.default_rng(SEED).random((_MOST_FLIPPED, _TILTED_FLIPS))
