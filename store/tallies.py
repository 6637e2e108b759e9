"""A run's figures by topic, with seeds and samples averaged.

Grouping a million values takes seconds, so the result is kept when a run stops. A tally that is
missing or out of date is computed afresh; none holds anything that the three stages do not.
"""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from store.connection import Database, reading, writing
from store.records import OUTCOMES
from store.results import SUMMARIES, VALUES


class Query(NamedTuple):
    """It gives its keys, a topic, and then its columns."""

    name: str
    sql: str
    columns: tuple[str, ...]
    scorer: str = ""
    is_by_topic: bool = True
    keys: tuple[str, ...] = ("system", "noise", "level")


class Tally(NamedTuple):
    keys: list[tuple[Any, ...]]
    """(system, noise, level). In `ACHIEVED` a quantity stands for the system; `REMARKS` has
    (system, kind, text), and one count each."""
    numbers: list[np.ndarray]
    """For each column asked for, keys by topics; NaN where there is no value."""


_BY_TOPIC = "GROUP BY topic, system, noise, level"
# No metric's name starts with a colon.
CELLS = Query(
    ":cells",
    f"""
    SELECT system, noise, level, topic, sum(error IS NULL), count(error), avg(seconds)
    FROM {SUMMARIES} WHERE run_id = :run {_BY_TOPIC}
    """,
    ("scored", "failed", "seconds"),
)
_OUTCOME_SUMS = ", ".join(f"sum(outcome = '{outcome}')" for outcome in OUTCOMES)
OUTCOME_COUNTS = Query(
    ":outcomes",
    f"""
    SELECT system, noise, level, topic, {_OUTCOME_SUMS}
    FROM {SUMMARIES} WHERE run_id = :run {_BY_TOPIC}
    """,
    OUTCOMES,
)
OUTCOME_TOTALS = Query(
    ":outcome totals",
    f"""
    SELECT system, noise, level, 0, {_OUTCOME_SUMS}
    FROM {SUMMARIES} WHERE run_id = :run GROUP BY system, noise, level
    """,
    OUTCOMES,
    is_by_topic=False,
)
EACH_ANSWER = Query(
    ":each answer",
    f"""
    SELECT system, noise, level, seed, sample, topic, seconds, cost
    FROM {SUMMARIES} WHERE run_id = :run
    """,
    ("seconds", "cost"),
    keys=("system", "noise", "level", "seed", "sample"),
)
ACHIEVED = Query(
    ":achieved",
    """
    SELECT quantity.key, noise, level, topic, avg(quantity.value)
    FROM run_inputs JOIN inputs ON inputs.id = input_id, json_each(achieved) AS quantity
    WHERE run_id = :run GROUP BY topic, noise, level, quantity.key
    """,
    ("value",),
)
REMARKS = Query(
    ":remarks",
    f"""
    SELECT system, 'error', error, 0, count(*) FROM {SUMMARIES}
    WHERE run_id = :run AND error IS NOT NULL GROUP BY system, error
    UNION ALL
    SELECT system, 'error', scorer || ' gave no value: ' || error, 0, count(*) FROM {VALUES}
    WHERE run_id = :run AND error IS NOT NULL GROUP BY system, scorer, error
    UNION ALL
    SELECT system, 'warning', warning.value, 0, count(*)
    FROM {SUMMARIES}, json_each(warnings) AS warning
    WHERE run_id = :run AND warnings != '[]' GROUP BY system, warning.value
    """,
    ("cells",),
    is_by_topic=False,
)


def metric_query(metric: str, statistics: Sequence[str], scorer: str, first: int) -> Query:
    """`first` is the index of the metric's first statistic among its scorer's numbers."""
    means = ", ".join(f"avg({number})" for number in _numbers(statistics, first))
    sql = f"""
        SELECT system, noise, level, topic, {means}
        FROM {VALUES} WHERE run_id = :run AND scorer = :scorer
        AND json_array_length(numbers) > {first} {_BY_TOPIC}
    """
    return Query(metric, sql, tuple(statistics), scorer)


