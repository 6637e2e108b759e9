"""Frames of values: a row for each system, noise and level; a column a topic."""

import numpy as np
import pandas as pd

Level = tuple[str, float]
"""A noise, and one of its levels."""


def at(scores: pd.DataFrame, systems: list[str], noise: str, level: float) -> pd.DataFrame:
    """Systems by topics at one level. A system without cells there has a row of gaps."""
    # Ten times as fast as asking the index.
    places = {key: row for row, key in enumerate(scores.index.values)}
    rows = np.array([places.get((system, noise, level), -1) for system in systems], dtype=int)
    values = np.full((len(systems), scores.shape[1]), np.nan)
    values[rows >= 0] = scores.to_numpy()[rows[rows >= 0]]
    return pd.DataFrame(values, index=pd.Index(systems, dtype=object), columns=scores.columns)


def row_means(frame: pd.DataFrame) -> pd.Series:
    """As `frame.mean(axis=1)`, which is slow on thousands of columns."""
    values = frame.to_numpy()
    counts = (~np.isnan(values)).sum(axis=1)
    return pd.Series(np.nansum(values, axis=1) / np.where(counts, counts, np.nan), frame.index)


def topic_means(values: np.ndarray) -> np.ndarray:
    """One row: each topic's mean over the rows that have it."""
    return row_means(pd.DataFrame(values.T)).to_numpy()[None]
