"""Starting runs, following them, and their history."""

import math
import tempfile
from functools import partial
from pathlib import Path

import streamlit as st

from store.records import Run
from sumcurve.analysis.figures import counted
from sumcurve.corpora.summaries import read_imported
from sumcurve.corpora.uploads import save_uploads
from sumcurve.home import Home
from sumcurve.library import runs as control
from sumcurve.library.changes import reopen
from sumcurve.library.importing import import_summaries
from sumcurve.library.runs import find_run, observed_runs, plan_of, progress_label
from sumcurve.reports import markup
from sumcurve.reports.markup import tag
from sumcurve.views import frame
from sumcurve.views.frame import Page, explained, heading, is_read_only, notify, notify_next, show
from sumcurve.views.navigation import page_file
from sumcurve.views.run_choice import run_label, show_progress
from sumcurve.views.run_form import run_form

_RUNS_A_PAGE = 10


def draw(page: Page) -> None:
    if is_read_only():
        notify("This dashboard is read-only, so runs cannot be started or changed here.")
    else:
        heading("New run")
        run_form(page)
    runs = observed_runs(page.home, page.db)
    heading("History")
    if not runs:
        notify("There is no run yet.")
    pages, number = range(1, math.ceil(len(runs) / _RUNS_A_PAGE) + 1), 1
    if len(pages) > 1:
        number = page.view.one(st.segmented_control, "Page", "page", pages, required=True)
    for run in runs[(number - 1) * _RUNS_A_PAGE : number * _RUNS_A_PAGE]:
        with st.container(border=True, key=f"run-{run.id}"):
            _row(page, run)


def _row(page: Page, run: Run) -> None:
    plan, is_active = plan_of(run), run.is_active
    about = [
        plan.corpus,
        counted(plan.topics, "topic"),
        counted(len(plan.systems) + len(run.imported), "system"),
        plan.scoring.budget_label,
        f"{run.created[:16].replace('T', ' ')} UTC",
    ]
    with st.container(horizontal=True, vertical_alignment="center"):
        state = "" if is_active else f" · {progress_label(run)}"
        show(tag("p.sc-text", tag("b", run_label(run)), state), markup.caption(" · ".join(about)))
        st.page_link(page_file("overview"), label="Open", query_params={"run": str(run.id)})
        if not is_read_only():
            _actions(page, run, is_active)
    if is_active:
        _follow(run.id)
    elif run.message:
        notify(run.message, "error")


def _actions(page: Page, run: Run, is_active: bool) -> None:
    if is_active:
        if st.button("Cancel", key=f"cancel-{run.id}"):
            control.cancel(page.db, run.id)
    elif not run.is_finished and st.button("Resume", key=f"resume-{run.id}", type="primary"):
        with explained():
            reopen(page.home, page.db, run)
            control.start_detached_run(page.home, run.id)
            st.rerun()
    if st.button("Import", key=f"import-{run.id}", help="Add summaries that were made elsewhere."):
        _import(run)
    if st.button("Rename", key=f"rename-{run.id}"):
        _rename(run)
    if st.button("Delete", key=f"delete-{run.id}", disabled=is_active):
        question = f"Delete run {run_label(run)}? Other runs and the words of its notes stay."
        frame.confirm_deletion(question, partial(control.delete, run_id=run.id))


@st.fragment(run_every=1)
def _follow(run_id: int) -> None:
    with explained(), (home := Home.current()).open() as db:
        run = find_run(home, db, str(run_id))
        if not run.is_active:
            frame.refresh()
        show_progress(run)


@frame.dialog("Rename the run")
def _rename(run: Run) -> None:
    with st.form("rename", border=False):
        name = st.text_input("New name", run.name)
        is_saved = st.form_submit_button("Save", type="primary")
    if is_saved:
        with explained(), Home.current().open() as db:
            control.rename(db, run.id, name)
            st.rerun()


@frame.dialog("Import summaries")
def _import(run: Run) -> None:
    st.write("Export the run's noisy inputs, summarize them with any model, and upload the result.")
    with st.form("import", border=False):
        upload = st.file_uploader("A table of system, noise, level, seed, topic and summary")
        system = st.text_input("The system's name", placeholder="Needed if the file has none")
        is_sent = st.form_submit_button("Score and add", type="primary")
    if not is_sent:
        return
    with explained(), Home.current().open() as db, tempfile.TemporaryDirectory() as folder:
        path = save_uploads([(upload.name, upload.getvalue())] if upload else [], Path(folder))
        read = read_imported(path)
        arrival = import_summaries(Home.current(), db, run.id, read.summaries, system)
        notify_next(" ".join(arrival.scored))
        for warning in (*read.warnings, *arrival.warnings):
            notify_next(warning, "warning")
        st.rerun()


if __name__ == "__main__":
    frame.serve("runs", draw)
