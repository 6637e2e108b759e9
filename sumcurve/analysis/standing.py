"""Paired differences, and the order of systems in one condition."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from sumcurve.analysis.frames import row_means
from sumcurve.analysis.statistics import ALPHA, TIE, estimate, holm, paired_p_values

RANKED_SHARE = 0.9


def paired(differences: np.ndarray) -> pd.DataFrame:
    """value, low, high, topics, wins, ties, losses, p. The rows are one family for Holm."""
    frame = pd.DataFrame(estimate(differences)._asdict())
    frame["wins"] = (differences > TIE).sum(axis=1)
    frame["ties"] = (np.abs(differences) <= TIE).sum(axis=1)
    frame["losses"] = (differences < -TIE).sum(axis=1)
    frame["p"] = _adjusted(differences)
    return frame


def _adjusted(differences: np.ndarray) -> np.ndarray:
    tested = ~np.isnan(differences).all(axis=1)
    p_values = np.full(len(differences), np.nan)
    p_values[tested] = holm(paired_p_values(differences[tested]))
    return p_values


@dataclass(frozen=True)
class Standing:
    """Systems in one condition. The leader is picked afterwards, so the family is all pairs."""

    scores: pd.DataFrame
    ranking: list[str]
    """Best first. Oracles are left out, and so are systems with too few topics to be compared."""
    p_values: dict[frozenset[str], float]

    @classmethod
    def of(cls, scores: pd.DataFrame, oracles: set[str], direction: int = 1) -> "Standing":
        topics = pd.Series((~np.isnan(scores.to_numpy())).sum(axis=1), scores.index)
        topics = topics[~topics.index.isin(oracles)]
        means = direction * row_means(scores)[topics.index][topics >= RANKED_SHARE * topics.max()]
        ranking = list(means.dropna().round(10).sort_values(ascending=False, kind="stable").index)
        values = scores.to_numpy()[scores.index.get_indexer(ranking)]
        # Systems with the very same scores are one hypothesis, not several.
        firsts: dict[bytes, int] = {}
        stand_ins = [firsts.setdefault(row.tobytes(), n) for n, row in enumerate(values)]
        first, second = np.array([*combinations(firsts.values(), 2)], dtype=int).reshape(-1, 2).T
        matrix = np.ones((len(ranking), len(ranking)))
        matrix[first, second] = matrix[second, first] = _adjusted(values[first] - values[second])
        p_values = {
            frozenset((a, b)): float(matrix[one, other])
            for (a, one), (b, other) in combinations(zip(ranking, stand_ins, strict=True), 2)
        }
        return cls(scores, ranking, p_values)

    def differs(self, a: str, b: str) -> bool:
        return self.p_values.get(frozenset((a, b)), 1) < ALPHA

    def gaps(self, a: str, b: str) -> np.ndarray:
        first, second = self.scores.to_numpy()[self.scores.index.get_indexer([a, b])]
        return first - second

    def difference(self, a: str, b: str) -> pd.Series:
        row = paired(self.gaps(a, b)[None]).iloc[0].copy()
        row["p"] = self.p_values[frozenset((a, b))]
        return row
