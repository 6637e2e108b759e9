"""Choices and sections that the Overview, Compare and Side by side share."""

from dataclasses import replace
from functools import partial
from itertools import groupby, islice
from typing import Any

import streamlit as st

from sumcurve.analysis.comparison import Side
from sumcurve.analysis.comparison.slices import FEWEST_TOPICS
from sumcurve.analysis.frames import Level
from sumcurve.analysis.table import ALL_NOISES, ResultsTable, table_noises
from sumcurve.dashboard.frame import notify, show
from sumcurve.dashboard.run_choice import Chosen, level_key
from sumcurve.library.results.slices import sliced, slices_of
from sumcurve.library.results.study import Study
from sumcurve.library.runs import baseline_of
from sumcurve.noise.registry import ORIGINAL
from sumcurve.reports.comparison.overview_sections import baseline_html, slices_html
from sumcurve.reports.comparison.passages import as_html
from sumcurve.reports.comparison.slice_tables import slice_notice
from summarizers.errors import InputError

_VALUES_OFFERED = 500


def choose_slice(whole: Chosen, bar: Any) -> Chosen:
    """The same run, with only the topics that the toolbar's filter lets through."""
    db, view = whole.page.db, whole.page.view
    slices = whole.cached("slices", partial(slices_of, db, whole.study), of_scores=False)
    labels = {
        each.key: each.label
        for _, column in groupby(slices, key=lambda each: each.column)
        for each in islice(column, _VALUES_OFFERED)
    }
    with bar:
        where = view.several(
            "Topics", "where", list(labels), [], format_func=labels.get, placeholder="All topics",
            label_visibility="collapsed", width=260 if view.given("where") else 170,
        )  # fmt: skip
    if not where:
        return whole
    try:
        study = whole.cached(("sliced", where), partial(sliced, db, whole.study, where), False)
    except InputError as error:
        notify(f"{error} All topics are shown.", "warning")
        view.keep("where", [])
        return whole
    show(as_html(slice_notice(study)))
    return replace(whole, study=study)


def titled(chosen: Chosen) -> str:
    return chosen.title + f", where {chosen.study.where}" * bool(chosen.study.where)


def baseline_section(chosen: Chosen) -> None:
    db, study = chosen.page.db, chosen.study
    base = None if study.run.is_active else baseline_of(db, study.run)
    if not base or base.id > study.run.id:
        return
    chosen.page.view.keep("baseline", base.id, follows=True)

    def make() -> object:
        return baseline_html(db, study, Study.load(db, base), chosen.metric, chosen.field)

    show(chosen.cached(("baseline", base), make))


def slices_section(chosen: Chosen, table: ResultsTable) -> None:
    """At the last level of the table's noise."""
    study, view = chosen.study, chosen.page.view
    if len(study.topics) < 2 * FEWEST_TOPICS:
        return
    noise = chosen.main_noise if table.noise == ALL_NOISES else table.noise
    level = [level for level in study.levels if level[0] == noise][-1]
    view.keep("level", level_key(*level), follows=True)
    system = view.one(
        st.selectbox, "Slice by slice", "system", list(study.labels),
        next(iter(table.original.standing.ranking), None), follows=True,
        format_func=study.labels.get, width=320,
    )  # fmt: skip
    side = Side(study, system)
    make = partial(slices_html, chosen.page.db, side, chosen.scores, chosen.metric, level)
    show(chosen.cached(("by slice", system, level), make))


def choose_shared_level(chosen: Chosen, levels: dict[Level, Study], **style: Any) -> Level:
    """By default the last level of the noise that was chosen on the Overview."""
    view = chosen.page.view
    if not levels:
        return ORIGINAL, 0.0
    noise = view.value("noise", table_noises(chosen.study), chosen.main_noise)
    by_key = {level_key(*level): level for level in levels}
    last = max(by_key, key=lambda key: (
        by_key[key][0] == noise, by_key[key][0] == chosen.main_noise, [*by_key].index(key)
    ))  # fmt: skip
    key = view.one(
        st.selectbox, "Level", "level", list(by_key), last,
        format_func=lambda key: levels[by_key[key]].plan.condition_label(*by_key[key]), **style,
    )  # fmt: skip
    return by_key[key]
