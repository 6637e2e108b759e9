"""Starting, resuming, listing and deleting runs."""

from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

import typer

from sumcurve.cli.files import RunName
from sumcurve.cli.following import carry_out, check_cost_limit, conclude, print_dry_run
from sumcurve.cli.terminal import Yes, confirm, print_table, say, warn
from sumcurve.home import Home
from summarizers.errors import InputError

app = typer.Typer()


def _repeated(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=f"{help} Repeatable.")


Systems = Annotated[
    list[str] | None,
    _repeated("--system", "SPEC", "A system, as name:key=value, module:function or NAME=SPEC."),
]
Noises = Annotated[
    list[str] | None,
    _repeated("--noise", "KIND=L,L", "A noise and its levels. `none` runs the original alone."),
]
Metrics = Annotated[
    list[str] | None,
    _repeated("--metric", "SPEC", "A further metric. `none` leaves out the default ones."),
]
Variants = Annotated[
    list[str] | None,
    _repeated("--variant", "LABEL=CORPUS", "A second version of the corpus, paired by topic id."),
]
Rouge = Annotated[
    str | None, typer.Option(metavar="FLAGS", help="ROUGE-1.5.5's flags, such as '-n 2 -m -x'.")
]
Jobs = Annotated[int | None, typer.Option(help="Worker processes. [default: all cores]")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on a Dask cluster.")]
FailOnError = Annotated[
    bool | None, typer.Option(help="Exit with 3 if a summary or a metric's value failed.")
]
MaxCost = Annotated[
    float | None,
    typer.Option(metavar="DOLLARS", help="Stop calling endpoints before this command costs more."),
]
Flag = bool | None


@app.command()
def run(
    context: typer.Context,
    corpus: Annotated[str | None, typer.Argument(help="Needed unless a config names it.")] = None,
    config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Options in TOML. Flags override them.")
    ] = None,
    systems: Systems = None,
    noises: Noises = None,
    metrics: Metrics = None,
    variants: Variants = None,
    seeds: Annotated[int | None, typer.Option(help="Draws of each level. [default: 1]")] = None,
    samples: Annotated[
        int | None, typer.Option(help="Answers to each input, from systems that vary. [default: 1]")
    ] = None,
    topics: Annotated[int | None, typer.Option(help="Use only the first N.")] = None,
    words: Annotated[
        int | None, typer.Option(help="The length of a summary. [default: the corpus's]")
    ] = None,
    sentences: Annotated[int | None, typer.Option(help="A budget in sentences, uncut.")] = None,
    reference_length: Annotated[
        Flag, typer.Option("--reference-length", help="As many words as each topic's references.")
    ] = None,
    rouge: Rouge = None,
    tokens: Annotated[
        str | None,
        typer.Option(help="ROUGE's tokens: perl, unicode or words. [default: by language]"),
    ] = None,
    statistic: Annotated[
        str | None,
        typer.Option(
            "--field",
            metavar="NAME",
            help="ROUGE's main field, such as recall. [default: f1]",
        ),
    ] = None,
    preset: Annotated[
        str | None, typer.Option(help="zopf, ribeiro, ribeiro-clean, hard or everything.")
    ] = None,
    background: Annotated[
        str | None, typer.Option(help="A trained one, for CPSum and learned-coverage.")
    ] = None,
    extractor: Annotated[
        str | None, typer.Option(help="A trained one, for the key-phrase systems.")
    ] = None,
    dedupe: Annotated[Flag, typer.Option(help="Also run each system without exact copies.")] = None,
    denoise: Annotated[Flag, typer.Option(help="Also run each system behind the denoiser.")] = None,
    timeout: Annotated[
        float | None, typer.Option(help="Seconds for a call of your own function. [default: 60]")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the bill and the first request, and stop.")
    ] = False,
    max_cost: MaxCost = None,
    report: Annotated[Path | None, typer.Option(help="Write the HTML report here.")] = None,
    fail_on_error: FailOnError = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    name: Annotated[str | None, typer.Option(help="The run's name.")] = None,
) -> None:
    """Run systems on a corpus and its noisy forms. The last line printed is the run's id.

    By default that is every built-in system, under oversample=1,2,5,10. With a system at an
    endpoint, there is no noise unless you name one.
    """
    from sumcurve.library.options import RunOptions
    from sumcurve.library.planning.config import read_config
    from sumcurve.library.planning.proposal import create_run, propose
    from sumcurve.library.runs import open_pool

    flags = {key: value for key, value in context.params.items() if value not in (None, (), [])}
    for own in ("config", "dry_run"):
        flags.pop(own, None)
    options, warnings = read_config(config, flags) if config else (RunOptions(**flags), [])
    warn(warnings)
    if "corpus" not in options.model_fields_set:
        raise typer.BadParameter("Name a corpus, here or in the config.", param_hint="CORPUS")
    if (report := options.report) and (report.is_dir() or not report.parent.is_dir()):
        raise InputError(f"--report needs a file in a folder that exists, and {report} is not one.")
    home = Home.current()
    with closing(open_pool(options.jobs, options.scheduler)) as pool:
        if not dry_run and (options.background or "background=" in " ".join(options.systems)):
            pool.start()  # Meanwhile, planning checks the background against the topics.
        with home.open() as db:
            proposal = propose(home, db, options)
            warn(proposal.warnings)
            check_cost_limit(home, db, proposal.corpus.id, proposal.plan, options.max_cost)
            if dry_run:
                return print_dry_run(home, db, proposal)
            run_id = create_run(db, proposal)
        finished = carry_out(home, run_id, pool, max_cost=options.max_cost)
    conclude(home, finished, options.report, options.fail_on_error)