def variance_query(metric: str, statistics: Sequence[str], scorer: str, first: int) -> Query:
    """The variance between the samples of one input, averaged over seeds. As `metric_query`."""
    variances = ", ".join(
        f"(sum({x} * {x}) - sum({x}) * avg({x})) / (count({x}) - 1) AS v{n}"
        for n, x in enumerate(_numbers(statistics, first))
    )
    means = ", ".join(f"avg(v{n})" for n in range(len(statistics)))
    sql = f"""
        SELECT system, noise, level, topic, {means} FROM (
            SELECT system, noise, level, topic, {variances}
            FROM {VALUES} WHERE run_id = :run AND scorer = :scorer {_BY_TOPIC}, seed
        ) {_BY_TOPIC}
    """
    return Query(f":variance {metric}", sql, tuple(statistics), scorer)


def scored_query(scorer: str) -> Query:
    """How many cells the scorer has scored, if only to say that its metric does not apply."""
    sql = f"""
        SELECT system, noise, level, topic, sum(error IS NULL)
        FROM {VALUES} WHERE run_id = :run AND scorer = :scorer {_BY_TOPIC}
    """
    return Query(f":scored {scorer}", sql, ("cells",), scorer)


def _numbers(statistics: Sequence[str], first: int) -> list[str]:
    return [f"json_extract(numbers, '$[{first + n}]')" for n in range(len(statistics))]


def get_tally(db: Database, run_id: int, query: Query, topics: int, *columns: str) -> Tally:
    sql = """
        SELECT keys, tallies.rowid FROM tallies JOIN runs ON runs.id = run_id
        WHERE (run_id, tallies.name, "column") = (?, ?, ?) AND tallies.revision = runs.revision
    """
    wanted = list(map(query.columns.index, columns or query.columns))
    with reading(db):
        found = [db.execute(sql, [run_id, query.name, column]).fetchone() for column in wanted]
        if None not in found:
            keys = list(map(tuple, json.loads(found[0][0])))
            shape = len(keys), topics if query.is_by_topic else 1
            return Tally(keys, [_read_numbers(db, row).reshape(shape) for _, row in found])
    keys, numbers = _compute(db, run_id, query, topics)
    return Tally(keys, [numbers[column] for column in wanted])


def _read_numbers(db: Database, row: int) -> np.ndarray:
    """A query would copy these megabytes twice."""
    with db.blobopen("tallies", "numbers", row, readonly=True) as blob:
        return np.frombuffer(blob.read(), "<f8")


def keep_tallies(db: Database, run_id: int, of_metrics: Iterable[Query], topics: int) -> None:
    is_kept = "SELECT 1 FROM tallies WHERE (run_id, name, revision) = (?, ?, ?)"
    of_cells = CELLS, OUTCOME_COUNTS, OUTCOME_TOTALS, EACH_ANSWER, ACHIEVED, REMARKS
    for query in (*of_metrics, *of_cells):
        with reading(db):
            (revision,) = db.execute("SELECT revision FROM runs WHERE id = ?", [run_id]).fetchone()
            if db.execute(is_kept, [run_id, query.name, revision]).fetchone():
                continue
            keys, numbers = _compute(db, run_id, query, topics)
        with writing(db):
            for column, values in enumerate(numbers):
                written = json.dumps(keys), values.astype("<f8").tobytes()
                db.execute(
                    "INSERT OR REPLACE INTO tallies VALUES (?, ?, ?, ?, ?, ?)",
                    [run_id, query.name, column, revision, *written],
                )


def _compute(db: Database, run_id: int, query: Query, topics: int) -> Tally:
    shape = topics if query.is_by_topic else 1, len(query.columns)
    key_length = len(query.keys)
    by_key: dict[tuple[Any, ...], np.ndarray] = {}
    for row in db.execute(query.sql, {"run": run_id, "scorer": query.scorer}):
        key, topic = row[:key_length], row[key_length]
        if key not in by_key:
            by_key[key] = np.full(shape, np.nan)
        # The run may have gained topics since its plan was read.
        with suppress(IndexError):
            by_key[key][topic] = row[key_length + 1 :]
    keys = sorted(key for key, values in by_key.items() if not np.isnan(values).all())
    numbers = np.array([by_key[key] for key in keys]).reshape(len(keys), *shape)
    return Tally(keys, list(numbers.transpose(2, 0, 1)))
