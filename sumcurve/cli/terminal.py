"""Results go to standard output; progress and warnings to standard error."""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, TextIO

import typer

from summarizers.errors import InputError

Progress = Callable[[str, int, int | None], None]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
Encoding = Annotated[str | None, typer.Option(help="The files' encoding, if it is misread.")]
_SECONDS_A_LOG_LINE = 5


def say(message: str) -> None:
    print(message, file=sys.stderr)


def warn(messages: Iterable[str]) -> None:
    for message in messages:
        say(f"Warning: {message}")


def confirm(question: str, yes: bool) -> None:
    if not yes:
        typer.confirm(question, abort=True, err=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [header, *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal; in a log, a line every few seconds."""
    if not sys.stderr.isatty():
        yield _log_lines()
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda stage, done, total: bar.update(
            task, description=stage, completed=done, total=total
        )


@contextmanager
def output(path: Path | None) -> Iterator[TextIO]:
    """Standard output, or a file that is replaced only once it is complete."""
    if path is None or str(path) == "-":
        yield sys.stdout
    elif not path.parent.is_dir():
        raise InputError(f"The folder {path.parent} does not exist.")
    elif path.exists() and not path.is_file():
        with path.open("w", encoding="utf-8", newline="") as device:
            yield device
    elif not os.access((target := path.resolve()).parent, os.W_OK):
        raise InputError(f"{path} cannot be written: its folder is read-only.")
    else:
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=target.parent) as scratch:
            with Path(scratch, target.name).open("w", encoding="utf-8", newline="") as file:
                yield file
            Path(scratch, target.name).replace(target)


@contextmanager
def silenced() -> Iterator[None]:
    """Keeps what a compiled library prints, as the integer solver may, out of the results."""
    sys.stdout.flush()
    with Path(os.devnull).open("wb") as nowhere:
        kept = os.dup(1)
        os.dup2(nowhere.fileno(), 1)
        try:
            yield
        finally:
            os.dup2(kept, 1)
            os.close(kept)


def _log_lines() -> Progress:
    last = time.monotonic()

    def log(stage: str, done: int, total: int | None) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_A_LOG_LINE:
            last = time.monotonic()
            say(f"{stage}: {done:,}" + (f" of {total:,}" if total else ""))

    return log
