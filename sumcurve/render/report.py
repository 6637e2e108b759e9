"""Files that need nothing else to be read: a page, a run's report, and its tables for a paper."""

from collections.abc import Iterable
from typing import Any

from sumcurve.library.library import Library
from sumcurve.pages import report
from sumcurve.pages.blocks import Block, Caption, Chart, Notice, Scope, Table, walk
from sumcurve.pages.query import RunQuery
from sumcurve.pages.view import View
from sumcurve.render.html import HtmlWriter, document
from sumcurve.render.images import CannotDraw, images
from sumcurve.render.markup import Html
from sumcurve.render.tables import table_latex
from sumcurve.sharing import hiding_paths


def html_file(title: str, blocks: Iterable[Block]) -> str:
    """It is made to be passed on, so its messages name no folder and no endpoint."""
    blocks = list(blocks)
    charts = [block for block in walk(blocks) if isinstance(block, Chart)]
    try:
        drawn = [Html(svg.decode()) for svg in images([chart.spec for chart in charts], "svg")]
    except CannotDraw as error:
        blocks.insert(0, Notice(f"This file lacks its charts. {error}", "warning"))
        drawn = [Html() for _ in charts]
    by_identity = dict(zip(map(id, charts), drawn, strict=True))
    with hiding_paths(True):
        body = HtmlWriter(draw_chart=lambda chart: by_identity[id(chart)]).blocks(blocks)
    return document(title, body)


def view_file(view: View[Any]) -> str:
    return html_file(view.title, [*_scope(view.scope), *view.blocks])


def run_report(library: Library, query: RunQuery) -> str:
    return view_file(report.build(library, query))


def run_latex(library: Library, query: RunQuery) -> str:
    view = report.tables(library, query)
    with hiding_paths(True):
        return "\n".join(table_latex(t, view.scope) for t in view.blocks if isinstance(t, Table))


def _scope(scope: Scope) -> list[Block]:
    return [Caption(line) for line in scope.lines]
