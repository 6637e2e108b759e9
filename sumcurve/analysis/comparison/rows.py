"""Paired values as rows of a table, each with its answer."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from sumcurve.analysis.comparison.pairing import Level
from sumcurve.analysis.standing import paired
from sumcurve.analysis.statistics import ALPHA, TIE

BETTER, WORSE, SAME, UNSURE = "better", "worse", "the same", "cannot tell"


def level_values(
    scores: pd.DataFrame, system: str, levels: Sequence[Level], positions: np.ndarray
) -> np.ndarray:
    """One system's levels by the topics at `positions`, with a row of gaps where it has no cell."""
    rows = {key: row for row, key in enumerate(scores.index)}
    stored, values = scores.to_numpy(), np.full((len(levels), len(positions)), np.nan)
    for number, level in enumerate(levels):
        if (row := rows.get((system, *level))) is not None:
            values[number] = stored[row, positions]
    return values


def tested_rows(
    keys: pd.DataFrame, a: np.ndarray, b: np.ndarray, direction: np.ndarray | int
) -> pd.DataFrame:
    """`keys`, then `paired` on a − b, the means a and b, and the outcome for a.

    All figures of a row are over the topics that both have, and a row without any is dropped. The
    rows in which anything differs are one family for Holm; the others cannot raise a false alarm.
    `direction` is 1 where higher is better. Wins follow it, and so do `gains`, each topic's gap.
    """
    gaps = a - b
    kept = ~np.isnan(gaps).all(axis=1)
    a, b, gaps, sign = a[kept], b[kept], gaps[kept], np.broadcast_to(direction, len(kept))[kept]
    present, differs = ~np.isnan(gaps), (np.abs(gaps) > TIE).any(axis=1)
    topics = present.sum(axis=1)
    level = dict.fromkeys(("value", "low", "high"), 0.0) | {"topics": topics, "ties": topics}
    rows = pd.DataFrame(level | {"wins": 0, "losses": 0, "p": 1.0})
    rows.loc[differs] = paired(gaps[differs])[rows.columns].set_axis(rows.index[differs])
    above, below = rows["wins"].to_numpy(), rows["losses"].to_numpy()
    outcome = np.select(
        [~differs, rows["p"].to_numpy() >= ALPHA, sign * rows["value"].to_numpy() > 0],
        [SAME, UNSURE, BETTER],
        WORSE,
    )
    rows = rows.assign(
        a=a.mean(axis=1, where=present),
        b=b.mean(axis=1, where=present),
        wins=np.where(sign > 0, above, below),
        losses=np.where(sign > 0, below, above),
        outcome=outcome,
        gains=list(sign[:, None] * gaps),
    )
    return pd.concat([keys[kept].reset_index(drop=True), rows], axis=1)
