"""Whether summaries differ enough in length to explain a result."""

from typing import NamedTuple

import pandas as pd

from sumcurve.analysis.frames import at, row_means
from sumcurve.analysis.table import ALL_NOISES, ResultsTable
from sumcurve.noise.registry import ORIGINAL

_UNEQUAL_WHERE_BIASED = 0.1
_UNEQUAL = 0.5


class Spread(NamedTuple):
    level: tuple[str, float]
    shortest: str
    fewest: float
    longest: str
    most: float
    tolerance: float


def length_spread(table: ResultsTable, words: pd.DataFrame) -> Spread | None:
    """At the table's level where the systems that it ranks differ most, if that is too much."""
    study, (biased, fairer) = table.study, table.metric.length_bias or ("", "")
    if table.statistic == fairer or table.metric.role == "cost":
        return None
    tolerance = _UNEQUAL_WHERE_BIASED if table.statistic == biased else _UNEQUAL
    systems, spreads = [system for system in study.labels if system not in study.oracles], []
    for level in study.levels:
        if level[0] == ORIGINAL or table.noise in (level[0], ALL_NOISES):
            means = row_means(at(words, systems, *level)).dropna()
            if means.max() > (1 + tolerance) * means.min():
                ends = str(means.idxmin()), means.min(), str(means.idxmax()), means.max()
                spreads.append(Spread(level, *ends, tolerance))
    return max(spreads, key=lambda spread: spread.most / max(spread.fewest, 1), default=None)
