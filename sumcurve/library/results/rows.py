"""A run's three stages as rows, for exports and the Python entry. They are streamed."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from store import tallies
from store.connection import Database, reading
from store.corpora import get_topic, topic_names
from store.records import Condition, Place, Run
from store.results import get_input, summary_rows, value_rows
from sumcurve.engine.execution import metric_query
from sumcurve.engine.plan import Plan, plan_of
from sumcurve.metrics.metric import RECALL_PRECISION_F1, RESTORED
from sumcurve.metrics.registry import ROUGE
from sumcurve.noise.packing import unpack_input
from sumcurve.topic import as_topic, digest

__all__ = ["reading"]

PLACE_COLUMNS = ("system", "noise", "level", "seed", "topic")
VALUE_COLUMNS = (*PLACE_COLUMNS, "metric", "field", "value", "sample")
SCORE_COLUMNS = (*PLACE_COLUMNS, "metric", *RECALL_PRECISION_F1, "words", "sample")
SUMMARY_COLUMNS = (*PLACE_COLUMNS, "summary", "answer", "outcome", "sample")
INPUT_COLUMNS = (*PLACE_COLUMNS[1:], "documents", "hash")
Row = tuple[Any, ...]


class Remark(NamedTuple):
    system: str
    kind: str
    """`error` or `warning`."""
    text: str
    cells: int


def values(db: Database, run: Run) -> Iterator[Row]:
    shown = plan_of(run).metrics
    for cell, sample, found in _cells(db, run):
        for metric in shown:
            for statistic, value in found.get(metric, {}).items():
                yield (*cell, metric, statistic, value, sample)


def scores(db: Database, run: Run, restored: bool = False) -> Iterator[Row]:
    """ROUGE alone, a row for each metric."""
    plan = plan_of(run)
    names = sorted(name for name in plan.metrics if plan.scorer_of(name).name == ROUGE)
    for cell, sample, found in _cells(db, run):
        # A scorer that has changed since the run began gives later summaries no values.
        words = int(found["traits"]["words"]) if "traits" in found else ""
        for name in names:
            if statistics := found.get(name + RESTORED if restored else name):
                yield (*cell, name, *statistics.values(), words, sample)


def summaries(db: Database, run: Run) -> Iterator[Row]:
    names = topic_names(db, run.corpus_id)
    for place, text, answer, outcome in summary_rows(db, run.id):
        yield (*_cell(place, names), text, answer, outcome, place.sample)


def inputs(db: Database, run: Run) -> Iterator[Row]:
    plan = plan_of(run)
    for position in range(plan.topics):
        topic = as_topic(get_topic(db, run.corpus_id, position))
        for noise, level, seed in plan.conditions:
            if stored := get_input(db, run.id, position, Condition(noise, level, seed)):
                documents = unpack_input(stored.body, topic.sentences).texts
                yield noise, _plain(level), seed, topic.id, documents, input_hash(documents)


def input_hash(documents: list[list[str]]) -> str:
    """Of the text alone, so that it is the same in every run and every home."""
    # The letter keeps a spreadsheet from taking it for a number.
    return f"h{digest(documents)[:15]}"


def remarks_of(db: Database, run: Run) -> list[Remark]:
    keys, (counts,) = tallies.get_tally(db, run.id, tallies.REMARKS, run.settings["topics"])
    return [
        Remark._make((*key, int(count))) for key, count in zip(keys, counts.ravel(), strict=True)
    ]


def main_tally(db: Database, run: Run, plan: Plan, metric: str) -> tallies.Tally:
    """The metric's main statistic, for whoever must do without pandas."""
    query, statistic = metric_query(plan, metric), plan.metrics[metric].main_statistic
    return tallies.get_tally(db, run.id, query, plan.topics, statistic)


def _cells(db: Database, run: Run) -> Iterator[tuple[Row, int, dict[str, dict[str, float]]]]:
    """Each cell's first columns, its sample, and its values by metric and statistic."""
    scorers, names = plan_of(run).scorers, topic_names(db, run.corpus_id)
    for place, numbers in value_rows(db, run.id, [scorer.spec for scorer in scorers]):
        found: dict[str, dict[str, float]] = {}
        for scorer, own in zip(scorers, numbers, strict=True):
            found |= scorer.named(own)
        yield _cell(place, names), place.sample, found


def _cell(place: Place, topic_names: list[str]) -> Row:
    return place.system, place.noise, _plain(place.level), place.seed, topic_names[place.topic]


def _plain(level: float) -> float:
    return int(level) if level == int(level) else level
