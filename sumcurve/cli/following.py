"""Carrying out a run in the terminal: its bill, its progress and its results."""

import signal
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from sumcurve.cli.files import Format, write_export
from sumcurve.cli.terminal import print_table, progress_bar, say, warn
from sumcurve.errors import Halt
from sumcurve.home import Home

if TYPE_CHECKING:
    from store.connection import Database
    from store.records import Run
    from sumcurve.library.runs import Pool, RunResult

FAILED_CHECK, CANCELLED = 3, 130
_REMARKS_SHOWN = 10


def carry_out(home: Home, run_id: int, pool: "Pool", summarize: bool = True) -> "RunResult":
    from sumcurve.library.planning.bill import bill, usage_label
    from sumcurve.library.runs import execute, get_run, plan_of, progress_label

    with home.open() as db:
        run = get_run(db, run_id)
        charges = bill(home, db, run.corpus_id, plan_of(run), run, summarize)
    for charge in charges:
        say(str(charge))
    # A batch system's polite stop is treated like Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with progress_bar() as progress:
            outcome = execute(
                home, run_id, pool, lambda r: progress(_stage(r), r.done, r.total),
                summarize=summarize,
            )  # fmt: skip
    except Halt as halt:
        advice = f"Once that is mended, `sumcurve resume {run_id}` goes on from there."
        raise Halt(f"{halt}\n{advice}") from None
    warn(outcome.warnings)
    say(f"{progress_label(outcome.run)}.")
    if summarize:
        say(f"Summaries: {outcome.computed:,} computed, {outcome.reused:,} reused.")
    if charges:
        say(f"Used {usage_label(outcome.usage)}.")
    if outcome.was_cancelled:
        say(f"`sumcurve resume {run_id}` goes on from there.")
        raise typer.Exit(CANCELLED)
    return outcome


def _stage(run: "Run") -> str:
    return f"{run.message}. Summaries" if run.message else "Summaries"


def conclude(
    home: Home, run: "Run", report: Path | None = None, fail_on_error: bool = False
) -> None:
    """The mean values, and then the run's id on a line of its own."""
    from sumcurve.library.results.rows import remarks_of

    with home.open() as db:
        remarks = sorted(remarks_of(db, run), key=lambda remark: remark.kind)
        warn(
            f"{system}, {cells:,} {'failed ' * (kind == 'error')}cells: {text}"
            for system, kind, text, cells in remarks[:_REMARKS_SHOWN]
        )
        if (more := len(remarks) - _REMARKS_SHOWN) > 0:
            warn([f"{more:,} more errors or warnings are on the Diagnostics page."])
        _print_means(db, run)
        if report:
            write_export(db, run, Format.HTML, report)
    print(run.id)
    if fail_on_error and any(remark.kind == "error" for remark in remarks):
        raise typer.Exit(FAILED_CHECK)


def _print_means(db: "Database", run: "Run") -> None:
    import numpy as np

    from sumcurve.library.results.rows import main_tally
    from sumcurve.library.runs import plan_of

    plan = plan_of(run)
    specs = [*(system.spec for system in plan.systems), *run.imported]
    levels = list(dict.fromkeys(condition[:2] for condition in plan.conditions))
    titles = [f"{noise}={level:g}" if level else "original" for noise, level in levels]
    for metric in plan.metrics.values():
        keys, (numbers,) = main_tally(db, run, plan, metric.name)
        means = {
            key: f"{np.nanmean(row):.4f}" + f" ({count} of {plan.topics})" * (count < plan.topics)
            for key, row in zip(keys, numbers, strict=True)
            for count in [int(np.isfinite(row).sum())]
        }
        rows = ([spec, *(means.get((spec, *level), "-") for level in levels)] for spec in specs)
        title = metric.title(metric.main_statistic) + " (lower is better)" * (metric.direction < 0)
        print_table([title, *titles], rows)
        print()
    print(plan.signature)