@app.command()
def resume(
    run: RunName,
    max_cost: MaxCost = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    fail_on_error: FailOnError = None,
) -> None:
    """Compute what a run lacks, and try again what failed."""
    from sumcurve.library.changes import reopen
    from sumcurve.library.runs import find_run, open_pool, plan_of, progress_label

    home = Home.current()
    with closing(open_pool(jobs, scheduler)) as pool:
        with home.open() as db:
            found = find_run(home, db, run)
            check_cost_limit(home, db, found.corpus_id, plan_of(found), max_cost, found)
            try:
                reopen(home, db, found)
            except InputError as error:
                if not found.is_finished:
                    raise
                warn([str(error)] if found.failed else [])
                say(f"{progress_label(found)}.")
                return conclude(home, found, fail_on_error=bool(fail_on_error))
        finished = carry_out(home, found.id, pool, max_cost=max_cost)
    conclude(home, finished, fail_on_error=bool(fail_on_error))


@app.command()
def runs() -> None:
    """List the runs."""
    from sumcurve.library.runs import observed_runs, progress_label

    rows = []
    with (home := Home.current()).open() as db:
        for run in observed_runs(home, db):
            mark = ", baseline" if run.is_baseline else ""
            rows.append([run.id, run.name, progress_label(run) + mark, run.created])
    print_table(["id", "name", "status", "created"], rows)


@app.command()
def cancel(run: RunName) -> None:
    """Stop a run, keeping what it has stored."""
    from sumcurve.library import runs

    with (home := Home.current()).open() as db:
        found = runs.find_run(home, db, run)
        if not found.is_active:
            raise InputError(f"Run {found.id} is not running: {runs.progress_label(found)}.")
        runs.cancel(db, found.id)


@app.command()
def delete(run: RunName, yes: Yes = False) -> None:
    """Delete a run. What other runs share with it stays."""
    from sumcurve.library import runs

    with (home := Home.current()).open() as db:
        found = runs.find_run(home, db, run)
        confirm(f"Delete run {found.id}, '{found.name}'?", yes)
        runs.delete(home, db, found.id)
