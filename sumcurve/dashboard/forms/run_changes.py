"""What may be done to a run that exists."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from store.records import Run
from sumcurve.corpora.options import SummaryOptions
from sumcurve.corpora.summaries import read_imported
from sumcurve.dashboard import frame
from sumcurve.dashboard.forms import choices, files
from sumcurve.dashboard.forms.new_run import start_from
from sumcurve.dashboard.forms.run_files import save_bundle_dialog
from sumcurve.dashboard.forms.starting import continue_run
from sumcurve.dashboard.frame import explained, notify, notify_next, show
from sumcurve.dashboard.labels import LABELS
from sumcurve.engine.plan import plan_of
from sumcurve.home import Home
from sumcurve.library import changes, runs
from sumcurve.library.importing import import_summaries
from sumcurve.library.library import Library
from sumcurve.library.options import MAX_SAMPLES, MAX_SEEDS, RunOptions
from sumcurve.library.planning.config import options_of
from sumcurve.metrics.registry import ROUGE
from sumcurve.pages.blocks import Caption
from sumcurve.pages.selection import run_label


def run_menu(library: Library, run: Run) -> None:
    is_idle, is_own = not run.is_active, not run.bundle
    baseline = "No longer the baseline" if run.is_baseline else "Make it the baseline"
    menu: list[tuple[str, Callable[[Run], object], bool]] = [
        ("Add metrics", _score, is_idle and is_own),
        ("Add systems, noise, seeds or topics", _extend, is_idle and is_own),
        ("Import summaries or ratings", _import, is_own),
        ("Remove a system", _remove_system, is_idle),
        ("Remove a metric", _remove_metric, is_idle),
        ("Run again with changes", partial(_again, library), True),
        (baseline, partial(_mark, library), True),
        ("Save as a bundle", save_bundle_dialog, is_idle),
        ("Rename", _rename, True),
        ("Delete", _delete, is_idle),
    ]
    actions = {label: action for label, action, is_offered in menu if is_offered}
    if chosen := st.menu_button("More", list(actions), key=f"more-{run.id}"):
        with explained():
            actions[chosen](run)


def _again(library: Library, run: Run) -> None:
    changed = changes.changed_since(library.home, library.db, run)
    start_from(options_of(library.db, run), f"run {run_label(run)}", changed)
    st.rerun()


def _mark(library: Library, run: Run) -> None:
    runs.mark_baseline(library.db, run.id, not run.is_baseline)
    st.rerun()


def _rename(run: Run) -> None:
    def rename(home: Home, name: str) -> None:
        with home.open() as db:
            runs.rename(db, run.id, name)

    frame.ask_name(run.name, rename)


def _delete(run: Run) -> None:
    question = f"Delete run {run_label(run)}? Other runs and the words of its notes stay."
    frame.confirm_deletion(question, partial(runs.delete, run_id=run.id))


@frame.dialog("Add metrics")
def _score(run: Run) -> None:
    show(Caption("No system is called again. The quick metrics are added if you choose none."))
    metrics, rouge = choices.choose_metrics(home := Home.current(), f"run-{run.id}"), ""
    if plan_of(run).has_references:
        help = "Those shown add ROUGE-L and ROUGE-SU4."
        rouge = st.text_input(LABELS["--rouge"], placeholder="-n 2 -m -2 4 -u", help=help).strip()
    if st.button("Score", type="primary"):
        with explained(), home.open() as db, st.spinner("Checking the metrics"):
            plan, warnings = changes.with_metrics(home, run, metrics, rouge or None)
            continue_run(home, db, run, plan, warnings, summarize=False)


@frame.dialog("Extend the run")
def _extend(run: Run) -> None:
    plan, key = plan_of(run), f"run-{run.id}"
    with explained(), (home := Home.current()).open() as db:
        more = RunOptions(
            systems=choices.choose_systems(home, key),
            noises=choices.choose_noises(home, key),
            variants=choices.choose_variants(db, key),
        )
        with st.container(horizontal=True):
            more = more.replaced(
                topics=st.number_input("Topics in all", plan.topics),
                seeds=st.number_input("Seeds in all", plan.seeds, MAX_SEEDS),
                samples=st.number_input("Samples in all", plan.samples, MAX_SAMPLES),
            )
        if st.button("Extend", type="primary"):
            with st.spinner("Checking the settings"):
                larger, warnings = changes.extended(home, db, run, more)
            continue_run(home, db, run, larger, warnings)


@frame.dialog("Remove a system")
def _remove_system(run: Run) -> None:
    names = [*(system.spec for system in plan_of(run).systems), *run.imported]
    _remove(run, "System", names, "Its summaries and values", changes.remove_system)


@frame.dialog("Remove a metric")
def _remove_metric(run: Run) -> None:
    plan = plan_of(run)
    names = [name for name in plan.metrics if plan.scorer_of(name).name != ROUGE]
    _remove(run, "Metric", names, "Its values or ratings", changes.remove_metric)


def _remove(run: Run, label: str, names: list[str], lost: str, remove: Callable[..., None]) -> None:
    name = st.selectbox(label, names, None, key="to-remove")
    show(Caption(f"{lost} leave this run. Other runs keep theirs."))
    if st.button("Remove it", type="primary", disabled=name is None):
        with explained(), (home := Home.current()).open() as db:
            remove(home, db, run, name)
            st.rerun()


@frame.dialog("Import summaries or ratings")
def _import(run: Run) -> None:
    show(Caption("Export the run's noisy inputs, summarize them anywhere, and add the result."))
    if not (chosen := files.choose_files("import", "A table with a row for each topic")):
        return
    options, lower_is_better = _import_options(chosen)
    if isinstance(read := files.read_files(chosen, read_imported, options), files.Fault):
        return notify(read.message, "error")
    files.show_account(read.account)
    system = st.text_input(LABELS["--system"], placeholder="Needed if the file has none")
    replaces = bool(options.score_columns) and st.toggle(LABELS["--replace"])
    if not st.button("Score and add", type="primary"):
        return
    with explained(), (home := Home.current()).open() as db:
        result = import_summaries(
            home, db, run.id, read.summaries, system, lower_is_better, replaces
        )
        files.forget_files("import")
        notify_next(" ".join(result.scored))
        for warning in result.warnings:
            notify_next(warning, "warning")
        run = runs.find_run(home, db, str(run.id))
        if result.awaits_scoring and not run.is_active:
            continue_run(home, db, run, plan_of(run), summarize=False)
        st.rerun()


def _import_options(chosen: files.Files) -> tuple[SummaryOptions, list[str]]:
    """How to read the table, and the ratings in which lower is better."""
    with st.container(horizontal=True):
        encoding, rows = files.choose_encoding(), files.choose_rows()
        help = "A regular expression for what another tool wrote into each cell. `''` keeps all."
        leave_out = files.optional_text("--leave-out", "Nothing", help)
    options = SummaryOptions(encoding=encoding, rows=rows, leave_out=leave_out)
    pickers = files.ColumnPickers(chosen, read_imported, replace(options, leave_out=""))
    with st.container(horizontal=True):
        options = replace(
            options,
            summary_column=pickers.one("--summary-column", "summaries", "None"),
            id_column=pickers.one("--id-column", "topics"),
            score_columns=pickers.several("--score-column", "ratings"),
        )
    if not options.score_columns:
        return options, []
    with st.container(horizontal=True):
        options = replace(options, rater_column=pickers.one("--rater-column", "raters", "As usual"))
        return options, st.multiselect("Lower is better in", options.score_columns)
