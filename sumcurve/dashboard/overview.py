"""The verdict, the curves and the results table."""

from functools import partial

import streamlit as st

from sumcurve.analysis.table import ALL_NOISES, table_noises
from sumcurve.dashboard.comparing import baseline_section, choose_slice, slices_section, titled
from sumcurve.dashboard.frame import Page, heading, notify, serve, show
from sumcurve.dashboard.navigation import go
from sumcurve.dashboard.run_choice import Chosen, choose_run, level_key
from sumcurve.dashboard.sweep_section import sweep_section
from sumcurve.dashboard.takeaways import chart, download, pin_and_export
from sumcurve.dashboard.url_state import change
from sumcurve.reports import markup, run_facts
from sumcurve.reports.overview import Lines, Overview
from sumcurve.reports.tables import table_csv, table_latex

_HINT = "Point at a line to bring it forward; click to hold it. Click a marker for its topics."


def draw(page: Page) -> None:
    if not (picked := choose_run(page)):
        return
    whole, bar = picked
    chosen = choose_slice(whole, bar)
    study = chosen.study
    if chosen.scores.empty:
        show(run_facts.no_scores(study, chosen.metric))
    else:
        with bar:
            table = chosen.table(_choose_noise(chosen))
        make = partial(Overview.of, page.db, study, table, chosen.scores_of)
        overview = chosen.cached(("overview", table.noise), make)
        baseline_section(chosen)
        show(overview.verdict_html())
        _length_warning(overview)
        _curves(chosen, overview)
        sweep_section(chosen)
        _table(chosen, overview)
        slices_section(chosen, table)
    remarks = study.remarks(page.db)
    if len(errors := remarks[remarks["kind"] == "error"]):
        heading("Failures")
        show(run_facts.remarks_table(study, errors))
    show(run_facts.signature(study))
    pin_and_export(chosen, bar, f"Overview of {study.run.name}, {titled(chosen)}")


def _choose_noise(chosen: Chosen) -> str:
    options, view = table_noises(chosen.study), chosen.page.view
    if len(options) == 1:
        return view.keep("noise", options[0])
    labels = {noise.name: noise.label for noise in chosen.study.plan.noises}
    return view.one(
        st.selectbox, "Noise", "noise", options, chosen.main_noise, width=220,
        format_func=(labels | {ALL_NOISES: "All noises"}).get, label_visibility="collapsed",
    )  # fmt: skip


def _length_warning(overview: Overview) -> None:
    if not overview.length_warning:
        return
    metric = overview.table.metric
    with st.container(horizontal=True, vertical_alignment="center"):
        notify(overview.length_warning, "warning")
        if metric.length_bias:
            fairer = metric.length_bias[1]
            st.button(
                f"Show {metric.statistic_label(fairer)}", on_click=change, args=("measure", fairer)
            )


def _curves(chosen: Chosen, overview: Overview) -> None:
    first, others = st.container(), st.container()
    plot, controls = first.columns([7, 2])
    with controls:
        lines = _choose_lines(chosen, overview)
        show(markup.caption(" ".join([*overview.chart_key(lines), _HINT])))
    make = partial(overview.charts, lines, clickable=True)
    charts = chosen.cached(("curves", overview.table.noise, lines), make)
    places = [plot, *(column for _ in range(len(charts) // 2) for column in others.columns(2))]
    for (name, spec), place in zip(charts.items(), places, strict=False):
        with place:
            about = run_facts.about_noise(chosen.study, name)
            if point := chart(spec, name, clickable=True, is_main=place is plot, key=about):
                at = level_key(point["noise"], point["level"])
                go("topic", chosen.view | {"system": point["series"], "at": at})
    if lines.published:
        show(overview.published_html())


def _choose_lines(chosen: Chosen, overview: Overview) -> Lines:
    labels, view = chosen.study.labels, chosen.page.view
    retained = bool(overview.table.retained) and view.switch(
        "As a share retained", "retained", help="Each score divided by the score without noise."
    )
    published = (
        len(overview.published) > 0
        and not retained
        and view.switch("Published figures", "published")
    )
    named = view.several(
        "Systems", "lines", list(labels), overview.first_lines, format_func=labels.get
    )
    alone = len(named) < len(labels) and view.switch("Hide the others", "alone")
    return Lines(named, alone, retained, published)


def _table(chosen: Chosen, overview: Overview) -> None:
    show(chosen.cached(("table html", overview.table.noise), overview.table_html))
    with st.container(horizontal=True, horizontal_alignment="right"):
        for label, write, kind, mime in (
            ("LaTeX", table_latex, "tex", "text/plain"),
            ("CSV", table_csv, "csv", "text/csv"),
        ):
            make = partial(write, chosen.study, overview.table)
            download(label, make, f"run-{chosen.study.run.id}-table.{kind}", mime, type="tertiary")


if __name__ == "__main__":
    serve("overview", draw)
