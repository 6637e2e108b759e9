"""Models' answers. Each run that uses one has a row of its own, so it goes with the last run."""

import json
from collections.abc import Sequence
from typing import Any

from store.connection import Database, writing

_FREE = (0, 0, 0)


def find_answer(db: Database, run_id: int, key: str) -> Any:
    """None if no run has it."""
    sql = "SELECT run_id, body FROM answers WHERE key = ? ORDER BY run_id != ? LIMIT 1"
    for owner, body in db.execute(sql, [key, run_id]).fetchall():
        answer = json.loads(body)
        if owner != run_id:
            save_answer(db, run_id, key, answer, _FREE)
        return answer
    return None


def save_answer(db: Database, run_id: int, key: str, body: Any, usage: Sequence[int]) -> None:
    """`usage` is calls, input tokens and output tokens. A second answer adds to the first's."""
    sql = """
        INSERT INTO answers VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
            body = excluded.body,
            calls = calls + excluded.calls,
            input_tokens = input_tokens + excluded.input_tokens,
            output_tokens = output_tokens + excluded.output_tokens
    """
    with writing(db):
        db.execute(sql, [key, run_id, *usage, json.dumps(body)])


def usage_of(db: Database, run_id: int) -> tuple[int, int, int]:
    sums = ", ".join(f"ifnull(sum({n}), 0)" for n in ("calls", "input_tokens", "output_tokens"))
    return db.execute(f"SELECT {sums} FROM answers WHERE run_id = ?", [run_id]).fetchone()
