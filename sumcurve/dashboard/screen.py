"""A page of blocks on the screen: its toolbar, its address, Pin and Export."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from store.records import Run
from sumcurve.dashboard import drawing
from sumcurve.dashboard.address import Asked, Controls, asked_query, publish
from sumcurve.dashboard.downloads import view_downloads
from sumcurve.dashboard.frame import (
    dialog,
    explained,
    is_read_only,
    notify,
    notify_next,
    optional_area,
    refresh,
    serve,
    show,
)
from sumcurve.dashboard.navigation import page_file
from sumcurve.errors import explain
from sumcurve.home import Home
from sumcurve.library import notes
from sumcurve.library.library import Library
from sumcurve.library.runs import find_run, progress_label
from sumcurve.pages.blocks import Caption, joined
from sumcurve.pages.registry import page_named
from sumcurve.pages.selection import NoRuns, choose_run
from sumcurve.pages.view import Choices, View
from summarizers.errors import InputError

_REFRESH_SECONDS = 1


class Screen(Controls):
    """What a page's `controls` function draws with."""

    def __init__(self, library: Library, view: View[Any]) -> None:
        super().__init__(view)
        self.library, self.view = library, view
        self.toolbar = st.container(horizontal=True, vertical_alignment="center")

    def run_controls(self) -> None:
        self.select("run", "Run")
        self.select("metric", "Metric", width=190)
        self.segments("statistic", "Field")
        width = 260 if getattr(self.query, "where", ()) else 170
        self.multiselect("where", "Topics", placeholder="All topics", width=width)

    def draw(self, **slots: Callable[[], object]) -> None:
        """The view's blocks. Each keyword fills the slot of that name."""
        drawing.draw(self.view.blocks, self.view.scope, slots)


def serve_view(name: str, controls: Callable[[Screen], None]) -> None:
    serve(partial(_draw, name, controls))


def show_progress(run: Run) -> None:
    st.progress(run.done / run.total)
    show(Caption(joined([progress_label(run), run.message], ". ")))


def _draw(name: str, controls: Callable[[Screen], None], library: Library) -> None:
    page = page_named(name)
    asked = asked_query(page.Query)
    try:
        view = page.build(library, asked.query)
    except NoRuns as error:
        notify(explain(error))
        if not is_read_only():
            st.page_link(page_file("runs"), label="Start one on the Runs page")
        return
    except InputError as error:
        _offer_other_runs(library, asked)
        notify(explain(error), "error")
        return
    screen = Screen(library, view)
    with optional_area("state"):
        if warning := _broken_link(asked, view):
            # The link stays in the address, and its warning on the page, until the next click.
            notify(warning, "warning")
        else:
            publish(asked.query, view.query)
        for run_id in view.runs[:1]:
            _run_state(library.runs[run_id])
    controls(screen)
    if view.runs:
        with screen.toolbar:
            if not is_read_only() and st.button("Pin", icon=":material/push_pin:"):
                _pin(library.runs[view.runs[0]], view)
            with st.popover("Export", icon=":material/download:"):
                view_downloads(library, view)


def _offer_other_runs(library: Library, asked: Asked[Any]) -> None:
    """A way on from a view that cannot be drawn."""
    if library.runs and hasattr(asked.query, "run"):
        choose_run(library, choices := Choices(asked.query))
        Controls(choices).select("run", "Run")


def _broken_link(asked: Asked[Any], view: View[Any]) -> str:
    nouns = list(dict.fromkeys([*asked.unreadable, *(each.noun for each in view.missing)]))
    if not (asked.is_link and nouns):
        return ""
    # With its run, all else in a link may have gone.
    nouns = ["run"] if "run" in nouns else nouns
    what, verb = " and a ".join(nouns), "do" if len(nouns) > 1 else "does"
    return f"A {what} in this link {verb} not exist any more, so this is not the linked view."


def _run_state(run: Run) -> None:
    if run.is_active:
        _follow(run)
    elif run.has_stopped:
        notify(f"This run stopped: {run.message}", "error")


@st.fragment(run_every=_REFRESH_SECONDS)
def _follow(shown: Run) -> None:
    """Redraws the page as results arrive: at once for the first, then every tenth of the run."""
    with explained(), (home := Home.current()).open() as db:
        run = find_run(home, db, str(shown.id))
        has_news = run.done - shown.done >= (run.total / 10 if shown.done else 1)
        if has_news or not run.is_active:
            refresh()
        show_progress(run)


@dialog("Pin this view", dismissible=False)
def _pin(run: Run, view: View[Any]) -> None:
    show(Caption(view.title))
    with st.form("pin", border=False):
        text = st.text_area("Note", placeholder="What did we see, and what do we do about it?")
        with st.container(horizontal=True):
            is_saved = st.form_submit_button("Save the note", type="primary")
            if st.form_submit_button("Cancel"):
                st.rerun()
    if is_saved:
        link = view.query.link()
        parameters = {name: list(values) for name, values in link.parameters.items()}
        with explained(), Home.current().open() as db:
            notes.pin(db, run, link.page, parameters, view.title, text)
            notify_next("Pinned. It is on the Notes page and in the report.")
            st.rerun()
