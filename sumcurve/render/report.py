"""Files that need nothing else to be read: a page, a run's report, and its tables for a paper.

They are made to be passed on, so they name no folder and no endpoint.
"""

from collections.abc import Iterable
from typing import Any

from sumcurve.library.library import Library
from sumcurve.pages import report
from sumcurve.pages.blocks import Block, Caption, Chart, Notice, Table, walk
from sumcurve.pages.overview import Query
from sumcurve.pages.view import View
from sumcurve.render.html import HtmlWriter, document
from sumcurve.render.images import CannotDraw, images
from sumcurve.render.markup import Html
from sumcurve.render.tables import table_latex
from sumcurve.sharing import hiding_paths, shareable_name


def html_file(title: str, blocks: Iterable[Block]) -> str:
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
        return document(shareable_name(title), body)


def view_file(view: View[Any]) -> str:
    return html_file(view.title, [*map(Caption, view.scope.lines), *view.blocks])


def run_report(library: Library, query: Query) -> str:
    return view_file(report.build(library, query))


def run_latex(library: Library, query: Query) -> str:
    view = report.tables(library, query)
    tables = (block for block in view.blocks if isinstance(block, Table))
    return "\n".join(table_latex(table, view.scope) for table in tables)
