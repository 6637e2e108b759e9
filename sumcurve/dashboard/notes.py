"""Pinned views with the team's notes, and the minutes."""

import streamlit as st

from sumcurve.dashboard import frame
from sumcurve.dashboard.frame import Page, explained, heading, is_read_only, notify, show
from sumcurve.dashboard.navigation import PAGES, go
from sumcurve.dashboard.takeaways import download, from_store
from sumcurve.home import Home
from sumcurve.library.notes import Note, delete_note, edit, link, list_notes
from sumcurve.reports import markup
from sumcurve.reports.markup import tag
from sumcurve.reports.report import minutes


def draw(page: Page) -> None:
    notes = list_notes(page.db)
    with st.container(horizontal=True, vertical_alignment="center"):
        heading("Notes")
        if notes:
            make = from_store(page.home, minutes)
            download("Minutes (HTML)", make, "minutes.html", "text/html", type="primary")
    if not notes:
        notify("Nothing is pinned yet. Pin, at the top of a run's pages, keeps a view with a note.")
    for note in reversed(notes):
        with st.container(border=True, horizontal=True):
            _note(note)


def _note(note: Note) -> None:
    run = f"run {note.run_id}" if note.run_id else "its run was deleted"
    when = f"{note.created[:16].replace('T', ' ')} UTC · {run}"
    show(tag("p.sc-text", tag("b", note.title)), tag("p.sc-text", note.text), markup.caption(when))
    # A note from a bundle may name any page.
    is_gone = note.run_id is None or note.page not in PAGES
    if st.button("Open", key=f"open-{note.id}", disabled=is_gone):
        go(note.page, link(note))
    if is_read_only():
        return
    if st.button("Edit", key=f"edit-{note.id}"):
        _edit(note)
    if st.button("Delete", key=f"delete-{note.id}"):
        question = f"Delete the note on '{note.title}'?"
        frame.confirm_deletion(question, lambda _, db: delete_note(db, note.id))


@frame.dialog("Edit the note")
def _edit(note: Note) -> None:
    with st.form("edit", border=False):
        text = st.text_area("Note", note.text)
        is_saved = st.form_submit_button("Save", type="primary")
    if is_saved:
        with explained(), Home.current().open() as db:
            if remark := edit(db, note, text):
                frame.notify_next(remark, "warning")
            st.rerun()


if __name__ == "__main__":
    frame.serve("notes", draw)
