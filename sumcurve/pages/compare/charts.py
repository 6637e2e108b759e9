"""The sides' curves, two of them topic by topic, and one's history. Each is a chart or none."""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlencode

import pandas as pd

from sumcurve.analysis import figures
from sumcurve.analysis.frames import CLEAN, Level
from sumcurve.analysis.rivals import Trial
from sumcurve.analysis.sides import Side, run_names
from sumcurve.analysis.statistics import TIE, estimate
from sumcurve.library.results.case import topic_titles
from sumcurve.pages.blocks import SELECTION, Chart
from sumcurve.pages.charts.curve_charts import level_axis_title
from sumcurve.pages.charts.line_chart import Axes, finish, line_chart
from sumcurve.pages.charts.line_marks import BANDED, STRONG
from sumcurve.pages.charts.palette import DOTTED, GREY, SOLID
from sumcurve.pages.compare.table import shown_values
from sumcurve.pages.compare.wording import Wording

MOST_DOTS = 1000


def curves(words: Wording, trial: Trial | None, metric: str, level: Level) -> list[Chart]:
    """Every side under the level's noise. More bands than the trial's would hide each other."""
    comparison = words.comparison
    levels = [at for at in comparison.conditions if at == CLEAN or at[0] == level[0]]
    plans = {at: s.study.plan for s in comparison.sides for at in s.study.levels}
    steps = {at: plans[at].level_label(*at) for at in levels}
    points = [
        point
        | words.looks[side]._asdict()
        | {"series": side.key, "label": comparison.names[side], "x": steps[at]}
        | {"weight": BANDED if trial is None or side in trial else STRONG}
        for side in comparison.sides
        for at in levels
        if (point := _point(words, side, trial, metric, at))
    ]
    if not points:
        return []
    noise = None if level == CLEAN else plans[level].noise(level[0])
    x_title = level_axis_title(noise) if noise else ""
    axes = Axes(
        x_title, _axis_title(words, metric), list(steps.values()), noise.label if noise else ""
    )
    return [Chart(line_chart(pd.DataFrame(points), axes), "curves")]


def history(words: Wording, trial: Trial, metric: str, level: Level) -> list[Chart]:
    """The system on trial run after run, if more than two runs have it."""
    comparison = words.comparison
    versions = [side for side in comparison.sides if side.system == trial.side.system]
    if len(versions) < 3:
        return []
    versions.sort(key=lambda side: side.age_order)
    runs, look = run_names([side.study for side in versions]), words.looks[trial.side]
    points = [
        point
        | look._replace(stroke=SOLID if at == CLEAN else DOTTED)._asdict()
        | dict.fromkeys(("series", "label"), comparison.condition_label(at))
        | {"x": runs[side.study.run.id]}
        for at in dict.fromkeys([CLEAN, level])
        for side in versions
        if (point := _point(words, side, trial, metric, at))
    ]
    axes = Axes(
        "Run", _axis_title(words, metric), list(runs.values()), f"History of {trial.side.label}"
    )
    return [Chart(line_chart(pd.DataFrame(points), axes), "history")] if points else []


def topic_dots(words: Wording, trial: Trial, metric: str, level: Level) -> list[Chart]:
    """A dot has the colour of the side that is better there, and opens the two summaries."""
    comparison, (a, b) = words.comparison, trial
    gap, places = comparison.gap(a, b, metric, level), comparison.places(metric)
    if not gap.topics:
        return []
    names, titles = comparison.pair(a, b).topic_names(a), topic_titles(comparison.db, a.study)
    scored = gap.has_both.nonzero()[0].tolist()
    drawn = scored[:: -(-len(scored) // MOST_DOTS)]
    address = words.topic_link(trial, metric, comparison.statistics[metric], [level]).address
    dots = []
    for number in drawn:
        ours, theirs, name = float(gap.a[number]), float(gap.b[number]), names[number]
        gain = gap.direction * (ours - theirs)
        values = f"{figures.score(ours, places)} against {figures.score(theirs, places)}"
        dots.append(
            {
                "a": ours,
                "b": theirs,
                "colour": GREY if abs(gain) <= TIE else words.looks[a if gain > 0 else b].colour,
                "tip": f"{titles.get(name, name)}: {values}",
                "link": f"{address}&{urlencode({'topic': name})}",
            }
        )
    title = f"Topic by topic, {comparison.condition_label(level)}"
    if len(drawn) < len(scored):
        title += f" ({len(drawn):,} of {len(scored):,} topics)"
    spec = _scatter(dots, {"a": comparison.names[a], "b": comparison.names[b]})
    return [Chart(finish(spec, title, 380), "topics", "Click a dot to read the two summaries.")]


def _scatter(dots: Sequence[Mapping[str, Any]], titles: Mapping[str, str]) -> dict[str, Any]:
    values = [dot[side] for dot in dots for side in titles]
    room = 0.04 * (max(values) - min(values) or abs(values[0]) or 1)
    ends = [min(values) - room, max(values) + room]
    axis = {
        "type": "quantitative",
        "scale": {"domain": ends, "nice": False},
        "axis": {"tickCount": 5},
    }
    diagonal = {
        "data": {"values": [{"a": end, "b": end} for end in ends]},
        "mark": {"type": "line", "color": GREY, "strokeDash": [5, 4], "strokeWidth": 1},
    }
    circles = {
        "data": {"values": dots},
        "mark": {"type": "circle", "size": 90, "opacity": 0.7, "cursor": "pointer"},
        "encoding": {
            "color": {"field": "colour", "type": "nominal", "scale": None},
            "tooltip": {"field": "tip", "type": "nominal"},
            "description": {"field": "tip", "type": "nominal"},
        },
        "params": [{"name": SELECTION, "select": {"type": "point", "fields": ["link"]}}],
    }
    position = {
        channel: axis | {"field": side, "title": titles[side]}
        for channel, side in (("x", "b"), ("y", "a"))
    }
    return {"encoding": position, "layer": [diagonal, circles]}


def _point(
    words: Wording, side: Side, trial: Trial | None, metric: str, level: Level
) -> dict[str, Any] | None:
    comparison, (a, against) = words.comparison, trial or (None, side)
    values = shown_values(comparison, side, against, a, metric, level)
    value, low, high, topics = (each[0] for each in estimate(values[None]))
    if not topics:
        return None
    places, condition = comparison.places(metric), comparison.condition_label(level)
    spread = f"{figures.span(low, high, places)}, " if topics > 1 else ""
    size = f"{figures.score(value, places)} ({spread}{figures.counted(topics, 'topic')})"
    sides = list(dict.fromkeys([side, against, *filter(None, [a])]))[:2]
    link = words.topic_link(sides, metric, comparison.statistics[metric], [level])
    tip = f"{comparison.names[side]}, {condition}: {size}"
    return {"value": value, "low": low, "high": high, "tip": tip, "note": "", "link": link.address}


def _axis_title(words: Wording, metric: str) -> str:
    title = words.comparison.title(metric)
    return (
        title if words.comparison.metrics[metric].higher_is_better else f"{title} (less is better)"
    )
