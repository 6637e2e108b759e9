"""`sumcurve import`"""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from sumcurve.cli.corpora import Rows
from sumcurve.cli.files import RunName
from sumcurve.cli.following import carry_out
from sumcurve.cli.terminal import Encoding, say, warn
from sumcurve.home import Home

app = typer.Typer()


def _column(help: str) -> typer.models.OptionInfo:
    return typer.Option(metavar="COLUMN", help=help)


@app.command("import")
def import_(
    run: RunName,
    file: Path,
    system: Annotated[str | None, typer.Option(metavar="NAME", help="Name the system.")] = None,
    summary_column: Annotated[str | None, _column("The summaries; '' for ratings alone.")] = None,
    id_column: Annotated[str | None, _column("The topics' ids.")] = None,
    score_column: Annotated[list[str] | None, _column("Ratings to keep as a metric.")] = None,
    lower_is_better: Annotated[
        list[str] | None, _column("As --score-column, where lower is better.")
    ] = None,
    rater_column: Annotated[str | None, _column("Who gave the ratings.")] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Correct ratings that were imported before.")
    ] = False,
    rows: Rows = None,
    leave_out: Annotated[
        str | None, typer.Option(metavar="REGEX", help="Text that a tool added to each summary.")
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Add summaries that were made elsewhere, or ratings, to a run, and score them."""
    from sumcurve.corpora.options import SummaryOptions
    from sumcurve.corpora.summaries import read_imported
    from sumcurve.library.changes import reopen_for_scoring
    from sumcurve.library.importing import import_summaries
    from sumcurve.library.runs import find_run, open_pool, plan_of

    rated = (*(score_column or ()), *(lower_is_better or ()))
    options = SummaryOptions(
        summary_column, rated, id_column, encoding, rater_column, rows, leave_out
    )
    with (home := Home.current()).open() as db:
        found = find_run(home, db, run)
        read = read_imported(file, options)
        result = import_summaries(
            home, db, found.id, read.summaries, system, lower_is_better or (), replace
        )
        say("\n".join(read.account.lines()))
        print(*result.scored, sep="\n")
        warn([*read.account.warnings, *result.warnings])
        found = find_run(home, db, str(found.id))
        if not result.awaits_scoring:
            return
        if found.is_active:
            return warn([f"When the run ends, `sumcurve score {found.id}` adds its slow metrics."])
        reopen_for_scoring(home, db, found, plan_of(found))
    with closing(open_pool()) as pool:
        carry_out(home, found.id, pool, summarize=False)
