"""Scores against a parameter, like the papers' figures."""

from functools import partial

import streamlit as st

from sumcurve.analysis.curves import curve_points
from sumcurve.analysis.sweeps import find_sweeps
from sumcurve.reports.curve_charts import sweep_chart
from sumcurve.views.frame import heading
from sumcurve.views.run_choice import Chosen, choose_level
from sumcurve.views.takeaways import chart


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
        for level, column in zip(levels, st.columns(len(levels)), strict=True):
            make = partial(sweep_chart, study, sweep, points, level, chosen.title, chosen.places)
            with column:
                chart(
                    chosen.cached(("sweep", number, level), make), f"sweep-{number + 1}-{level[0]}"
                )
