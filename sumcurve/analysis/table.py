"""The results table: one noise level by level, or every noise by its mean."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from sumcurve.analysis.compare import Comparison, Ranking
from sumcurve.analysis.frames import CLEAN, Level, at, row_means
from sumcurve.analysis.sides import Side
from sumcurve.analysis.statistics import Estimates, estimate
from sumcurve.library.results.study import Study
from sumcurve.metrics.metric import Metric
from sumcurve.noise.registry import ORIGINAL

ALL_NOISES = "all"


@dataclass(frozen=True)
class ResultsColumn:
    title: str
    levels: tuple[Level, ...]
    """Its figures are the mean over these."""
    values: np.ndarray
    """The table's sides by topics."""
    ranking: Ranking

    @cached_property
    def estimates(self) -> Estimates:
        """Each side on all the topics that it has."""
        return estimate(self.values)


@dataclass(frozen=True)
class ResultsTable:
    """A view of a comparison of one run's systems, which tests when it is first asked."""

    comparison: Comparison
    metric: Metric
    noise: str
    sides: list[Side]
    """The best under noise first."""
    original: ResultsColumn
    noisy: list[ResultsColumn]
    """The noise's levels, or the noises."""
    mean: ResultsColumn | None
    """Of those, if there are several."""

    @property
    def study(self) -> Study:
        return self.comparison.sides[0].study

    @property
    def statistic(self) -> str:
        return self.comparison.statistics[self.metric.name]

    @property
    def title(self) -> str:
        return self.comparison.title(self.metric.name)

    @property
    def places(self) -> int:
        return self.comparison.places(self.metric.name)

    @property
    def columns(self) -> list[ResultsColumn]:
        return [self.original, *self.noisy, *([self.mean] if self.mean else [])]

    @property
    def worst(self) -> ResultsColumn:
        """The last level, or the mean over the noises."""
        return self.noisy[-1] if self.noisy and self.noise != ALL_NOISES else self.columns[-1]

    @property
    def ends(self) -> list[ResultsColumn]:
        return [self.original, self.worst] if self.noisy else [self.original]

    @cached_property
    def retained(self) -> Estimates | None:
        """`worst` as a share of the original. Only a good thing counted from 0 has such a share."""
        if not (self.noisy and self.metric.higher_is_better and self.metric.lowest == 0):
            return None
        return estimate(self.worst.values, self.original.values)


def table_noises(study: Study) -> dict[str, str]:
    """What a table can be about, with labels."""
    labels = {noise.name: noise.label for noise in study.plan.noises}
    if len(labels) > 1:
        return labels | {ALL_NOISES: "All noises"}
    return labels or {ORIGINAL: "Original"}


def main_noise(study: Study, scores: pd.DataFrame, metric: Metric) -> str:
    """The variant that the user named first, or else the noise that costs the systems most."""
    noises, systems = study.plan.noises, list(study.labels)
    if variants := [noise.name for noise in noises if noise.is_variant]:
        return variants[0]
    original = row_means(at(scores, systems, *CLEAN))
    losses = {
        noise.name: (original - row_means(at(scores, systems, noise.name, noise.levels[-1]))).mean()
        for noise in noises
    }
    worsening = (metric.direction * pd.Series(losses)).fillna(-np.inf)
    return str(worsening.idxmax()) if losses else ORIGINAL


def last_level(study: Study, noise: str) -> Level:
    return [level for level in study.levels if level[0] == noise][-1]


def results_table(comparison: Comparison, metric: str, noise: str) -> ResultsTable:
    noisy = _noisy_columns(comparison.sides[0].study, noise)
    all_noisy = tuple(level for levels in noisy.values() for level in levels)
    sides = _best_first(comparison, metric, all_noisy or (CLEAN,))

    def column(title: str, levels: tuple[Level, ...]) -> ResultsColumn:
        values = np.array([comparison.values(side, metric, *levels) for side in sides])
        return ResultsColumn(title, levels, values, comparison.ranking(metric, *levels))

    return ResultsTable(
        comparison,
        comparison.metrics[metric],
        noise,
        sides,
        column("Original", (CLEAN,)),
        [column(title, levels) for title, levels in noisy.items()],
        column("Mean", all_noisy) if len(noisy) > 1 else None,
    )


def _noisy_columns(study: Study, noise: str) -> dict[str, tuple[Level, ...]]:
    if noise == ALL_NOISES:
        return {n.label: tuple((n.name, level) for level in n.levels) for n in study.plan.noises}
    return {study.plan.level_label(*n): (n,) for n in study.levels[1:] if n[0] == noise}


def _best_first(comparison: Comparison, metric: str, levels: tuple[Level, ...]) -> list[Side]:
    """A side that has only the original follows those that have the levels."""
    keys = []
    for each in ((CLEAN,), levels):
        values = np.array([comparison.values(side, metric, *each) for side in comparison.sides])
        means = row_means(pd.DataFrame(values)).to_numpy()
        keys.append(-comparison.metrics[metric].direction * means.round(10))
    return [comparison.sides[row] for row in np.lexsort(keys)]
