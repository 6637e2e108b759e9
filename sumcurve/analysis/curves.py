"""Points of degradation curves."""

import pandas as pd

from sumcurve.analysis.frames import at, row_means
from sumcurve.analysis.statistics import estimate
from sumcurve.noise.registry import ORIGINAL


def curve_points(scores: pd.DataFrame, retained: bool = False) -> pd.DataFrame:
    """system, noise, level, value, low, high, topics. `retained` divides by the original score."""
    points = scores.index.to_frame(index=False)
    base = at(scores, list(points["system"]), ORIGINAL, 0.0).to_numpy() if retained else None
    return points.assign(**estimate(scores.to_numpy(), base)._asdict())


def mean_points(scores: pd.DataFrame) -> pd.DataFrame:
    """Like `curve_points`, without intervals."""
    return row_means(scores).rename("value").reset_index().dropna()
