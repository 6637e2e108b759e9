"""One metric against another, for single summaries and for systems."""

from typing import Any

import numpy as np
import pandas as pd

from sumcurve.analysis import figures
from sumcurve.analysis.agreement import Agreement, MetricStatistic
from sumcurve.library.results.study import Study
from sumcurve.pages.blocks import SELECTION
from sumcurve.pages.charts.line_chart import FONT_SIZE, ChartSpec, finish, inline
from sumcurve.pages.charts.palette import looks
from sumcurve.pages.query import Link, level_key

MOST_POINTS = 2000
_WIDEST_GAPS = 100
_HEIGHT = 430
# About how much of a chart's width a letter takes, and of its height a line.
_LETTER_SHARE, _LINE_SHARE = 0.022, 0.06


def summary_scatter(study: Study, agreement: Agreement) -> ChartSpec:
    pairs, title = agreement.disagreements, "Single summaries"
    if len(pairs) > MOST_POINTS:
        rest = pairs[_WIDEST_GAPS:].sample(MOST_POINTS - _WIDEST_GAPS, random_state=0)
        pairs = pd.concat([pairs[:_WIDEST_GAPS], rest])
        title += f": the {_WIDEST_GAPS} most disputed, and a sample"
    rows: list[Any] = list(pairs.itertuples())
    labels = [
        f"{study.labels[row.system]}, topic {row.topic}, "
        f"{study.plan.condition_label(row.noise, row.level)}"
        for row in rows
    ]
    links = [summary_link(study, agreement, row).address for row in rows]
    click = {"name": SELECTION, "select": {"type": "point", "fields": ["link"]}}
    dots = _dots({"size": 70, "opacity": 0.75, "cursor": "pointer"}) | {"params": [click]}
    return _scatter(study, agreement, pairs.assign(link=links, label=labels), [dots], title)


def system_scatter(study: Study, agreement: Agreement) -> ChartSpec:
    means = agreement.system_means
    text = {"type": "text", "dy": -15, "fontSize": FONT_SIZE - 2, "limit": 200}
    names = {"mark": text, "encoding": {"text": {"field": "name"}}}
    layers = [_dots({"size": 170, "opacity": 1}), names]
    points = means.assign(label=means["system"].map(study.labels))
    points["name"] = points["label"].where(_has_room(points), "")
    return _scatter(study, agreement, points, layers, "Each system's mean")


def summary_link(study: Study, agreement: Agreement, row: Any) -> Link:
    """To one row of `agreement.pairs` on the Topic page."""
    return Link.to(
        "topic",
        run=study.run.id,
        metric=agreement.a.metric.name,
        field=agreement.a.statistic,
        side=f"{study.run.id}:{row.system}",
        at=level_key(row.noise, row.level),
        topic=row.topic,
        seed=row.seed or None,
        sample=row.sample or None,
    )


def both_values(agreement: Agreement, row: Any) -> str:
    return f"{_titled(agreement.a, row.a)}, {_titled(agreement.b, row.b)}"


def _titled(measured: MetricStatistic, value: float) -> str:
    places = figures.places_for(measured.metric, np.array([value]))
    return f"{measured.title} {figures.score(value, places)}"


def _has_room(points: pd.DataFrame) -> list[bool]:
    """Whose label would cover no earlier one. The others keep their tooltips."""
    x, y = (points[name] / (np.ptp(points[name]) or 1) for name in ("b", "a"))
    half = points["label"].str.len() * _LETTER_SHARE / 2
    kept: list[int] = []
    for row in points.index:
        near = (abs(x - x[row]) < half + half[row]) & (abs(y - y[row]) < _LINE_SHARE)
        if not near[kept].any():
            kept.append(row)
    return [row in kept for row in points.index]


def _dots(style: dict[str, Any]) -> dict[str, Any]:
    tip = {"field": "tip", "type": "nominal"}
    shape = {"field": "shape", "type": "nominal", "scale": None}
    encoding = {"tooltip": tip, "description": tip, "shape": shape}
    return {"mark": {"type": "point", "filled": True, **style}, "encoding": encoding}


def _scatter(
    study: Study,
    agreement: Agreement,
    points: pd.DataFrame,
    layers: list[dict[str, Any]],
    title: str,
) -> ChartSpec:
    by_system = looks(study)
    points = points.assign(
        colour=[by_system[system].colour for system in points["system"]],
        shape=[by_system[system].shape for system in points["system"]],
        tip=[f"{row.label}: {both_values(agreement, row)}" for row in points.itertuples()],
    )
    scale = {"zero": False, "nice": False, "padding": 32}
    encoding: dict[str, Any] = {
        channel: {"field": name, "type": "quantitative", "scale": scale}
        | {"axis": {"title": measured.title, "tickCount": 5}}
        for channel, name, measured in (("y", "a", agreement.a), ("x", "b", agreement.b))
    }
    encoding["color"] = {"field": "colour", "type": "nominal", "scale": None}
    data = inline(points.filter(["a", "b", "link", "name", "colour", "shape", "tip"]))
    layered = [layer | {"data": data} for layer in layers]
    return finish({"encoding": encoding, "layer": layered}, title, _HEIGHT)
