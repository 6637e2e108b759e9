"""People's ratings of a run's summaries. A column is a metric, whose value is the raters' mean."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

import numpy as np

from store.connection import Database
from store.records import Place, Run, StoredValues, pack, unpack
from store.results import scorer_values, value_rows
from sumcurve.corpora.tables.row import column_key
from sumcurve.engine.plan import Plan, PlannedScorer
from sumcurve.library.planning.scorers import with_scorer
from sumcurve.metrics.metric import Metric
from summarizers.errors import InputError

_RATING = "rating"
_ABOUT = "Ratings that were imported. Where several people rated a summary, their mean."


class Rating(NamedTuple):
    place: Place
    rater: str
    """Raters whom the file does not name are numbered from 1, for each summary anew."""
    value: float


def rating_names(plan: Plan) -> list[str]:
    return [scorer.spec for scorer in plan.scorers if scorer.name == _RATING]


def raters_ratings(db: Database, run: Run, name: str) -> list[Rating]:
    """One for each rater of each summary."""
    return [
        Rating(place, rater, value)
        for place, values in scorer_values(db, run.id, name)
        for rater, value in by_rater(values).items()
    ]


def summary_values(
    db: Database, run: Run, scorers: Sequence[PlannedScorer]
) -> tuple[list[Place], dict[tuple[str, str], np.ndarray]]:
    """Every summary's place and, by metric and statistic, a value or NaN for each."""
    found = list(value_rows(db, run.id, [scorer.spec for scorer in scorers]))
    columns: dict[tuple[str, str], np.ndarray] = {}
    for number, scorer in enumerate(scorers):
        table = np.full((len(found), len(scorer.layout)), np.nan)
        for row, (_, stored) in zip(table, found, strict=True):
            row[: len(stored[number])] = stored[number]
        columns |= dict(zip(scorer.layout, table.T, strict=True))
    return [place for place, _ in found], columns


def by_rater(values: StoredValues) -> dict[str, float]:
    if values.detail:
        return dict(unpack(values.detail)["raters"])
    return {str(n): number for n, number in enumerate(values.numbers, 1) if number is not None}


def stored_ratings(raters: dict[str, float]) -> StoredValues:
    detail = None if list(raters) == ["1"] else pack({"raters": raters})
    return StoredValues(None, [fmean(raters.values())], detail=detail)


def with_ratings(
    plan: Plan, names: Iterable[str], lower_is_better: Collection[str]
) -> tuple[Plan, list[str]]:
    """With a metric for each column, and a warning for each whose direction has changed."""
    falling, warnings = set(map(column_key, lower_is_better)), []
    for name in names:
        if name in plan.all_metrics and name not in rating_names(plan):
            raise InputError(
                f"This run computes a metric '{name}' itself. Rename that column in the file, "
                f"for example to '{name} rating'."
            )
        rises = column_key(name) not in falling
        metric = Metric(name, _ABOUT, _RATING, higher_is_better=rises, lowest=None, highest=None)
        scorer = PlannedScorer(spec=name, typed="", name=_RATING, identity="", metrics=[metric])
        plan = with_scorer(plan, scorer)
        if plan.all_metrics[name].higher_is_better != rises:
            scorers = [scorer if each.spec == name else each for each in plan.scorers]
            plan = replace(plan, scorers=scorers)
            warnings.append(f"In '{name}', {'higher' if rises else 'lower'} is now better.")
    return plan, warnings
