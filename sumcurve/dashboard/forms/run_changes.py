"""What may be done to a run that exists."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from store.records import Run
from sumcurve.corpora.options import SummaryOptions
from sumcurve.corpora.summaries import read_imported
from sumcurve.dashboard import frame
from sumcurve.dashboard.labels import LABELS
from sumcurve.dashboard.forms import choices, files
from sumcurve.dashboard.forms.new_run import start_from
from sumcurve.dashboard.forms.starting import go_on
from sumcurve.dashboard.frame import Page, explained, notify, notify_next, show
from sumcurve.dashboard.run_choice import run_label
from sumcurve.home import Home
from sumcurve.library import changes, runs
from sumcurve.library.importing import import_summaries
from sumcurve.library.planning.config import request_of
from sumcurve.library.planning.request import MAX_SEEDS, Request
from sumcurve.reports.markup import caption


def run_menu(page: Page, run: Run) -> None:
    actions: dict[str, Callable[[Run], object]] = {}
    if not run.is_active and not run.bundle:
        actions |= {"Add metrics": _score, "Add systems, noise, seeds or topics": _extend}
    if not run.bundle:
        actions["Import summaries"] = _import
    if not run.is_active:
        actions["Remove a system"] = _remove
    actions |= {
        "Run again with changes": partial(_again, page),
        "No longer the baseline" if run.is_baseline else "Make it the baseline": partial(
            _mark, page
        ),
        "Rename": lambda run: frame.ask_name(run.name, partial(_rename, run)),
    }
    if not run.is_active:
        actions["Delete"] = _delete
    if chosen := st.menu_button("More", list(actions), key=f"more-{run.id}"):
        with explained():
            actions[chosen](run)


def _again(page: Page, run: Run) -> None:
    start_from(request_of(page.db, run), f"run {run_label(run)}")
    st.rerun()


def _mark(page: Page, run: Run) -> None:
    runs.mark_baseline(page.db, run.id, not run.is_baseline)
    st.rerun()


def _rename(run: Run, home: Home, name: str) -> None:
    with home.open() as db:
        runs.rename(db, run.id, name)


def _delete(run: Run) -> None:
    question = f"Delete run {run_label(run)}? Other runs and the words of its notes stay."
    frame.confirm_deletion(question, partial(runs.delete, run_id=run.id))


@frame.dialog("Add metrics")
def _score(run: Run) -> None:
    show(caption("No system is called again. The quick metrics are added if you choose none."))
    metrics = choices.choose_metrics(home := Home.current(), f"run-{run.id}")
    rouge = runs.plan_of(run).has_references and st.text_input(
        LABELS["--rouge"], placeholder="-n 2 -m -2 4 -u", help="These add ROUGE-L and ROUGE-SU4."
    )
    if st.button("Score", type="primary"):
        with explained(), home.open() as db, st.spinner("Checking the metrics"):
            plan, warnings = changes.with_metrics(home, run, metrics, (rouge or "").strip() or None)
            for warning in warnings:
                notify_next(warning, "warning")
            go_on(home, db, run, plan, summarize=False)


@frame.dialog("Extend the run")
def _extend(run: Run) -> None:
    plan, key = runs.plan_of(run), f"run-{run.id}"
    with explained(), (home := Home.current()).open() as db:
        systems, noises = choices.choose_systems(home, key), choices.choose_noises(key)
        variants = choices.choose_variants(db, key)
        with st.container(horizontal=True):
            topics = st.number_input("Topics in all", plan.topics)
            seeds = st.number_input("Seeds in all", plan.seeds, MAX_SEEDS)
        if st.button("Extend", type="primary"):
            more = Request(
                systems=systems, noises=noises, variants=variants, seeds=seeds, topics=topics
            )
            with st.spinner("Checking the settings"):
                larger, warnings = changes.extended(home, db, run, more)
            for warning in warnings:
                notify_next(warning, "warning")
            go_on(home, db, run, larger)


@frame.dialog("Remove a system")
def _remove(run: Run) -> None:
    names = [*(system.spec for system in runs.plan_of(run).systems), *run.imported]
    name = st.selectbox("System", names, None)
    show(caption("Its summaries and values leave this run. Other runs keep theirs."))
    if st.button("Remove it", type="primary", disabled=name is None) and name:
        with explained(), (home := Home.current()).open() as db:
            changes.remove_system(home, db, run, name)
            st.rerun()


@frame.dialog("Import summaries")
def _import(run: Run) -> None:
    show(caption("Export the run's noisy inputs, summarize them anywhere, and add the result."))
    if not (chosen := files.choose_files("import", "A table of topics and summaries")):
        return
    options = SummaryOptions(encoding=files.choose_encoding())
    guess = files.read_files(chosen, read_imported, options)
    pickers = files.ColumnPickers(
        chosen, guess if isinstance(guess, files.Fault) else guess.account
    )
    with st.container(horizontal=True):
        summary, topic = (
            pickers.one("--summary-column", "summaries"),
            pickers.one("--id-column", "topics"),
        )
        rated = pickers.several("--score-column", "ratings")
        lower = st.multiselect("Lower is better in", rated) if rated else []
    options = SummaryOptions(summary or None, rated, topic or None, options.encoding)
    if isinstance(read := files.read_files(chosen, read_imported, options), files.Fault):
        return notify(read.message, "error")
    files.show_account(read.account)
    for warning in read.warnings:
        notify(warning, "warning")
    system = st.text_input(LABELS["--system"], placeholder="Needed if the file has none")
    if not st.button("Score and add", type="primary"):
        return
    with explained(), (home := Home.current()).open() as db:
        arrival = import_summaries(home, db, run.id, read.summaries, system, lower)
        files.forget_files("import")
        notify_next(" ".join(arrival.scored))
        for warning in arrival.warnings:
            notify_next(warning, "warning")
        run = runs.find_run(home, db, str(run.id))
        if arrival.awaits_scoring and not run.is_active:
            go_on(home, db, run, runs.plan_of(run), summarize=False)
        st.rerun()
