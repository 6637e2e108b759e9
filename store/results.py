"""Reading a run's inputs, summaries and values."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from store.connection import Database
from store.records import Condition, Input, Place, StoredSummary, StoredValues

_PLACE = "topic, system, noise, level, seed"
_AT_PLACE = f"({_PLACE}) = (?, ?, ?, ?, ?)"
SUMMARIES = "run_summaries JOIN summaries ON summaries.id = summary_id"
VALUES = "run_values JOIN metric_values ON metric_values.id = values_id"
_EXPORT_ORDER = "ORDER BY system, noise != 'none', noise, level, seed, topic"


def get_input(db: Database, run_id: int, topic: int, condition: Condition) -> Input | None:
    row = db.execute(
        "SELECT key, achieved, body FROM run_inputs JOIN inputs ON inputs.id = input_id"
        " WHERE run_id = ? AND (topic, noise, level, seed) = (?, ?, ?, ?)",
        [run_id, topic, *condition],
    ).fetchone()
    return Input(row[0], json.loads(row[1]), row[2]) if row else None


def get_summary(db: Database, run_id: int, place: Place) -> StoredSummary | None:
    sql = f"""
        SELECT key, text, error, seconds, warnings, detail FROM {SUMMARIES}
        WHERE run_id = ? AND {_AT_PLACE}
    """
    for key, text, error, seconds, warnings, detail in db.execute(sql, [run_id, *place]):
        return StoredSummary(key, text, error, seconds, json.loads(warnings), detail)
    return None


def get_values(db: Database, run_id: int, place: Place, scorer: str) -> StoredValues | None:
    sql = f"""
        SELECT key, numbers, error, detail FROM {VALUES}
        WHERE run_id = ? AND scorer = ? AND {_AT_PLACE}
    """
    for key, numbers, error, detail in db.execute(sql, [run_id, scorer, *place]):
        return StoredValues(key, json.loads(numbers), error, detail)
    return None


def input_keys(db: Database, run_id: int, topic: int) -> dict[Condition, str]:
    found = db.execute(
        "SELECT noise, level, seed, key FROM run_inputs JOIN inputs ON inputs.id = input_id"
        " WHERE run_id = ? AND topic = ?",
        [run_id, topic],
    )
    return {Condition(*row[:3]): row[3] for row in found}


def filled_places(db: Database, run_id: int, topic: int) -> set[Place]:
    sql = f"SELECT {_PLACE} FROM run_summaries WHERE run_id = ? AND topic = ?"
    return set(map(Place._make, db.execute(sql, [run_id, topic])))


def unscored_places(db: Database, run_id: int, topic: int, scorer: str) -> list[Place]:
    """Those with a summary of which this scorer has said nothing."""
    sql = f"""
        SELECT {_PLACE} FROM run_summaries AS own WHERE run_id = :run AND topic = :topic
        AND NOT EXISTS (
            SELECT 1 FROM run_values WHERE (run_id, scorer, {_PLACE})
            = (:run, :scorer, :topic, own.system, own.noise, own.level, own.seed)
        ) AND (SELECT error FROM summaries WHERE id = summary_id) IS NULL
    """
    return list(
        map(Place._make, db.execute(sql, {"run": run_id, "topic": topic, "scorer": scorer}))
    )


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


def value_rows(
    db: Database, run_id: int, scorers: Sequence[str]
) -> Iterator[tuple[Place, list[list[float | None]]]]:
    """Each summary that did not fail, with each scorer's numbers: none where it has no value."""
    numbers = f""", (
        SELECT numbers FROM {VALUES} WHERE (run_id, scorer, {_PLACE})
        = (own.run_id, ?, own.topic, own.system, own.noise, own.level, own.seed)
    )"""
    sql = f"""
        SELECT {_PLACE}{numbers * len(scorers)}
        FROM run_summaries AS own JOIN summaries ON summaries.id = summary_id
        WHERE run_id = ? AND error IS NULL {_EXPORT_ORDER}
    """
    for row in db.execute(sql, [*scorers, run_id]):
        yield Place._make(row[:5]), [json.loads(written or "[]") for written in row[5:]]


def summary_rows(db: Database, run_id: int) -> Iterator[tuple[Any, ...]]:
    """(topic, system, noise, level, seed, text), of the summaries that did not fail."""
    sql = f"SELECT {_PLACE}, text FROM {SUMMARIES} WHERE run_id = ? AND error IS NULL"
    return db.execute(f"{sql} {_EXPORT_ORDER}", [run_id])
