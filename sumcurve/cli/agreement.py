"""The Agreement page on the command line."""

import json
import math
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sumcurve.cli.files import RunName
from sumcurve.cli.terminal import print_table, warn
from sumcurve.home import Home
from summarizers.errors import InputError

if TYPE_CHECKING:
    from sumcurve.analysis.agreement import Agreement

app = typer.Typer()
Field = Annotated[
    str | None, typer.Option(metavar="NAME", help="Such as f1. [default: the main field]")
]


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


@app.command()
def agreement(
    run: RunName,
    against: Annotated[
        str, typer.Option(metavar="B", help="The metric to follow, such as imported ratings.")
    ],
    metric: Annotated[
        list[str] | None,
        typer.Option(metavar="A", help="The metric on trial. [default: every other]"),
    ] = None,
    field: Field = None,
    against_field: Field = None,
    format: Annotated[Format, typer.Option(case_sensitive=False)] = Format.TEXT,
) -> None:
    """Say how well metric A follows metric B, for single summaries and for systems."""
    from store.connection import reading
    from sumcurve.analysis.agreement import Agreement, Column, single_values
    from sumcurve.analysis.comparison.choices import find_fields
    from sumcurve.library.results.study import Study
    from sumcurve.library.runs import find_run, progress_label

    with (home := Home.current()).open() as db:
        found = find_run(home, db, run)
        warn([] if found.is_finished else [f"The run is not finished. {progress_label(found)}."])
        with reading(db):
            study = Study.load(db, found)
            b = Column(
                *find_fields(study, [against], against_field and against_field.lower(), {})[0]
            )
            asked = find_fields(study, metric or (), field and field.lower(), {})
            columns = [Column(*each) for each in asked if metric or each != b]
            values = single_values(db, study, b, *columns)
    every = [Agreement.of(values, a, b) for a in columns]
    if not (paired := [each for each in every if len(each.pairs)]):
        raise InputError(
            f"No summary has both {b.title} and {', '.join(metric or ['another metric'])}."
        )
    warn(f"No summary has both {each.a.title} and {b.title}." for each in every if each.pairs.empty)
    if format == Format.JSON:
        print(json.dumps({"rows": [row for each in paired for row in _rows(each)]}, indent=2))
    else:
        _print(paired)


def _print(agreements: list["Agreement"]) -> None:
    from sumcurve.reports.agreement import METHOD, conclusions, direction_note, written

    if len(agreements) == 1:
        for claim, evidence in conclusions(agreements[0]):
            print(f"{claim}: {evidence}.")
        print()
    print_table(
        [f"Against {agreements[0].b.title}", "Over", "Spearman", "Pearson"],
        (
            [each.a.title, f"{found.points:,} {unit}", *map(written, found[:2])]
            for unit in ("summaries", "systems")
            for each in agreements
            for found in [getattr(each, unit)]
        ),
    )
    print("", METHOD, *dict.fromkeys(filter(None, map(direction_note, agreements))), sep="\n")


def _rows(agreement: "Agreement") -> list[dict[str, Any]]:
    names = {
        "metric": agreement.a.metric.name,
        "field": agreement.a.field,
        "against": agreement.b.metric.name,
        "against_field": agreement.b.field,
    }
    return [
        names
        | {"unit": unit, "points": found.points, "topics": agreement.topics, "correlation": kind}
        | {name: None if math.isnan(number) else number for name, number in each._asdict().items()}
        for unit, found in (("summaries", agreement.summaries), ("systems", agreement.systems))
        for kind, each in (("spearman", found.spearman), ("pearson", found.pearson))
    ]
