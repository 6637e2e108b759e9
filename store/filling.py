"""Filling a run's three stages: with what is stored already, and with what is new."""

import json
from collections.abc import Iterable, Mapping

from store.connection import Database, now, writing
from store.records import Condition, Place, Results

_LINK_INPUT = "INSERT OR IGNORE INTO run_inputs SELECT ?, ?, ?, ?, ?, id FROM inputs WHERE key = ?"


def link_inputs(db: Database, run_id: int, topic: int, keys: Mapping[Condition, str]) -> None:
    links = [(run_id, topic, *condition, key) for condition, key in keys.items()]
    with writing(db):
        db.executemany(_LINK_INPUT, links)


def link_summaries(db: Database, run_id: int, keys: Mapping[Place, str]) -> int:
    """Give the run each summary that is stored under one of these keys. Returns how many."""
    sql = """
        INSERT OR IGNORE INTO run_summaries
        SELECT ?, ?, ?, ?, ?, ?, id FROM summaries WHERE key = ?
    """
    with writing(db):
        linked = db.executemany(
            sql, [(run_id, *place, key) for place, key in keys.items()]
        ).rowcount
        if linked > 0:
            _count(db, run_id, done=linked)
    return max(linked, 0)


def link_values(db: Database, run_id: int, keys: Mapping[tuple[Place, str], str]) -> None:
    sql = """
        INSERT OR IGNORE INTO run_values
        SELECT ?, ?, ?, ?, ?, ?, ?, id FROM metric_values WHERE key = ?
    """
    links = [(run_id, scorer, *place, key) for (place, scorer), key in keys.items()]
    with writing(db):
        if db.executemany(sql, links).rowcount > 0:
            _count(db, run_id)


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
            row = [summary.error, summary.seconds, json.dumps(summary.warnings), summary.text]
            link = [run_id, *place, _row_id(db, "summaries", summary.key, *row, summary.detail)]
            sql = "INSERT OR IGNORE INTO run_summaries VALUES (?, ?, ?, ?, ?, ?, ?)"
            if db.execute(sql, link).rowcount and planned:
                done += 1
                failed += summary.error is not None
        for (place, scorer), values in results.values.items():
            row = [values.error, json.dumps(values.numbers, allow_nan=False)]
            db.execute(
                "INSERT OR IGNORE INTO run_values VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                [
                    run_id,
                    scorer,
                    *place,
                    _row_id(db, "metric_values", values.key, *row, values.detail),
                ],
            )
        _count(db, run_id, done, failed)


def forget_failed_summaries(db: Database, run_id: int) -> None:
    with writing(db):
        gone = db.execute(
            "DELETE FROM run_summaries WHERE run_id = ?"
            " AND (SELECT error FROM summaries WHERE id = summary_id) IS NOT NULL",
            [run_id],
        ).rowcount
        if gone:
            _count(db, run_id, -gone, -gone)


def forget_failed_values(db: Database, run_id: int, scorers: Iterable[str]) -> None:
    sql = (
        "DELETE FROM run_values WHERE run_id = ? AND scorer = ?"
        " AND (SELECT error FROM metric_values WHERE id = values_id) IS NOT NULL"
    )
    with writing(db):
        if db.executemany(sql, [(run_id, scorer) for scorer in scorers]).rowcount > 0:
            _count(db, run_id)


def remove_system(db: Database, run_id: int, system: str, *, planned: bool) -> None:
    with writing(db):
        done, failed = db.execute(
            "SELECT count(*), count(error) FROM run_summaries JOIN summaries ON id = summary_id"
            " WHERE run_id = ? AND system = ?",
            [run_id, system],
        ).fetchone()
        for table in ("run_summaries", "run_values"):
            db.execute(f"DELETE FROM {table} WHERE run_id = ? AND system = ?", [run_id, system])
        _count(db, run_id, -done * planned, -failed * planned)
        drop_unlinked(db)


def drop_unlinked(db: Database) -> None:
    db.execute("DELETE FROM metric_values WHERE id NOT IN (SELECT values_id FROM run_values)")
    db.execute("DELETE FROM summaries WHERE id NOT IN (SELECT summary_id FROM run_summaries)")
    db.execute("DELETE FROM inputs WHERE id NOT IN (SELECT input_id FROM run_inputs)")


def _row_id(db: Database, table: str, key: str | None, *columns: object) -> int | None:
    """Another run may have stored the same thing while this one computed it."""
    for (stored,) in db.execute(f"SELECT id FROM {table} WHERE key = ?", [key]):
        return stored
    marks = ", ?" * len(columns)
    return db.execute(f"INSERT INTO {table} VALUES (NULL, ?{marks})", [key, *columns]).lastrowid


def _count(db: Database, run_id: int, done: int = 0, failed: int = 0) -> None:
    db.execute(
        "UPDATE runs SET done = done + ?, failed = failed + ?, revision = revision + 1, updated = ?"
        " WHERE id = ?",
        [done, failed, now(), run_id],
    )
