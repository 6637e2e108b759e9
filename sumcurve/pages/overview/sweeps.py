"""Scores against a parameter, like the papers' figures. Learning curves are among them."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from sumcurve.analysis import figures
from sumcurve.analysis.frames import CLEAN
from sumcurve.analysis.sweeps import find_sweeps
from sumcurve.pages.blocks import Block, Chart, Columns, Heading, Slot
from sumcurve.pages.charts.curve_charts import Curves
from sumcurve.pages.overview.results import Results
from sumcurve.pages.selection import choose_level
from sumcurve.pages.view import Choices


def sweep_section(results: Results, choices: Choices[Any]) -> Iterator[Block]:
    """Settles `sweep`, the noisy condition that stands beside the original."""
    study, chosen = results.study, results.chosen
    if not (sweeps := find_sweeps(study)):
        return
    title, levels = chosen.metric.title(chosen.statistic), [CLEAN]
    yield Heading(f"{title} by {' and by '.join(sweep.parameter for sweep in sweeps)}")
    if noisy := study.levels[1:]:
        levels.append(choose_level(choices, "sweep", study, noisy, results.level))
    if len(noisy) > 1:
        yield Slot("sweep")
    write = partial(figures.score, places=figures.places_for(chosen.metric, chosen.scores))
    curves = Curves(study, results.points(), title, write)
    for number, sweep in enumerate(sweeps, 1):
        specs = results.cached(("sweep", number, levels), partial(curves.sweep, sweep, levels))
        names = (f"sweep-{number}-{noise}" for noise, _ in levels)
        yield Columns([[Chart(spec, name)] for spec, name in zip(specs, names, strict=True)])
