"""Changing a run that exists: score, extend, remove and baseline."""

from contextlib import closing
from typing import Annotated

import typer

from sumcurve.cli.files import RunName
from sumcurve.cli.following import carry_out, conclude
from sumcurve.cli.runs import (
    FailOnError,
    Jobs,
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
            reopen_for_scoring(home, db, found, plan)
        warn(warnings)
        outcome = carry_out(home, found.id, pool, summarize=False)
    conclude(home, outcome.run, fail_on_error=bool(fail_on_error))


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
            reopen(home, db, found, plan)
        warn(warnings)
        outcome = carry_out(home, found.id, pool)
    conclude(home, outcome.run, fail_on_error=bool(fail_on_error))


@app.command()
def remove(
    run: RunName,
    system: Annotated[str, typer.Option(metavar="NAME", help="As the run's results name it.")],
    yes: Yes = False,
) -> None:
    """Take a system out of a run, an imported one too."""
    from sumcurve.library.changes import check_removable, remove_system
    from sumcurve.library.runs import find_run

    with (home := Home.current()).open() as db:
        found = find_run(home, db, run)
        check_removable(found, system)
        confirm(f"Remove {system} from run {found.id}, '{found.name}'?", yes)
        remove_system(home, db, found, system)
    say(f"Removed {system} from run {found.id}.")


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
    say(f"Run {found.id} is {'not ' * clear}the baseline of {plan_of(found).corpus}.")
