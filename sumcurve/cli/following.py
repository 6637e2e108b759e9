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
    from sumcurve.engine.plan import Plan
    from sumcurve.library.planning.proposal import Proposal
    from sumcurve.library.runs import Pool

FAILED_CHECK, CANCELLED = 3, 130
_REMARKS_SHOWN = 10


def check_cost_limit(
    home: Home,
    db: "Database",
    corpus_id: int,
    plan: "Plan",
    max_cost: float | None,
    run: "Run | None" = None,
    summarize: bool = True,
) -> None:
    """Before a run is stored or changed."""
    from sumcurve.library.options import RunOptions
    from sumcurve.library.planning.bill import bill
    from sumcurve.library.runs import require_prices

    if RunOptions(max_cost=max_cost).max_cost is not None:
        require_prices(bill(home, db, corpus_id, plan, run, summarize))


def print_dry_run(home: Home, db: "Database", proposal: "Proposal") -> None:
    from sumcurve.library.planning.bill import bill

    plan = proposal.plan
    print(f"{proposal.name}: {plan.cells:,} summaries, of which stored ones would be reused.")
    print(f"Systems: {', '.join(system.spec for system in plan.systems)}")
    print(f"Conditions: {', '.join(_level_titles(plan).values())}")
    print(f"Metrics: {', '.join(plan.metrics)}")
    print(plan.signature)
    for charge in bill(home, db, proposal.corpus.id, plan):
        print(f"\n{charge}")
        if charge.first_request:
            print(f"Its first request:\n{charge.first_request}")
    say("This was a dry run: no system was called, and no run was stored.")


def carry_out(
    home: Home, run_id: int, pool: "Pool", summarize: bool = True, max_cost: float | None = None
) -> "Run":
    """It returns only if the run has done all that it could."""
    from sumcurve.library.planning.bill import bill, usage_label
    from sumcurve.library.runs import execute, get_run, plan_of, progress_label

    with home.open() as db:
        run = get_run(db, run_id)
        charges = bill(home, db, run.corpus_id, plan_of(run), run, summarize)
    for charge in charges:
        say(str(charge))
    # A batch system's polite stop is treated like Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    resume = f"`sumcurve resume {run_id}` goes on from there."
    try:
        with progress_bar() as progress:

            def watch(run: "Run") -> None:
                progress(_stage(run), run.done, run.total)

            result = execute(home, run_id, pool, watch, summarize=summarize, max_cost=max_cost)
    except Halt as halt:
        raise Halt(f"{halt}\nOnce that is mended, {resume}") from None
    warn(result.warnings)
    say(f"{progress_label(result.run)}.")
    if summarize:
        say(f"Summaries: {result.computed:,} computed, {result.reused:,} reused.")
    if charges:
        say(f"Used {usage_label(result.usage)}.")
    if result.was_cancelled:
        say(resume)
        raise typer.Exit(CANCELLED)
    if result.faults:
        conclude(home, result.run)
        advice = f"All else is stored. {resume} `sumcurve remove` takes a system or a metric out."
        raise Halt("\n".join([*result.faults, advice]))
    return result.run


def _stage(run: "Run") -> str:
    return f"{run.message}. Summaries" if run.message else "Summaries"


def conclude(
    home: Home, run: "Run", report: Path | None = None, fail_on_error: bool = False
) -> None:
    """The mean values, and then the run's id on a line of its own."""
    from sumcurve.library.results.rows import remarks_of

    with home.open() as db:
        remarks = sorted(remarks_of(db, run), key=lambda remark: remark.kind)
        warn(_remark_line(*remark) for remark in remarks[:_REMARKS_SHOWN])
        if (more := len(remarks) - _REMARKS_SHOWN) > 0:
            warn([f"{more:,} more errors or warnings are on the Diagnostics page."])
        _print_means(db, run)
        if report:
            write_export(db, run, Format.HTML, report)
    print(run.id)
    if fail_on_error and any(remark.kind == "error" for remark in remarks):
        raise typer.Exit(FAILED_CHECK)


def _remark_line(system: str, kind: str, text: str, count: int) -> str:
    one, many = ("failure", "failures") if kind == "error" else ("summary", "summaries")
    return f"{system}, {count:,} {one if count == 1 else many}: {text}"


def _print_means(db: "Database", run: "Run") -> None:
    import numpy as np

    from sumcurve.library.results.rows import main_tally
    from sumcurve.library.runs import plan_of

    plan = plan_of(run)
    specs = [*(system.spec for system in plan.systems), *run.imported]
    levels = _level_titles(plan)

    def mean(by_topic: np.ndarray) -> str:
        count = np.isfinite(by_topic).sum()
        value = np.nanmean(by_topic)
        text = f"{value:.6f}" if 0 < value < 0.001 else f"{value:.4f}"  # A call may cost as little.
        return text if count == plan.topics else f"{text} ({count} of {plan.topics})"

    for metric in plan.metrics.values():
        keys, (numbers,) = main_tally(db, run, plan, metric.name)
        means = dict(zip(keys, map(mean, numbers), strict=True))
        if not means:
            continue
        rows = ([spec, *(means.get((spec, *level), "-") for level in levels)] for spec in specs)
        title = metric.title(metric.main_statistic)
        if not metric.higher_is_better:
            title += " (lower is better)"
        print_table([title, *levels.values()], rows)
        print()
    print(plan.signature)


def _level_titles(plan: "Plan") -> dict[tuple[str, float], str]:
    def title(noise: str, level: float) -> str:
        if not level:
            return "original"
        return noise if plan.noise(noise).is_variant else f"{noise}={level:g}"

    return {(noise, level): title(noise, level) for noise, level, _ in plan.conditions}
