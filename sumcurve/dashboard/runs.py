"""Starting runs, following them, and their history."""

import math

import streamlit as st

from store.records import Run
from sumcurve.analysis.figures import counted
from sumcurve.dashboard import frame
from sumcurve.dashboard.forms.new_run import run_form
from sumcurve.dashboard.forms.run_changes import run_menu
from sumcurve.dashboard.forms.run_files import bundle_dialog, config_dialog
from sumcurve.dashboard.forms.starting import ask_about_charges, go_on
from sumcurve.dashboard.frame import Page, explained, heading, is_read_only, notify, show
from sumcurve.dashboard.navigation import page_file
from sumcurve.dashboard.run_choice import run_label, show_progress
from sumcurve.home import Home
from sumcurve.library import runs
from sumcurve.library.planning.bill import usage_label
from sumcurve.reports import markup
from sumcurve.reports.markup import tag
from sumcurve.sharing import shareable

_RUNS_A_PAGE = 10


def draw(page: Page) -> None:
    if is_read_only():
        notify("This dashboard is read-only, so runs cannot be started or changed here.")
    else:
        with st.container():
            ask_about_charges()
        with st.container(horizontal=True, vertical_alignment="center"):
            heading("New run")
            if st.button("Start from a config", type="tertiary", icon=":material/description:"):
                config_dialog()
        run_form(page)
    with st.container(horizontal=True, vertical_alignment="center"):
        heading("History")
        if not is_read_only() and st.button(
            "Load a bundle", type="tertiary", icon=":material/upload:"
        ):
            bundle_dialog()
    history = runs.observed_runs(page.home, page.db)
    if not history:
        notify("There is no run yet.")
    pages, number = range(1, math.ceil(len(history) / _RUNS_A_PAGE) + 1), 1
    if len(pages) > 1:
        number = page.view.one(st.segmented_control, "Page", "page", pages, required=True)
    for run in history[(number - 1) * _RUNS_A_PAGE : number * _RUNS_A_PAGE]:
        with st.container(border=True, key=f"run-{run.id}"):
            _row(page, run)


def _row(page: Page, run: Run) -> None:
    plan, used = runs.plan_of(run), runs.used_by(page.db, run)
    about = [
        plan.corpus,
        counted(plan.topics, "topic"),
        counted(len(plan.systems) + len(run.imported), "system"),
        plan.scoring.budget_label,
        f"{run.created[:16].replace('T', ' ')} UTC",
        *([f"used {usage_label(used)}"] if used.calls else []),
        *(["loaded from a bundle"] if run.bundle else []),
    ]
    with st.container(horizontal=True, vertical_alignment="center"):
        state = "" if run.is_active else f" · {runs.progress_label(run)}"
        mark = [" ", tag("span.sc-tag", "baseline")] if run.is_baseline else []
        show(
            tag("p.sc-text", tag("b", run_label(run)), *mark, state),
            markup.caption(" · ".join(about)),
        )
        st.page_link(page_file("overview"), label="Open", query_params={"run": str(run.id)})
        is_resumed = not is_read_only() and _stop_or_go(page, run)
        if not is_read_only():
            run_menu(page, run)
    if is_resumed:
        with explained():
            go_on(page.home, page.db, run, plan)
    if run.is_active:
        _follow(run.id)
    elif run.message:
        notify(shareable(run.message), "error")


def _stop_or_go(page: Page, run: Run) -> bool:
    """Whether it is to be resumed."""
    if run.is_active and st.button("Cancel", key=f"cancel-{run.id}"):
        runs.cancel(page.db, run.id)
    if run.is_active or run.bundle or (run.is_finished and not run.failed):
        return False
    label = "Retry the failed" if run.is_finished else "Resume"
    return st.button(label, key=f"resume-{run.id}", type="primary")


@st.fragment(run_every=1)
def _follow(run_id: int) -> None:
    with explained(), (home := Home.current()).open() as db:
        run = runs.find_run(home, db, str(run_id))
        if not run.is_active:
            frame.refresh()
        show_progress(run)


if __name__ == "__main__":
    frame.serve("runs", draw)
