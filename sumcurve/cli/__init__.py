"""The `sumcurve` command. Each subcommand imports what it needs, to keep start-up short."""

import atexit
import gc
import io
import sys

import typer

from sumcurve.cli import (
    agreement,
    changes,
    compare,
    corpora,
    files,
    importing,
    models,
    runs,
    server,
    texts,
)
from sumcurve.errors import MENDABLE, explain

__all__ = ["main"]

app = typer.Typer(
    help="See which summarizer holds up as its input gets noisier, how sure that is, and why.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.callback(invoke_without_command=True)(server.default)
app.command()(server.dashboard)
app.add_typer(corpora.app, name="corpus")
app.add_typer(models.train_app, name="train")
app.add_typer(models.model_app, name="model")
app.add_typer(runs.app)
app.add_typer(changes.app)
app.add_typer(importing.app)
app.add_typer(compare.app)
app.add_typer(agreement.app)
app.add_typer(files.app)
app.add_typer(texts.app)


def main() -> None:
    # A short command otherwise spends a third of its time collecting among imported modules.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # Files that are redirected must not depend on the terminal's encoding.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app(prog_name="sumcurve")
    except MENDABLE as error:
        print(f"Error: {explain(error)}", file=sys.stderr)
        sys.exit(1)
