"""The Compare page on the command line, and its gate for CI."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sumcurve.cli.files import RunName
from sumcurve.cli.following import FAILED_CHECK
from sumcurve.cli.terminal import output, progress_bar, say, warn
from sumcurve.home import Home
from summarizers.errors import InputError

if TYPE_CHECKING:
    from sumcurve.analysis.gate import Gate

app = typer.Typer()


class Format(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    JSON = "json"


_SUFFIXES = {".md": Format.MARKDOWN, ".json": Format.JSON}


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
        typer.Option(metavar="NAME", help="Only this metric. [default: all but costs]"),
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
    judge: Annotated[
        str | None,
        typer.Option(metavar="SPEC", help="Let a model vote too: judge:model=M[:rubric=FILE]."),
    ] = None,
    format: Annotated[
        Format | None,
        typer.Option(case_sensitive=False, help="[default: by the file's suffix, or text]"),
    ] = None,
    path: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write it here, and print nothing."),
    ] = None,
    fail_on_regression: Annotated[
        bool,
        typer.Option(
            "--fail-on-regression",
            help="Exit with 3 if A is worse than B or lacks results, and 1 on too few topics.",
        ),
    ] = False,
    margin: Annotated[
        float, typer.Option(metavar="X", help="A loss to accept, in the metric's units.")
    ] = 0.0,
) -> None:
    """Test system A against system B, on the topics that they share."""
    from sumcurve.analysis.compare import compare as compare_sides
    from sumcurve.analysis.gate import Gate
    from sumcurve.analysis.rivals import main_level
    from sumcurve.analysis.sides import filtered_like, find_levels, find_side
    from sumcurve.library.results.rows import reading
    from sumcurve.library.results.slices import sliced
    from sumcurve.library.results.study import Study
    from sumcurve.library.runs import find_run, progress_label
    from sumcurve.pages.blocks import plain
    from sumcurve.pages.compare.gate import gate_json, gate_verdict, report
    from sumcurve.pages.compare.scorecard import stored_preferences
    from sumcurve.render.text import as_markdown, as_text

    format = format or _SUFFIXES.get(path.suffix.lower() if path else "", Format.TEXT)
    with (home := Home.current()).open() as db:
        runs = [find_run(home, db, name) for name in (run, against_run or run)]
        unfinished = {each.id: each for each in runs if not each.is_finished}
        warn(f"Run {n} is not finished. {progress_label(each)}." for n, each in unfinished.items())
        ours = sliced(db, Study.load(db, runs[0]), where or ())
        theirs = ours if runs[0] == runs[1] else filtered_like(db, Study.load(db, runs[1]), ours)
        a, b = find_side(ours, system), find_side(theirs, against)
        levels = find_levels(theirs, noise) if noise else None
        comparison = compare_sides(db, [a, b], levels, metric or (), field and field.lower())
        gate = Gate(comparison, a, b, margin, has_named_metrics=bool(metric))
        voter, has_failed = _ask_judge(home, gate, judge) if judge else ("", False)
        with reading(db):
            # With --metric, votes count only if they were asked for too.
            votes = [p for p in stored_preferences(comparison, a, b) if not metric or p.by == voter]
            gate = replace(gate, preferences=votes, failed_judge=voter if has_failed else "")
            if format == Format.JSON:
                text = gate_json(gate)
            else:
                write = as_markdown if format == Format.MARKDOWN else as_text
                text = write(report(gate, main_level(comparison)))
            verdict = " ".join(plain(notice.text) for notice in gate_verdict(gate))
    with output(path) as file:
        file.write(text)
    if fail_on_regression and gate.fails:
        say(f"The gate failed. {verdict}")
        raise typer.Exit(FAILED_CHECK)
    if fail_on_regression and not gate.passes:
        raise InputError(verdict)


def _ask_judge(home: Home, gate: "Gate", spec: str) -> tuple[str, bool]:
    """Its name among the voters, and whether it failed to vote on some topic."""
    from sumcurve.analysis.preferences import judge_vote

    vote = judge_vote(home, gate.comparison.db, spec, gate.a, gate.b, gate.levels)
    if vote.missing:
        say(str(vote.charge))
        with progress_bar() as progress:
            total = vote.missing
            warn(vote.run(lambda share: progress("Judging", round(share * total), total)))
    return vote.by, vote.missing > 0
