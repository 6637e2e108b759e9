"""Results slice by slice. A slice is the topics that have one value in one column."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import stdtr

from sumcurve.analysis.gaps import Gap, tested_gaps
from sumcurve.analysis.statistics import TIE, estimate
from sumcurve.library.results.slices import Slice

FEWEST_TOPICS = 5
_MOST_SLICES = 200
_SHUFFLES = 999
_NUMBERS_A_BLOCK = 2_000_000


def gaps_by_slice(slices: Sequence[Slice], positions: np.ndarray, gap: Gap) -> dict[str, Gap]:
    """The gap within each slice, by its label, the worst for A first. They are one family.

    `positions` says which of the run's topics the gap's values are of.
    """
    names, members = _usable(slices, positions, gap.a - gap.b)
    ours, theirs = (np.where(members, values, np.nan) for values in (gap.a, gap.b))
    gaps = tested_gaps(ours, theirs, gap.direction)
    return dict(sorted(zip(names, gaps, strict=True), key=lambda each: each[1].gains.mean()))


def losses_by_slice(slices: Sequence[Slice], losses: np.ndarray, sign: int = 1) -> pd.DataFrame:
    """slice, value, low, high, topics, elsewhere and p, the largest of `sign` × value first.

    p is for a slice's mean against that of all other topics, corrected over the slices.
    """
    names, members = _usable(slices, np.arange(len(losses)), losses)
    present = ~np.isnan(losses)
    values, inside = losses[present], members[:, present]
    rows = pd.DataFrame(
        {
            "slice": names,
            **estimate(np.where(members, losses, np.nan))._asdict(),
            "elsewhere": (~inside @ values) / (~inside).sum(axis=1),
            "p": unlike_the_rest(values, inside) if names else [],
        }
    )
    return rows.sort_values("value", ascending=sign < 0, kind="stable")


def unlike_the_rest(values: np.ndarray, members: np.ndarray) -> np.ndarray:
    """Westfall and Young's test: how often any slice is as unusual once the topics are shuffled."""
    chance, centred, weights = np.random.default_rng(0), values - values.mean(), members.T * 1.0
    observed, lowest = _welch(centred[None], weights)[0], []
    block = max(1, _NUMBERS_A_BLOCK // len(values))
    for start in range(0, _SHUFFLES, block):
        shuffled = chance.permuted(np.tile(centred, (min(block, _SHUFFLES - start), 1)), axis=1)
        lowest.append(_welch(shuffled, weights).min(axis=1))
    as_unusual = np.concatenate(lowest)[:, None] <= observed * (1 + 1e-6)
    return (1 + as_unusual.sum(axis=0)) / (1 + _SHUFFLES)


def _welch(rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Welch's p for each row and slice. It puts slices of any size and spread on one scale."""
    inside = weights.sum(axis=0), rows @ weights, rows**2 @ weights
    whole = rows.shape[1], rows[0].sum(), (rows[0] ** 2).sum()
    outside = [total - part for total, part in zip(whole, inside, strict=True)]
    means, errors, freedoms = [], [], []
    for count, total, squares in (inside, outside):
        means.append(total / count)
        errors.append(((squares - total**2 / count) / (count - 1) / count).clip(min=TIE**2))
        freedoms.append(errors[-1] ** 2 / (count - 1))
    error = errors[0] + errors[1]
    t = np.abs(means[0] - means[1]) / np.sqrt(error)
    return 2 * stdtr(error**2 / (freedoms[0] + freedoms[1]), -t)


def _usable(
    slices: Sequence[Slice], positions: np.ndarray, values: np.ndarray
) -> tuple[list[str], np.ndarray]:
    """The largest of those with enough scored topics inside and outside, and their members."""
    scored = set(positions[~np.isnan(values)].tolist())
    sizes = [len(scored.intersection(each.positions)) for each in slices]
    usable = [n for n, size in enumerate(sizes) if min(size, len(scored) - size) >= FEWEST_TOPICS]
    kept = [slices[n] for n in sorted(usable, key=lambda n: -sizes[n])[:_MOST_SLICES]]
    members = np.array([np.isin(positions, each.positions) for each in kept], dtype=bool)
    return [each.label for each in kept], members.reshape(len(kept), len(values))
