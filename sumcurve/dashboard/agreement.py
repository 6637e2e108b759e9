"""How well one metric follows another, and the summaries on which they disagree most."""

from functools import partial
from typing import Any, NoReturn

import streamlit as st

from sumcurve.analysis.agreement import Agreement, Column, single_values
from sumcurve.dashboard.frame import NO_LABEL, Page, heading, notify, serve, show
from sumcurve.dashboard.navigation import go
from sumcurve.dashboard.run_choice import Chosen, choose_run, level_key
from sumcurve.dashboard.takeaways import chart, pin_and_export
from sumcurve.reports import agreement as report
from sumcurve.reports import markup


def draw(page: Page) -> None:
    if not (picked := choose_run(page)):
        return
    chosen, bar = picked
    if not (b := _choose_other(chosen)):
        notify("This run has only one metric. Add another, or import ratings, on the Runs page.")
        return
    study, a = chosen.study, Column(chosen.metric, chosen.field)
    agreement = chosen.cached(
        ("agreement", b.title), lambda: Agreement.of(single_values(page.db, study, a, b), a, b)
    )
    show(report.findings(agreement))
    if len(agreement.pairs):
        _charts(chosen, agreement)
        show(report.method(agreement))
        _disputes(chosen, agreement)
    pin_and_export(chosen, bar, f"{a.title} against {b.title} in {study.run.name}")


def _choose_other(chosen: Chosen) -> Column | None:
    view = chosen.page.view
    others = {
        name: metric
        for name, metric in chosen.study.plan.metrics.items()
        if name != chosen.metric.name
    }
    if not others:
        return None
    rated = [name for name in others if not chosen.study.plan.scorer_of(name).typed]
    with st.container(horizontal=True, vertical_alignment="center"):
        name = view.one(
            st.selectbox, "Against", "against", list(others), [*rated, *reversed(others)][0],
            width=280,
            resets=["against_field"], format_func="Against {}".format, **NO_LABEL,
        )  # fmt: skip
        metric = others[name]
        field = metric.main_statistic
        if len(metric.statistics) > 1:
            field = view.one(
                st.segmented_control, "Its field", "against_field", metric.statistics, field,
                format_func=str.capitalize, required=True, **NO_LABEL,
            )  # fmt: skip
        show(markup.caption(metric.about))
    return Column(metric, field)


def _charts(chosen: Chosen, agreement: Agreement) -> None:
    summaries, systems = (
        chosen.cached((make.__name__, agreement.b.title), partial(make, chosen.study, agreement))
        for make in (report.summary_scatter, report.system_scatter)
    )
    left, right = st.columns(2)
    with left:
        if point := chart(summaries, "summaries", clickable=True):
            _open(chosen, agreement.disagreements.iloc[int(point["row"])])
    with right:
        chart(systems, "systems")


def _disputes(chosen: Chosen, agreement: Agreement) -> None:
    if not (widest := report.widest(agreement)):
        return
    heading(report.DISPUTES)
    show(markup.caption("A click on any point of the left chart opens that summary too."))
    for row in widest:
        left, right = st.columns([1, 11], vertical_alignment="center")
        if left.button("Open", key=f"open-{row.Index}"):
            _open(chosen, row)
        with right:
            show(report.dispute(chosen.study, agreement, row))


def _open(chosen: Chosen, row: Any) -> NoReturn:
    place = {"system": row.system, "at": level_key(row.noise, row.level), "topic": row.topic}
    go("topic", chosen.view | place | ({"seed": int(row.seed)} if row.seed else {}))


if __name__ == "__main__":
    serve("agreement", draw)
