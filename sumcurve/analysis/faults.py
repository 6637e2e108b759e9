"""Gross faults, counted in topics: no summary, an invention, bloat, or far less content.

They are rare, so spread over the conditions they seldom reach significance in any one. Counting
the topics that have one at all shows them from five or six topics on.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from sumcurve.analysis.frames import CLEAN, Level
from sumcurve.analysis.gaps import Verdict
from sumcurve.analysis.pair import ANSWERED, Pair, Scores, content_metrics
from sumcurve.analysis.sides import Side
from sumcurve.analysis.statistics import ALPHA, TIE, fewest_topics
from sumcurve.metrics.budget import TOO_LONG
from sumcurve.metrics.metric import Metric

# The tests are two-sided, so they spend half of ALPHA on "worse". The four counts share the rest.
_SHARE_OF_ALPHA = ALPHA / 2 / 4
# Of McNemar's statistic.
_THRESHOLD = ndtri(_SHARE_OF_ALPHA) ** 2
_COPIED_SHARE = 0.8
FAR_LESS = 0.5
"""Of the rival's score in the first metric of content."""


class Fault(NamedTuple):
    finding: str
    """As in: it has … in 9 of 20 topics."""
    metric: str
    statistic: str


NO_SUMMARY = Fault("no whole summary", ANSWERED, "value")
INVENTION = Fault("an invented name or number", "unsupported", "invented")
BLOAT = Fault("a summary that is padded or as long as its source", "words", "value")


@dataclass(frozen=True, eq=False)
class FaultCount:
    """One fault, in A and in B."""

    fault: Fault
    levels: Sequence[Level]
    a: np.ndarray
    b: np.ndarray
    """`fault_sizes` on the shared topics. Each is NaN where either is unknown."""
    handicap: int
    """1 if A has more chances to show the fault than B, as with more samples, and -1 if B has.
    That side's count is not held against it."""

    @property
    def topics(self) -> int:
        return int((~np.isnan(self.a)).any(axis=0).sum())

    @cached_property
    def ours(self) -> int:
        return int(has_fault(self.a).sum())

    @cached_property
    def theirs(self) -> int:
        return int(has_fault(self.b).sum())

    @cached_property
    def differences(self) -> np.ndarray:
        """For each topic, 1 if only A has the fault, -1 if only B has, and else 0."""
        return has_fault(self.a).astype(float) - has_fault(self.b)

    @property
    def excess(self) -> float:
        """McNemar's statistic, negative if B has more. Against none, it is the count of topics."""
        total = self.differences.sum()
        return float(total * abs(total) / max(np.abs(self.differences).sum(), 1))

    @cached_property
    def verdict(self) -> Verdict:
        if not self.differences.any():
            return Verdict.SAME
        threshold = _THRESHOLD if self.ours and self.theirs else fewest_faults(self.topics)
        if abs(self.excess) < threshold or self.topics < fewest_topics(1):
            return Verdict.UNSURE
        if np.sign(self.excess) == self.handicap:
            return Verdict.UNSURE
        return Verdict.WORSE if self.excess > 0 else Verdict.BETTER


def fewest_faults(topics: int) -> int:
    """Against a rival with none. At any rate of faults, chance gives so many under once in 140."""
    return 5 if topics <= 20 else 6


def fault_counts(pair: Pair, a: Side, levels: Sequence[Level] | None = None) -> list[FaultCount]:
    """The faults that either side has, by default in any condition that the two share."""
    levels = levels or pair.levels
    counts = [fault_count(pair, a, fault, levels) for fault in (NO_SUMMARY, INVENTION, BLOAT)]
    for metric in content_metrics(pair.metrics)[:1]:
        if metric.higher_is_better and metric.lowest == 0:
            counts.append(_collapses(pair, a, metric, levels))
    return [count for count in counts if count.ours or count.theirs]


def fault_count(pair: Pair, a: Side, fault: Fault, levels: Sequence[Level]) -> FaultCount:
    if pair.obstacle:
        levels = []
    elif fault is BLOAT:
        levels = [at for at in levels if at == CLEAN]
    elif fault.metric not in pair.metrics:
        levels = []
    ours, theirs = (
        pair.shared(side, fault_sizes(pair.scores, side, fault, levels))
        for side in (a, pair.other(a))
    )
    if (unknown := np.isnan(ours - theirs)).any():
        ours, theirs = (np.where(unknown, np.nan, sizes) for sizes in (ours, theirs))
    return FaultCount(fault, levels, ours, theirs, pair.more_answers(a))


def fault_sizes(scores: Scores, side: Side, fault: Fault, levels: Sequence[Level]) -> np.ndarray:
    """A row for each level, and a column for each of the side's own topics. 0 is no fault."""
    if fault is BLOAT:
        bloated = [_is_bloated(scores, side, level) for level in levels]
        return np.array(bloated, dtype=float).reshape(len(levels), len(side.study.topics))
    values = scores.matrix(side, fault.metric, fault.statistic, levels)
    return 1 - values if fault is NO_SUMMARY else values


def has_fault(sizes: np.ndarray) -> np.ndarray:
    """For each topic, in any condition."""
    return np.asarray((sizes > TIE).any(axis=0))


def _collapses(pair: Pair, a: Side, metric: Metric, levels: Sequence[Level]) -> FaultCount:
    """A vague line in place of a summary is an answer, and this is where it shows."""
    b, name, statistic = pair.other(a), metric.name, metric.main_statistic
    fault = Fault(f"under half the other's {metric.title(statistic)}", name, statistic)
    ours, theirs = (pair.matrix(side, name, statistic, levels) for side in (a, b))
    our_losses = (theirs - ours) * (ours < FAR_LESS * theirs)
    their_losses = (ours - theirs) * (theirs < FAR_LESS * ours)
    # These are means, so here it is the side with fewer answers that has more low ones by chance.
    return FaultCount(fault, levels, our_losses, their_losses, -pair.more_answers(a))


def _is_bloated(scores: Scores, side: Side, level: Level) -> np.ndarray:
    """Length that says more is a cost, and no fault, until it saves no reading."""
    words, inside = (scores.figure(side, name, [level]) for name in ("words", "scored_words"))
    is_long = words > TOO_LONG * inside
    if not is_long.any():
        return is_long
    source = np.array([topic.words for topic in side.study.topic_infos(scores.db)])
    is_padded = scores.figure(side, "is_padded", [level]) > 0
    return is_long & (is_padded | (words >= _COPIED_SHARE * source))
