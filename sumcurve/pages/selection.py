"""The run, the topics and the metric that a page is about."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from typing import Any

import pandas as pd

from store.records import Run
from sumcurve.analysis import figures
from sumcurve.library.library import Library
from sumcurve.library.results.slices import slices_of
from sumcurve.library.results.study import Study
from sumcurve.metrics.metric import Metric
from sumcurve.pages.blocks import Scope
from sumcurve.pages.query import level_key
from sumcurve.pages.view import Choices, Missing
from summarizers.errors import InputError

Level = tuple[str, float]
_VALUES_OFFERED = 500


class NoRuns(InputError):
    def __init__(self) -> None:
        super().__init__("There is no run yet.")


@dataclass(frozen=True)
class Selection:
    study: Study
    """With only the topics that the filter lets through."""
    whole: Study
    metric: Metric
    statistic: str
    scores: pd.DataFrame

    @property
    def title(self) -> str:
        where = f", where {self.study.where}" if self.study.where else ""
        return self.metric.title(self.statistic) + where


def choose_selection(library: Library, choices: Choices[Any]) -> Selection:
    """Settles the fields of a `RunQuery`."""
    whole = choose_run(library, choices)
    metric, statistic = choose_metric(choices, list(whole.plan.metrics.values()))
    study = choose_topics(library, choices, whole)
    return Selection(study, whole, metric, statistic, library.scores(study, metric.name, statistic))


def choose_run(library: Library, choices: Choices[Any]) -> Study:
    if not library.runs:
        raise NoRuns
    return library.study(choices.one("run", {n: run_label(run) for n, run in library.runs.items()}))


def choose_metric(choices: Choices[Any], metrics: Sequence[Metric]) -> tuple[Metric, str]:
    """Settles `metric` and `statistic`. The first metric is the default."""
    by_name = {metric.name: metric for metric in metrics}
    metric = by_name[choices.one("metric", {name: name for name in by_name})]
    labels = {name: name.capitalize() for name in metric.statistics}
    return metric, choices.one("statistic", labels, metric.main_statistic, noun="metric")


def choose_topics(library: Library, choices: Choices[Any], whole: Study) -> Study:
    """Settles `where`."""

    def offered() -> dict[str, str]:
        columns = groupby(slices_of(library.db, whole), key=lambda each: each.column)
        return {s.key: s.label for _, column in columns for s in islice(column, _VALUES_OFFERED)}

    options, where = library.cached(whole, "filters", offered), choices.query.where
    try:
        study = library.study(whole.run.id, where)
    except InputError:
        choices.missing.append(Missing("set of topics", is_replaced=True))
        choices.settle(where=None)
        study, where = whole, ()
    choices.options["where"] = options | {key: key for key in where if key not in options}
    return study


def choose_level(
    choices: Choices[Any],
    name: str,
    study: Study,
    levels: Sequence[Level] = (),
    default: Level | None = None,
) -> Level:
    """One of `levels`, or of all the run's. The last is the default."""
    by_key = {level_key(*level): level for level in levels or study.levels}
    labels = {key: study.plan.condition_label(*level) for key, level in by_key.items()}
    fallback = level_key(*default) if default else list(by_key)[-1]
    return by_key[choices.one(name, labels, fallback, noun="level")]


def scope_of(studies: Sequence[Study], systems: Sequence[str] = ()) -> Scope:
    """`systems` are labels; by default, all those of the first run."""
    first = studies[0]
    where = f", where {first.where}" if first.where else ""
    return Scope(
        runs=list(dict.fromkeys(f"{each.run.name} (run {each.run.id})" for each in studies)),
        systems=systems or list(first.labels.values()),
        topics=f"{figures.counted(len(first.topics), 'topic')} of {first.plan.corpus}{where}",
        signature=first.plan.signature,
    )


def run_label(run: Run) -> str:
    return f"{run.id} · {run.name}"
