"""The team's notes, each on a pinned view. Text that someone typed is never lost."""

from collections.abc import Mapping

from store import notes
from store.connection import Database, writing
from store.notes import delete_note, list_notes
from store.records import Note, Run

__all__ = ["Note", "delete_note", "edit", "has_changed", "link", "list_notes", "pin"]

RUN_PARAMETERS = ("run", "other", "runs", "baseline")
"""The URL parameters whose values are runs' ids."""
# Kept among a view's parameters, though no part of its link.
_CELLS = "cells-then"


def pin(
    db: Database, run: Run, page: str, view: Mapping[str, list[str]], title: str, text: str
) -> None:
    notes.add_note(db, run.id, page, {**view, _CELLS: _extent(run)}, title, text)


def link(note: Note) -> dict[str, list[str]]:
    """The URL parameters that open its view."""
    return {name: values for name, values in note.view.items() if name != _CELLS}


def has_changed(note: Note, run: Run) -> bool:
    """Whether the run has gained or lost summaries since the pin."""
    return note.view.get(_CELLS, _extent(run)) != _extent(run)


def edit(db: Database, opened: Note, text: str) -> str | None:
    """Saves the text. If another tab got there first, it says what became of the two."""
    with writing(db):
        stored = next((note for note in list_notes(db) if note.id == opened.id), None)
        if stored is None:
            notes.add_note(db, opened.run_id, opened.page, opened.view, opened.title, text)
            return "This note was deleted while you edited it, so it was saved as a new one."
        if stored.text in (opened.text, text):
            notes.edit_note(db, opened.id, text)
            return None
        notes.edit_note(db, opened.id, f"{stored.text}\n\n{text}")
        return "This note was changed while you edited it, so both texts were kept."


def _extent(run: Run) -> list[str]:
    return [str(run.done), *run.imported]
