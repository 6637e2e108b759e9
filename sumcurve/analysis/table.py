"""The results table: one noise level by level, or every noise by its mean."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from sumcurve.analysis import figures
from sumcurve.analysis.frames import at, row_means
from sumcurve.analysis.standing import Standing
from sumcurve.analysis.statistics import Estimates, estimate
from sumcurve.library.study import Study
from sumcurve.metrics.metric import Metric
from sumcurve.noise.registry import ORIGINAL

ALL_NOISES = "all"
MEAN = "Mean"
LEADS, LEVEL_WITH_LEADER = "leads", "level"


@dataclass(frozen=True)
class Column:
    title: str
    standing: Standing
    estimates: Estimates

    def mark(self, system: str) -> str:
        ranking = self.standing.ranking
        if system not in ranking or len(ranking) < 2:
            return ""
        if system == ranking[0]:
            return LEADS
        return "" if self.standing.differs(system, ranking[0]) else LEVEL_WITH_LEADER


@dataclass(frozen=True)
class ResultsTable:
    metric: Metric
    places: int
    """The decimals that its numbers are written with."""
    noise: str
    systems: list[str]
    columns: list[Column]
    """The original, the noisy levels or the noises, and then their mean if there are several."""
    worst: Column
    """The last level, or the mean over the noises."""
    retained: Estimates | None
    """`worst` as a share of the original, where there is noise and such a share makes sense."""

    @property
    def original(self) -> Column:
        return self.columns[0]


def can_be_retained(metric: Metric) -> bool:
    """Only a good thing that is counted from zero has a share that survives."""
    return metric.higher_is_better and metric.lowest == 0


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
    return (
        str((metric.direction * pd.Series(losses)).fillna(-np.inf).idxmax()) if losses else ORIGINAL
    )


def results_table(study: Study, scores: pd.DataFrame, noise: str, metric: Metric) -> ResultsTable:
    systems = list(study.labels)
    original = at(scores, systems, ORIGINAL, 0.0)
    noisy = _noisy_columns(study, scores, systems, noise)
    frames = {"Original": original, **noisy}
    if len(noisy) > 1:
        frames[MEAN] = _mean(list(noisy.values()))
    # Best first under noise; a system that has only the original follows.
    keys = [row_means(frame).to_numpy() for frame in (original, [*frames.values()][-1])]
    order = np.lexsort([-metric.direction * key.round(10) for key in keys])
    frames = {title: frame.iloc[order] for title, frame in frames.items()}
    columns = [
        Column(
            title, Standing.of(frame, study.oracles, metric.direction), estimate(frame.to_numpy())
        )
        for title, frame in frames.items()
    ]
    worst = columns[-1 if noise == ALL_NOISES else len(noisy)]
    retained = None
    if noisy and can_be_retained(metric):
        retained = estimate(worst.standing.scores.to_numpy(), frames["Original"].to_numpy())
    places, ordered = figures.places_for(metric, scores), [systems[row] for row in order]
    return ResultsTable(metric, places, noise, ordered, columns, worst, retained)


def _noisy_columns(
    study: Study, scores: pd.DataFrame, systems: list[str], noise: str
) -> dict[str, pd.DataFrame]:
    if noise == ORIGINAL:
        return {}
    if noise == ALL_NOISES:
        return {
            each.label: _mean(list(_noisy_columns(study, scores, systems, each.name).values()))
            for each in study.plan.noises
        }
    planned = study.plan.noise(noise)
    levels = zip(planned.level_labels, planned.levels, strict=True)
    return {label: at(scores, systems, noise, level) for label, level in levels}


def _mean(frames: list[pd.DataFrame]) -> pd.DataFrame:
    """A topic that lacks a level is left out, since the levels that it has would flatter it."""
    values = np.mean([frame.to_numpy() for frame in frames], axis=0)
    return pd.DataFrame(values, frames[0].index, frames[0].columns)
