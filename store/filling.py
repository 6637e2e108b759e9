"""Filling a run's three stages: with what is stored already, and with what is new."""

import json
from collections.abc import Iterable, Mapping
from functools import cache

from store.connection import Database, now, writing
from store.records import Condition, Place, Results, StoredSummary, StoredValues
from store.results import AT_PLACE, PLACE, SUMMARIES
from store.votes import detach_system

_LINK_INPUT = "INSERT OR IGNORE INTO run_inputs SELECT ?, ?, ?, ?, ?, id FROM inputs WHERE key = ?"
_numbers_as_json = json.JSONEncoder(allow_nan=False).encode


def link_inputs(db: Database, run_id: int, topic: int, keys: Mapping[Condition, str]) -> None:
    links = [(run_id, topic, *condition, key) for condition, key in keys.items()]
    with writing(db):
        db.executemany(_LINK_INPUT, links)


def link_summaries(db: Database, run_id: int, keys: Mapping[Place, str]) -> int:
    """Give the run each summary that is stored under one of these keys. Returns how many."""
    sql = """
        INSERT OR IGNORE INTO run_summaries
        SELECT ?, ?, ?, ?, ?, ?, ?, id FROM summaries WHERE key = ?
    """
    links = [(run_id, *place, key) for place, key in keys.items()]
    with writing(db):
        linked = max(db.executemany(sql, links).rowcount, 0)
        if linked:
            _record_change(db, run_id, done=linked)
    return linked


def link_values(db: Database, run_id: int, keys: Mapping[tuple[Place, str], str]) -> None:
    sql = """
        INSERT OR IGNORE INTO run_values
        SELECT ?, ?, ?, ?, ?, ?, ?, ?, id FROM metric_values WHERE key = ?
    """
    links = [(run_id, scorer, *place, key) for (place, scorer), key in keys.items()]
    with writing(db):
        if db.executemany(sql, links).rowcount > 0:
            _record_change(db, run_id)


def save_results(db: Database, run_id: int, results: Results, *, planned: bool = True) -> None:
    """A place that is filled stays as it is. Only `planned` summaries count as progress."""
    with writing(db):
        for (topic, condition), item in results.inputs.items():
            db.execute(
                "INSERT OR IGNORE INTO inputs (key, achieved, body) VALUES (?, ?, ?)",
                [item.key, json.dumps(item.achieved), item.body],
            )
            db.execute(_LINK_INPUT, [run_id, topic, *condition, item.key])
        done = failed = 0
        for place, summary in results.summaries.items():
            is_new = db.execute(
                "INSERT OR IGNORE INTO run_summaries VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                [run_id, *place, _summary_id(db, summary)],
            ).rowcount
            if is_new and planned:
                done += 1
                failed += summary.error is not None
        for (place, scorer), values in results.values.items():
            db.execute(
                "INSERT OR IGNORE INTO run_values VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [run_id, scorer, *place, _values_id(db, values)],
            )
        _record_change(db, run_id, done, failed)


def forget_failed_summaries(db: Database, run_id: int, systems: Iterable[str]) -> None:
    """Of planned systems, with their values, so that they are tried again."""
    sql = f"SELECT {PLACE} FROM {SUMMARIES} WHERE run_id = ? AND error IS NOT NULL"
    wanted = set(systems)
    with writing(db):
        failed = map(Place._make, db.execute(sql, [run_id]))
        if places := [place for place in failed if place.system in wanted]:
            forget_summaries(db, run_id, places)
            _record_change(db, run_id, -len(places), -len(places))


def forget_summaries(db: Database, run_id: int, places: Iterable[Place]) -> None:
    """With their values. The run's progress is left alone, as imported summaries need."""
    links = [(run_id, *place) for place in places]
    with writing(db):
        db.executemany(f"DELETE FROM run_summaries WHERE run_id = ? AND {AT_PLACE}", links)
        db.execute(
            f"DELETE FROM run_values WHERE run_id = ?1 AND ({PLACE})"
            f" NOT IN (SELECT {PLACE} FROM run_summaries WHERE run_id = ?1)",
            [run_id],
        )
        _record_change(db, run_id)
        drop_unlinked(db)


