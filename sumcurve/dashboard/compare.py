"""Any two systems, from one run or two."""

import math
from functools import partial

import streamlit as st

from sumcurve.analysis.comparison import Comparison, Side
from sumcurve.analysis.comparison.gate import Gate
from sumcurve.analysis.frames import Level
from sumcurve.dashboard.comparing import choose_shared_level, choose_slice, titled
from sumcurve.dashboard.frame import Page, serve, show
from sumcurve.dashboard.navigation import go
from sumcurve.dashboard.run_choice import Chosen, choose_run, level_key, run_label
from sumcurve.dashboard.takeaways import chart, download, pin_and_export
from sumcurve.library.results.study import Study
from sumcurve.library.runs import list_runs
from sumcurve.reports.comparison.compare_view import CompareView, gate_html
from sumcurve.reports.comparison.gate import gate_json, gate_markdown
from sumcurve.reports.comparison.sentences import names


def draw(page: Page) -> None:
    if not (picked := choose_run(page)):
        return
    whole, bar = picked
    chosen = choose_slice(whole, bar)
    with (choices := st.container(horizontal=True)):
        a, b = _choose_sides(chosen)
    key = a.system, b.system, b.study.run
    view = chosen.cached(
        ("compare", key), partial(CompareView.of, page.db, a, b, chosen.metric, chosen.field)
    )
    with choices:
        level = choose_shared_level(chosen, dict.fromkeys(view.levels, a.study))
    show(view.answer(level))
    if view.comparison:
        _charts(chosen, view, level)
        show(view.tables())
        _gate(chosen, view, key)
    is_one_run = a.study.run.id == b.study.run.id
    if not is_one_run:
        _two_runs(chosen, view, level[0])
    show(view.by_slice(level))
    if view.comparison or not is_one_run:
        first, second = names(a, b)
        pin_and_export(chosen, bar, f"{first.label} against {second.label}, {titled(chosen)}")


def _choose_sides(chosen: Chosen) -> tuple[Side, Side]:
    """Across two runs, B is by default A itself; within one, the best system of another kind."""
    page, ours = chosen.page, chosen.study
    runs = {run.id: run for run in list_runs(page.db)}
    places = st.container(), st.container()
    other = page.view.one(
        st.selectbox, "B's run", "other", list(runs), ours.run.id, resets=("b", "lines"),
        format_func=lambda n: run_label(runs[n]),
    )  # fmt: skip
    is_one_run = other == ours.run.id
    theirs = ours if is_one_run else Study.load(page.db, runs[other])
    ranked = [*chosen.table(chosen.main_noise).original.standing.ranking, *ours.labels]
    with places[0]:
        a = page.view.one(
            st.selectbox, "A", "a", list(ours.labels),
            min(ranked, key=lambda system: system not in theirs.labels),
            format_func=ours.labels.get,
        )  # fmt: skip
    kind = ours.kinds[a]
    rivals = [system for system in (*ranked, *theirs.labels) if system in theirs.labels]
    if is_one_run:
        default = min(rivals, key=lambda system: (system == a, theirs.kinds[system] == kind))
    else:
        default = min(rivals, key=lambda system: (system != a, theirs.kinds[system] != kind))
    with places[1]:
        b = page.view.one(
            st.selectbox, "B", "b", list(theirs.labels), default, follows=True,
            format_func=theirs.labels.get,
        )  # fmt: skip
    return Side(ours, a), Side(theirs, b)


def _charts(chosen: Chosen, view: CompareView, level: Level) -> None:
    charts, (left, right) = view.charts(level), st.columns(2)
    with left:
        chart(charts["difference"], "difference")
    with right:
        if point := chart(charts["topics"], "topics", clickable=True):
            systems = [side.system for side in (view.a, view.b) if side.study is view.a.study]
            go("topic", chosen.view | {"system": systems, "at": level_key(*level), **point})


def _gate(chosen: Chosen, view: CompareView, key: object) -> None:
    state = chosen.page.view
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if not state.switch("Would A pass the gate against B?", "gate"):
            return
        margin = state.keep("margin", _margin(state.given("margin")))
        st.number_input(
            "The loss that you accept", 0.0, step=0.01, format="%g", width=220,
            **state.bound("margin", margin),
        )  # fmt: skip
        make = partial(Comparison.of, chosen.page.db, view.a, view.b)
        gate = Gate.of(chosen.cached(("gate", key), make, of_scores=False), margin)
        comment = partial(gate_markdown, gate, view.slices)
        download("Markdown", comment, "comparison.md", "text/markdown")
        download("JSON", partial(gate_json, gate), "comparison.json", "application/json")
    show(gate_html(gate))


def _margin(written: str | None) -> float:
    try:
        margin = float(written or 0)
    except ValueError:
        return 0.0
    return margin if 0 <= margin < math.inf else 0.0


def _two_runs(chosen: Chosen, view: CompareView, noise: str) -> None:
    show(view.two_runs())
    if not view.runs:
        return
    labels, pair = view.runs.labels, list(dict.fromkeys([view.a.system, view.b.system]))
    shown = chosen.page.view.several("Systems", "lines", list(labels), pair, format_func=labels.get)
    charts = view.curves(shown, noise)
    columns = st.columns(min(2, len(charts)) or 1)
    for number, (name, spec) in enumerate(charts.items()):
        with columns[number % 2]:
            chart(spec, f"both-runs-{name}")


if __name__ == "__main__":
    serve("compare", draw)
