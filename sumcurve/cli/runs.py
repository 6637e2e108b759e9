"""Starting, resuming, listing and removing runs."""

import importlib
import signal
import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sumcurve.cli.files import Format, RunName, write_export
from sumcurve.cli.terminal import Yes, confirm, print_table, progress_bar, say, warn
from sumcurve.home import Home
from summarizers.errors import InputError

if TYPE_CHECKING:
    from store.connection import Database
    from store.records import Run
    from sumcurve.engine.pools import Executor

app = typer.Typer()

Jobs = Annotated[int | None, typer.Option(help="Worker processes. [default: all cores]")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on a Dask cluster.")]
_REMARKS_SHOWN = 10


@app.command()
def run(
    corpus: str,
    system: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SPEC", help="name:key=value,value or module:function. [default: all]"
        ),
    ] = None,
    noise: Annotated[
        list[str] | None,
        typer.Option(metavar="KIND=L,L", help="Or none. [default: oversample=1,2,5,10]"),
    ] = None,
    seeds: Annotated[int, typer.Option(help="Draws of each noise level.")] = 1,
    topics: Annotated[int | None, typer.Option(help="Use only the first N.")] = None,
    words: Annotated[int | None, typer.Option(help="The budget. [default: the corpus's]")] = None,
    sentences: Annotated[int | None, typer.Option(help="A budget in sentences, uncut.")] = None,
    reference_length: Annotated[
        bool, typer.Option("--reference-length", help="As many words as each topic's references.")
    ] = False,
    rouge: Annotated[str | None, typer.Option(metavar="FLAGS", help="ROUGE-1.5.5's flags.")] = None,
    tokens: Annotated[str | None, typer.Option(help="perl (for English) or unicode.")] = None,
    preset: Annotated[str | None, typer.Option(help="zopf, ribeiro, hard or everything.")] = None,
    background: Annotated[str | None, typer.Option(help="For all systems that take one.")] = None,
    dedupe: Annotated[
        bool, typer.Option("--dedupe", help="Also run each system without exact copies.")
    ] = False,
    timeout: Annotated[float, typer.Option(help="Seconds a cell, for your own systems.")] = 60,
    report: Annotated[Path | None, typer.Option(help="Write the HTML report here.")] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    name: str | None = None,
) -> None:
    """Run systems on a corpus and its noisy forms. The last line printed is the run's id."""
    _import_sqlite_utils_alone()
    from sumcurve.engine.pools import open_executor
    from sumcurve.library.planning import Request, create_run
    from sumcurve.library.presets import apply_preset

    home = Home.current()
    budget = words, sentences, reference_length
    request = Request(
        corpus, system or (), noise or (), seeds, topics, *budget, rouge, tokens, name, timeout
    )
    request = apply_preset(home, request, preset, background, dedupe)
    if report and (report.is_dir() or not report.parent.is_dir()):
        raise InputError(f"--report needs a file in a folder that exists, and {report} is not one.")
    with closing(open_executor(jobs, scheduler)) as executor:
        with home.open() as db:
            run_id, warnings = create_run(home, db, request)
        warn(warnings)
        _execute(home, run_id, executor, report)


@app.command()
def resume(run: RunName, jobs: Jobs = None, scheduler: Scheduler = None) -> None:
    """Finish a run that was cancelled or interrupted."""
    from sumcurve.engine.pools import open_executor
    from sumcurve.library.runs import find_run, reopen

    home = Home.current()
    with closing(open_executor(jobs, scheduler)) as executor:
        with home.open() as db:
            reopen(home, db, found := find_run(home, db, run))
        _execute(home, found.id, executor)


@app.command()
def runs() -> None:
    """List the runs."""
    from sumcurve.library.runs import observed_runs, progress_label

    with (home := Home.current()).open() as db:
        rows = [[r.id, r.name, progress_label(r), r.created] for r in observed_runs(home, db)]
    print_table(["id", "name", "status", "created"], rows)


@app.command()
def cancel(run: RunName) -> None:
    """Stop a run, keeping its finished cells."""
    from sumcurve.library import runs as control
    from sumcurve.library.runs import find_run, progress_label

    with (home := Home.current()).open() as db:
        found = find_run(home, db, run)
        if not found.is_active:
            raise InputError(f"Run {found.id} is not running: {progress_label(found)}.")
        control.cancel(db, found.id)


@app.command()
def delete(run: RunName, yes: Yes = False) -> None:
    """Delete a run. Cells that other runs share stay."""
    from sumcurve.library import runs as control
    from sumcurve.library.runs import find_run

    with (home := Home.current()).open() as db:
        found = find_run(home, db, run)
        confirm(f"Delete run {found.id}, '{found.name}'?", yes)
        control.delete(home, db, found.id)


def _import_sqlite_utils_alone() -> None:
    """It imports pandas if it can, for column types that we never use. That is half of a rerun."""
    if "pandas" not in sys.modules:
        sys.modules["pandas"] = None  # type: ignore[assignment]
        try:
            importlib.import_module("store.connection")
        finally:
            del sys.modules["pandas"]


def _execute(home: Home, run_id: int, executor: "Executor", report: Path | None = None) -> None:
    from sumcurve.engine.coordinator import execute
    from sumcurve.library.runs import progress_label

    # A batch system's polite stop is treated like Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with progress_bar() as progress:
        result = execute(
            home, run_id, executor, lambda r: progress(r.message or "Cells", r.done, r.total)
        )
    say(f"{progress_label(result)}.")
    if not result.is_finished:
        say(f"`sumcurve resume {run_id}` goes on from there.")
        raise typer.Exit(130)
    with home.open() as db:
        _print_results(db, result)
        if report:
            write_export(db, result, Format.HTML, report)
    print(run_id)


def _print_results(db: "Database", run: "Run") -> None:
    import numpy as np

    from store.tallies import REMARKS, get_tally
    from sumcurve.engine.plan import Plan

    plan = Plan.from_settings(run.settings)
    remarks = get_tally(db, run.id, REMARKS, plan.topics)
    counted = zip(remarks.keys, remarks.numbers[0].ravel(), strict=True)
    lines = [
        f"{system}, {count:,.0f} {'failed ' * (kind == 'error')}cells: {text}"
        for (system, kind, text), count in sorted(counted, key=lambda item: item[0][1])
    ]
    warn(lines[:_REMARKS_SHOWN])
    levels = list(dict.fromkeys(condition[:2] for condition in plan.conditions))
    titles = [f"{noise}={level:g}" if level else "original" for noise, level in levels]
    for metric in plan.metrics:
        keys, numbers = get_tally(db, run.id, metric, plan.topics)
        means = {
            key: f"{np.nanmean(row):.4f}" + f" ({count} of {plan.topics})" * (count < plan.topics)
            for key, row in zip(keys, numbers[0], strict=True)
            for count in [int(np.isfinite(row).sum())]
        }
        specs = [*(system.spec for system in plan.systems), *run.imported]
        rows = ([spec, *(means.get((spec, *level), "-") for level in levels)] for spec in specs)
        print_table([f"{metric} recall", *titles], rows)
        print()
    print(plan.signature)
