"""What a system loses to noise, and how much of that its twin with a filter wins back."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sumcurve.analysis.compare import Comparison
from sumcurve.analysis.frames import CLEAN, Level, topic_means
from sumcurve.analysis.gaps import Gap, Verdict, tested_gaps
from sumcurve.analysis.relatives import twins
from sumcurve.analysis.sides import Side
from sumcurve.analysis.statistics import Estimates, estimate


@dataclass(frozen=True)
class Recovery:
    """Of one system, or of the mean of several. All its figures are over the same topics."""

    sides: list[Side]
    clean: np.ndarray
    noisy: np.ndarray
    twin_clean: np.ndarray
    twin_noisy: np.ndarray
    gain: Gap
    """The twin against its system, under the noise."""

    @property
    def share(self) -> Estimates:
        """The part of the loss that the twin wins back. Below 0, it adds to the loss."""
        return estimate((self.twin_noisy - self.noisy)[None], (self.clean - self.noisy)[None])

    @property
    def change_on_original(self) -> float:
        return float(np.nanmean(self.twin_clean - self.clean))


def loss_of(comparison: Comparison, side: Side, metric: str, levels: Sequence[Level]) -> Gap:
    """The side at the mean of these levels (A) against itself on the original (B)."""
    if len(levels) == 1:
        return comparison.losses(side, metric)[levels[0]]
    noisy, clean = (comparison.values(side, metric, *each) for each in (levels, [CLEAN]))
    return tested_gaps(noisy, clean, comparison.metrics[metric].direction)[0]


def recoveries(
    comparison: Comparison, metric: str, levels: Sequence[Level], setting: str
) -> dict[Side, Recovery | None]:
    """For each system that has a twin with this filter.

    It is None where the loss may be chance, since a share of such a loss would mean nothing.
    """
    study = comparison.sides[0].study
    found: dict[Side, Recovery | None] = {}
    for system, filtered in twins(study, setting).items():
        side, twin = Side(study, system), Side(study, filtered)
        rows = [comparison.values(s, metric, *n) for s in (side, twin) for n in ([CLEAN], levels)]
        has_all = ~np.isnan(rows).any(axis=0)
        if side.is_oracle or not has_all.any():
            continue
        found[side] = None
        if loss_of(comparison, side, metric, levels).verdict is Verdict.WORSE:
            clean, noisy, twin_clean, twin_noisy = np.where(has_all, rows, np.nan)
            gain = comparison.gap(twin, side, metric, *levels)
            found[side] = Recovery([side], clean, noisy, twin_clean, twin_noisy, gain)
    return found


def pooled(several: Sequence[Recovery]) -> Recovery:
    """Their mean on each topic."""
    if len(several) == 1:
        return several[0]
    rows = np.array([(r.clean, r.noisy, r.twin_clean, r.twin_noisy) for r in several])
    clean, noisy, twin_clean, twin_noisy = (topic_means(rows[:, n])[0] for n in range(4))
    (gain,) = tested_gaps(twin_noisy, noisy, several[0].gain.direction)
    sides = [side for each in several for side in each.sides]
    return Recovery(sides, clean, noisy, twin_clean, twin_noisy, gain)
