"""What a meeting takes away: pinned views, reports and charts as files."""

import io
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from store.connection import Database
from store.records import Run
from sumcurve import sharing
from sumcurve.dashboard.frame import dialog, explained, is_read_only, notify_next, show
from sumcurve.dashboard.run_choice import Chosen
from sumcurve.home import Home
from sumcurve.library import notes
from sumcurve.library.bundles import write_bundle
from sumcurve.library.results.study import Study
from sumcurve.library.runs import get_run
from sumcurve.reports import exports, markup, report
from sumcurve.reports.charts.images import IMAGE_TYPES, chart_image
from sumcurve.reports.charts.line_chart import SELECTION, ChartSpec

Content = TypeVar("Content")


def pin_and_export(chosen: Chosen, bar: Any, title: str) -> None:
    """Call it last, when the view knows all its parameters."""
    with bar:
        if not is_read_only() and st.button("Pin", icon=":material/push_pin:"):
            view = chosen.page.view
            _pin(chosen.study.run, view.page, view.parameters, title)
        with st.popover("Export", icon=":material/download:"):
            _run_files(chosen)


def chart(
    spec: ChartSpec, name: str, clickable: bool = False, is_main: bool = False, key: str = ""
) -> dict[str, Any] | None:
    """Draws it above its `key` and downloads. Returns the data of a point just clicked."""
    # By this key, page.css lets the frame grow with the screen.
    frame = f"{'main' if is_main else 'side'}-plot-{name}"
    event: Any = st.container(height=spec["height"], border=False, key=frame).vega_lite_chart(
        spec=spec,
        key=f"chart-{name}",
        width="stretch",
        height="stretch",
        selection_mode=SELECTION if clickable else None,
        on_select="rerun" if clickable else "ignore",
    )
    with st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
        show(key)
        for kind, mime in IMAGE_TYPES.items():
            image = partial(chart_image, spec, kind)
            download(kind.upper(), image, f"{name}.{kind}", mime, type="tertiary")
    points = event.selection.get(SELECTION) if clickable else None
    return dict(points[0]) if points else None


def download(
    label: str, make: Callable[[], str | bytes], name: str, mime: str, **style: Any
) -> None:
    """The file is made only when it is asked for."""
    st.download_button(label, make, name, mime, key=f"file-{name}", on_click="ignore", **style)


def from_store(home: Home, make: Callable[[Database], Content]) -> Callable[[], Content]:
    """A download runs in another thread, which needs a connection of its own."""
    hides_paths = is_read_only()

    def run() -> Content:
        with sharing.hiding_paths(hides_paths), home.open() as db:
            return make(db)

    return run


def _run_files(chosen: Chosen) -> None:
    study = chosen.study
    metrics = list(dict.fromkeys([chosen.metric.name, *study.plan.metrics]))

    def current(write: Callable[..., str], db: Database) -> str:
        """The run may have gone on since the page was drawn."""
        return write(db, Study.load(db, get_run(db, study.run.id)), metrics, chosen.field)

    def written(kind: str, db: Database) -> str:
        exports.WRITERS[kind](file := io.StringIO(), db, study.run)
        return file.getvalue()

    def bundled(db: Database) -> bytes:
        write_bundle(file := io.BytesIO(), db, get_run(db, study.run.id))
        return file.getvalue()

    files: list[tuple[str, Callable[[Database], str | bytes], str, str]] = [
        ("Report (HTML)", partial(current, report.run_report), "report.html", "text/html"),
        ("Tables (LaTeX)", partial(current, report.run_latex), "tables.tex", "text/plain"),
        ("Every metric's values (CSV)", partial(written, "values"), "values.csv", "text/csv"),
        ("Summaries (JSON Lines)", partial(written, "summaries"), "summaries.jsonl", "text/plain"),
        ("Noisy inputs (JSON Lines)", partial(written, "inputs"), "inputs.jsonl", "text/plain"),
        ("Bundle, for another home", bundled, "bundle.sumcurve", "application/gzip"),
    ]
    if study.plan.has_references:
        files.insert(3, ("Scores (CSV)", partial(written, "scores"), "scores.csv", "text/csv"))
    # A config names files on the server.
    if not is_read_only():
        files.append(("Config (TOML)", partial(written, "config"), "config.toml", "text/plain"))
    for label, make, name, mime in files:
        file_name = f"run-{study.run.id}-{name}"
        download(label, from_store(chosen.page.home, make), file_name, mime, width="stretch")


@dialog("Pin this view")
def _pin(run: Run, page: str, view: dict[str, list[str]], title: str) -> None:
    show(markup.caption(title))
    with st.form("pin", border=False):
        text = st.text_area("Note", placeholder="What did we see, and what do we do about it?")
        is_saved = st.form_submit_button("Save the note", type="primary")
    if is_saved:
        with explained(), Home.current().open() as db:
            notes.pin(db, run, page, view, title, text)
            notify_next("Pinned. It is on the Notes page and in the report.")
            st.rerun()
