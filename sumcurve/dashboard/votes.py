"""The Votes page's controls, with the forms that open a ballot and ask a judge."""

from functools import partial

import streamlit as st

from store.connection import Database
from sumcurve.analysis import preferences
from sumcurve.analysis.frames import Level
from sumcurve.analysis.sides import Side
from sumcurve.dashboard.ballot import choose_two_sides, fresh_library, host_controls
from sumcurve.dashboard.frame import (
    confirm_deletion,
    dialog,
    explained,
    is_read_only,
    notify,
    notify_next,
    show,
)
from sumcurve.dashboard.navigation import go
from sumcurve.dashboard.screen import Screen, serve_view
from sumcurve.library.library import Library
from sumcurve.library.voting.ballots import MAX_TOPICS, Ballot, delete_ballot
from sumcurve.pages.blocks import Caption
from sumcurve.pages.query import Link
from sumcurve.pages.votes.ballots import OPEN_BALLOT, ballots_of, side_keys
from sumcurve.pages.votes.query import AGREEMENT

_USUAL_TOPICS = 10
_TWO_SIDES = ("One system", "The other")


def controls(screen: Screen) -> None:
    query = screen.query
    ballot = next((b for b in ballots_of(screen.library, query.run) if b.uid == query.ballot), None)
    with screen.toolbar:
        screen.select("run", "Run")
        screen.segments("part", "Part", resets=["against", "against_statistic", "ballot"])
        if query.part == AGREEMENT:
            resets = ["against_statistic"]
            screen.select("against", "Against", placeholder="Against…", width=260, resets=resets)
            screen.segments("against_statistic", "Its field")
        else:
            screen.select("ballot", "Ballot", placeholder="Other ballots", resets=["side"])
            if not is_read_only():
                _buttons(screen, ballot)
    slots = {OPEN_BALLOT: partial(host_controls, screen.library, ballot)} if ballot else {}
    screen.draw(**slots)


def _buttons(screen: Screen, ballot: Ballot | None) -> None:
    run_id = screen.query.run
    sides = screen.query.side or (tuple(side_keys(ballot)) if ballot else ())
    if run_id and st.button("New ballot", type="secondary" if ballot else "primary"):
        _new_ballot(run_id, sides)
    if run_id and st.button("Ask a judge"):
        _ask_judge(run_id, sides)
    if ballot and st.button("Delete", help="Delete this ballot and its votes"):

        def delete(_: object, db: Database) -> None:
            delete_ballot(db, ballot.id)
            screen.change(ballot=None)

        confirm_deletion("Delete this ballot, with its votes?", delete)


@dialog("A blind vote")
def _new_ballot(run_id: int, sides: tuple[str, ...]) -> None:
    with explained(), fresh_library() as library:
        a, b = choose_two_sides(library, run_id, sides, _TWO_SIDES)
        levels = _levels(library, a, b)
        level = st.selectbox("Input", levels, format_func=levels.__getitem__)
        size = st.number_input("Topics, drawn at random", 1, MAX_TOPICS, _USUAL_TOPICS)
        show(Caption("A side must win at least six topics before we can tell it from chance."))
        if st.button("Open the ballot", type="primary"):
            ballot = preferences.open_ballot(library.db, a, b, level, size)
            go(Link.to("votes", run=a.study.run.id, ballot=ballot.uid))


@dialog("A judge's vote")
def _ask_judge(run_id: int, sides: tuple[str, ...]) -> None:
    with explained(), fresh_library() as library:
        a, b = choose_two_sides(library, run_id, sides, _TWO_SIDES)
        offered = _levels(library, a, b)
        levels = st.multiselect("Inputs", offered, list(offered), offered.__getitem__)
        spec = st.text_input("Judge", placeholder="judge:model=gpt-4o-mini").strip()
        if not spec or not levels:
            show(
                Caption("Name the judge and press Enter. Nothing is sent before you see the bill.")
            )
            return
        vote = preferences.judge_vote(library.home, library.db, spec, a, b, levels)
        notify(str(vote.charge) if vote.missing else "It has voted on all of these already.")
        if st.button("Ask the judge" if vote.missing else "Show its votes", type="primary"):
            for failure in vote.run(st.progress(0.0).progress):
                notify_next(failure, "error")
            if vote.missing:
                notify_next(
                    f"Pairs without a vote: {vote.missing:,}. Ask again to retry.", "warning"
                )
            uid = next((ballot.uid for ballot in vote.ballots(levels[0])), None)
            go(Link.to("votes", run=a.study.run.id, side=[a.key, b.key], ballot=uid))


def _levels(library: Library, a: Side, b: Side) -> dict[Level, str]:
    shared = preferences.shared_levels(library.db, a, b)
    return {level: a.study.plan.condition_label(*level) for level in shared}


if __name__ == "__main__":
    serve_view("votes", controls)
