"""Notes: what did we decide? The decisions and the pins, which together are the minutes."""

import json
from collections.abc import Iterator
from typing import Any

from sumcurve.analysis.sides import Side, side_names
from sumcurve.library import decisions, notes
from sumcurve.library.decisions import CHANGES, CHOICES, SCORECARD, VOTES, Decision
from sumcurve.library.library import Library
from sumcurve.library.notes import NOT_BUNDLED, Note
from sumcurve.pages.blocks import (
    Block,
    Caption,
    Details,
    Heading,
    Notice,
    Paragraph,
    Slot,
    Span,
    Table,
    Tone,
)
from sumcurve.pages.compare.changes import what_changed
from sumcurve.pages.compare.scorecard import decision_blocks
from sumcurve.pages.query import Link, PageQuery
from sumcurve.pages.registry import PAGES, pinned_blocks
from sumcurve.pages.stored import from_json, to_json
from sumcurve.pages.view import Choices, View
from sumcurve.pages.votes.ballots import vote_blocks
from summarizers.errors import InputError

_TONES = {"ship": Tone.GOOD, "hold": Tone.BAD, "more data": Tone.WARY}
_FIGURES = "The figures on that day"


class Query(PageQuery):
    page_name = "notes"
    fleeting = ("side",)

    side: tuple[str, ...] = ()
    """Two, between which a decision is to be recorded."""
    note: int | None = None
    """The one whose view is drawn. By default it is the newest."""


def build(library: Library, query: Query) -> View[Query]:
    """The minutes, newest first, with one decision's figures and one note's view unfolded."""
    blocks: list[Block] = []
    for number, decision in enumerate(decisions.list_decisions(library.db)):
        figures = Details(_FIGURES, _figures(decision), is_open=number == 0)
        blocks += [*_decision(decision), Slot(decision_slot(decision)), figures]
    choices, every = Choices(query), notes.list_notes(library.db)[::-1]
    if every and query.note not in [note.id for note in every]:
        choices.settle(note=every[0].id)
    for note in every:
        blocks += [Heading(note.title), Paragraph(note.text), Caption(_pinned_on(library, note))]
        blocks.append(Slot(note_slot(note)))
        if note.id == choices.query.note:
            blocks += _pinned_view(library, note)
    if not blocks:
        empty = "Nothing is decided or pinned yet. Pin, on a run's pages, keeps a view with a note."
        blocks.append(Notice(empty))
    return choices.view("Notes", blocks)


def decision_slot(decision: Decision) -> str:
    return f"decision_{decision.id}"


def note_slot(note: Note) -> str:
    return f"note_{note.id}"


def minutes(library: Library, run_id: int | None = None) -> list[Block]:
    """Of one run or all: the decisions, the latest first, and then the pins as they were made."""
    blocks: list[Block] = []
    for decision in decisions.list_decisions(library.db):
        if run_id in (None, decision.run_id):
            blocks += [*_decision(decision), Heading(_FIGURES, is_minor=True), *_figures(decision)]
    for note in notes.list_notes(library.db):
        if run_id in (None, note.run_id):
            blocks += note_blocks(library, note)
    return blocks


def note_blocks(library: Library, note: Note) -> list[Block]:
    address = Link(note.page, notes.link(note)).address
    footer = Caption(f"{_pinned_on(library, note)} In the dashboard: {address}")
    return [Heading(note.title), Paragraph(note.text), *_pinned_view(library, note), footer]


def note_link(library: Library, note: Note) -> Link | None:
    """None if nothing is left to open. A note from a bundle may name any page."""
    is_drawn = note.page in PAGES and note.page != Query.page_name and note.view
    if not is_drawn or not notes.run_ids(note.view) & library.runs.keys():
        return None
    return Link(note.page, notes.link(note))


def decide(library: Library, a: Side, b: Side, choice: str, who: str, why: str) -> None:
    """Records a decision on A against B, with the figures as they are now."""
    if a == b:
        raise InputError("Choose two different systems.")
    changes = what_changed(a, b)
    sections = {
        SCORECARD: decision_blocks(library, a, b),
        CHANGES: [Heading("What changed", is_minor=True), *changes] if changes else [],
        VOTES: vote_blocks(library, a, b),
    }
    figures = {
        name: json.loads(to_json(list(blocks)), object_hook=_frozen)
        for name, blocks in sections.items()
    }
    names = side_names([a, b])
    title = f"{names[a]} against {names[b]}"
    if a.study.run.id == b.study.run.id:
        title += f", in {a.study.run.name}"
    decisions.decide(library.db, a.study.run.id, choice, title, who, why, figures)


def _frozen(stored: dict[str, Any]) -> dict[str, Any]:
    """Without links, which would lead to today's figures, and without a table's downloads."""
    if stored.get("type") == Table.__name__:
        return stored | {"name": "", "records": []}
    return stored | {"link": None} if "type" in stored and "link" in stored else stored


def _decision(decision: Decision) -> list[Block]:
    verdict = Span(CHOICES[decision.choice], _TONES[decision.choice])
    return [
        Heading(["Decision: ", verdict, f" ({decision.title})"]),
        Paragraph(decision.why),
        Caption(f"Decided by {decision.who} on {_time(decision.created)}."),
    ]


def _figures(decision: Decision) -> list[Block]:
    blocks: list[Block] = []
    for name in (SCORECARD, CHANGES, VOTES):
        if name not in decision.figures:
            blocks.append(Caption("What changed in the prompts was left out of the bundle."))
            continue
        try:
            blocks += from_json(json.dumps(decision.figures[name]))
        except InputError as error:
            blocks.append(Notice(str(error), "warning"))
    return blocks


def _pinned_view(library: Library, note: Note) -> Iterator[Block]:
    lacking = notes.run_ids(note.view) - library.runs.keys()
    if NOT_BUNDLED in lacking:
        yield Notice("This view needs a run that was not in its bundle.", "warning")
    if lacking - {NOT_BUNDLED}:
        yield Notice("A run that this view showed was deleted.", "warning")
    if not (link := note_link(library, note)):
        return
    if note.run_id in library.runs and notes.has_changed(note, library.runs[note.run_id]):
        changed = "The run has changed since this was pinned. The view shows what it holds now."
        yield Notice(changed, "warning")
    # A pinned ballot's controls belong on its own page.
    yield from (block for block in pinned_blocks(library, link) if not isinstance(block, Slot))


def _pinned_on(library: Library, note: Note) -> str:
    run = library.runs.get(note.run_id or 0)
    return f"Pinned on {_time(note.created)}" + (f", in {run.name}." if run else ".")


def _time(stamp: str) -> str:
    return f"{stamp[:10]} at {stamp[11:16]} UTC"
