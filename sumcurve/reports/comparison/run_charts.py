"""Curves from several runs on shared axes, and one system's history over them."""

from collections.abc import Mapping, Sequence

import pandas as pd

from sumcurve.analysis import figures
from sumcurve.analysis.comparison.several_runs import SeveralRuns
from sumcurve.analysis.frames import Level
from sumcurve.noise.registry import ORIGINAL
from sumcurve.reports.charts.line_chart import Axes, ChartSpec, line_chart, y_domain
from sumcurve.reports.comparison.colours import other_colours
from sumcurve.reports.palette import DOTTED, PLAIN_SHAPES, SOLID, Look, look

Line = tuple[int, str]
"""A run's id and a system."""


def line_looks(lines: Sequence[Line], main_run: int) -> dict[Line, Look]:
    """The main run's lines are solid, in their systems' colours, and the others dotted.

    If all are of one system, colour is free to tell the runs apart.
    """
    others = list(dict.fromkeys(run for run, _ in reversed(lines) if run != main_run))
    is_one_system = len({system for _, system in lines}) == 1
    looks = {}
    for run, system in lines:
        own = look(system)
        if run == main_run:
            looks[run, system] = own._replace(stroke=SOLID)
            continue
        number = others.index(run)
        shapes = [shape for shape in PLAIN_SHAPES if shape != own.shape]
        colour = other_colours(own.colour, len(others))[number] if is_one_system else own.colour
        looks[run, system] = Look(colour, shapes[number % len(shapes)], DOTTED)
    return looks


def run_curves(
    runs: SeveralRuns, points: pd.DataFrame, looks: Mapping[Line, Look], noises: Sequence[str]
) -> dict[str, ChartSpec]:
    """One chart for each of these noises, all on one scale."""
    points = points[points["noise"].isin([ORIGINAL, *noises])]
    present = set(zip(points["noise"], points["level"], strict=True))
    steps = {at: s.plan.level_label(*at) for at, s in runs.levels.items() if at in present}
    rows = [
        _dressed(runs, row)
        | looks[row["run"], row["system"]]._asdict()
        | {
            "series": f"{row['run']} {row['system']}",
            "label": f"{runs.labels[row['system']]} (run {row['run']})",
            "x": steps[row["noise"], row["level"]],
        }
        for row in points.to_dict("records")
    ]
    if not rows:
        return {}
    drawn, charts = pd.DataFrame(rows), {}
    owners = {name: study for (name, _), study in runs.levels.items()}
    for name in [name for name in noises if name in set(points["noise"])] or [ORIGINAL]:
        noise = None if name == ORIGINAL else owners[name].plan.noise(name)
        axes = Axes(
            x_title=noise.unit.capitalize() if noise else "",
            y_title=runs.metric.title(runs.field),
            x_values=[label for (each, _), label in steps.items() if each in (ORIGINAL, name)],
            title=f"{noise.label if noise else 'Original'}, run by run",
            y_domain=y_domain(drawn),
        )
        charts[name] = line_chart(drawn[drawn["noise"].isin([ORIGINAL, name])], axes)
    return charts


def history_chart(runs: SeveralRuns, system: str, levels: Sequence[Level]) -> ChartSpec | None:
    """Run after run, with a line for each of these levels."""
    points, own = runs.points([runs.sides(system)], levels), look(system)
    rows = [
        _dressed(runs, row)
        | own._replace(stroke=SOLID if row["noise"] == ORIGINAL else DOTTED)._asdict()
        | dict.fromkeys(("series", "label"), runs.place((row["noise"], row["level"])))
        | {"x": str(row["run"])}
        for row in points.to_dict("records")
    ]
    steps = [str(study.run.id) for study in runs.studies]
    axes = Axes("Run", runs.metric.title(runs.field), steps, f"History of {runs.labels[system]}")
    return line_chart(pd.DataFrame(rows), axes) if rows else None


def _dressed(runs: SeveralRuns, row: dict) -> dict:
    place = runs.place((row["noise"], row["level"]))
    value, low, high = (figures.score(row[name], runs.places) for name in ("value", "low", "high"))
    topics = figures.counted(row["topics"], "topic")
    spread = f"{low} to {high}, " if pd.notna(row["low"]) else ""
    tip = f"{runs.labels[row['system']]} (run {row['run']}), {place}: {value} ({spread}{topics})"
    return row | {"tip": tip, "note": ""}
