"""The team's notes, each on a pinned view. Text that someone typed is never lost."""

from collections.abc import Callable, Mapping, Sequence

from store import notes
from store.connection import Database, writing
from store.notes import delete_note, list_notes
from store.records import Note, Run

__all__ = ["Note", "delete_note", "list_notes"]

Parameters = Mapping[str, Sequence[str]]
"""A view's URL parameters."""
NOT_BUNDLED = 0
"""In a note from a bundle, the id of any run that the bundle did not hold."""

# A side is `RUN_ID:system`. On Votes, `against` is a metric, which starts with no run's id.
_RUN_PARAMETERS, _SIDE_PARAMETERS = ("run", "baseline"), ("side", "against")
_MOST_DIGITS = 18
# Kept among a view's parameters, though no part of its link.
_CELLS = "cells-then"


def pin(db: Database, run: Run, page: str, view: Parameters, title: str, text: str) -> None:
    kept = {name: list(values) for name, values in view.items()}
    notes.add_note(db, run.id, page, kept | {_CELLS: _extent(run)}, title, text)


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


def run_ids(view: Parameters) -> set[int]:
    """Of the runs that a view names."""
    found = (_split(name, value)[0] for name, values in view.items() for value in values)
    return {run_id for run_id in found if run_id is not None}


def with_run_ids(view: Parameters, new_id: Callable[[int], int]) -> dict[str, list[str]]:
    """A run has another id in each home."""

    def renumbered(name: str, value: str) -> str:
        run_id, rest = _split(name, value)
        return value if run_id is None else f"{new_id(run_id)}{rest}"

    return {name: [renumbered(name, value) for value in values] for name, values in view.items()}


def _split(name: str, value: str) -> tuple[int | None, str]:
    """The run's id with which a parameter's value starts, and the rest."""
    number, colon, system = value.partition(":")
    names_a_run = name in (_SIDE_PARAMETERS if colon else _RUN_PARAMETERS)
    if names_a_run and number.isdecimal() and len(number) <= _MOST_DIGITS:
        return int(number), colon + system
    return None, value


def _extent(run: Run) -> list[str]:
    return [str(run.done), *run.imported]
