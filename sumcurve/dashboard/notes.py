"""The Notes page's buttons and forms: the minutes, a decision, and editing a note."""

from functools import partial

import streamlit as st

from sumcurve.dashboard.ballot import choose_two_sides, fresh_library
from sumcurve.dashboard.downloads import download
from sumcurve.dashboard.frame import (
    confirm_deletion,
    dialog,
    explained,
    is_read_only,
    notify_next,
    show,
)
from sumcurve.dashboard.navigation import go
from sumcurve.dashboard.screen import Screen, serve_view
from sumcurve.library.decisions import CHOICES, Decision, delete_decision, list_decisions
from sumcurve.library.library import Library
from sumcurve.library.notes import Note, delete_note, edit, list_notes
from sumcurve.pages import notes as page
from sumcurve.pages.blocks import Caption
from sumcurve.render.report import html_file

_TWO_SIDES = ("The system on trial", "Against")


def controls(screen: Screen) -> None:
    library = screen.library
    decisions, notes = list_decisions(library.db), list_notes(library.db)
    with screen.toolbar:
        if decisions or notes:
            download("Minutes (HTML)", _minutes, "minutes.html", "text/html", type="primary")
        can_decide = bool(library.runs) and not is_read_only()
        if can_decide and (st.button("Record a decision") or screen.query.side):
            _decide(screen)
    slots = {page.decision_slot(each): partial(_decision_buttons, each) for each in decisions}
    slots |= {page.note_slot(note): partial(_note_buttons, screen, note) for note in notes}
    screen.draw(**slots)


def _minutes(library: Library) -> str:
    return html_file("Minutes", page.minutes(library))


def _decision_buttons(decision: Decision) -> None:
    if not is_read_only() and st.button("Delete", key=f"delete-decision-{decision.id}"):
        question = f"Delete the decision on {decision.title}, with its figures?"
        confirm_deletion(question, lambda _, db: delete_decision(db, decision.id))


def _note_buttons(screen: Screen, note: Note) -> None:
    link = page.note_link(screen.library, note)
    with st.container(horizontal=True):
        if st.button("Open", key=f"open-{note.id}", disabled=link is None) and link:
            go(link)
        if note.id != screen.query.note:
            show_here = partial(screen.change, note=note.id)
            st.button("Show here", key=f"show-{note.id}", on_click=show_here)
        if is_read_only():
            return
        if st.button("Edit", key=f"edit-{note.id}"):
            _edit(note)
        if st.button("Delete", key=f"delete-{note.id}"):
            question = f"Delete the note on '{note.title}'?"
            confirm_deletion(question, lambda _, db: delete_note(db, note.id))


@dialog("Record a decision", dismissible=False)
def _decide(screen: Screen) -> None:
    with explained(), fresh_library() as library:
        with st.form("decision", border=False):
            sides = choose_two_sides(library, max(library.runs), screen.query.side, _TWO_SIDES)
            choice = st.radio("Decision", CHOICES, None, CHOICES.__getitem__, horizontal=True)
            who, why = st.text_input("Who decided"), st.text_area("Why")
            show(
                Caption("The scorecard, the prompts' diff and the votes are kept as they are now.")
            )
            with st.container(horizontal=True):
                is_saved = st.form_submit_button("Save the decision", type="primary")
                is_cancelled = st.form_submit_button("Cancel")
        if is_saved:
            page.decide(library, *sides, choice or "", who, why)
        if is_saved or is_cancelled:
            screen.change(side=None)
            st.rerun()


@dialog("Edit the note", dismissible=False)
def _edit(note: Note) -> None:
    with st.form("edit", border=False):
        text = st.text_area("Note", note.text)
        with st.container(horizontal=True):
            is_saved = st.form_submit_button("Save", type="primary")
            if st.form_submit_button("Cancel"):
                st.rerun()
    if is_saved:
        with explained(), fresh_library() as library:
            if remark := edit(library.db, note, text):
                notify_next(remark, "warning")
            st.rerun()


if __name__ == "__main__":
    serve_view("notes", controls)
