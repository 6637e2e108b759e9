"""The verdict, the curves and the results table."""

from functools import partial

import streamlit as st

from sumcurve.analysis import figures
from sumcurve.analysis.curves import curve_points
from sumcurve.analysis.published import SOURCE, published_points
from sumcurve.analysis.table import ALL_NOISES, ResultsTable, table_noises
from sumcurve.analysis.verdict import verdict
from sumcurve.reports import markup, run_facts
from sumcurve.reports.curve_charts import curve_charts, first_systems, note_failures
from sumcurve.reports.line_chart import ChartSpec
from sumcurve.reports.paper_tables import beside_published
from sumcurve.reports.tables import noise_phrase, table_csv, table_html, table_latex
from sumcurve.views.frame import Page, heading, notify, serve, show
from sumcurve.views.navigation import go
from sumcurve.views.run_choice import Chosen, choose_run, level_key
from sumcurve.views.sweep_section import sweep_section
from sumcurve.views.takeaways import chart, download, pin_and_export
from sumcurve.views.url_state import change

_FIGURES = ("failed", "scored_words")


def draw(page: Page) -> None:
    if not (picked := choose_run(page)):
        return
    chosen, bar = picked
    study = chosen.study
    if chosen.scores.empty:
        is_active = study.run.is_active
        notify(
            "The first curves will appear here in a moment."
            if is_active
            else "No cell has a score."
        )
    else:
        with bar:
            table = chosen.table(_choose_noise(chosen))
        findings = verdict(study, table)
        show(markup.findings(findings), run_facts.facts(study))
        _length_warning(chosen)
        _curves(chosen, table, [system for finding in findings for system in finding.systems])
        sweep_section(chosen)
        _table(chosen, table)
    if study.run.failed:
        heading("Failed cells")
        remarks = study.remarks(page.db)
        show(run_facts.remarks_table(study, remarks[remarks["kind"] == "error"]))
    show(run_facts.signature(study))
    pin_and_export(chosen, bar, f"Overview of {study.run.name}, {chosen.title}")


def _choose_noise(chosen: Chosen) -> str:
    options, view = table_noises(chosen.study), chosen.page.view
    if len(options) == 1:
        return view.keep("noise", options[0])
    labels = {noise.name: noise.label for noise in chosen.study.plan.noises}
    return view.one(
        st.selectbox, "Noise", "noise", options, chosen.main_noise, width=220,
        format_func=(labels | {ALL_NOISES: "All noises"}).get, label_visibility="collapsed",
    )  # fmt: skip


def _length_warning(chosen: Chosen) -> None:
    metric, words = chosen.metric, chosen.cells(*_FIGURES)["scored_words"]
    find = partial(run_facts.length_warning, chosen.study, words, metric, chosen.field)
    if metric.length_bias and (warning := chosen.cached("lengths", find)):
        fairer = metric.length_bias[1]
        with st.container(horizontal=True, vertical_alignment="center"):
            notify(warning, "warning")
            st.button(
                f"Show {metric.field_label(fairer)}", on_click=change, args=("measure", fairer)
            )


def _curves(chosen: Chosen, table: ResultsTable, mentioned: list[str]) -> None:
    study, view = chosen.study, chosen.page.view
    theirs = published_points(study, chosen.metric.name, chosen.field)
    first, others = st.container(), st.container()
    plot, controls = first.columns([3, 1])
    with controls:
        retained = bool(table.retained) and view.switch("As a share retained", "retained")
        overlaid = (
            len(theirs) > 0 and not retained and view.switch("Published figures", "published")
        )
        shown = view.several(
            "Systems", "lines", list(study.labels), first_systems(study, table.systems, mentioned),
            format_func=study.labels.get,
        )  # fmt: skip
        show(markup.caption("Bands are 95% intervals. Click a point for its topics."))
        if overlaid:
            show(markup.caption(f"Hollow markers and thin lines are as published by {SOURCE}."))
    points = chosen.cached(("points", retained), partial(curve_points, chosen.scores, retained))

    def make() -> dict[str, ChartSpec]:
        return curve_charts(
            study,
            note_failures(points[points["system"].isin(shown)], chosen.cells(*_FIGURES)["failed"]),
            f"Share of the original {chosen.metric.name}" if retained else chosen.title,
            share=retained,
            write=None if retained else partial(figures.score, places=chosen.places),
            overlay=theirs[theirs["system"].isin(shown)] if overlaid else None,
            clickable=True,
            height=450,
        )

    charts = chosen.cached(("curves", shown, retained, overlaid), make)
    names = sorted(charts, key=lambda name: name != table.noise)
    places = [plot, *(column for _ in names[1::2] for column in others.columns(2))]
    for name, place in zip(names, places, strict=False):
        with place:
            if point := chart(charts[name], name, clickable=True):
                at = level_key(point["noise"], point["level"])
                go("topic", chosen.view | {"system": point["series"], "at": at})
    if overlaid:
        show(beside_published(study, points, theirs))


def _table(chosen: Chosen, table: ResultsTable) -> None:
    heading(chosen.title, noise_phrase(chosen.study, table.noise))
    show(table_html(chosen.study, table))
    with st.container(horizontal=True, horizontal_alignment="right"):
        latex = partial(table_latex, chosen.study, table, chosen.title)
        download("LaTeX", latex, "table.tex", "text/plain", type="tertiary")
        download("CSV", partial(table_csv, table), "table.csv", "text/csv", type="tertiary")


if __name__ == "__main__":
    serve("overview", draw)
