"""From a point on a curve to its topics, and from a topic to its sentences."""

from functools import partial
from pathlib import Path

import streamlit as st

from sumcurve.dashboard.comparing import choose_slice, titled
from sumcurve.dashboard.frame import NO_LABEL, Page, heading, notify, serve, show
from sumcurve.dashboard.run_choice import Chosen, choose_level, choose_run
from sumcurve.dashboard.takeaways import pin_and_export
from sumcurve.dashboard.url_state import View, change
from sumcurve.library.results.case import Case, Condition, topic_titles
from sumcurve.noise.registry import ORIGINAL
from sumcurve.reports import markup
from sumcurve.reports.topic.listing import BY_LOSS, BY_SCORE, Listing
from sumcurve.reports.topic.reasons import Reasons
from sumcurve.reports.topic.sheet import Sheet

_ORDERS = {BY_LOSS: "By loss", BY_SCORE: "By score"}
_CLICKS = Path(__file__).with_name("sentence_choice.js")


def draw(page: Page) -> None:
    if not (picked := choose_run(page)):
        return
    whole, bar = picked
    chosen = choose_slice(whole, bar)
    study, view = chosen.study, page.view
    titles = chosen.cached("titles", partial(topic_titles, page.db, study), of_scores=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        ranking = chosen.table(chosen.main_noise).original.standing.ranking or list(study.labels)
        systems = view.several(
            "Systems", "system", list(study.labels), ranking[:1], follows=False,
            format_func=study.labels.get, **NO_LABEL,
        )  # fmt: skip
        level = choose_level(chosen, study.levels, width=250, **NO_LABEL)
        topic, seed, order = view.optional("topic", study.topics), 0, BY_LOSS
        if level[0] != ORIGINAL:
            order = view.one(
                st.segmented_control, "Order", "order", list(_ORDERS), follows=True,
                format_func=_ORDERS.get, required=True, **NO_LABEL,
            )  # fmt: skip
        if topic and study.plan.seeds_of(level[0]) > 1:
            seeds, label = range(study.plan.seeds), "Seed {}".format
            seed = view.one(
                st.selectbox, "Seed", "seed", seeds, format_func=label, width=130, **NO_LABEL
            )
        st.selectbox(
            "Topic", study.topics, placeholder="Go to a topic", index=None, width=280,
            format_func=lambda name: " · ".join(filter(None, (name, titles.get(name)))),
            **view.bound("topic", topic), **NO_LABEL,
        )  # fmt: skip
    if not systems:
        notify("Choose a system.")
        return
    listing = Listing(
        study, titles, chosen.scores, chosen.metric, chosen.field, systems[0], level, order
    )
    if topic is None:
        _list(view, listing)
    else:
        _steps(topic, listing)
        _case(chosen, Case(page.db, whole.study, topic, Condition(*level, seed)), systems)
    what = f"Topic {topic}" if topic else "Topics, worst first"
    names, place = map(study.labels.__getitem__, systems), study.plan.condition_label(*level)
    pin_and_export(chosen, bar, f"{what}: {', '.join(names)}, {place}, {titled(chosen)}")


def _list(view: View, listing: Listing) -> None:
    heading(listing.heading)
    number = view.value("page", listing.pages)
    with st.container(key="losses"):
        for place, (topic, row) in enumerate(listing.rows(number).items()):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.button("Open", key=f"open-{place}", on_click=change, args=("topic", topic))
                show(row)
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, target in (("Previous", number - 1), ("Next", number + 1)):
            is_end = target not in listing.pages
            st.button(label, disabled=is_end, on_click=change, args=("page", target))
        show(markup.caption(f"Page {number:,} of {len(listing.pages):,}"))
    show(listing.key)


def _steps(topic: str, listing: Listing) -> None:
    def back_to_list() -> None:
        change("topic", None)
        change("page", listing.page_of(topic))

    ranked = listing.topics
    rank = ranked.index(topic)
    with st.container(horizontal=True, vertical_alignment="center"):
        heading(listing.topic_heading(topic))
        for label, target in (("Previous", rank - 1), ("Next", rank + 1)):
            neighbour = ranked[target] if 0 <= target < len(ranked) else None
            st.button(label, disabled=neighbour is None, on_click=change, args=("topic", neighbour))
        st.button("Back to the list", on_click=back_to_list)


def _case(chosen: Chosen, case: Case, systems: list[str]) -> None:
    view, sheet = chosen.page.view, Sheet(case, systems, chosen.metric, chosen.field, chosen.places)
    show(sheet.html(view.optional("sentence", list(sheet.sentences)), scrolls=True))
    clicks = st.components.v2.component("sentence_choice", js=_CLICKS.read_text(encoding="utf-8"))
    clicks(key="clicks", on_chosen_change=_choose_sentence)
    for number, system in enumerate(systems):
        reasons = Reasons(case, system, number)
        show(reasons.phrases)
        if reasons.steps:
            with st.container(horizontal=True, vertical_alignment="center"):
                heading(reasons.importance_heading)
                step = view.one(
                    st.segmented_control, "Step", reasons.step_name, reasons.steps,
                    format_func="Step {}".format, required=True, **NO_LABEL,
                )  # fmt: skip
            show(reasons.importance(step))


def _choose_sentence() -> None:
    if click := st.session_state["clicks"].get("chosen"):
        change("sentence", click["sentence"])


if __name__ == "__main__":
    serve("topic", draw)
