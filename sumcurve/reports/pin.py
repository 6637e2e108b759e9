"""What a page's drawer gets, to draw a pinned view again for the minutes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from store.connection import Database
from sumcurve.library.results.slices import sliced
from sumcurve.library.results.study import Study
from sumcurve.library.runs import list_runs
from sumcurve.metrics.metric import Metric
from sumcurve.noise.registry import ORIGINAL
from sumcurve.reports.charts.line_chart import ChartSpec
from sumcurve.reports.markup import Html
from summarizers.errors import InputError

Block = Html | ChartSpec
"""A part of a view, which a page and the minutes both can draw."""


class Gone(Exception):
    """The pin names something that its run no longer has, such as 'A system'."""


@dataclass(frozen=True)
class Pin:
    db: Database
    view: Mapping[str, list[str]]
    """The page's URL parameters, with its defaults as they were when it was pinned."""

    def one(self, name: str, default: str = "") -> str:
        return (self.view.get(name) or [default])[-1]

    def several(self, name: str) -> list[str]:
        return list(filter(None, self.view.get(name, [])))

    def number(self, name: str, default: int) -> int:
        return int(self.one(name)) if self.one(name).isdecimal() else default

    def is_on(self, name: str) -> bool:
        return self.one(name) == str(True)

    def studies(self, name: str) -> list[Study]:
        runs = {str(run.id): run for run in list_runs(self.db)}
        if not runs.keys() >= set(self.several(name)):
            raise Gone("A run")
        return [Study.load(self.db, runs[number]) for number in self.several(name)]

    @cached_property
    def study(self) -> Study:
        if not (studies := self.studies("run")):
            raise Gone("A run")
        try:
            return sliced(self.db, studies[0], self.several("where"))
        except InputError as error:
            raise Gone("A slice") from error

    @cached_property
    def metric(self) -> Metric:
        metrics = self.study.plan.metrics
        if (name := self.one("metric", next(iter(metrics)))) not in metrics:
            raise Gone("A metric")
        return metrics[name]

    @property
    def field(self) -> str:
        return self.metric.statistic_or_main(self.one("measure"))

    @cached_property
    def scores(self) -> pd.DataFrame:
        return self.study.scores(self.db, self.metric.name, self.field)

    def systems(self, name: str, known: Sequence[str] | None = None) -> list[str]:
        """All must be among the `known` ones: by default, those of the pin's run."""
        if not set(self.several(name)) <= set(self.study.labels if known is None else known):
            raise Gone("A system")
        return self.several(name)

    def level(self, name: str) -> tuple[str, float]:
        noise, _, level = self.one(name, ORIGINAL).rpartition("=")
        return (noise, float(level)) if noise else (ORIGINAL, 0.0)


Drawer = Callable[[Pin], Iterable[Block]]
