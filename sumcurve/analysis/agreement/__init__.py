"""How well one metric follows another, such as people's ratings, in one run."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from store.connection import Database
from store.records import Place
from sumcurve.analysis.agreement.correlations import (
    Correlations,
    of_summaries,
    of_systems,
    spearman,
)
from sumcurve.library.ratings import summary_values
from sumcurve.library.results.study import Study
from sumcurve.metrics.metric import Metric


class MetricStatistic(NamedTuple):
    """Such as ROUGE-1's recall."""

    metric: Metric
    statistic: str

    @property
    def title(self) -> str:
        return self.metric.title(self.statistic)


@dataclass(frozen=True)
class SummaryValues:
    """Each summary's own values, where `Study.scores` has the mean over seeds and samples."""

    places: pd.DataFrame
    """A row for each summary, with the fields of `Place`. Its topic is given by id."""
    numbers: dict[tuple[str, str], np.ndarray]
    """By metric and statistic, a value or NaN for each of those rows."""

    @classmethod
    def read(cls, db: Database, study: Study, metrics: Iterable[Metric]) -> "SummaryValues":
        needed = (study.plan.scorer_of(metric.name) for metric in metrics)
        scorers = {scorer.spec: scorer for scorer in needed}
        found, numbers = summary_values(db, study.run, list(scorers.values()))
        places = pd.DataFrame(found, columns=list(Place._fields))
        places["topic"] = [study.topics[position] for position in places["topic"]]
        return cls(places, numbers)

    def agreement(self, a: MetricStatistic, b: MetricStatistic) -> "Agreement":
        ours, theirs = (self.numbers[each.metric.name, each.statistic] for each in (a, b))
        pairs = self.places.assign(a=ours, b=theirs).dropna(subset=["a", "b"], ignore_index=True)
        return Agreement(a, b, pairs)


@dataclass(frozen=True)
class Agreement:
    a: MetricStatistic
    b: MetricStatistic
    pairs: pd.DataFrame
    """A row for each summary that has both values: its place, `a` and `b`."""

    @property
    def direction(self) -> int:
        """The sign of the correlation of two metrics that agree."""
        return self.a.metric.direction * self.b.metric.direction

    @property
    def topics(self) -> int:
        return self.pairs["topic"].nunique()

    @cached_property
    def summaries(self) -> Correlations:
        return of_summaries(*_numbers(self.pairs), self._numbered("topic"))

    @cached_property
    def systems(self) -> Correlations:
        return of_systems(*_numbers(self.pairs), self._numbered("topic"), self._numbered("system"))

    @cached_property
    def summary_spearman(self) -> float:
        """That of `summaries`, without the time that its interval takes."""
        return spearman(*_numbers(self.pairs))

    @cached_property
    def system_spearman(self) -> float:
        return spearman(*_numbers(self.system_means))

    @cached_property
    def system_means(self) -> pd.DataFrame:
        return self.pairs.groupby("system", sort=False)[["a", "b"]].mean().reset_index()

    @cached_property
    def disagreements(self) -> pd.DataFrame:
        """The pairs by `gap`, widest first: how much higher in its order `a` puts it than `b`."""
        a = (self.pairs["a"] * self.a.metric.direction).rank(pct=True)
        b = (self.pairs["b"] * self.b.metric.direction).rank(pct=True)
        ranked = self.pairs.assign(gap=a - b)
        return ranked.sort_values("gap", key=abs, ascending=False, kind="stable", ignore_index=True)

    def _numbered(self, column: str) -> np.ndarray:
        return pd.factorize(self.pairs[column], sort=True)[0]


def ranked(agreements: Iterable[Agreement]) -> list[Agreement]:
    """The one that agrees best on single summaries first, and those that never vary last."""

    def disagreement(agreement: Agreement) -> float:
        rho = agreement.summary_spearman
        return math.inf if math.isnan(rho) else -rho * agreement.direction

    return sorted(agreements, key=disagreement)


def _numbers(frame: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    return frame["a"].to_numpy(float), frame["b"].to_numpy(float)
