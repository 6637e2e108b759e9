"""Reading a run's inputs, summaries and values."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from store.connection import Database
from store.records import Condition, Input, Place, StoredSummary, StoredValues

PLACE = ", ".join(Place._fields)
AT_PLACE = f"({PLACE}) = (?, ?, ?, ?, ?, ?)"
SUMMARIES = "run_summaries JOIN summaries ON summaries.id = summary_id"
VALUES = "run_values JOIN metric_values ON metric_values.id = values_id"
_OWN_PLACE = ", ".join(f"own.{name}" for name in Place._fields)
_SUMMARY_COLUMNS = ", ".join(StoredSummary._fields)
_VALUES_COLUMNS = ", ".join(StoredValues._fields)
_EXPORT_ORDER = "ORDER BY system, noise != 'none', noise, level, seed, sample, topic"
_AFTER_PLACE = len(Place._fields)


def get_input(db: Database, run_id: int, topic: int, condition: Condition) -> Input | None:
    row = db.execute(
        "SELECT key, achieved, body FROM run_inputs JOIN inputs ON inputs.id = input_id"
        " WHERE run_id = ? AND (topic, noise, level, seed) = (?, ?, ?, ?)",
        [run_id, topic, *condition],
    ).fetchone()
    return Input(row[0], json.loads(row[1]), row[2]) if row else None


def get_summary(db: Database, run_id: int, place: Place) -> StoredSummary | None:
    sql = f"SELECT {_SUMMARY_COLUMNS} FROM {SUMMARIES} WHERE run_id = ? AND {AT_PLACE}"
    row = db.execute(sql, [run_id, *place]).fetchone()
    return _summary(row) if row else None


def get_values(db: Database, run_id: int, place: Place, scorer: str) -> StoredValues | None:
    sql = f"SELECT {_VALUES_COLUMNS} FROM {VALUES} WHERE run_id = ? AND scorer = ? AND {AT_PLACE}"
    row = db.execute(sql, [run_id, scorer, *place]).fetchone()
    return _values(row) if row else None


def scorer_values(
    db: Database,
    run_id: int,
    scorer: str,
    system: str | None = None,
    level: tuple[str, float] | None = None,
) -> Iterator[tuple[Place, StoredValues]]:
    """All that a scorer has said, or only of one system, or only at one noise and level."""
    noise, amount = level or (None, None)
    sql = f"""
        SELECT {PLACE}, {_VALUES_COLUMNS} FROM {VALUES} WHERE run_id = ? AND scorer = ?
        AND system = ifnull(?, system) AND noise = ifnull(?, noise) AND level = ifnull(?, level)
    """
    for row in db.execute(sql, [run_id, scorer, system, noise, amount]):
        yield Place._make(row[:_AFTER_PLACE]), _values(row[_AFTER_PLACE:])


def input_keys(db: Database, run_id: int, topic: int) -> dict[Condition, str]:
    found = db.execute(
        "SELECT noise, level, seed, key FROM run_inputs JOIN inputs ON inputs.id = input_id"
        " WHERE run_id = ? AND topic = ?",
        [run_id, topic],
    )
    return {Condition(*row[:3]): row[3] for row in found}


def filled_places(db: Database, run_id: int, topic: int) -> set[Place]:
    sql = f"SELECT {PLACE} FROM run_summaries WHERE run_id = ? AND topic = ?"
    return set(map(Place._make, db.execute(sql, [run_id, topic])))


def unscored_places(
    db: Database, run_id: int, topic: int, scorer: str, *, failed: bool = False
) -> list[Place]:
    """Those with a summary, or else those that `failed`, of which this scorer has said nothing."""
    sql = f"""
        SELECT {PLACE} FROM run_summaries AS own WHERE run_id = :run AND topic = :topic
        AND NOT EXISTS (
            SELECT 1 FROM run_values WHERE (run_id, scorer, {PLACE}) = (:run, :scorer, {_OWN_PLACE})
        ) AND (SELECT error IS NOT NULL FROM summaries WHERE id = summary_id) = :failed
    """
    found = db.execute(sql, {"run": run_id, "topic": topic, "scorer": scorer, "failed": failed})
    return list(map(Place._make, found))


def has_summary(db: Database, key: str) -> bool:
    return bool(db.execute("SELECT 1 FROM summaries WHERE key = ?", [key]).fetchone())


def count_inputs(db: Database, run_id: int) -> dict[Condition, int]:
    found = db.execute(
        "SELECT noise, level, seed, count(*) FROM run_inputs WHERE run_id = ?"
        " GROUP BY noise, level, seed",
        [run_id],
    )
    return {Condition(*row[:3]): row[3] for row in found}


def count_by_condition(db: Database, run_id: int, system: str) -> dict[Condition, int]:
    """Of the summaries that did not fail."""
    found = db.execute(
        f"SELECT noise, level, seed, count(*) FROM {SUMMARIES}"
        " WHERE run_id = ? AND system = ? AND error IS NULL GROUP BY noise, level, seed",
        [run_id, system],
    )
    return {Condition(*row[:3]): row[3] for row in found}


def count_values(db: Database, run_id: int, scorer: str) -> int:
    """Of those that did not fail."""
    sql = f"SELECT count(*) FROM {VALUES} WHERE run_id = ? AND scorer = ? AND error IS NULL"
    return db.execute(sql, [run_id, scorer]).fetchone()[0]


def count_shared_summaries(db: Database, one: tuple[int, str], other: tuple[int, str]) -> int:
    """How many stored summaries two systems, each with its run's id, both rest on."""
    own = "SELECT summary_id FROM run_summaries WHERE run_id = ? AND system = ?"
    return db.execute(f"SELECT count(*) FROM ({own} INTERSECT {own})", [*one, *other]).fetchone()[0]


def value_rows(
    db: Database, run_id: int, scorers: Sequence[str]
) -> Iterator[tuple[Place, list[list[float | None]]]]:
    """Each cell with each scorer's numbers, which are none where it has no value."""
    numbers = f"""(
        SELECT numbers FROM {VALUES} WHERE (run_id, scorer, {PLACE}) = (own.run_id, ?, {_OWN_PLACE})
    )"""
    columns = ", ".join([PLACE, *(numbers for _ in scorers)])
    sql = f"SELECT {columns} FROM run_summaries AS own WHERE run_id = ? {_EXPORT_ORDER}"
    for row in db.execute(sql, [*scorers, run_id]):
        found = [json.loads(written or "[]") for written in row[_AFTER_PLACE:]]
        yield Place._make(row[:_AFTER_PLACE]), found


def summary_rows(db: Database, run_id: int) -> Iterator[tuple[Place, str, str, str]]:
    """The place, text, answer and outcome of each summary that did not fail."""
    sql = f"""
        SELECT {PLACE}, text, ifnull(answer, text), outcome FROM {SUMMARIES}
        WHERE run_id = ? AND error IS NULL {_EXPORT_ORDER}
    """
    for *place, text, answer, outcome in db.execute(sql, [run_id]):
        yield Place._make(place), text, answer, outcome


def _summary(row: Sequence[Any]) -> StoredSummary:
    summary = StoredSummary._make(row)
    return summary._replace(warnings=json.loads(str(summary.warnings)))


def _values(row: Sequence[Any]) -> StoredValues:
    key, numbers, error, detail = row
    return StoredValues(key, json.loads(numbers), error, detail)
