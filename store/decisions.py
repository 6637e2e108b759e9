"""What meetings decided, each with the figures as they were that day."""

import json
from dataclasses import dataclass
from typing import Any

from store.connection import Database, now, rows, writing


@dataclass(frozen=True)
class Decision:
    id: int
    run_id: int | None
    choice: str
    title: str
    """What it is about: the sides' names."""
    who: str
    why: str
    figures: dict[str, list[Any]]
    """A page's blocks as JSON, by section."""
    created: str


def add_decision(
    db: Database,
    run_id: int | None,
    choice: str,
    title: str,
    who: str,
    why: str,
    figures: dict[str, list[Any]],
    created: str | None = None,
) -> None:
    """A run that was deleted meanwhile leaves the decision without one."""
    sql = """
        INSERT INTO decisions (run_id, choice, title, who, why, figures, created)
        VALUES ((SELECT id FROM runs WHERE id = ?), ?, ?, ?, ?, ?, ?)
    """
    with writing(db):
        db.execute(sql, [run_id, choice, title, who, why, json.dumps(figures), created or now()])


def list_decisions(db: Database) -> list[Decision]:
    """Newest first."""
    found = rows(db, "SELECT * FROM decisions ORDER BY created DESC, id DESC")
    return [Decision(**row | {"figures": json.loads(row["figures"])}) for row in found]


def delete_decision(db: Database, decision_id: int) -> None:
    with writing(db):
        db.execute("DELETE FROM decisions WHERE id = ?", [decision_id])
