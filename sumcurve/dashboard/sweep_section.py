"""Scores against a parameter, like the papers' figures."""

from functools import partial

import streamlit as st

from sumcurve.analysis.curves import curve_points
from sumcurve.analysis.sweeps import find_sweeps
from sumcurve.dashboard.frame import heading
from sumcurve.dashboard.run_choice import Chosen, choose_level
from sumcurve.dashboard.takeaways import chart
from sumcurve.reports.charts.curve_charts import sweep_charts


def sweep_section(chosen: Chosen) -> None:
    study, sweeps = chosen.study, find_sweeps(chosen.study)
    if not sweeps:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        heading(f"{chosen.title} by {' and by '.join(sweep.parameter for sweep in sweeps)}")
        levels = study.levels[:1]
        if len(study.levels) > 1:
            levels.append(
                choose_level(
                    chosen, study.levels[1:], "sweep", width=260, label_visibility="collapsed"
                )
            )
    points = chosen.cached(("points", False), partial(curve_points, chosen.scores))
    for number, sweep in enumerate(sweeps):
        make = partial(sweep_charts, study, sweep, points, levels, chosen.title, chosen.places)
        charts = chosen.cached(("sweep", number, levels), make)
        for level, spec, column in zip(levels, charts, st.columns(len(levels)), strict=True):
            with column:
                chart(spec, f"sweep-{number + 1}-{level[0]}")
