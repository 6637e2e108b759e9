"""Starting work in the background. Whatever an endpoint would charge for is asked about first."""

from collections.abc import Callable
from typing import NamedTuple, NoReturn

import streamlit as st

from store.connection import Database
from store.records import Run
from sumcurve.dashboard.frame import explained, heading, notify_next, show
from sumcurve.home import Home
from sumcurve.library import changes
from sumcurve.library.planning.bill import Charge, bill
from sumcurve.library.planning.proposal import Proposal, create_run
from sumcurve.library.runs import Plan, start_detached_run
from sumcurve.reports.markup import tag

_WAITING = "waiting-start"


class _Start(NamedTuple):
    title: str
    charges: list[Charge]
    prepare: Callable[[Database], int]
    """Returns the run's id."""
    summarize: bool = True


def start_new(home: Home, db: Database, proposal: Proposal) -> NoReturn:
    for warning in proposal.warnings:
        notify_next(warning, "warning")
    charges = bill(home, db, proposal.corpus.id, proposal.plan)
    _offer(home, db, _Start(proposal.name, charges, lambda db: create_run(db, proposal)))


def go_on(home: Home, db: Database, run: Run, plan: Plan, summarize: bool = True) -> NoReturn:
    """Fill in what a run lacks of `plan`."""

    def prepare(db: Database) -> int:
        (changes.reopen if summarize else changes.reopen_for_scoring)(home, db, run, plan)
        return run.id

    charges = bill(home, db, run.corpus_id, plan, run, summarize)
    _offer(home, db, _Start(run.name, charges, prepare, summarize))


def ask_about_charges() -> None:
    if start := st.session_state.get(_WAITING):
        _ask(start)


@st.dialog("This calls an endpoint", width="medium", dismissible=False)
def _ask(start: _Start) -> None:
    """A dialog, since the button that was pressed may lie anywhere on a long page."""
    heading("Run: ", start.title)
    show(*(tag("p.sc-text", str(charge)) for charge in start.charges))
    with st.container(horizontal=True):
        is_agreed, is_declined = st.button("Go ahead", type="primary"), st.button("Not now")
    if is_agreed or is_declined:
        st.session_state.pop(_WAITING, None)
        with explained(), (home := Home.current()).open() as db:
            if is_agreed:
                _begin(home, db, start)
            st.rerun()


def _offer(home: Home, db: Database, start: _Start) -> NoReturn:
    if any(charge.usage.calls for charge in start.charges):
        st.session_state[_WAITING] = start
    else:
        _begin(home, db, start)
    st.rerun()


def _begin(home: Home, db: Database, start: _Start) -> None:
    start_detached_run(home, run_id := start.prepare(db), start.summarize)
    # The other pages open with this run.
    st.session_state["last-run"] = str(run_id)
