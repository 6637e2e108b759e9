"""Starting a run in the background. Whatever an endpoint would charge for is asked about first."""

from collections.abc import Callable
from typing import NamedTuple, NoReturn

import streamlit as st

from store.connection import Database
from store.records import Run
from sumcurve.backends.cache import total_usage
from sumcurve.dashboard import frame
from sumcurve.dashboard.address import carry
from sumcurve.dashboard.frame import explained, notify, notify_next, show
from sumcurve.dashboard.labels import LABELS
from sumcurve.engine.plan import Plan
from sumcurve.home import Home
from sumcurve.library import changes
from sumcurve.library.planning.bill import Charge, bill, money
from sumcurve.library.planning.proposal import Proposal, create_run
from sumcurve.library.runs import require_prices, start_detached_run
from sumcurve.pages.blocks import Code, Details, Heading, Paragraph

_WAITING = "waiting-start"


class _Start(NamedTuple):
    title: str
    charges: list[Charge]
    warnings: list[str]
    store_run: Callable[[Database], int]
    """Returns the run's id."""
    summarize: bool = True
    max_cost: float | None = None


def start_run(home: Home, db: Database, proposal: Proposal, max_cost: float | None) -> NoReturn:
    def store_run(db: Database) -> int:
        return create_run(db, proposal)

    charges = bill(home, db, proposal.corpus.id, proposal.plan)
    _offer(home, db, _Start(proposal.name, charges, proposal.warnings, store_run, True, max_cost))


def continue_run(
    home: Home,
    db: Database,
    run: Run,
    plan: Plan,
    warnings: list[str] | None = None,
    summarize: bool = True,
) -> NoReturn:
    """Fill in what a run lacks of `plan`."""

    def store_run(db: Database) -> int:
        reopen = changes.reopen if summarize else changes.reopen_for_scoring
        reopen(home, db, run, plan)
        return run.id

    charges = bill(home, db, run.corpus_id, plan, run, summarize)
    _offer(home, db, _Start(run.name, charges, warnings or [], store_run, summarize))


def cost_limit(start: float | None, key: str) -> float | None:
    return st.number_input(
        LABELS["--max-cost"], 0.0, None, start, 1.0, "%g", key=key, placeholder="No limit",
        help="The run stops when it has spent this much, and can then be resumed.",
    )  # fmt: skip


def ask_about_charges() -> None:
    if start := st.session_state.get(_WAITING):
        _bill(start)


@frame.dialog("This calls an endpoint", dismissible=False)
def _bill(start: _Start) -> None:
    """A dialog, since the button that was pressed may lie anywhere on a long page."""
    show(Heading(start.title, is_minor=True), *(Paragraph(str(each)) for each in start.charges))
    if start.charges[1:] and (cost := total_usage(each.usage for each in start.charges).cost):
        show(Paragraph(f"In all, that is about {money(cost)}."))
    for warning in start.warnings:
        notify(warning, "warning")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        max_cost = cost_limit(start.max_cost, "bill-cost-limit")
        is_agreed, is_declined = st.button("Go ahead", type="primary"), st.button("Not now")
    with explained(), (home := Home.current()).open() as db:
        if is_agreed:
            _begin(home, db, start._replace(max_cost=max_cost, warnings=[]))
        if is_agreed or is_declined:
            st.session_state.pop(_WAITING, None)
            st.rerun()
    for number, charge in enumerate(each for each in start.charges if each.first_request):
        request = [Code(charge.first_request)]
        show(Details(f"The first request of {charge.spec}", request, is_open=number == 0))


def _offer(home: Home, db: Database, start: _Start) -> NoReturn:
    if any(charge.usage.calls for charge in start.charges):
        st.session_state[_WAITING] = start
    else:
        _begin(home, db, start)
    st.rerun()


def _begin(home: Home, db: Database, start: _Start) -> None:
    if start.max_cost is not None:
        require_prices(start.charges)
    run_id = start.store_run(db)
    start_detached_run(home, run_id, start.summarize, start.max_cost)
    for warning in start.warnings:
        notify_next(warning, "warning")
    carry(run=run_id)
