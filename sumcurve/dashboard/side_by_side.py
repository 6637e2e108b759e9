"""Any number of runs: what changed, their curves, one system's history and one table."""

from functools import partial
from typing import Any

import streamlit as st

from store.records import Run
from sumcurve.analysis.comparison.differences import obstacle, unlike_metrics
from sumcurve.analysis.comparison.pairing import Pairing
from sumcurve.dashboard.comparing import choose_shared_level
from sumcurve.dashboard.frame import Page, serve, show
from sumcurve.dashboard.run_choice import Chosen, choose_run, run_label
from sumcurve.dashboard.takeaways import chart, pin_and_export
from sumcurve.library.results.study import Study
from sumcurve.library.runs import list_runs
from sumcurve.reports.comparison.side_by_side_view import SideBySideView

_FIRST_RUNS = 7
_RUNS_SEARCHED = 30


def draw(page: Page) -> None:
    if not (picked := choose_run(page)):
        return
    chosen, bar = picked
    with (choices := st.container(horizontal=True)):
        others, base = _choose_runs(chosen)

    def make() -> SideBySideView:
        studies = [Study.load(page.db, run) for run in others]
        return SideBySideView.of(page.db, chosen.study, studies, base, chosen.metric, chosen.field)

    view = chosen.cached(("side by side", others, base), make)
    labels = view.runs.labels
    with choices:
        level = choose_shared_level(chosen, view.runs.levels, width=260)
    show(view.answer())
    left, right = st.columns(2)
    with right:
        system = page.view.one(
            st.selectbox, "History of", "system", list(labels), view.first_system(level),
            format_func=labels.get,
        )  # fmt: skip
    with left:
        shown = page.view.several(
            "Curves of", "lines", list(labels), view.first_lines(system, level),
            format_func=labels.get,
        )  # fmt: skip
    left, right = st.columns(2)
    for name, spec in view.charts(shown, system, level).items():
        with right if name == "history" else left:
            chart(spec, name)
    show(view.tables(level))
    numbers = ", ".join(str(study.run.id) for study in view.runs.studies)
    pin_and_export(chosen, bar, f"Runs {numbers} side by side, {chosen.title}")


def _choose_runs(chosen: Chosen) -> tuple[list[Run], int | None]:
    view = chosen.page.view
    runs = {str(run.id): run for run in list_runs(chosen.page.db) if run.id != chosen.study.run.id}
    latest = list(runs.values())[:_RUNS_SEARCHED]
    default = chosen.cached(("alike", latest), partial(_alike, chosen, latest))
    style: dict[str, Any] = {"format_func": lambda number: run_label(runs[number])}
    numbers = view.several("Beside", "runs", list(runs), default, follows=False, **style)
    others = [runs[number] for number in numbers]
    if not others:
        return [], None
    in_order = sorted([*others, chosen.study.run], key=lambda run: (run.created, run.id))
    place = in_order.index(chosen.study.run)
    neighbour = in_order[place - 1 if place else 1]
    base = next((run for run in others if run.is_baseline), neighbour)
    number = view.one(
        st.selectbox, "Tested against", "other", numbers, str(base.id), follows=True,
        width=260, **style,
    )  # fmt: skip
    return others, int(number)


def _alike(chosen: Chosen, runs: list[Run]) -> list[str]:
    """The latest runs that can be tested against the chosen one, under its noise if any can."""
    alike, under_noise = [], []
    for run in runs:
        study = Study.load(chosen.page.db, run)
        pairing = Pairing.of(chosen.page.db, chosen.study, study)
        if not obstacle(pairing) and chosen.metric.name not in unlike_metrics(chosen.study, study):
            alike.append((run.id, len(pairing)))
            if len(pairing.levels) > 1:
                under_noise.append(alike[-1])
    alike = under_noise or alike
    # One small trial run would cut the shared topics down to its own few.
    most = max((topics for _, topics in alike), default=0)
    return [str(run) for run, topics in alike if 2 * topics >= most][:_FIRST_RUNS][::-1]


if __name__ == "__main__":
    serve("side_by_side", draw)
