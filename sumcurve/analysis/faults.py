"""Gross faults, counted in topics: no summary, an invention, or the source handed back.

They are rare, so spread over the conditions they seldom reach significance in any one. Counting
the topics that have one at all shows them from five topics on.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sumcurve.analysis.frames import CLEAN, Level
from sumcurve.analysis.gaps import Verdict
from sumcurve.analysis.pair import Pair, Scores
from sumcurve.analysis.sides import Side
from sumcurve.analysis.statistics import TIE

FEWEST_FAULTS = 5
"""Also the threshold of McNemar's statistic, which equal systems reach about once in 80."""
_COPIED_SHARE = 0.8
TOO_LONG = 2
"""Times the budget. A last sentence that runs past a small budget is no fault."""


class Fault(NamedTuple):
    finding: str
    """As in: it has … in 9 of 20 topics."""
    metric: str
    statistic: str


NO_SUMMARY = Fault("no whole summary", "answered", "value")
INVENTION = Fault("an invented name or number", "unsupported", "invented")
COPY = Fault("a summary as long as its source", "words", "value")


@dataclass(frozen=True, eq=False)
class FaultCount:
    """One fault, in A and in B."""

    fault: Fault
    levels: Sequence[Level]
    a: np.ndarray
    b: np.ndarray
    """`fault_sizes` on the shared topics. Each is NaN where either is unknown."""
    more_answers: int
    """1 if A has more answers for a topic than B, and so more chances to err; -1 if B has."""

    @property
    def topics(self) -> int:
        return int((~np.isnan(self.a)).any(axis=0).sum())

    @property
    def ours(self) -> int:
        return int(has_fault(self.a).sum())

    @property
    def theirs(self) -> int:
        return int(has_fault(self.b).sum())

    @property
    def loss(self) -> float:
        """In the metric's units, in the condition where it is largest."""
        known = (~np.isnan(self.a)).sum(axis=1).clip(min=1)
        return float((np.nansum(self.a - self.b, axis=1) / known).max())

    @cached_property
    def differences(self) -> np.ndarray:
        """For each topic, 1 if only A has the fault, -1 if only B has, and else 0."""
        return has_fault(self.a).astype(float) - has_fault(self.b)

    @property
    def excess(self) -> float:
        """McNemar's statistic, negative if B has more. Against none, it is the count of topics."""
        total = self.differences.sum()
        return float(total * abs(total) / max(np.abs(self.differences).sum(), 1))

    @property
    def verdict(self) -> Verdict:
        if self.excess >= FEWEST_FAULTS and self.more_answers <= 0:
            return Verdict.WORSE
        if self.excess <= -FEWEST_FAULTS and self.more_answers >= 0:
            return Verdict.BETTER
        return Verdict.UNSURE if self.differences.any() else Verdict.SAME


def fault_counts(pair: Pair, a: Side, levels: Sequence[Level] | None = None) -> list[FaultCount]:
    """The faults that either side has, by default in any condition that the two share."""
    counts = (fault_count(pair, a, fault, levels) for fault in (NO_SUMMARY, INVENTION, COPY))
    return [count for count in counts if count.ours or count.theirs]


def fault_count(
    pair: Pair, a: Side, fault: Fault, levels: Sequence[Level] | None = None
) -> FaultCount:
    b, levels = pair.other(a), levels or pair.levels
    if fault is COPY:
        levels = [at for at in levels if at == CLEAN]
    if pair.obstacle or (fault is not COPY and fault.metric not in pair.metrics):
        levels = []
    ours, theirs = (
        fault_sizes(pair.scores, side, fault, levels)[:, pair.positions[side]] for side in (a, b)
    )
    unknown = np.isnan(ours - theirs)
    ours[unknown] = theirs[unknown] = np.nan
    more = sum(a.answers_at(level) - b.answers_at(level) for level in levels)
    return FaultCount(fault, levels, ours, theirs, int(np.sign(more)))


def fault_sizes(scores: Scores, side: Side, fault: Fault, levels: Sequence[Level]) -> np.ndarray:
    """A row for each level, and a column for each of the side's own topics. 0 is no fault."""
    sizes = np.empty((len(levels), len(side.study.topics)))
    for row, level in zip(sizes, levels, strict=True):
        if fault is COPY:
            row[:] = _is_copy(scores, side, level)
        else:
            values = scores.values(side, fault.metric, fault.statistic, [level])
            row[:] = 1 - values if fault is NO_SUMMARY else values
    return sizes


def has_fault(sizes: np.ndarray) -> np.ndarray:
    """For each topic, in any condition."""
    return (sizes > TIE).any(axis=0)


def _is_copy(scores: Scores, side: Side, level: Level) -> np.ndarray:
    words, inside = (scores.figure(side, name, [level]) for name in ("words", "scored_words"))
    is_long = words > TOO_LONG * inside
    if not is_long.any():
        return is_long
    source = np.array([topic.words for topic in side.study.topic_infos(scores.db)])
    return is_long & (words >= _COPIED_SHARE * source)