def forget_values(db: Database, run_id: int, scorer: str, places: Iterable[Place]) -> None:
    sql = f"DELETE FROM run_values WHERE run_id = ? AND scorer = ? AND {AT_PLACE}"
    with writing(db):
        db.executemany(sql, [(run_id, scorer, *place) for place in places])
        _record_change(db, run_id)
        drop_unlinked(db)


def forget_failed_values(db: Database, run_id: int, scorers: Iterable[str]) -> None:
    sql = (
        "DELETE FROM run_values WHERE run_id = ? AND scorer = ?"
        " AND (SELECT error FROM metric_values WHERE id = values_id) IS NOT NULL"
    )
    with writing(db):
        if db.executemany(sql, [(run_id, scorer) for scorer in scorers]).rowcount > 0:
            _record_change(db, run_id)


def remove_system(db: Database, run_id: int, system: str, *, planned: bool) -> None:
    with writing(db):
        done = failed = 0
        if planned:
            done, failed = db.execute(
                f"SELECT count(*), count(error) FROM {SUMMARIES} WHERE run_id = ? AND system = ?",
                [run_id, system],
            ).fetchone()
        for table in ("run_summaries", "run_values"):
            db.execute(f"DELETE FROM {table} WHERE run_id = ? AND system = ?", [run_id, system])
        detach_system(db, run_id, system)
        _record_change(db, run_id, -done, -failed)
        drop_unlinked(db)


def remove_scorer(db: Database, run_id: int, scorer: str) -> None:
    with writing(db):
        db.execute("DELETE FROM run_values WHERE run_id = ? AND scorer = ?", [run_id, scorer])
        db.execute("DELETE FROM tallies WHERE run_id = ?", [run_id])
        _record_change(db, run_id)
        drop_unlinked(db)


def drop_unlinked(db: Database) -> None:
    db.execute("DELETE FROM metric_values WHERE id NOT IN (SELECT values_id FROM run_values)")
    db.execute("DELETE FROM summaries WHERE id NOT IN (SELECT summary_id FROM run_summaries)")
    db.execute("DELETE FROM inputs WHERE id NOT IN (SELECT input_id FROM run_inputs)")


def _summary_id(db: Database, summary: StoredSummary) -> int:
    row = summary._asdict() | {"warnings": json.dumps(summary.warnings)}
    if summary.error is not None:
        row["outcome"] = "failed"
    return _row_id(db, "summaries", row)


def _values_id(db: Database, values: StoredValues) -> int:
    row = values._asdict() | {"numbers": _numbers_as_json(values.numbers)}
    return _row_id(db, "metric_values", row)


def _row_id(db: Database, table: str, row: dict[str, object]) -> int:
    """Adds the row, unless another run has stored one with its key meanwhile."""
    added = db.execute(_insertion(table, tuple(row)), list(row.values()))
    if added.rowcount and added.lastrowid:
        return added.lastrowid
    return db.execute(f"SELECT id FROM {table} WHERE key = ?", [row["key"]]).fetchone()[0]


@cache
def _insertion(table: str, columns: tuple[str, ...]) -> str:
    names, marks = ", ".join(columns), ", ".join("?" * len(columns))
    return f"INSERT INTO {table} ({names}) VALUES ({marks}) ON CONFLICT (key) DO NOTHING"


def _record_change(db: Database, run_id: int, done: int = 0, failed: int = 0) -> None:
    db.execute(
        "UPDATE runs SET done = done + ?, failed = failed + ?, revision = revision + 1, updated = ?"
        " WHERE id = ?",
        [done, failed, now(), run_id],
    )
