"""From a point on a curve to its topics, and from a topic to its sentences."""

import math
from typing import Any

import pandas as pd
import streamlit as st

from store.records import Condition
from sumcurve.analysis import figures
from sumcurve.analysis.curves import topic_losses
from sumcurve.library.case import Case
from sumcurve.noise.registry import ORIGINAL
from sumcurve.reports import markup
from sumcurve.reports.markup import tag
from sumcurve.reports.palette import GREY, look
from sumcurve.reports.reasons import chips, importance_figure
from sumcurve.reports.topic_cards import topic_cards
from sumcurve.views.frame import Page, heading, notify, serve, show
from sumcurve.views.run_choice import Chosen, choose_level, choose_run
from sumcurve.views.takeaways import pin_and_export
from sumcurve.views.url_state import change

_ROWS = 10


def draw(page: Page) -> None:
    if not (picked := choose_run(page)):
        return
    chosen, bar = picked
    study, view = chosen.study, page.view
    hidden: dict[str, Any] = {"label_visibility": "collapsed"}
    with st.container(horizontal=True):
        ranking = chosen.table(chosen.main_noise).original.standing.ranking or list(study.labels)
        systems = view.several(
            "Systems",
            "system",
            list(study.labels),
            ranking[:1],
            follows=False,
            format_func=study.labels.get,
            **hidden,
        )
        noise, level = choose_level(chosen, study.levels, width=250, **hidden)
        topic, seed = view.optional("topic", study.topics), 0
        if topic and study.plan.seeds > 1 and noise != ORIGINAL:
            seeds, label = range(study.plan.seeds), "Seed {}".format
            seed = view.one(
                st.selectbox, "Seed", "seed", seeds, format_func=label, width=130, **hidden
            )
        st.selectbox(
            "Topic", study.topics, placeholder="Go to a topic", index=None, width=280,
            **view.bound("topic", topic), **hidden,
        )  # fmt: skip
    if not systems:
        notify("Choose a system.")
        return
    losses = topic_losses(chosen.scores, systems[0], noise, level)
    place = study.plan.condition_label(noise, level)
    names = ", ".join(study.labels[system] for system in systems)
    if topic is None:
        _list(chosen, losses, systems[0], place, is_noisy=noise != ORIGINAL)
    else:
        _steps(topic, list(losses["topic"]))
        case = Case(page.db, study, topic, Condition(noise, level, seed))
        show(topic_cards(case, systems, chosen.metric.name, chosen.field))
        _explanations(chosen, case, systems)
    pin_and_export(
        chosen, bar, f"{f'Topic {topic}' if topic else 'Topics by loss'}: {names}, {place}"
    )


def _list(chosen: Chosen, losses: pd.DataFrame, system: str, place: str, is_noisy: bool) -> None:
    name = markup.system_name(system, chosen.study.labels[system])
    seeds = chosen.study.plan.seeds
    averaged = f", as the mean of {seeds} seeds" if is_noisy and seeds > 1 else ""
    heading(name, f", {place}: the worst {'loss' if is_noisy else 'score'} first{averaged}")
    pages = range(1, math.ceil(len(losses) / _ROWS) + 1)
    number = chosen.page.view.value("page", pages)
    sizes = losses["loss" if is_noisy else "original"]
    widest = sizes.abs().max() or 1
    with st.container(key="losses"):
        for row in losses[(number - 1) * _ROWS : number * _ROWS].itertuples():
            size = 0 if math.isnan(sizes[row.Index]) else sizes[row.Index]
            colour = look(system).colour if size > 0 else GREY
            bar = tag("div.sc-bar", style=f"width:{abs(size) / widest:.1%};background:{colour}")
            scores = figures.score(row.original) + f" → {figures.score(row.noisy)}" * is_noisy
            change_of_score = figures.signed(-row.loss) if is_noisy else ""
            cells = tag("span", row.topic), tag("span", scores), tag("b", change_of_score)
            with st.container(horizontal=True, vertical_alignment="center"):
                st.button(
                    "Open", key=f"open-{row.Index}", on_click=change, args=("topic", row.topic)
                )
                show(tag("div.sc-loss", *cells, bar if size else tag("span")))
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, target in (("Previous", number - 1), ("Next", number + 1)):
            st.button(label, disabled=target not in pages, on_click=change, args=("page", target))
        show(markup.caption(f"Page {number:,} of {len(pages):,}"))


def _steps(topic: str, ranked: list[str]) -> None:
    rank = ranked.index(topic)
    with st.container(horizontal=True, vertical_alignment="center"):
        heading(
            topic, " ", tag("span.sc-evidence", f"{rank + 1:,} of {len(ranked):,}, worst first")
        )
        for label, target in (("Previous", rank - 1), ("Next", rank + 1)):
            neighbour = ranked[target] if 0 <= target < len(ranked) else None
            st.button(label, disabled=neighbour is None, on_click=change, args=("topic", neighbour))
        st.button("All topics", on_click=change, args=("topic", None))


def _explanations(chosen: Chosen, case: Case, systems: list[str]) -> None:
    place = chosen.study.plan.condition_label(*case.condition[:2])
    for number, system in enumerate(systems):
        detail = case.noisy(system).detail
        name = markup.system_name(system, chosen.study.labels[system])
        if phrases := detail.get("phrases"):
            heading(name, f", {place}: key phrases and their confidence")
            show(chips(phrases, len(phrases)))
        if sentences := detail.get("importance"):
            steps = range(1, len(sentences) + 1)
            with st.container(horizontal=True, vertical_alignment="center"):
                heading(name, f", {place}: the importance of each word")
                step = chosen.page.view.one(
                    st.segmented_control, "Step", f"step{number or ''}", steps,
                    format_func="Step {}".format, required=True, label_visibility="collapsed",
                )  # fmt: skip
            show(importance_figure(sentences, step, look(system).colour))


if __name__ == "__main__":
    serve("topic", draw)
