"""The Runs page: starting runs, following them, and their history."""

import math

import streamlit as st

from store.records import Run
from sumcurve.analysis.figures import counted
from sumcurve.dashboard import frame
from sumcurve.dashboard.address import Controls, asked_query, publish
from sumcurve.dashboard.forms.new_run import PRESET_LABELS, run_form
from sumcurve.dashboard.forms.run_changes import run_menu
from sumcurve.dashboard.forms.run_files import config_dialog, load_bundle_dialog
from sumcurve.dashboard.forms.starting import ask_about_charges, continue_run
from sumcurve.dashboard.frame import explained, is_read_only, notify, optional_area, show
from sumcurve.dashboard.navigation import page_file
from sumcurve.dashboard.screen import show_progress
from sumcurve.engine.plan import plan_of
from sumcurve.home import Home
from sumcurve.library.corpora import corpus_names
from sumcurve.library.library import Library
from sumcurve.library.planning.bill import usage_label
from sumcurve.library.runs import cancel, find_run, progress_label, used_by
from sumcurve.pages.blocks import Caption, Heading, Paragraph, Span, Text, Tone
from sumcurve.pages.query import PageQuery
from sumcurve.pages.selection import run_label
from sumcurve.pages.view import Choices

_RUNS_A_PAGE = 10


class Query(PageQuery):
    page_name = "runs"
    preset: str | None = None
    corpus: str | None = None
    page: int | None = None


def draw(library: Library) -> None:
    controls = _settle(library, asked_query(Query).query)
    if is_read_only():
        notify("This dashboard is read-only, so runs cannot be started or changed here.")
    else:
        with optional_area("bill"):
            ask_about_charges()
        if _heading("New run", "Start from a config", ":material/description:"):
            config_dialog()
        run_form(library, controls)
    if _heading("History", "Load a bundle", ":material/upload:"):
        load_bundle_dialog()
    if not library.runs:
        notify("There is no run yet.")
    controls.segments("page", "Page")
    first = (controls.query.page - 1) * _RUNS_A_PAGE
    for run in list(library.runs.values())[first : first + _RUNS_A_PAGE]:
        with st.container(border=True, key=f"run-{run.id}"):
            _row(library, run)


def _settle(library: Library, asked: Query) -> Controls:
    choices = Choices(asked)
    choices.one("preset", PRESET_LABELS)
    # A corpus that was deleted meanwhile stays chosen, so that no run starts on another one.
    names = [*corpus_names(library.db), *filter(None, [asked.corpus])]
    choices.one("corpus", {name: name for name in names})
    pages = max(1, math.ceil(len(library.runs) / _RUNS_A_PAGE))
    choices.one("page", {number: str(number) for number in range(1, pages + 1)})
    publish(asked, choices.query)
    return Controls(choices)


def _heading(text: str, button: str, icon: str) -> bool:
    """Whether the button beside it was pressed."""
    with st.container(horizontal=True, vertical_alignment="center"):
        show(Heading(text))
        return not is_read_only() and st.button(button, type="tertiary", icon=icon)


def _row(library: Library, run: Run) -> None:
    is_resumed = False
    with st.container(horizontal=True, vertical_alignment="center"):
        show(Paragraph(_title(run)), Caption(_about(library, run)))
        st.page_link(page_file("overview"), label="Open", query_params={"run": str(run.id)})
        if not is_read_only():
            if run.is_active and st.button("Cancel", key=f"cancel-{run.id}"):
                cancel(library.db, run.id)
            is_resumed = _resume_button(run)
            run_menu(library, run)
    if is_resumed:
        with explained():
            continue_run(library.home, library.db, run, plan_of(run))
    if run.is_active:
        _follow(run.id)
    elif run.message:
        notify(run.message, "error")


def _title(run: Run) -> list[Text]:
    title: list[Text] = [Span(run_label(run), Tone.STRONG)]
    if run.is_baseline:
        title += [" ", Span("baseline", Tone.TAG)]
    if not run.is_active:
        title += [" · ", progress_label(run)]
    return title


def _about(library: Library, run: Run) -> str:
    plan, used = plan_of(run), used_by(library.db, run)
    parts = [
        plan.corpus,
        counted(plan.topics, "topic"),
        counted(len(plan.systems) + len(run.imported), "system"),
        plan.scoring.budget_label,
        f"{run.created[:16].replace('T', ' ')} UTC",
    ]
    if used.calls:
        parts.append(f"used {usage_label(used)}")
    if run.bundle:
        parts.append("loaded from a bundle")
    return " · ".join(parts)


def _resume_button(run: Run) -> bool:
    if run.is_active or run.bundle or (run.is_finished and not run.failed):
        return False
    label = "Retry the failed" if run.is_finished else "Resume"
    return st.button(label, key=f"resume-{run.id}", type="primary")


@st.fragment(run_every=1)
def _follow(run_id: int) -> None:
    with explained(), (home := Home.current()).open() as db:
        run = find_run(home, db, str(run_id))
        if not run.is_active:
            frame.refresh()
        show_progress(run)


if __name__ == "__main__":
    frame.serve(draw)
