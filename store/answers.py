"""Models' answers. Each run that uses one has a row of its own, so it goes with the last run."""

import json
from typing import Any

from store.connection import Database, writing

Usage = tuple[int, int, int, float | None]
"""Calls, input tokens, output tokens, and the cost in US dollars if it is known."""

_FREE = (0, 0, 0, 0.0)


def find_answer(db: Database, run_id: int, key: str) -> Any:
    """None if no run has it."""
    sql = "SELECT run_id, body FROM answers WHERE key = ? ORDER BY run_id != ? LIMIT 1"
    for owner, body in db.execute(sql, [key, run_id]).fetchall():
        answer = json.loads(body)
        if owner != run_id:
            save_answer(db, run_id, key, answer, _FREE)
        return answer
    return None


def save_answer(db: Database, run_id: int, key: str, body: Any, usage: Usage) -> None:
    """A second answer replaces the first, and adds to its usage."""
    sql = """
        INSERT INTO answers (key, run_id, calls, input_tokens, output_tokens, cost, body)
        VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (key, run_id) DO UPDATE SET
            body = excluded.body,
            calls = calls + excluded.calls,
            input_tokens = input_tokens + excluded.input_tokens,
            output_tokens = output_tokens + excluded.output_tokens,
            cost = cost + excluded.cost
    """
    with writing(db):
        db.execute(sql, [key, run_id, *usage, json.dumps(body)])


def usage_of(db: Database, run_id: int) -> Usage:
    sql = """
        SELECT ifnull(sum(calls), 0), ifnull(sum(input_tokens), 0), ifnull(sum(output_tokens), 0),
            CASE WHEN total(calls > 0 AND cost IS NULL) = 0 THEN total(cost) END
        FROM answers WHERE run_id = ?
    """
    return db.execute(sql, [run_id]).fetchone()
