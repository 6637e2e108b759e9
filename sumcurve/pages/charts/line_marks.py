"""The marks of a line chart, each drawn from a table of its own, and what the pointer does."""

from functools import cache
from typing import Any

import altair as alt
from altair.utils.schemapi import debug_mode

from sumcurve.pages.blocks import SELECTION
from sumcurve.pages.charts.palette import CHAINED, DASHED, DOTTED, GREY, SOLID

FONT_SIZE = 16
LABEL_OFFSET = 34
STRONG, BANDED = range(2)
"""A line's weight: whether its band is always drawn, or only while the line is pointed at."""

_DASHES = {SOLID: [1, 0], DASHED: [7, 4], DOTTED: [2, 3], CHAINED: [11, 3, 2, 3]}
_POINTED, _HELD = "pointed", "held"
_IN_FRONT = {"or": [{"param": name, "empty": False} for name in (_POINTED, _HELD)]}
# An empty selection holds every line.
_AT_REST = {"and": [{"param": name} for name in (_POINTED, _HELD)]}


def marks(tables: tuple[str, ...], clickable: bool) -> dict[str, Any]:
    """Of these tables, which must include the handles and the markers."""
    spec = _all_marks()
    layers = [layer for name in tables for layer in spec["layer"] if layer["data"]["name"] == name]
    if clickable:
        return spec | {"layer": layers}
    for number, layer in enumerate(layers):
        if layer["data"]["name"] == "markers":
            layers[number] = layer | {"mark": layer["mark"] | {"cursor": "default"}}
    return spec | {"layer": layers, "params": [p for p in spec["params"] if p["name"] != SELECTION]}


@cache
def _all_marks() -> dict[str, Any]:
    """Altair takes a fifth of a second to build these, so all charts share them."""
    with debug_mode(False):
        chart = alt.layer(*(mark for marks in _layers().values() for mark in marks))
        return chart.to_dict(validate=False)


def with_data(mark: dict[str, Any], rows: list[dict[str, Any]]) -> dict[str, Any]:
    """Only what the mark reads is sent, since the browser's time grows with it."""
    fields = (channel.get("field") for channel in mark["encoding"].values())
    read = {"x", "weight", "is_real", "row", *fields}
    if "tip" in read:
        read.add("link")
    values = [{name: value for name, value in row.items() if name in read} for row in rows]
    return mark | {"data": {"values": values}}


def _layers() -> dict[str, list[Any]]:
    y, band = alt.Y("value:Q"), (alt.Y("low:Q"), alt.Y2("high"))
    dashes = alt.Scale(domain=list(_DASHES), range=list(_DASHES.values()))
    stroke = alt.StrokeDash("stroke:N", scale=dashes, legend=None)
    marker = y, alt.Shape("shape:N", scale=None), alt.Tooltip("tip:N"), alt.Description("tip:N")
    name = alt.Text("label:N"), alt.Tooltip("label:N")
    fade = {"opacity": _by_focus(front=1, at_rest=1, behind=0.35)}
    bold = {"fontSize": FONT_SIZE + 1, "fontWeight": 600}

    lines = _layer("lines", "line", y, stroke).encode(
        opacity=_by_focus(front=1, at_rest=1, behind=0.2),
        strokeWidth=_by_focus(front=5, at_rest=3, behind=1.5),
    )
    # A thin line is hard to hit, so an unseen wide one lies on it.
    handles = _layer("handles", "line", y, strokeWidth=14, opacity=0, aria=False, cursor="pointer")
    handles = handles.add_params(
        alt.selection_point(name=_POINTED, fields=["series"], on="pointerover", clear="pointerout"),
        alt.selection_point(name=_HELD, fields=["series"], on=f"click[!{_is('symbol')}]"),
    )
    markers = _layer("markers", "point", *marker, filled=True, cursor="pointer").encode(
        alt.Stroke("colour:N", scale=None),
        opacity=_by_focus(front=1, at_rest=1, behind=0.2),
        size=_if_real(260, otherwise=120),
        fillOpacity=_if_real(0.15, otherwise=1),
        strokeWidth=_if_real(3, otherwise=0),
    )
    markers = markers.add_params(alt.selection_point(SELECTION, fields=["link"], on="symbol:click"))
    leader = y, alt.X2("x"), alt.Y2("placed")
    above = {"expr": "-12 - 20 * datum.row"}
    at_label = alt.Y("placed:Q")
    return {
        "bands": [_only(_layer("bands", "area", *band, opacity=0.14, clip=True), BANDED)],
        "lines": [lines],
        "handles": [handles],
        "overlay": [
            _layer("overlay", "line", y, strokeWidth=1.3, strokeDash=[3, 3]),
            _layer("overlay", "point", *marker, size=90, strokeWidth=1.5, opacity=1),
        ],
        "bars": [_layer("bars", "rule", *band, strokeWidth=2, opacity=0.5, clip=True)],
        "notes": [
            _only(_layer("notes", "text", y, alt.Text("note:N"), dy=-15, fontSize=14), STRONG)
        ],
        "remarks": [_layer("remarks", "text", y, alt.Text("note:N"), dy=above, **bold)],
        "rules": [_layer("rules", "rule", *band, stroke=GREY, strokeDash=[2, 4])],
        "markers": [markers],
        "labels": [
            _layer("labels", "rule", *leader, xOffset=9, x2Offset=LABEL_OFFSET - 4).encode(**fade),
            _layer("labels", "text", at_label, *name, align="left", dx=LABEL_OFFSET, **bold).encode(
                **fade
            ),
        ],
        "left labels": [
            _layer("left labels", "text", at_label, *name, align="right", dx=-12, **bold)
        ],
    }


def _layer(table: str, kind: Any, *channels: Any, **style: Any) -> Any:
    chart = alt.Chart(alt.NamedData(table), mark=alt.MarkDef(kind, **style))
    return chart.encode(*channels, alt.Detail("series:N"), alt.Color("colour:N", scale=None))


def _only(layer: Any, weight: int) -> Any:
    """For the lines in front or, while none is, for those of this weight or more."""
    at_rest = {"and": [_AT_REST, f"datum.weight >= {weight}"]}
    return layer.transform_filter({"or": [_IN_FRONT, at_rest]})


def _by_focus(*, front: float, at_rest: float, behind: float) -> dict[str, Any]:
    """A value for the line that is pointed at, for all while none is, and for those behind it."""
    cases = [{"test": _IN_FRONT, "value": front}, {"test": _AT_REST, "value": at_rest}]
    return {"condition": cases, "value": behind}


def _if_real(value: float, otherwise: float) -> dict[str, Any]:
    return {"condition": {"test": "datum.is_real", "value": value}, "value": otherwise}


def _is(kind: str) -> str:
    return f"(event.item && event.item.mark.marktype === '{kind}')"
