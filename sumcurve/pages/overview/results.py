"""One run's results in one metric under one noise, for the Overview and Diagnostics."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import pandas as pd

from sumcurve.analysis.compare import Comparison, compare
from sumcurve.analysis.curves import curve_points
from sumcurve.analysis.frames import Level
from sumcurve.analysis.placement import ErrorRates
from sumcurve.analysis.sides import sides_of
from sumcurve.analysis.table import (
    ALL_NOISES,
    ResultsTable,
    last_level,
    main_noise,
    results_table,
    table_noises,
)  # fmt: skip
from sumcurve.library.library import Library
from sumcurve.library.results.study import Study
from sumcurve.pages.query import RunQuery
from sumcurve.pages.selection import Selection
from sumcurve.pages.view import Choices

T = TypeVar("T")


@dataclass(frozen=True)
class Results:
    """It lives for one click, and works out only what that click has not cached."""

    library: Library
    query: RunQuery
    """With the run, the metric and the filter settled."""
    chosen: Selection
    noise: str
    level: Level
    """The condition that headlines are about."""

    @property
    def study(self) -> Study:
        return self.chosen.study

    def cached(self, key: object, make: Callable[[], T]) -> T:
        """Kept for this metric and condition."""
        about = self.chosen.metric.name, self.chosen.statistic, self.noise, self.level
        return self.library.cached(self.study, (about, key), make)

    @cached_property
    def comparison(self) -> Comparison:
        return compare(self.library.db, sides_of(self.study), statistic=self.chosen.statistic)

    @cached_property
    def table(self) -> ResultsTable:
        return results_table(self.comparison, self.chosen.metric.name, self.noise)

    @property
    def ranked(self) -> list[str]:
        """The systems, the best under noise first."""
        return self.cached("ranked", lambda: [side.system for side in self.table.sides])

    def points(self, retained: bool = False) -> pd.DataFrame:
        chosen = self.chosen
        key = "points", chosen.metric.name, chosen.statistic, retained
        return self.library.cached(self.study, key, lambda: curve_points(chosen.scores, retained))

    @cached_property
    def achieved(self) -> pd.DataFrame:
        study = self.study
        return self.library.cached(study, "achieved", lambda: study.achieved(self.library.db))

    @cached_property
    def rates(self) -> ErrorRates:
        return ErrorRates.measured(self.study.plan, self.achieved)

    def statistics(self, name: str) -> dict[str, pd.DataFrame]:
        """Every statistic of a metric, a diagnostic one too. Empty if the run lacks it."""
        metric = self.study.plan.all_metrics.get(name)
        statistics = metric.statistics if metric else ()
        return {each: self.library.scores(self.study, name, each) for each in statistics}

    def figures(self, *names: str) -> dict[str, pd.DataFrame]:
        """As `Study.cell_figures`."""
        study, db = self.study, self.library.db
        return self.library.cached(study, names, lambda: study.cell_figures(db, *names))


def choose_results(
    library: Library, choices: Choices[Any], chosen: Selection, offers_all: bool = True
) -> Results:
    """Settles `noise`. The headline is its last level; for all noises, that of the main one."""
    study, metric = chosen.study, chosen.metric
    key = "main noise", metric.name, chosen.statistic
    main = library.cached(study, key, lambda: main_noise(study, chosen.scores, metric))
    noises = {n: label for n, label in table_noises(study).items() if offers_all or n != ALL_NOISES}
    noise = choices.one("noise", noises, main)
    level = last_level(study, main if noise == ALL_NOISES else noise)
    return Results(library, choices.query, chosen, noise, level)
