"""Blocks on the screen. Charts, slots and downloads are Streamlit's; all else is HTML."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import streamlit as st

from sumcurve.dashboard.downloads import chart_downloads, table_downloads
from sumcurve.dashboard.frame import show
from sumcurve.dashboard.navigation import go
from sumcurve.pages import blocks as b
from sumcurve.pages.blocks import SELECTION, Block, Scope
from sumcurve.pages.query import Link
from sumcurve.sharing import shareable_chart

Slots = Mapping[str, Callable[[], object]]


def draw(blocks: Sequence[Block], scope: Scope, slots: Slots) -> None:
    for needs_streamlit, group in groupby(blocks, _needs_streamlit):
        if not needs_streamlit:
            show(*group)
            continue
        for block in group:
            _draw(block, scope, slots)


def _needs_streamlit(block: Block) -> bool:
    return any(
        isinstance(each, b.Chart | b.Slot) or (isinstance(each, b.Table) and each.name)
        for each in b.walk([block])
    )


def _draw(block: Block, scope: Scope, slots: Slots) -> None:
    match block:
        case b.Slot(name) if name in slots:
            slots[name]()
        case b.Chart():
            _chart(block, scope)
        case b.Table():
            show(replace(block, caption=""))
            _footer(block, scope)
        case b.Columns(columns, widths):
            for column, area in zip(columns, st.columns(widths or len(columns)), strict=True):
                with area:
                    draw(column, scope, slots)
        case b.Details(summary, blocks, is_open):
            with st.expander(_literal(b.plain(summary)), is_open):
                draw(blocks, scope, slots)
        case b.Card(title, blocks, corner):
            with st.container(border=True):
                show(b.Heading(b.joined([title, corner], " · "), is_minor=True))
                draw(blocks, scope, slots)
        case b.Cards():
            draw(b.children(block), scope, slots)


def _chart(chart: b.Chart, scope: Scope) -> None:
    is_clickable = _has_selection(chart.spec)
    # By this key, page.css lets the chart grow with the screen.
    key = f"plot-{chart.name}"
    event: Any = st.container(height=chart.spec["height"], border=False, key=key).vega_lite_chart(
        spec=dict(shareable_chart(chart.spec)),
        key=f"chart-{chart.name}",
        width="stretch",
        height="stretch",
        selection_mode=SELECTION if is_clickable else None,
        on_select="rerun" if is_clickable else "ignore",
    )
    _footer(chart, scope)
    points = event.selection.get(SELECTION) if is_clickable else None
    if points and points[0].get("link"):
        go(Link.parse(points[0]["link"]))


def _footer(block: b.Chart | b.Table, scope: Scope) -> None:
    with st.container(horizontal=True, horizontal_alignment="right", wrap=False):
        show(b.Caption(block.caption))
        # A file says what it is of, and Notes is of no one run.
        if not scope.runs:
            return
        if isinstance(block, b.Chart):
            chart_downloads(block, scope)
        else:
            table_downloads(block, scope)


def _has_selection(spec: Mapping[str, Any]) -> bool:
    is_here = any(parameter["name"] == SELECTION for parameter in spec.get("params", ()))
    return is_here or any(map(_has_selection, spec.get("layer", ())))


def _literal(label: str) -> str:
    """Streamlit reads a label as Markdown."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", label)
