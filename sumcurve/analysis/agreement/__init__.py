"""How well one metric follows another, such as people's ratings, in one run."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from store.connection import Database
from sumcurve.analysis.agreement.correlations import Correlations, of_summaries, of_systems
from sumcurve.library.results import rows
from sumcurve.library.results.study import Study
from sumcurve.metrics.metric import Metric

_PLACE = list(rows.PLACE_COLUMNS)


class Column(NamedTuple):
    """One field of one metric."""

    metric: Metric
    field: str

    @property
    def title(self) -> str:
        return self.metric.title(self.field)


@dataclass(frozen=True)
class Agreement:
    a: Column
    b: Column
    pairs: pd.DataFrame
    """A row for each summary that has both values: its place, `a` and `b`."""

    @classmethod
    def of(cls, values: pd.DataFrame, a: Column, b: Column) -> "Agreement":
        def side(column: Column, name: str) -> pd.DataFrame:
            is_its = (values["metric"] == column.metric.name) & (values["field"] == column.field)
            return values.loc[is_its, [*_PLACE, "value"]].rename(columns={"value": name})

        return cls(a, b, side(a, "a").merge(side(b, "b"), on=_PLACE))

    @property
    def direction(self) -> int:
        """The sign of the correlation of two metrics that agree."""
        return self.a.metric.direction * self.b.metric.direction

    @property
    def topics(self) -> int:
        return self.pairs["topic"].nunique()

    @cached_property
    def summaries(self) -> Correlations:
        return of_summaries(*self._arrays("topic"))

    @cached_property
    def systems(self) -> Correlations:
        return of_systems(*self._arrays("topic", "system"))

    @cached_property
    def system_means(self) -> pd.DataFrame:
        return self.pairs.groupby("system", sort=False)[["a", "b"]].mean().reset_index()

    @cached_property
    def disagreements(self) -> pd.DataFrame:
        """The pairs by `gap`, widest first: how much higher in its order `a` puts it than `b`."""
        a, b = (
            (self.pairs[name] * column.metric.direction).rank(pct=True)
            for name, column in (("a", self.a), ("b", self.b))
        )
        ranked = self.pairs.assign(gap=a - b)
        return ranked.sort_values("gap", key=abs, ascending=False, kind="stable", ignore_index=True)

    def _arrays(self, *groups: str) -> list:
        numbers = [self.pairs[name].to_numpy(float) for name in ("a", "b")]
        return [*numbers, *(pd.factorize(self.pairs[name], sort=True)[0] for name in groups)]


def single_values(db: Database, study: Study, *columns: Column) -> pd.DataFrame:
    """Each summary's own values, where `Study.scores` has the mean over seeds."""
    wanted = {(column.metric.name, column.field) for column in columns}
    found = (row for row in rows.values(db, study.run) if row[len(_PLACE) : -2] in wanted)
    return pd.DataFrame(found, columns=list(rows.VALUE_COLUMNS))
