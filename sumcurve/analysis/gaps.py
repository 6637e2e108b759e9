"""A gap: the difference between two values of each topic, with its interval and its verdict."""

import math
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from sumcurve.analysis.statistics import ALPHA, TIE, Estimates, estimate, holm, paired_p_values


class Verdict(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    SAME = "the same"
    UNSURE = "cannot tell"


@dataclass(frozen=True, eq=False)
class Gap:
    """A against B. Every figure is over the topics that have both values, and NaN without any."""

    a: np.ndarray
    b: np.ndarray
    """A value for each topic, or NaN."""
    direction: int
    """1 where higher is better, and -1 where lower is."""
    p: float
    """Corrected for the other tests of its family."""

    @cached_property
    def has_both(self) -> np.ndarray:
        return ~np.isnan(self.a - self.b)

    @cached_property
    def gains(self) -> np.ndarray:
        """By how much A is better, on each topic that has both values."""
        return self.direction * (self.a - self.b)[self.has_both]

    @property
    def topics(self) -> int:
        return len(self.gains)

    @cached_property
    def mean_a(self) -> float:
        return float(self.a[self.has_both].mean()) if self.topics else math.nan

    @cached_property
    def mean_b(self) -> float:
        return float(self.b[self.has_both].mean()) if self.topics else math.nan

    @property
    def difference(self) -> float:
        """A minus B, whichever way is better."""
        return self.direction * float(self.gains.mean()) + 0.0 if self.topics else math.nan

    @property
    def low(self) -> float:
        """With `high`, the difference's 95% interval. It is not corrected."""
        return float(self._estimate.low[0])

    @property
    def high(self) -> float:
        return float(self._estimate.high[0])

    @property
    def wins(self) -> int:
        return int((self.gains > TIE).sum())

    @property
    def losses(self) -> int:
        return int((self.gains < -TIE).sum())

    @property
    def ties(self) -> int:
        return self.topics - self.wins - self.losses

    @cached_property
    def verdict(self) -> Verdict:
        if self.p < ALPHA:
            return Verdict.BETTER if self.gains.sum() > 0 else Verdict.WORSE
        return Verdict.SAME if 0 < self.topics == self.ties else Verdict.UNSURE

    @property
    def is_significant(self) -> bool:
        return self.p < ALPHA

    @cached_property
    def _estimate(self) -> Estimates:
        return estimate((self.a - self.b)[None, self.has_both])


def tested_gaps(a: np.ndarray, b: np.ndarray, direction: int = 1) -> list[Gap]:
    """Each row of `a` against that of `b`, as one family. A column is a topic.

    This is for questions that are not about two sides, such as what a system loses to noise.
    """
    a, b = np.atleast_2d(a, b)
    p_values = corrected(raw_p_values(a - b)).tolist()
    return [Gap(ours, theirs, direction, p) for ours, theirs, p in zip(a, b, p_values, strict=True)]


def raw_p_values(differences: np.ndarray) -> np.ndarray:
    """NaN for a row in which no topic differs: it cannot raise an alarm, so it is no test."""
    differs = (np.abs(differences) > TIE).any(axis=1)
    p_values = np.full(len(differences), np.nan)
    if differs.any():
        p_values[differs] = paired_p_values(differences[differs])
    return p_values


def corrected(p_values: np.ndarray) -> np.ndarray:
    """Holm's correction of `raw_p_values`. A row that is no test gets 1."""
    is_test, adjusted = ~np.isnan(p_values), np.ones(len(p_values))
    adjusted[is_test] = holm(p_values[is_test])
    return adjusted
