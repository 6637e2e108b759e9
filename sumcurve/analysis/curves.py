"""Points of degradation curves, with their intervals."""

import pandas as pd

from sumcurve.analysis.frames import at
from sumcurve.analysis.statistics import estimate
from sumcurve.noise.registry import ORIGINAL


def curve_points(scores: pd.DataFrame, retained: bool = False) -> pd.DataFrame:
    """system, noise, level, value, low, high, topics. `retained` divides by the original score."""
    points = scores.index.to_frame(index=False)
    base = at(scores, list(points["system"]), ORIGINAL, 0.0).to_numpy() if retained else None
    return points.assign(**estimate(scores.to_numpy(), base)._asdict())


def topic_losses(
    scores: pd.DataFrame, system: str, noise: str, level: float, direction: int = 1
) -> pd.DataFrame:
    """topic, original, noisy, loss: the worst loss first or, on the original, the worst score.

    A loss is positive where the score got worse, whichever way that is.
    """
    original = at(scores, [system], ORIGINAL, 0.0).to_numpy()[0]
    noisy = at(scores, [system], noise, level).to_numpy()[0]
    losses = pd.DataFrame({"topic": scores.columns, "original": original, "noisy": noisy})
    losses["loss"] = direction * (original - noisy)
    return losses.sort_values(
        ["loss", "noisy"], ascending=[False, direction > 0], ignore_index=True
    )
