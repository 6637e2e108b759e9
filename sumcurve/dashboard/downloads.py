"""Download buttons. A file is made only when it is asked for."""

import io
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from sumcurve import sharing
from sumcurve.dashboard.frame import is_read_only, show
from sumcurve.home import Home
from sumcurve.library.bundles import bundle_warnings, write_bundle
from sumcurve.library.library import Library
from sumcurve.library.results.study import Study
from sumcurve.pages import overview
from sumcurve.pages.blocks import Caption, Chart, Scope, Table
from sumcurve.pages.query import PageQuery, RunQuery
from sumcurve.pages.view import View
from sumcurve.render import exports, report
from sumcurve.render.images import IMAGE_TYPES, chart_image
from sumcurve.render.tables import table_csv, table_latex

Make = Callable[[Library], str | bytes]


def download(label: str, make: Make, name: str, mime: str, **style: Any) -> None:
    home, hides_paths = Home.current(), is_read_only()

    def in_its_own_thread() -> str | bytes:
        with sharing.hiding_paths(hides_paths), home.open() as db:
            return make(Library(home, db))

    _button(label, in_its_own_thread, name, mime, **style)


def chart_downloads(chart: Chart, scope: Scope) -> None:
    for kind, mime in IMAGE_TYPES.items():
        image = partial(chart_image, chart, scope, kind)
        _button(kind.upper(), image, f"{chart.name}.{kind}", mime, type="tertiary")


def table_downloads(table: Table, scope: Scope) -> None:
    latex, csv = partial(table_latex, table, scope), partial(table_csv, table, scope)
    _button("LaTeX", latex, f"{table.name}.tex", "text/plain", type="tertiary")
    _button("CSV", csv, f"{table.name}.csv", "text/csv", type="tertiary")


def view_downloads(library: Library, view: View[Any]) -> None:
    """The page itself, and the files of its first run, with the topics that the page shows."""
    study = library.study(view.runs[0])
    query = _report_query(view.query, study)

    def offer(label: str, make: Make, name: str, mime: str = "text/plain") -> None:
        download(label, make, f"run-{study.run.id}-{name}", mime, width="stretch")

    def rows(kind: str) -> Make:
        return partial(_rows, kind, study.run.id, query.where)

    page = f"{view.query.page_name}.html"
    offer("This page (HTML)", lambda _: report.view_file(view), page, "text/html")
    offer("Report (HTML)", partial(report.run_report, query=query), "report.html", "text/html")
    offer("Tables (LaTeX)", partial(report.run_latex, query=query), "tables.tex")
    offer("Every metric's values (CSV)", rows("values"), "values.csv", "text/csv")
    if study.plan.has_references:
        offer("ROUGE scores (CSV)", rows("scores"), "scores.csv", "text/csv")
    offer("Summaries (JSON Lines)", rows("summaries"), "summaries.jsonl")
    offer("Noisy inputs (JSON Lines)", rows("inputs"), "inputs.jsonl")
    offer("Votes (CSV)", rows("votes"), "votes.csv", "text/csv")
    bundle, gzip = partial(_bundle, study.run.id), "application/gzip"
    offer("The whole run, for another home", bundle, "bundle.sumcurve", gzip)
    if any("prompt" in system.resolved for system in study.plan.systems):
        whole = partial(bundle, with_prompts=True)
        offer("The whole run, with its prompts", whole, "with-prompts.sumcurve", gzip)
    show(*map(Caption, bundle_warnings(study.run)))
    # A config names files on the server.
    if not is_read_only():
        offer("Config (TOML)", lambda own: exports.config_file(own.db, study.run), "config.toml")


def _report_query(shown: PageQuery, study: Study) -> overview.Query:
    """From the Overview, all of its choices. From another page, its metric and its topics."""
    if isinstance(shown, overview.Query):
        return shown
    query = overview.Query(run=study.run.id)
    if not isinstance(shown, RunQuery):
        return query
    metric = shown.metric if shown.metric in study.plan.metrics else None
    return query.replace(metric=metric, statistic=shown.statistic, where=shown.where)


def _button(
    label: str, make: Callable[[], str | bytes], name: str, mime: str, **style: Any
) -> None:
    st.download_button(label, make, name, mime, key=f"file-{name}", on_click="ignore", **style)


def _rows(kind: str, run_id: int, where: tuple[str, ...], library: Library) -> str:
    exports.write_rows(file := io.StringIO(), library.db, library.study(run_id, where), kind)
    return file.getvalue()


def _bundle(run_id: int, library: Library, with_prompts: bool = False) -> bytes:
    write_bundle(file := io.BytesIO(), library.db, library.study(run_id).run, with_prompts)
    return file.getvalue()
