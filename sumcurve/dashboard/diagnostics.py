"""Why the summaries changed: causes, filters, what the noise did, lengths, time and flags."""

from functools import partial

import streamlit as st

from sumcurve.dashboard.frame import NO_LABEL, Page, notify, serve, show
from sumcurve.dashboard.run_choice import Chosen, choose_run, level_key
from sumcurve.dashboard.sweep_section import sweep_section
from sumcurve.dashboard.takeaways import chart, pin_and_export
from sumcurve.noise.registry import ORIGINAL
from sumcurve.reports.charts.curve_charts import first_systems
from sumcurve.reports.diagnostics.page import Diagnostics, score_splits


def draw(page: Page) -> None:
    if not (picked := choose_run(page)):
        return
    chosen, bar = picked
    study = chosen.study
    found = chosen.cached("diagnostics", partial(Diagnostics.of, page.db, study), of_scores=False)
    if found.traits["scored"].empty:
        notify("No summary has been made yet.")
        return
    with bar:
        noise, level = _choose_level(chosen)
    show(found.answer(level))
    _charts(chosen, found, noise, level)
    show(found.causes(level))
    split = partial(score_splits, page.db, study, chosen.scores, chosen.metric, chosen.field, noise)
    show(chosen.cached(("splits", noise), split))
    for section in (found.hits(level), found.noise(noise), found.systems(level)):
        show(section)
    sweep_section(chosen)
    show(found.failures())
    place = study.plan.condition_label(*level)
    pin_and_export(chosen, bar, f"Diagnostics of {study.run.name}, {place}, {chosen.title}")


def _choose_level(chosen: Chosen) -> tuple[str, tuple[str, float]]:
    """A noise, and one of its levels or the original."""
    plan, view, noise = chosen.study.plan, chosen.page.view, chosen.main_noise
    labels = {each.name: each.label for each in plan.noises}
    if len(labels) > 1:
        noise = view.one(
            st.selectbox, "Noise", "noise", list(labels), noise, resets=["level"], width=220,
            format_func=labels.get, **NO_LABEL,
        )  # fmt: skip
    levels = {level_key(*at): at for at in chosen.study.levels if at[0] in (ORIGINAL, noise)}
    key = view.one(
        st.selectbox, "Level", "level", list(levels), list(levels)[-1], follows=True, width=130,
        format_func=lambda key: plan.level_label(*levels[key]), **NO_LABEL,
    )  # fmt: skip
    return view.keep("noise", noise), levels[key]


def _charts(chosen: Chosen, found: Diagnostics, noise: str, level: tuple[str, float]) -> None:
    study, place = chosen.study, st.container()
    shown = chosen.page.view.several(
        "Systems", "lines", list(study.labels),
        first_systems(study, chosen.table(noise).systems, found.most_changed(level)),
        format_func=study.labels.get, **NO_LABEL,
    )  # fmt: skip
    charts = chosen.cached(("causes", noise, shown), partial(found.charts, noise, shown), False)
    for (name, spec), column in zip(charts.items(), place.columns(len(charts) or 1), strict=False):
        with column:
            chart(spec, name)


if __name__ == "__main__":
    serve("diagnostics", draw)
