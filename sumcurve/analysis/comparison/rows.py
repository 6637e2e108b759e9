"""Paired values as rows of a table, each with its answer."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from sumcurve.analysis.frames import Level
from sumcurve.analysis.statistics import (
    ALPHA,
    TIE,
    estimate,
    holm,
    paired_p_values,
    wins_ties_losses,
)

BETTER, WORSE, SAME, UNSURE = "better", "worse", "the same", "cannot tell"


def level_values(
    scores: pd.DataFrame, system: str, levels: Sequence[Level], positions: np.ndarray
) -> np.ndarray:
    """One system's levels by the topics at `positions`, with a row of gaps where it has no cell."""
    rows = {key: row for row, key in enumerate(scores.index.values)}
    stored, values = scores.to_numpy(), np.full((len(levels), len(positions)), np.nan)
    for number, level in enumerate(levels):
        if (row := rows.get((system, *level))) is not None:
            values[number] = stored[row, positions]
    return values


def judged(gains: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's p and outcome, where more is better.

    The rows in which anything differs are one family for Holm; the others cannot raise an alarm.
    """
    differs, p_values = (np.abs(gains) > TIE).any(axis=1), np.ones(len(gains))
    p_values[differs] = holm(paired_p_values(gains[differs]))
    cases = [~differs, p_values >= ALPHA, np.nansum(gains, axis=1) > 0]
    return p_values, np.select(cases, [SAME, UNSURE, BETTER], WORSE)


def tested_rows(
    keys: pd.DataFrame, a: np.ndarray, b: np.ndarray, direction: np.ndarray | int
) -> pd.DataFrame:
    """`keys`, then the estimate of a − b, the means a and b, p, and the outcome for a.

    All figures of a row are over the topics that both have, and a row without any is dropped.
    `direction` is 1 where higher is better. Wins follow it, and so do `gains`, each topic's gap.
    """
    kept = ~np.isnan(a - b).all(axis=1)
    a, b, sign = a[kept], b[kept], np.broadcast_to(direction, len(kept))[kept]
    gains = sign[:, None] * (a - b)
    present, (p_values, outcomes) = ~np.isnan(gains), judged(gains)
    columns = estimate(a - b)._asdict() | {
        "a": a.mean(axis=1, where=present),
        "b": b.mean(axis=1, where=present),
        **wins_ties_losses(gains),
        "p": p_values,
        "outcome": outcomes,
        "gains": list(gains),
    }
    return pd.concat([keys[kept].reset_index(drop=True), pd.DataFrame(columns)], axis=1)
