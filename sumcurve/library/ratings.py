"""People's ratings of a run's summaries. A column is a metric, whose value is the raters' mean."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from store.connection import Database
from store.records import Place, Run, StoredValues, pack, unpack
from store.results import scorer_values
from sumcurve.corpora.tables.row import column_key
from sumcurve.engine.plan import Plan, PlannedScorer
from sumcurve.library.planning.scorers import with_scorer
from sumcurve.metrics.metric import Metric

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
        rises = column_key(name) not in falling
        metric = Metric(name, _ABOUT, _RATING, higher_is_better=rises, lowest=None, highest=None)
        scorer = PlannedScorer(spec=name, typed="", name=_RATING, identity="", metrics=[metric])
        plan = with_scorer(plan, scorer)
        if plan.all_metrics[name].higher_is_better != rises:
            scorers = [scorer if each.spec == name else each for each in plan.scorers]
            plan = replace(plan, scorers=scorers)
            warnings.append(f"In '{name}', {'higher' if rises else 'lower'} is now better.")
    return plan, warnings
