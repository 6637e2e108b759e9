"""Whether A may replace B: it must not be surely worse, and must not lack results."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from sumcurve.analysis.comparison.rows import WORSE, judged
from sumcurve.analysis.comparison.two_systems import Comparison
from sumcurve.analysis.statistics import ALPHA, POWER, TIE, fewest_topics
from summarizers.errors import InputError


@dataclass(frozen=True)
class Gate:
    comparison: Comparison
    margin: float
    rows: pd.DataFrame
    """The comparison's rows, with `is_regression` and `missable`."""

    @classmethod
    def of(cls, comparison: Comparison, margin: float = 0.0) -> "Gate":
        if not 0 <= margin < math.inf:
            raise InputError(f"The margin is a loss that you accept, from 0 up, not {margin:g}.")
        rows = comparison.rows
        if rows.empty and not comparison.lacking:
            raise InputError("These two have no scored topic in common at the levels asked for.")
        gains = np.array(list(rows["gains"])).reshape(len(rows), len(comparison.pairing))
        judged = rows.assign(
            is_regression=(rows["outcome"] == WORSE) & beyond_margin(gains, margin),
            missable=margin + missable_losses(gains),
        )
        return cls(comparison, margin, judged)

    @property
    def fails(self) -> bool:
        return bool(self.comparison.lacking or self.rows["is_regression"].any())


def beyond_margin(gains: np.ndarray, margin: float) -> np.ndarray:
    """The rows whose mean is surely below -margin, corrected over all rows.

    The test is the tables' own, so that with no margin the gate fails just where they say worse.
    """
    differs = (np.abs(gains) > TIE).any(axis=1, keepdims=True)
    return judged(gains + margin * differs)[1] == WORSE


def missable_losses(gains: np.ndarray) -> np.ndarray:
    """For each row, the mean loss that is caught with the chance `POWER`, by Student's t.

    It is infinite where the topics are so few that even a loss on each would not be significant.
    """
    tests = max(len(gains), 1)
    topics = (~np.isnan(gains)).sum(axis=1)
    enough = topics >= fewest_topics(tests)
    size, losses = topics[enough], np.full(len(gains), np.inf)
    error = np.nanstd(gains[enough], axis=1, ddof=1) / np.sqrt(size)
    losses[enough] = (stdtrit(size - 1, 1 - ALPHA / tests / 2) + stdtrit(size - 1, POWER)) * error
    return losses
