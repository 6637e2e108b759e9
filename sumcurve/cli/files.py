"""Commands that read or write a user's files: export, load and backup."""

from collections.abc import Collection
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sumcurve.cli.terminal import output, say, warn
from sumcurve.home import Home
from summarizers.errors import InputError, unknown

if TYPE_CHECKING:
    from store.connection import Database
    from store.records import Run
    from sumcurve.library.library import Library

app = typer.Typer()

RunName = Annotated[str, typer.Argument(metavar="RUN", help="An id or a name.")]


class Format(StrEnum):
    VALUES = "values"
    SCORES = "scores"
    RESTORED_SCORES = "restored-scores"
    SUMMARIES = "summaries"
    INPUTS = "inputs"
    VOTES = "votes"
    CONFIG = "config"
    BUNDLE = "bundle"
    LATEX = "latex"
    HTML = "html"


_SUFFIXES = {
    ".html": Format.HTML,
    ".tex": Format.LATEX,
    ".jsonl": Format.SUMMARIES,
    ".toml": Format.CONFIG,
    ".sumcurve": Format.BUNDLE,
    ".bundle": Format.BUNDLE,
}
_DRAWN = (Format.LATEX, Format.HTML)
_ROW_SUFFIXES = (".csv", ".tsv", ".jsonl")
_OWN_SUFFIXES = {
    Format.CONFIG: (".toml",),
    Format.BUNDLE: (".sumcurve", ".bundle", ".gz"),
    Format.LATEX: (".tex",),
    Format.HTML: (".html",),
}
# Each promises a form that another program would then fail to read.
_KNOWN_SUFFIXES = {
    *_SUFFIXES, *_ROW_SUFFIXES,
    ".json", ".xlsx", ".xls", ".parquet", ".pdf", ".docx", ".zip", ".gz", ".yaml", ".yml",
}  # fmt: skip


@app.command()
def export(
    run: RunName,
    format: Annotated[
        Format | None,
        typer.Option(case_sensitive=False, help="[default: by the file's suffix, or scores]"),
    ] = None,
    path: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write it here, and print nothing."),
    ] = None,
    metric: Annotated[str | None, typer.Option(help="For latex and html. [default: all]")] = None,
    field: Annotated[
        str | None, typer.Option(help="For latex and html. [default: the main one]")
    ] = None,
    with_prompts: Annotated[
        bool, typer.Option("--with-prompts", help="Put prompts and rubrics into the bundle.")
    ] = False,
) -> None:
    """Write a run's values, summaries, noisy inputs, votes, config, bundle, tables or report."""
    from sumcurve.library.results.rows import scores
    from sumcurve.library.runs import find_run, plan_of, progress_label

    with (home := Home.current()).open() as db:
        found = find_run(home, db, run)
        usual = Format.SCORES if plan_of(found).has_references else Format.VALUES
        suffix = path.suffix.lower() if path else ""
        format = format or _SUFFIXES.get(suffix, usual)
        fitting = _OWN_SUFFIXES.get(format, _ROW_SUFFIXES)
        if suffix in _KNOWN_SUFFIXES and suffix not in fitting:
            raise InputError(
                f"--format {format} cannot be written as {suffix}. "
                f"End the file's name in {' or '.join(fitting)}."
            )
        if metric and format not in _DRAWN:
            warn([f"--metric applies to latex and html; {format} is written in full."])
        if (not found.is_finished or found.failed) and format != Format.CONFIG:
            warn([f"This run lacks some results. {progress_label(found)}."])
        if format == Format.SCORES != usual:
            warn(["scores holds ROUGE alone, and this run has no references. Export its values."])
        if format == Format.RESTORED_SCORES and not any(scores(db, found, restored=True)):
            warn(["Only word-errors, speech and ocr have restored scores, and this run has none."])
        write_export(db, found, format, path, metric, field, with_prompts)


def write_export(
    db: "Database",
    run: "Run",
    format: Format,
    path: Path | None,
    metric: str | None = None,
    field: str | None = None,
    with_prompts: bool = False,
) -> None:
    from sumcurve.library.bundles import bundle_warnings, write_bundle
    from sumcurve.library.library import Library
    from sumcurve.library.results.rows import reading
    from sumcurve.render import exports

    with output(path) as file, reading(db):
        library = Library(Home.current(), db)
        if format in exports.EXPORTS:
            suffix = path.suffix.lower() if path else ""
            exports.write_rows(file, db, library.study(run.id), format, suffix)
        elif format == Format.CONFIG:
            file.write(exports.config_file(db, run))
        elif format == Format.BUNDLE:
            if file.isatty():
                raise InputError("A bundle is no text to print. Name a file with --output.")
            warn(bundle_warnings(run))
            write_bundle(file.buffer, db, run, with_prompts)
        else:
            file.write(_drawn(library, run.id, format, metric, field))


def _drawn(
    library: "Library", run_id: int, format: Format, metric: str | None, field: str | None
) -> str:
    from sumcurve.pages.overview import Query
    from sumcurve.render.report import run_latex, run_report

    metrics = library.study(run_id).plan.metrics
    fields = dict.fromkeys(name for each in metrics.values() for name in each.statistics)
    query = Query(
        run=run_id,
        metric=metric and _among("metric", metric, metrics),
        field=field and _among("field", field, fields),
    )
    return run_latex(library, query) if format == Format.LATEX else run_report(library, query)


def _among(what: str, typed: str, names: Collection[str]) -> str:
    for name in (typed, *(name for name in names if name.lower() == typed.lower())):
        if name in names:
            return name
    raise unknown(what, typed, names)


@app.command()
def load(bundle: Path) -> None:
    """Add a run from a bundle. The last line printed is its id here."""
    from sumcurve.library.bundles import load_bundle

    with Home.current().open() as db:
        run, is_new, added = load_bundle(db, bundle)
    state = "Loaded" if is_new else "This home already has"
    say(f"{state} '{run.name}' as run {run.id}. Notes, ballots and decisions added: {added}.")
    print(run.id)


@app.command()
def backup(
    folder: Annotated[Path | None, typer.Argument(help="By default, one in the home.")] = None,
) -> None:
    """Copy the store and the models to a new folder, even while a run writes."""
    from sumcurve.library.backup import back_up

    home = Home.current()
    if not home.database.exists():
        raise InputError(f"There is no store at {home.database} to back up.")
    print(back_up(home, folder))
