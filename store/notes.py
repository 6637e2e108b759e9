"""Pinned views."""

import json

from store.connection import Database, now, rows, writing
from store.records import Note


def add_note(
    db: Database,
    run_id: int | None,
    page: str,
    view: dict[str, list[str]],
    title: str,
    text: str,
    created: str | None = None,
) -> None:
    """A run that was deleted meanwhile leaves the note without one."""
    sql = """
        INSERT INTO notes (run_id, page, view, title, text, created)
        VALUES ((SELECT id FROM runs WHERE id = ?), ?, ?, ?, ?, ?)
    """
    with writing(db):
        db.execute(sql, [run_id, page, json.dumps(view), title, text, created or now()])


def list_notes(db: Database) -> list[Note]:
    """Oldest first, as minutes are read."""
    found = rows(db, "SELECT * FROM notes ORDER BY id")
    return [Note(**row | {"view": json.loads(row["view"])}) for row in found]


def edit_note(db: Database, note_id: int, text: str) -> None:
    with writing(db):
        db.execute("UPDATE notes SET text = ? WHERE id = ?", [text, note_id])


def delete_note(db: Database, note_id: int) -> None:
    with writing(db):
        db.execute("DELETE FROM notes WHERE id = ?", [note_id])
