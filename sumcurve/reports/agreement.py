"""Two metrics' agreement in words, as a table and as scatter charts."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from sumcurve.analysis import figures
from sumcurve.analysis.agreement import Agreement, Column, single_values
from sumcurve.analysis.agreement.correlations import Correlation
from sumcurve.library.results.study import Study
from sumcurve.reports import markup, run_facts
from sumcurve.reports.charts.line_chart import FONT_SIZE, SELECTION, ChartSpec, finish, inline
from sumcurve.reports.markup import Html, tag
from sumcurve.reports.palette import look
from sumcurve.reports.pin import Block, Gone, Pin

METHOD = (
    "Spearman's correlation compares two orders: 1 is the same order, 0 no relation, −1 the "
    "reverse. Pearson's compares the values. The 95% intervals resample topics, and hold for "
    "these systems only."
)
DISPUTES = "Where they disagree most"
MOST_POINTS = 2000
_DISPUTES_LISTED = 10
_WIDEST_GAPS = 100
_STRENGTHS = ((0.8, "closely"), (0.6, "fairly well"), (0.3, "loosely"), (0, "barely"))
_HEIGHT = 430
# About how much of a chart's width a letter takes, and of its height a line.
_LETTER_SHARE, _LINE_SHARE = 0.022, 0.06


def conclusions(agreement: Agreement) -> list[tuple[str, str]]:
    """For single summaries and for systems, a claim and its evidence."""
    a, b = agreement.a.title, agreement.b.title
    if agreement.pairs.empty:
        return [(f"No summary has both {a} and {b}", "")]
    said = []
    for scope, nouns, found in (
        ("For single summaries", ("summary", "summaries"), agreement.summaries),
        ("For whole systems", ("system", "systems"), agreement.systems),
    ):
        rho, count = found.spearman, f"{found.points:,} {nouns[found.points != 1]}"
        if math.isnan(rho.value):
            cause = f"only {count}" if found.points < 3 else "one of them never varies"
            said.append((f"{scope}, there is nothing to compare", cause))
            continue
        if not rho.low * rho.high > 0:
            claim = f"we cannot tell whether {a} follows {b}"
        elif rho.value * agreement.direction < 0:
            claim = f"{a} runs against {b}"
        else:
            how = next(words for least, words in _STRENGTHS if round(abs(rho.value), 2) >= least)
            claim = f"{a} {how} follows {b}" if how == "barely" else f"{a} follows {b} {how}"
        said.append((f"{scope}, {claim}", f"Spearman {written(rho)} over {count}"))
    return said


def direction_note(agreement: Agreement) -> str:
    lower = agreement.b if agreement.a.metric.higher_is_better else agreement.a
    note = f"Lower is better for {lower.title}, so a negative correlation is agreement."
    return note if agreement.direction < 0 else ""


def written(correlation: Correlation) -> str:
    value, low, high = (figures.score(number, 2) for number in correlation)
    return value if math.isnan(correlation.low) else f"{value} ({low} to {high})"


def findings(agreement: Agreement) -> Html:
    lines = (markup.statement([claim], evidence) for claim, evidence in conclusions(agreement))
    note = direction_note(agreement)
    return markup.join([tag("div.sc-verdict", *lines), note and markup.caption(note)])


def method(agreement: Agreement) -> Html:
    pearson = f"{written(agreement.summaries.pearson)} for summaries, "
    pearson += f"{written(agreement.systems.pearson)} for systems"
    return markup.caption(f"Pearson: {pearson}. {METHOD}")


def summary_scatter(study: Study, agreement: Agreement) -> ChartSpec:
    """A click gives `row`, a row of `agreement.disagreements`."""
    pairs, title = agreement.disagreements, "Single summaries"
    if len(pairs) > MOST_POINTS:
        rest = pairs[_WIDEST_GAPS:].sample(MOST_POINTS - _WIDEST_GAPS, random_state=0)
        pairs = pd.concat([pairs[:_WIDEST_GAPS], rest])
        title += f": the {_WIDEST_GAPS} most disputed, and a sample"
    places = [
        f"{study.labels[row.system]}, topic {row.topic}, "
        f"{study.plan.condition_label(row.noise, row.level)}"
        for row in pairs.itertuples()
    ]
    style = {"size": 70, "opacity": 0.75, "cursor": "pointer"}
    click = {"name": SELECTION, "select": {"type": "point", "fields": ["row"]}}
    dots = _dots(style) | {"params": [click]}
    return _scatter(agreement, pairs.assign(row=pairs.index, label=places), [dots], title)


def system_scatter(study: Study, agreement: Agreement) -> ChartSpec:
    means = agreement.system_means
    text = {"type": "text", "dy": -15, "fontSize": FONT_SIZE - 2, "limit": 200}
    names = {"mark": text, "encoding": {"text": {"field": "name"}}}
    layers = [_dots({"size": 170, "opacity": 1}), names]
    points = means.assign(label=means["system"].map(study.labels))
    points["name"] = points["label"].where(_has_room(points), "")
    return _scatter(agreement, points, layers, "Each system's mean")


def widest(agreement: Agreement) -> list[Any]:
    return list(agreement.disagreements.head(_DISPUTES_LISTED).query("gap != 0").itertuples())


def dispute(study: Study, agreement: Agreement, row: Any) -> Html:
    """One row of `agreement.disagreements`."""
    kinder = agreement.a if row.gap > 0 else agreement.b
    return tag(
        "div.sc-dispute",
        markup.system_name(row.system, study.labels[row.system]),
        tag("span", f"{row.topic}, {study.plan.condition_label(row.noise, row.level)}"),
        tag("span", _both_values(agreement, row)),
        tag("span.sc-evidence", f"Looks better in {kinder.title}"),
    )


def agreement_pin(pin: Pin) -> Iterator[Block]:
    if not (other := pin.study.plan.metrics.get(pin.one("against"))):
        raise Gone("A metric")
    a, b = (
        Column(pin.metric, pin.field),
        Column(other, pin.one("against_field", other.main_statistic)),
    )
    agreement = Agreement.of(single_values(pin.db, pin.study, a, b), a, b)
    yield from (run_facts.about(pin.study, c.metric, c.field) for c in (a, b))
    yield findings(agreement)
    if len(agreement.pairs):
        for scatter in (summary_scatter, system_scatter):
            yield scatter(pin.study, agreement)
        yield method(agreement)
        if rows := widest(agreement):
            yield markup.heading(DISPUTES)
            yield from (dispute(pin.study, agreement, row) for row in rows)


def _has_room(points: pd.DataFrame) -> list[bool]:
    """Whose label would cover no earlier one. The others keep their tooltips."""
    x, y = (points[name] / (np.ptp(points[name]) or 1) for name in ("b", "a"))
    half = points["label"].str.len() * _LETTER_SHARE / 2
    kept: list[int] = []
    for row in points.index:
        near = (abs(x - x[row]) < half + half[row]) & (abs(y - y[row]) < _LINE_SHARE)
        kept += [] if near[kept].any() else [row]
    return [row in kept for row in points.index]


def _both_values(agreement: Agreement, row: Any) -> str:
    return ", ".join(
        _titled(column, value) for column, value in ((agreement.a, row.a), (agreement.b, row.b))
    )


def _titled(column: Column, value: float) -> str:
    places = figures.places_for(column.metric, np.array([value]))
    return f"{column.title} {figures.score(value, places)}"


def _dots(style: dict[str, Any]) -> dict[str, Any]:
    tip = {"field": "tip", "type": "nominal"}
    shape = {"field": "shape", "type": "nominal", "scale": None}
    encoding = {"tooltip": tip, "description": tip, "shape": shape}
    return {"mark": {"type": "point", "filled": True, **style}, "encoding": encoding}


def _scatter(
    agreement: Agreement, points: pd.DataFrame, layers: list[dict[str, Any]], title: str
) -> ChartSpec:
    looks = [look(system) for system in points["system"]]
    points = points.assign(
        colour=[each.colour for each in looks],
        shape=[each.shape for each in looks],
        tip=[f"{row.label}: {_both_values(agreement, row)}" for row in points.itertuples()],
    )
    scale = {"zero": False, "nice": False, "padding": 32}
    encoding: dict[str, Any] = {
        channel: {"field": name, "type": "quantitative", "scale": scale}
        | {"axis": {"title": column.title, "tickCount": 5}}
        for channel, name, column in (("y", "a", agreement.a), ("x", "b", agreement.b))
    }
    encoding["color"] = {"field": "colour", "type": "nominal", "scale": None}
    data = inline(points.filter(["a", "b", "row", "name", "colour", "shape", "tip"]))
    layered = [layer | {"data": data} for layer in layers]
    return finish({"encoding": encoding, "layer": layered}, title, _HEIGHT)
