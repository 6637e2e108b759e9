"""What the noise did, how much of each summary it took, lengths, time and flags."""

from functools import partial

import streamlit as st

from sumcurve.analysis import figures
from sumcurve.analysis.diagnostics import system_summary, with_restored
from sumcurve.library.study import CELL_COLUMNS
from sumcurve.reports import diagnostic_tables, markup, run_facts
from sumcurve.reports.curve_charts import curve_charts, first_systems, mean_points
from sumcurve.reports.line_chart import ChartSpec
from sumcurve.reports.paper_tables import achieved_tables
from sumcurve.views.frame import Page, heading, notify, serve, show
from sumcurve.views.run_choice import Chosen, choose_run
from sumcurve.views.sweep_section import sweep_section
from sumcurve.views.takeaways import chart, pin_and_export

_SHARES = {"copy_share": "Words from copies", "injected_share": "Words from injected sentences"}


def draw(page: Page) -> None:
    if not (picked := choose_run(page)):
        return
    chosen, bar = picked
    study = chosen.study
    if chosen.cells(*CELL_COLUMNS)["scored"].empty:
        notify("No cell has finished yet.")
        return
    noise = chosen.main_noise
    if len(study.plan.noises) > 1:
        labels = {each.name: each.label for each in study.plan.noises}
        with bar:
            noise = page.view.one(
                st.selectbox, "Noise", "noise", list(labels), noise, width=220,
                format_func=labels.get, label_visibility="collapsed",
            )  # fmt: skip
    achieved = chosen.cached(
        "achieved", lambda: achieved_tables(study, study.achieved(page.db)), False
    )
    if noise in achieved:
        heading("What the noise did")
        show(achieved[noise])
    heading("What the summaries are made of")
    shown = _summaries(chosen, noise)
    _garbling(chosen, noise, shown)
    heading("Lengths, time and flags, over the whole run")
    summary = chosen.cached(
        "summary", partial(system_summary, study, chosen.cells(*CELL_COLUMNS)), False
    )
    show(diagnostic_tables.systems_table(study, summary))
    sweep_section(chosen)
    if len(remarks := study.remarks(page.db)):
        heading("Failures and warnings")
        show(run_facts.remarks_table(study, remarks))
    pin_and_export(chosen, bar, f"Diagnostics of {study.run.name}")


def _summaries(chosen: Chosen, noise: str) -> list[str]:
    study, charts = chosen.study, st.container()
    shown = chosen.page.view.several(
        "Systems", "lines", list(study.labels),
        first_systems(study, chosen.table(chosen.main_noise).systems, []),
        format_func=study.labels.get, label_visibility="collapsed",
    )  # fmt: skip

    def make() -> dict[str, ChartSpec]:
        made = {}
        for name, title in (_SHARES | {"words": "Words, before the cut"}).items():
            points = mean_points(chosen.cells(*CELL_COLUMNS)[name])
            if points.loc[points["noise"] == noise, "value"].max() > 0:
                points = points[points["system"].isin(shown)]
                write = figures.percent if name in _SHARES else "{:.0f}".format
                made[name] = curve_charts(
                    study,
                    points,
                    title,
                    share=name in _SHARES,
                    write=write,
                    noises=[noise],
                    height=340,
                )[noise]
        return made

    made = chosen.cached(("summaries", noise, shown), make, of_scores=False)
    for (name, spec), column in zip(made.items(), charts.columns(len(made) or 1), strict=False):
        with column:
            chart(spec, name)
    return shown


def _garbling(chosen: Chosen, noise: str, shown: list[str]) -> None:
    restored = chosen.study.scores(chosen.page.db, chosen.metric.name, chosen.field, restored=True)
    if noise not in restored.index.get_level_values("noise"):
        return
    rows = chosen.cached("restored", partial(with_restored, chosen.scores, restored))
    heading("A bad choice, or a garbled one?")
    show(
        diagnostic_tables.garbling_table(chosen.study, rows, noise, shown),
        markup.caption(
            f"The change in {chosen.title} from the original, in two parts. Choice is what "
            "remains when the chosen sentences get their words back; garbling is the rest."
        ),
    )


if __name__ == "__main__":
    serve("diagnostics", draw)
