"""Lines with bands, labelled at their ends. Users' text is only ever data, never an expression."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from sumcurve.reports.line_marks import BANDED, FAINT, FONT_SIZE, NAMED, SELECTION, STRONG, marks
from sumcurve.reports.palette import GREY

__all__ = ["FONT_SIZE", "SELECTION"]

ChartSpec = dict[str, Any]
MOST_BANDS = 2
_ALWAYS = ("lines", "handles", "markers")
_LABEL_PIXELS = 20
_AXES_PIXELS = 135


@dataclass(frozen=True)
class Axes:
    x_title: str
    y_title: str
    x_values: list[Any]
    """Labels, evenly spaced; or numbers, on a linear or logarithmic scale."""
    title: str = ""
    y_format: str = "f"
    y_domain: tuple[float, float] | None = None
    height: int = 380


def line_chart(
    points: pd.DataFrame,
    axes: Axes,
    overlay: pd.DataFrame | None = None,
    clickable: bool = False,
    pins: pd.DataFrame | None = None,
) -> ChartSpec:
    """`points` has series, label, colour, shape, stroke, x, value, low, high, tip and note.

    They may have a `weight`. A row with an empty shape gets no marker, and one with a note but no
    value breaks its line. `overlay` is drawn hollow and thin. `pins` are points on no line, a share
    of a step `onward` from their x, under the name in their note.
    """
    if "weight" not in points:
        points = points.assign(
            weight=BANDED if points["series"].nunique() <= MOST_BANDS else STRONG
        )
    # What is drawn last lies on top.
    points = points.sort_values("weight", kind="stable")
    is_gap = points["value"].isna()
    gaps = points[is_gap & (points["note"] != "")]
    lines, points = points[~is_gap | (points["note"] != "")], points[~is_gap]
    # A line that only the overlay has needs a label too.
    unmatched = [] if overlay is None else [overlay[~overlay["series"].isin(points["series"])]]
    ends = _ends(pd.concat([points, *(u.assign(weight=NAMED) for u in unmatched)]), axes)
    named = ends[ends["weight"] > FAINT]
    height = max(axes.height, len(named) * _LABEL_PIXELS + _AXES_PIXELS + 20)
    domain = axes.y_domain or y_domain(points, overlay)
    marked, labels = points[points["shape"] != ""], _placed(named, domain, height)
    # To the right of a point that no line leaves, its label would lie across the other lines.
    is_left = (labels["x"] == axes.x_values[0]) & (len(axes.x_values) > 1)
    pins = points[:0].assign(onward=0) if pins is None else pins
    rules = pins.drop_duplicates("note").assign(colour=GREY, low=domain[0], high=domain[1])
    tables = {
        "bands": lines if lines["low"].notna().any() else lines[:0],
        "lines": lines,
        "handles": lines,
        "overlay": points[:0] if overlay is None else overlay,
        # A line of one point has no band, so its interval is a bar.
        "bars": points[~points["series"].duplicated(keep=False) & (points["weight"] > FAINT)],
        "notes": marked[marked["note"] != ""],
        "rules": rules,
        "remarks": pd.concat([_gap_remarks(gaps, domain[0]), rules.assign(value=domain[1])]),
        "pins": pins,
        "markers": marked,
        "labels": labels[~is_left],
        "left labels": labels[is_left],
        "faint labels": ends[ends["weight"] == FAINT],
    }
    drawn = tuple(name for name, rows in tables.items() if len(rows) or name in _ALWAYS)
    scale = {"domain": list(domain), "nice": False, "zero": False}
    y = {"scale": scale, "axis": {"title": axes.y_title, "format": axes.y_format, "tickCount": 6}}
    spec = marks(drawn, clickable)
    data = {name: inline(tables[name]) for name in drawn}
    return finish(spec, axes.title, height) | {
        "encoding": {
            "x": _x(axes, list(labels["label"][is_left])),
            "y": {"type": "quantitative", **y},
        },
        "layer": [mark | {"data": data[mark["data"]["name"]]} for mark in spec["layer"]],
    }


def y_domain(points: pd.DataFrame, overlay: pd.DataFrame | None = None) -> tuple[float, float]:
    """With room for the bands that are always drawn."""
    banded = points[points["weight"] == BANDED] if "weight" in points else points
    parts = [
        points["value"],
        banded["low"],
        banded["high"],
        [] if overlay is None else overlay["value"],
    ]
    values = np.concatenate([np.asarray(part, dtype=float) for part in parts])
    values = values[np.isfinite(values)]
    low, high = (values.min(), values.max()) if len(values) else (0.0, 1.0)
    margin = 0.05 * (high - low) or 0.05 * abs(high) or 0.05
    return float(low - margin), float(high + margin)


def inline(frame: pd.DataFrame) -> dict[str, Any]:
    return {"values": json.loads(frame.to_json(orient="records"))}


def finish(spec: ChartSpec, title: str, height: int) -> ChartSpec:
    """Type large enough for a projector."""
    spec = spec | {"height": height, "padding": {"left": 2, "top": 4, "right": 8, "bottom": 4}}
    axis = {"labelFontSize": FONT_SIZE, "titleFontSize": FONT_SIZE, "titleFontWeight": "normal"}
    spec["config"] = {
        "axis": axis | {"labelLimit": 400, "labelFlush": False, "titlePadding": 12},
        "title": {"fontSize": FONT_SIZE + 3, "anchor": "start"},
        "view": {"stroke": None},
    }
    return spec | ({"title": title} if title else {})


def _x(axes: Axes, left_labels: list[str]) -> dict[str, Any]:
    values = axes.x_values
    axis: dict[str, Any] = {"title": axes.x_title, "labelOverlap": "greedy", "labelAngle": 0}
    if isinstance(values[0], str):
        # In pixels: padding that shrank with the plot would push the end labels over the edge.
        start = 24 + 0.6 * FONT_SIZE * max(map(len, left_labels), default=0)
        scale = {
            "type": "point",
            "domain": values,
            "padding": 0,
            "range": [start, {"expr": "width"}],
        }
        return {"field": "x", "type": "nominal", "scale": scale, "axis": axis}
    is_wide = min(values) > 0 and max(values) > 50 * min(values)
    scale = {"type": "log" if is_wide else "linear", "nice": False, "zero": False, "padding": 12}
    axis |= {"values": values, "format": ",~f", "grid": False}
    return {"field": "x", "type": "quantitative", "scale": scale, "axis": axis}


def _ends(points: pd.DataFrame, axes: Axes) -> pd.DataFrame:
    order = points["x"].map(axes.x_values.index).to_numpy().argsort(kind="stable")
    return points.iloc[order].drop_duplicates("series", keep="last").reset_index(drop=True)


def _placed(ends: pd.DataFrame, domain: tuple[float, float], height: int) -> pd.DataFrame:
    ends = ends.sort_values("value")
    gap = _LABEL_PIXELS * (domain[1] - domain[0]) / (height - _AXES_PIXELS)
    placed = ends.groupby("x")["value"].transform(lambda ys: spread(ys.tolist(), gap, *domain))
    return ends.assign(placed=placed)


def _gap_remarks(gaps: pd.DataFrame, bottom: float) -> pd.DataFrame:
    """One remark at the foot of each level where a line has no point."""
    rows = []
    for x, here in gaps.groupby("x"):
        is_one = len(here) == 1
        who = here["label"].iloc[0] if is_one else f"{len(here)} systems"
        colour = here["colour"].iloc[0] if is_one else GREY
        note = (
            f"✕ {who} failed" if here["note"].str.endswith("failed").all() else f"{who}: no value"
        )
        rows.append({"x": x, "onward": 0, "value": bottom, "colour": colour, "note": note})
    return pd.DataFrame(rows)


def spread(wanted: list[float], gap: float, low: float, high: float) -> list[float]:
    """The places nearest to the sorted `wanted` that are `gap` apart and within the bounds."""
    # With the gaps taken out this is isotonic regression, solved by pooling neighbours.
    pools: list[list[float]] = []
    for number, place in enumerate(wanted):
        pools.append([place - number * gap])
        while len(pools) > 1 and np.mean(pools[-2]) > np.mean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    highest = high - (len(wanted) - 1) * gap
    starts = [min(max(float(np.mean(pool)), low), highest) for pool in pools for _ in pool]
    return [start + number * gap for number, start in enumerate(starts)]
