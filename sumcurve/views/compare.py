"""Any two systems, from one run or two."""

from functools import partial

import streamlit as st

from sumcurve.analysis.comparison import Comparison, Side, changes
from sumcurve.analysis.curves import curve_points
from sumcurve.analysis.verdict import Mention
from sumcurve.library.runs import list_runs
from sumcurve.library.study import Study
from sumcurve.reports import comparison_text as text
from sumcurve.reports import markup
from sumcurve.reports.comparison_charts import difference_chart, topic_scatter
from sumcurve.reports.curve_charts import curve_charts, first_systems
from sumcurve.reports.palette import look
from sumcurve.views.frame import Page, heading, notify, serve, show
from sumcurve.views.navigation import go
from sumcurve.views.run_choice import Chosen, choose_level, choose_run, level_key, run_label
from sumcurve.views.takeaways import chart, pin_and_export


def draw(page: Page) -> None:
    if not (picked := choose_run(page)):
        return
    first, bar = picked
    runs = {run.id: run for run in list_runs(page.db)}
    choices = st.container(horizontal=True)
    with choices:
        a = _choose_system(first, "A", avoid=None)
        b_place = st.container()
        other = page.view.one(
            st.selectbox, "B's run", "other", list(runs), first.study.run.id,
            format_func=lambda n: run_label(runs[n]),
        )  # fmt: skip
        second = Chosen(page, Study.load(page.db, runs[other]), first.metric, first.field)
        is_one_run = other == first.study.run.id
        with b_place:
            b = _choose_system(second, "B", avoid=a if is_one_run else None, prefer=a)
    differences = changes(first.study, second.study)
    sides = Side(first.study, first.scores, a), Side(second.study, second.scores, b)
    names = text.mentions(*sides)
    if barring := [change.setting for change in differences if change.bars_tests]:
        listed = ", ".join(barring)
        notify(
            f"These runs are not tested against each other. They differ in: {listed}.", "warning"
        )
    elif is_one_run and a == b:
        notify("Choose another system, or another run, for B.")
    else:
        comparison = Comparison.of(*sides)
        with choices:
            level = choose_level(first, comparison.levels, "level")
        _tests(first, comparison, level, names, [a, b] if is_one_run else [a])
    if not is_one_run:
        heading("The two runs")
        show(text.changes_table(differences, (run_label(first.study.run), run_label(runs[other]))))
        _overlay(first, second, [a, b])
    pin_and_export(first, bar, f"{names[0].label} against {names[1].label}, {first.title}")


def _choose_system(chosen: Chosen, side: str, avoid: str | None, prefer: str = "") -> str:
    labels = chosen.study.labels
    ranking = chosen.table(chosen.main_noise).original.standing.ranking
    kinds = chosen.study.kinds
    others = [s for s in (prefer, *ranking, *labels) if s in labels and s != avoid]
    default = min(others, key=lambda s: kinds[s] == kinds.get(avoid or ""), default=None)
    return chosen.page.view.one(
        st.selectbox, side, side.lower(), list(labels), default, format_func=labels.get
    )


def _tests(
    chosen: Chosen,
    comparison: Comparison,
    level: tuple[str, float],
    names: list[Mention],
    systems: list[str],
) -> None:
    a, b = names
    gaps, losses = comparison.differences(), comparison.loss_differences()
    row = comparison.levels.index(level)
    if not gaps["topics"].any():
        notify("These two have no scored topic in common yet.")
        return
    show(markup.findings(text.findings(gaps, losses, row, a, b)))
    colours = look(a.system).colour, look(b.system).colour
    left, right = st.columns(2)
    with left:
        chart(difference_chart(gaps, colours, f"A − B in {chosen.title}"), "difference")
    with right:
        titles = f"A: {a.label}", f"B: {b.label}"
        scatter = topic_scatter(comparison.by_topic(level), titles, colours, comparison.places[row])
        if point := chart(scatter, "topics", clickable=True):
            go("topic", chosen.view | {"system": systems, "at": level_key(*level), **point})
    show(text.both_tables(gaps, losses, a, b))


def _overlay(first: Chosen, second: Chosen, mentioned: list[str]) -> None:
    if first.scores.empty or second.scores.empty:
        notify(f"One of the runs has no {first.title} to draw.")
        return
    labels = second.study.labels | first.study.labels
    ranked = first.table(first.main_noise).systems
    default = list(dict.fromkeys([*first_systems(first.study, ranked, mentioned[:1]), *mentioned]))
    shown = first.page.view.several(
        "Systems", "lines", list(labels), default, format_func=labels.get
    )
    ours, theirs = (
        side.cached(("points", False), partial(curve_points, side.scores))
        for side in (first, second)
    )
    other = f"run {second.study.run.id}"
    show(
        markup.caption(f"Hollow markers and thin lines are {other}, at the levels that both have.")
    )
    charts = curve_charts(
        first.study,
        ours[ours["system"].isin(shown)],
        first.title,
        overlay=theirs[theirs["system"].isin(shown)],
        overlay_name=other,
    )
    columns = st.columns(min(2, len(charts)))
    for number, (name, spec) in enumerate(charts.items()):
        with columns[number % 2]:
            chart(spec, f"both-runs-{name}")


if __name__ == "__main__":
    serve("compare", draw)
