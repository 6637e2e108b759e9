"""Commands that read or write a user's files: export, import and backup."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sumcurve.cli.terminal import Encoding, output, warn
from sumcurve.home import Home
from summarizers.errors import InputError, unknown

if TYPE_CHECKING:
    from store.connection import Database
    from store.records import Run

app = typer.Typer()

RunName = Annotated[str, typer.Argument(metavar="RUN", help="An id or a name.")]


class Format(StrEnum):
    SCORES = "scores"
    RESTORED_SCORES = "restored-scores"
    SUMMARIES = "summaries"
    INPUTS = "inputs"
    LATEX = "latex"
    HTML = "html"


_SUFFIXES = {".html": Format.HTML, ".tex": Format.LATEX, ".jsonl": Format.SUMMARIES}


class Measure(StrEnum):
    RECALL = "recall"
    PRECISION = "precision"
    F1 = "f1"


@app.command()
def export(
    run: RunName,
    format: Annotated[
        Format | None,
        typer.Option(case_sensitive=False, help="[default: by the file's suffix, or scores]"),
    ] = None,
    path: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE")] = None,
    metric: Annotated[str | None, typer.Option(help="For latex and html. [default: all]")] = None,
    measure: Annotated[
        Measure, typer.Option(case_sensitive=False, help="For latex and html.")
    ] = Measure.RECALL,
) -> None:
    """Write a run's scores, summaries, noisy inputs, tables or report."""
    from store.results import score_rows
    from sumcurve.library.runs import find_run, progress_label

    format = format or _SUFFIXES.get(path.suffix.lower() if path else "", Format.SCORES)
    if metric and format not in (Format.LATEX, Format.HTML):
        warn([f"--metric applies to latex and html; {format} is written in full."])
    with (home := Home.current()).open() as db:
        found = find_run(home, db, run)
        if not found.is_finished or found.failed:
            warn([f"This run lacks some results. {progress_label(found)}."])
        if format == Format.RESTORED_SCORES and not any(score_rows(db, found.id, restored=True)):
            warn(["Only word-errors, speech and ocr have restored scores, and this run has none."])
        write_export(db, found, format, path, metric and metric.upper(), measure)


def write_export(
    db: "Database",
    run: "Run",
    format: Format,
    path: Path | None,
    metric: str | None = None,
    measure: Measure = Measure.RECALL,
) -> None:
    from store.connection import reading
    from sumcurve.engine.plan import Plan
    from sumcurve.reports.exports import WRITERS

    metrics = list(Plan.from_settings(run.settings).metrics)
    if metric and metric not in metrics:
        raise unknown("metric", metric, metrics)
    with output(path) as file, reading(db):
        if format in WRITERS:
            WRITERS[format](file, db, run)
            return
        from sumcurve.library.study import Study
        from sumcurve.reports.report import run_latex, run_report

        write = run_latex if format == Format.LATEX else run_report
        file.write(write(db, Study.load(db, run), [metric] if metric else metrics, measure))


@app.command("import")
def import_(
    run: RunName,
    file: Path,
    system: Annotated[str | None, typer.Option(metavar="NAME", help="Name the system.")] = None,
    encoding: Encoding = None,
) -> None:
    """Score summaries made elsewhere, and add them to a run."""
    from sumcurve.corpora.summaries import read_summaries
    from sumcurve.library.importing import import_summaries
    from sumcurve.library.runs import find_run

    with (home := Home.current()).open() as db:
        found = find_run(home, db, run)
        summaries = read_summaries(file, encoding, lambda message: warn([message]))
        for scored, gaps in import_summaries(db, found, summaries, system):
            print(scored)
            warn(gaps)


@app.command()
def backup(
    folder: Annotated[Path | None, typer.Argument(help="[default: in the home's backups]")] = None,
) -> None:
    """Copy the store and the models to a new folder, even while a run writes."""
    from sumcurve.library.backup import back_up

    home = Home.current()
    if not home.database.exists():
        raise InputError(f"There is no store at {home.database} to back up.")
    print(back_up(home, folder))
