"""The Compare page on the command line, and its gate for CI."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from sumcurve.cli.files import RunName
from sumcurve.cli.following import FAILED_CHECK
from sumcurve.cli.terminal import output, say, warn
from sumcurve.home import Home

app = typer.Typer()


class Format(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    JSON = "json"


@app.command()
def compare(
    run: RunName,
    system: Annotated[str, typer.Option(metavar="A", help="The system on trial.")],
    against: Annotated[str, typer.Option(metavar="B", help="The system to hold it against.")],
    against_run: Annotated[
        str | None, typer.Option(metavar="RUN", help="The run that has B. [default: the same]")
    ] = None,
    metric: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only this metric. [default: all that both have]"),
    ] = None,
    field: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Such as f1. [default: each metric's main field]"),
    ] = None,
    noise: Annotated[
        list[str] | None,
        typer.Option(metavar="KIND=L,L", help="Only these levels; none is the original."),
    ] = None,
    where: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD=VALUE", help="Only these topics, such as length=long."),
    ] = None,
    format: Annotated[Format, typer.Option(case_sensitive=False)] = Format.TEXT,
    path: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write it here, and print nothing."),
    ] = None,
    fail_on_regression: Annotated[
        bool,
        typer.Option(
            "--fail-on-regression",
            help="Exit with 3 if A is significantly worse than B, or lacks cells that B has.",
        ),
    ] = False,
    margin: Annotated[
        float, typer.Option(metavar="X", help="A loss to accept, in the metric's units.")
    ] = 0.0,
) -> None:
    """Test system A against system B, on the topics that they share."""
    from sumcurve.analysis.comparison import Comparison, find_levels, find_side
    from sumcurve.analysis.comparison.gate import Gate
    from sumcurve.library.results.rows import reading
    from sumcurve.library.results.slices import sliced, slices_of
    from sumcurve.library.results.study import Study
    from sumcurve.library.runs import find_run, progress_label
    from sumcurve.reports.comparison.gate import gate_json, gate_markdown, gate_text, gate_verdict

    with (home := Home.current()).open() as db:
        runs = [find_run(home, db, name) for name in (run, against_run or run)]
        unfinished = {each.id: each for each in runs if not each.is_finished}
        warn(f"Run {n} is not finished. {progress_label(each)}." for n, each in unfinished.items())
        with reading(db):
            ours, theirs = (Study.load(db, each) for each in runs)
            a = find_side(sliced(db, ours, where or ()), system)
            b = find_side(theirs, against)
            levels = find_levels(theirs, noise) if noise else None
            comparison = Comparison.of(db, a, b, metric or (), field and field.lower(), levels)
            slices = slices_of(db, a.study)
    gate = Gate.of(comparison, margin)
    for_people = gate_markdown if format == Format.MARKDOWN else gate_text
    with output(path) as file:
        file.write(gate_json(gate) if format == Format.JSON else for_people(gate, slices))
    if fail_on_regression and gate.fails:
        say(f"The gate failed. {gate_verdict(gate)}")
        raise typer.Exit(FAILED_CHECK)
