"""Lines with bands, labelled at their ends. Users' text is only ever data, never an expression."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd

from sumcurve.pages.charts.line_marks import BANDED, FONT_SIZE, STRONG, marks, with_data
from sumcurve.pages.charts.palette import GREY

__all__ = ["FONT_SIZE"]

ChartSpec = dict[str, Any]
Rows = list[dict[str, Any]]
MOST_BANDS = 2
_ALWAYS = ("lines", "handles", "markers")
_LABEL_PIXELS = 20
_AXES_PIXELS = 135
_LETTER_SHARE = 0.018
"""About how much of a plot's width one letter takes."""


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
    x_format: str = ",~f"
    x_ticks: int | None = None
    """Of numbers: about so many round ticks, in place of one at each of the `x_values`."""


def line_chart(points: pd.DataFrame, axes: Axes, overlay: pd.DataFrame | None = None) -> ChartSpec:
    """`points` has series, label, colour, shape, stroke, x, value, low, high, tip and note.

    They may have a `weight`, and a `link` that a click follows. A row with an empty shape gets no
    marker, and one with a note but no value breaks its line. A row with a `real` name is a large
    hollow marker under that name, which its line passes by if it `is_apart`. `overlay` is drawn
    hollow and thin.
    """
    domain = axes.y_domain or y_domain(points.dropna(subset="value"), overlay)
    tables = _tables(_rows(points), _rows(overlay), axes, domain)
    named = tables.pop("named")
    height = max(axes.height, len(named) * _LABEL_PIXELS + _AXES_PIXELS + 20)
    for row in _placed(named, domain, height):
        # To the right of a point that no line leaves, its label would lie across the other lines.
        is_left = row["x"] == axes.x_values[0] and len(axes.x_values) > 1
        tables["left labels" if is_left else "labels"].append(row)
    drawn = tuple(name for name, rows in tables.items() if rows or name in _ALWAYS)
    spec = marks(drawn, clickable="link" in points)
    scale = {"domain": list(domain), "nice": False, "zero": False}
    y = {"scale": scale, "axis": {"title": axes.y_title, "format": axes.y_format, "tickCount": 6}}
    return finish(spec, axes.title, height) | {
        "encoding": {
            "x": _x(axes, [row["label"] for row in tables["left labels"]]),
            "y": {"type": "quantitative", **y},
        },
        "layer": [with_data(mark, tables[mark["data"]["name"]]) for mark in spec["layer"]],
    }


def _rows(frame: pd.DataFrame | None) -> Rows:
    """Plain rows: on so few, pandas would take most of a click's time."""
    return [] if frame is None else inline(frame)["values"]


def _tables(
    points: Rows, overlay: Rows, axes: Axes, domain: tuple[float, float]
) -> dict[str, Rows]:
    """In the order in which they are drawn."""
    sizes = Counter(row["series"] for row in points if row["value"] is not None)
    usual = {"weight": BANDED if len(sizes) <= MOST_BANDS else STRONG}
    rows = [usual | row for row in points if row["value"] is not None or row["note"]]
    rows.sort(key=lambda row: row["weight"])
    lines = [row for row in rows if not row.get("is_apart")]
    valued = [row | {"is_real": bool(row.get("real"))} for row in rows if row["value"] is not None]
    marked = [row for row in valued if row["shape"]]
    # A line that only the overlay has needs a label too.
    unmatched = [row for row in overlay if row["series"] not in sizes]
    in_order = sorted(valued + unmatched, key=lambda row: _position(axes, row["x"]))
    ends = {row["series"]: row for row in in_order}.values()
    rules = _rules([row for row in valued if row["is_real"]], axes, domain)
    return {
        "bands": lines if any(row["low"] is not None for row in lines) else [],
        "lines": lines,
        "handles": lines,
        "overlay": overlay,
        # A point on its own has no band, so its interval is a bar.
        "bars": [
            row
            for row in valued
            if sizes[row["series"]] == 1 or (row.get("is_apart") and row["weight"] == BANDED)
        ],
        "notes": [row for row in marked if row["note"]],
        "rules": rules,
        "remarks": _gap_remarks([row for row in rows if row["value"] is None], domain[0]) + rules,
        "markers": marked,
        "named": list(ends),
        "labels": [],
        "left labels": [],
    }


def y_domain(points: pd.DataFrame, overlay: pd.DataFrame | None = None) -> tuple[float, float]:
    """With room for the bands that are always drawn."""
    banded = points[points["weight"] == BANDED] if "weight" in points else points
    parts: list[Any] = [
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
    ticks = {"tickCount": axes.x_ticks} if axes.x_ticks else {"values": values}
    scale = {"type": "log" if is_wide else "linear", "nice": False, "zero": False, "padding": 12}
    axis |= ticks | {"format": axes.x_format, "grid": False}
    return {"field": "x", "type": "quantitative", "scale": scale, "axis": axis}


def _placed(ends: Rows, domain: tuple[float, float], height: int) -> Iterator[dict[str, Any]]:
    gap = _LABEL_PIXELS * (domain[1] - domain[0]) / (height - _AXES_PIXELS)
    for here in _by_x(sorted(ends, key=lambda row: row["value"])):
        heights = spread([row["value"] for row in here], gap, *domain)
        yield from (row | {"placed": y} for row, y in zip(here, heights, strict=True))


def _rules(real: Rows, axes: Axes, domain: tuple[float, float]) -> Rows:
    """An upright line under each real name. Names that would touch stand above each other."""
    upright = {"colour": GREY, "low": domain[0], "high": domain[1], "value": domain[1]}
    row_ends: list[float] = []
    rules = []
    for name, x in sorted({row["real"]: row["x"] for row in real}.items(), key=lambda p: p[1]):
        half = len(name) * _LETTER_SHARE * max(axes.x_values) / 2
        row = next((n for n, end in enumerate(row_ends) if end < x - half), len(row_ends))
        row_ends[row : row + 1] = [x + half]
        rules.append(upright | {"series": name, "x": x, "note": name, "row": row})
    return rules


def _gap_remarks(gaps: Rows, bottom: float) -> Rows:
    """One remark at the foot of each level where a line has no point."""
    rows = []
    for first, *others in _by_x(gaps):
        who = f"{len(others) + 1} systems" if others else first["label"]
        have_failed = all(row["note"].endswith("failed") for row in (first, *others))
        note = f"✕ {who} failed" if have_failed else f"{who}: no value"
        colour = GREY if others else first["colour"]
        rows.append(first | {"row": 0, "value": bottom, "colour": colour, "note": note})
    return rows


def _position(axes: Axes, x: str | float) -> float:
    return axes.x_values.index(x) if isinstance(x, str) else x


def _by_x(rows: Rows) -> list[Rows]:
    return [[row for row in rows if row["x"] == x] for x in dict.fromkeys(r["x"] for r in rows)]


def spread(wanted: list[float], gap: float, low: float, high: float) -> list[float]:
    """The heights nearest to the sorted `wanted` that are `gap` apart and within the bounds."""
    # With the gaps taken out this is isotonic regression, solved by pooling neighbours.
    pools: list[list[float]] = []
    for number, height in enumerate(wanted):
        pools.append([height - number * gap])
        while len(pools) > 1 and fmean(pools[-2]) > fmean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    highest = high - (len(wanted) - 1) * gap
    starts = [min(max(fmean(pool), low), highest) for pool in pools for _ in pool]
    return [start + number * gap for number, start in enumerate(starts)]
