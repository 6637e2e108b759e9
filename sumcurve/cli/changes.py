"""Changing a run that exists: score, extend, remove and baseline."""

from contextlib import closing
from typing import Annotated

import typer

from sumcurve.cli.files import RunName
from sumcurve.cli.following import carry_out, check_cost_limit, conclude
from sumcurve.cli.runs import (
    FailOnError,
    Jobs,
    MaxCost,
    Metrics,
    Noises,
    Rouge,
    Scheduler,
    Systems,
    Variants,
)
from sumcurve.cli.terminal import Yes, confirm, say, warn
from sumcurve.home import Home

app = typer.Typer()


@app.command()
def score(
    run: RunName,
    metrics: Metrics = None,
    rouge: Rouge = None,
    max_cost: MaxCost = None,
    fail_on_error: FailOnError = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Add metrics to a run, without calling any system.

    With no option, it adds the default metrics that the run lacks, and tries failed values again.
    """
    from sumcurve.library.changes import reopen_for_scoring, with_metrics
    from sumcurve.library.runs import find_run, open_pool

    home = Home.current()
    with closing(open_pool(jobs, scheduler)) as pool:
        with home.open() as db:
            found = find_run(home, db, run)
            plan, warnings = with_metrics(home, found, metrics or (), rouge)
            check_cost_limit(home, db, found.corpus_id, plan, max_cost, found, summarize=False)
            reopen_for_scoring(home, db, found, plan)
        warn(warnings)
        finished = carry_out(home, found.id, pool, summarize=False, max_cost=max_cost)
    conclude(home, finished, fail_on_error=bool(fail_on_error))


@app.command()
def extend(
    run: RunName,
    systems: Systems = None,
    noises: Noises = None,
    metrics: Metrics = None,
    variants: Variants = None,
    seeds: Annotated[int | None, typer.Option(help="The new total of draws a level.")] = None,
    samples: Annotated[int | None, typer.Option(help="The new total of answers an input.")] = None,
    topics: Annotated[int | None, typer.Option(help="The new total of topics.")] = None,
    max_cost: MaxCost = None,
    fail_on_error: FailOnError = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Add systems, noises, seeds, samples or topics to a run, and compute only those."""
    from sumcurve.library.changes import extended, reopen
    from sumcurve.library.options import RunOptions
    from sumcurve.library.runs import find_run, open_pool

    lists = {"systems": systems, "noises": noises, "metrics": metrics, "variants": variants}
    totals = {"seeds": seeds, "samples": samples, "topics": topics}
    given = {name: value for name, value in (lists | totals).items() if value not in (None, [])}
    if not given:
        raise typer.BadParameter(
            "Say what to add: --system, --noise, --seeds, --samples or --topics."
        )
    more = RunOptions(**given)
    home = Home.current()
    with closing(open_pool(jobs, scheduler)) as pool:
        with home.open() as db:
            found = find_run(home, db, run)
            plan, warnings = extended(home, db, found, more)
            check_cost_limit(home, db, found.corpus_id, plan, max_cost, found)
            reopen(home, db, found, plan)
        warn(warnings)
        finished = carry_out(home, found.id, pool, max_cost=max_cost)
    conclude(home, finished, fail_on_error=bool(fail_on_error))


@app.command()
def remove(
    run: RunName,
    system: Annotated[
        str | None, typer.Option(metavar="NAME", help="As the run's results name it.")
    ] = None,
    metric: Annotated[
        str | None, typer.Option(metavar="NAME", help="A metric, or a column of ratings.")
    ] = None,
    yes: Yes = False,
) -> None:
    """Take a system or a metric out of a run, an imported one too."""
    from sumcurve.library import changes
    from sumcurve.library.runs import find_run

    name = system or metric
    if not name or (system and metric):
        raise typer.BadParameter("Give either --system or --metric.")
    check = changes.check_removable if system else changes.removable_scorer
    take_out = changes.remove_system if system else changes.remove_metric
    with (home := Home.current()).open() as db:
        found = find_run(home, db, run)
        check(found, name)
        confirm(f"Remove {name} from run {found.id}, '{found.name}'?", yes)
        take_out(home, db, found, name)
    say(f"Removed {name} from run {found.id}.")


@app.command()
def baseline(
    run: RunName,
    clear: Annotated[bool, typer.Option("--clear", help="Take the mark away.")] = False,
) -> None:
    """Mark a run as its corpus's baseline. Later runs are held against it."""
    from sumcurve.library.runs import find_run, mark_baseline, plan_of

    with (home := Home.current()).open() as db:
        found = find_run(home, db, run)
        mark_baseline(db, found.id, not clear)
    say(f"Run {found.id} {'is not' if clear else 'is'} the baseline of {plan_of(found).corpus}.")
