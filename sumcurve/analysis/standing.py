"""Paired differences, and the order of systems in one condition."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from sumcurve.analysis.statistics import (
    ALPHA,
    all_pairs_p_values,
    estimate,
    fewest_topics,
    holm,
    paired_p_values,
    wins_ties_losses,
)

RANKED_SHARE = 0.9
_LEAST_SHARED = 0.5


def paired(differences: np.ndarray) -> pd.DataFrame:
    """value, low, high, topics, wins, ties, losses, p. The rows are one family for Holm."""
    counts = wins_ties_losses(differences)
    return pd.DataFrame(estimate(differences)._asdict() | counts | {"p": _adjusted(differences)})


def _adjusted(differences: np.ndarray) -> np.ndarray:
    tested = ~np.isnan(differences).all(axis=1)
    p_values = np.full(len(differences), np.nan)
    p_values[tested] = holm(paired_p_values(differences[tested]))
    return p_values


@dataclass(frozen=True)
class Standing:
    """Systems in one condition, ranked and tested on the topics that all the ranked ones have.

    The leader is picked afterwards, so the family of tests is all pairs.
    """

    scores: pd.DataFrame
    shared: np.ndarray
    """For each topic, whether every ranked system has it."""
    means: dict[str, float]
    """Best first. Oracles are left out, and so are systems with too few topics to be compared."""

    @classmethod
    def of(cls, scores: pd.DataFrame, oracles: set[str], direction: int = 1) -> "Standing":
        values = scores.to_numpy()
        present = ~np.isnan(values)
        rows = _comparable(present & ~scores.index.isin(oracles)[:, None])
        shared = present[rows].all(axis=0) & bool(rows)
        means = values[rows].sum(axis=1, where=shared) / max(shared.sum(), 1)
        ranked = sorted(
            zip(scores.index[rows], means.tolist(), strict=True),
            key=lambda pair: -direction * round(pair[1], 10),
        )
        return cls(scores, shared, dict(ranked))

    @cached_property
    def ranking(self) -> list[str]:
        return list(self.means)

    @property
    def topics(self) -> int:
        return int(self.shared.sum())

    @property
    def tests(self) -> int:
        distinct = len(set(self._stand_ins.values()))
        return distinct * (distinct - 1) // 2

    @property
    def is_too_small(self) -> bool:
        """Even a system that won on every topic would not be called better."""
        return self.tests > 0 and self.topics < fewest_topics(self.tests)

    def values(self, system: str) -> np.ndarray:
        """On the shared topics; the others are gaps."""
        return np.where(self.shared, self._rows[system], np.nan)

    def p(self, a: str, b: str) -> float:
        pair = frozenset(self._stand_ins.get(system) for system in (a, b))
        return self._p_values.get(pair, 1.0)

    def differs(self, a: str, b: str) -> bool:
        return self.p(a, b) < ALPHA

    def gaps(self, a: str, b: str) -> np.ndarray:
        return self.values(a) - self.values(b)

    def difference(self, a: str, b: str) -> pd.Series:
        row = paired(self.gaps(a, b)[None]).iloc[0].copy()
        row["p"] = self.p(a, b)
        return row

    @cached_property
    def _rows(self) -> dict[str, np.ndarray]:
        return dict(zip(self.scores.index, self.scores.to_numpy(), strict=True))

    @cached_property
    def _stand_ins(self) -> dict[str, str]:
        """Systems with the very same scores are one hypothesis, not several."""
        firsts: dict[bytes, str] = {}
        return {each: firsts.setdefault(self.values(each).tobytes(), each) for each in self.means}

    @cached_property
    def _p_values(self) -> dict[frozenset[str | None], float]:
        rows = {system: self._rows[system][self.shared] for system in self._stand_ins.values()}
        values = np.array(list(rows.values())).reshape(len(rows), self.topics)
        adjusted = holm(all_pairs_p_values(values)).tolist()
        return dict(zip(map(frozenset, combinations(rows, 2)), adjusted, strict=True))


def _comparable(present: np.ndarray) -> list[int]:
    """The rows that have nearly as many topics as the most complete one, and enough in common."""
    topics = present.sum(axis=1)
    most = topics.max(initial=0)
    rows = np.flatnonzero((topics >= RANKED_SHARE * most) & (topics > 0)).tolist()
    while rows and present[rows].all(axis=0).sum() < _LEAST_SHARED * most:
        rows.remove(min(reversed(rows), key=topics.__getitem__))
    return rows
