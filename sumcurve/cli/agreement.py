"""How well one metric follows another, as the Votes page says it."""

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
    from sumcurve.analysis.agreement import MetricStatistic, SummaryValues, ranked
    from sumcurve.analysis.sides import find_metrics
    from sumcurve.library.results.study import Study
    from sumcurve.library.runs import find_run, progress_label
    from sumcurve.pages.votes.agreement import raters_claim, raters_evidence, raters_of

    def named(typed: list[str], statistic: str | None) -> list[MetricStatistic]:
        statistic = statistic and statistic.lower()
        metrics = find_metrics(study.plan.metrics, typed, statistic)
        return [MetricStatistic(each, each.statistic_or_main(statistic)) for each in metrics]

    with (home := Home.current()).open() as db:
        found = find_run(home, db, run)
        warn([] if found.is_finished else [f"The run is not finished. {progress_label(found)}."])
        with reading(db):
            study = Study.load(db, found)
            (b,) = named([against], against_field)
            on_trial = [each for each in named(metric or [], field) if metric or each != b]
            values = SummaryValues.read(db, study, [each.metric for each in (b, *on_trial)])
            raters = raters_of(db, study, b)
    every = [values.agreement(a, b) for a in on_trial]
    if not (paired := [each for each in every if len(each.pairs)]):
        raise InputError(
            f"No summary has both {b.title} and {', '.join(metric or ['another metric'])}."
        )
    unpaired = [each.a for each in every if each.pairs.empty and each.a.metric.role != "cost"]
    warn(f"No summary has both {a.title} and {b.title}." for a in unpaired)
    if format == Format.JSON:
        rows = [row for each in paired for row in _rows(each)]
        print(json.dumps({"rows": rows, "raters": raters and _numbers(raters._asdict())}, indent=2))
        return
    if raters:
        print(f"{raters_claim(raters)}: {raters_evidence(raters)}.\n")
    _print(ranked(paired))


def _print(agreements: list["Agreement"]) -> None:
    from sumcurve.pages.votes.agreement import METHOD, conclusions, direction_note, written

    if len(agreements) == 1:
        for claim, evidence in conclusions(agreements[0]):
            print(f"{claim}: {evidence}.")
        print()
    rows = [(each, "summaries", each.summaries) for each in agreements]
    rows += [(each, "systems", each.systems) for each in agreements if each.systems.points > 1]
    print_table(
        [f"Against {agreements[0].b.title}", "Over", "Spearman", "Pearson"],
        (
            [
                each.a.title,
                f"{found.points:,} {unit}",
                written(found.spearman),
                written(found.pearson),
            ]
            for each, unit, found in rows
        ),
    )
    print("", *filter(None, [METHOD, direction_note(*agreements)]), sep="\n")


def _rows(agreement: "Agreement") -> list[dict[str, Any]]:
    names = {
        "metric": agreement.a.metric.name,
        "field": agreement.a.statistic,
        "against": agreement.b.metric.name,
        "against_field": agreement.b.statistic,
    }
    return [
        names
        | {"unit": unit, "points": found.points, "topics": agreement.topics, "correlation": kind}
        | _numbers(each._asdict())
        for unit, found in (("summaries", agreement.summaries), ("systems", agreement.systems))
        for kind, each in (("spearman", found.spearman), ("pearson", found.pearson))
    ]


def _numbers(named: dict[str, float]) -> dict[str, float | None]:
    """JSON has no NaN."""
    return {name: None if math.isnan(number) else number for name, number in named.items()}
