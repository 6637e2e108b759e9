"""The results table: one noise level by level, or every noise by its mean."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from sumcurve.analysis import figures
from sumcurve.analysis.frames import at, row_means
from sumcurve.analysis.standing import Standing
from sumcurve.analysis.statistics import TIE, Estimates, estimate
from sumcurve.library.results.study import Study
from sumcurve.metrics.metric import Metric
from sumcurve.noise.registry import ORIGINAL

ALL_NOISES = "all"
MEAN = "Mean"
LEADS, LEVEL_WITH_LEADER = "leads", "level"


@dataclass(frozen=True)
class Column:
    title: str
    scores: pd.DataFrame
    oracles: set[str]
    direction: int

    @cached_property
    def standing(self) -> Standing:
        return Standing.of(self.scores, self.oracles, self.direction)

    @cached_property
    def estimates(self) -> Estimates:
        """Each system on all the topics that it has."""
        return estimate(self.scores.to_numpy())

    @property
    def unranked(self) -> list[str]:
        """Systems that have a score here, but no rank."""
        scored = row_means(self.scores).dropna().index
        return [system for system in scored if system not in self.standing.means]

    def mark(self, system: str) -> str:
        standing = self.standing
        if system not in standing.means or not standing.tests:
            return ""
        first = standing.ranking[0]
        if abs(standing.means[system] - standing.means[first]) <= TIE:
            return LEADS
        return "" if standing.differs(system, first) else LEVEL_WITH_LEADER


@dataclass(frozen=True)
class ResultsTable:
    metric: Metric
    field: str
    places: int
    """The decimals that its numbers are written with."""
    noise: str
    systems: list[str]
    original: Column
    noisy: list[Column]
    """The noise's levels, or the noises."""
    mean: Column | None
    """Of those, if there are several."""

    @property
    def title(self) -> str:
        return self.metric.title(self.field)

    @property
    def best(self) -> str:
        return "highest" if self.metric.higher_is_better else "lowest"

    @property
    def columns(self) -> list[Column]:
        return [self.original, *self.noisy, *filter(None, [self.mean])]

    @property
    def levels(self) -> list[Column]:
        return [] if self.noise == ALL_NOISES else self.noisy

    @property
    def worst(self) -> Column:
        """The last level, or the mean over the noises."""
        return (self.levels or self.columns)[-1]

    @property
    def ends(self) -> list[Column]:
        """The columns that a verdict is about."""
        return [self.original, self.worst] if self.noisy else [self.original]

    @cached_property
    def retained(self) -> Estimates | None:
        """`worst` as a share of the original. Only a good thing counted from 0 has such a share."""
        if not (self.noisy and self.metric.higher_is_better and self.metric.lowest == 0):
            return None
        return estimate(*(column.scores.to_numpy() for column in reversed(self.ends)))


def table_noises(study: Study) -> list[str]:
    """What a table can be about."""
    names = [noise.name for noise in study.plan.noises]
    return [*names, ALL_NOISES] if len(names) > 1 else names or [ORIGINAL]


def main_noise(study: Study, scores: pd.DataFrame, metric: Metric) -> str:
    """The noise whose last level costs the systems most."""
    systems = list(study.labels)
    original = row_means(at(scores, systems, ORIGINAL, 0.0))
    losses = {
        noise.name: (original - row_means(at(scores, systems, noise.name, noise.levels[-1]))).mean()
        for noise in study.plan.noises
    }
    worsening = (metric.direction * pd.Series(losses)).fillna(-np.inf)
    return str(worsening.idxmax()) if losses else ORIGINAL


def results_table(
    study: Study, scores: pd.DataFrame, noise: str, metric: Metric, field: str | None = None
) -> ResultsTable:
    """Intervals and tests are worked out when they are first asked for."""
    systems = list(study.labels)
    original = at(scores, systems, ORIGINAL, 0.0)
    noisy = _noisy_frames(study, scores, systems, noise)
    mean = _mean([frame for _, frame in noisy] or [original])
    # Best first under noise; a system that has only the original follows.
    keys = [row_means(frame).to_numpy() for frame in (original, mean)]
    order = np.lexsort([-metric.direction * key.round(10) for key in keys])

    def column(title: str, frame: pd.DataFrame) -> Column:
        return Column(title, frame.iloc[order], study.oracles, metric.direction)

    return ResultsTable(
        metric,
        field or metric.main_statistic,
        figures.places_for(metric, scores),
        noise,
        [systems[row] for row in order],
        column("Original", original),
        [column(*each) for each in noisy],
        column(MEAN, mean) if len(noisy) > 1 else None,
    )


def _noisy_frames(
    study: Study, scores: pd.DataFrame, systems: list[str], noise: str
) -> list[tuple[str, pd.DataFrame]]:
    if noise == ORIGINAL:
        return []
    if noise == ALL_NOISES:
        return [
            (each.label, _mean([at(scores, systems, each.name, level) for level in each.levels]))
            for each in study.plan.noises
        ]
    planned = study.plan.noise(noise)
    levels = zip(planned.level_labels, planned.levels, strict=True)
    return [(label, at(scores, systems, noise, level)) for label, level in levels]


def _mean(frames: list[pd.DataFrame]) -> pd.DataFrame:
    """A topic that lacks a level is left out, since the levels that it has would flatter it."""
    values = np.mean([frame.to_numpy() for frame in frames], axis=0)
    return pd.DataFrame(values, frames[0].index, frames[0].columns)
