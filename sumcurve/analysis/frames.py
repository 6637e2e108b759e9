"""Frames of values: a row for each system, noise and level; a column a topic."""

import numpy as np
import pandas as pd

from sumcurve.noise.registry import ORIGINAL

Level = tuple[str, float]
"""A noise, and one of its levels."""
CLEAN: Level = (ORIGINAL, 0.0)


def rows_by_key(frame: pd.DataFrame) -> dict[tuple, np.ndarray]:
    """Looking a row up here is ten times as fast as asking the frame's index."""
    return dict(zip(frame.index.values, frame.to_numpy(), strict=True))


def at(scores: pd.DataFrame, systems: list[str], noise: str, level: float) -> pd.DataFrame:
    """Systems by topics at one level. A system without cells there has a row of gaps."""
    rows, gaps = rows_by_key(scores), np.full(scores.shape[1], np.nan)
    values = np.array([rows.get((system, noise, level), gaps) for system in systems], dtype=float)
    values = values.reshape(len(systems), len(gaps))
    return pd.DataFrame(values, index=pd.Index(systems, dtype=object), columns=scores.columns)


def row_means(frame: pd.DataFrame) -> pd.Series:
    """As `frame.mean(axis=1)`, which is slow on thousands of columns."""
    values = frame.to_numpy()
    counts = (~np.isnan(values)).sum(axis=1)
    return pd.Series(row_sums(values) / np.where(counts, counts, np.nan), frame.index)


def row_sums(values: np.ndarray) -> np.ndarray:
    """As `np.nansum(values, axis=1)`, which copies even the rows that have no gap."""
    sums = values.sum(axis=1)
    has_gap = np.isnan(sums)
    sums[has_gap] = np.nansum(values[has_gap], axis=1)
    return sums


def topic_means(values: np.ndarray) -> np.ndarray:
    """One row: each topic's mean over the rows that have it."""
    return row_means(pd.DataFrame(values.T)).to_numpy()[None]
