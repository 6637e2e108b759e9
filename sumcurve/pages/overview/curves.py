"""The Overview's curves, with the sentences that say what they show."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from sumcurve.analysis import figures
from sumcurve.analysis.frames import CLEAN
from sumcurve.analysis.lengths import Spread, length_spread
from sumcurve.analysis.published import SOURCE, published_points
from sumcurve.analysis.table import ALL_NOISES
from sumcurve.noise.registry import ORIGINAL
from sumcurve.pages import run_facts
from sumcurve.pages.blocks import (
    Block,
    Caption,
    Chart,
    Columns,
    Notice,
    Slot,
    Span,
    joined,
)
from sumcurve.pages.charts.curve_charts import Curves, first_systems, note_failures, note_unscored
from sumcurve.pages.charts.line_chart import MOST_BANDS
from sumcurve.pages.overview.findings import Finding, predictions, verdict, won_back
from sumcurve.pages.overview.query import Query
from sumcurve.pages.overview.results import Results
from sumcurve.pages.overview.table import beside_published
from sumcurve.pages.view import Choices

REAL = "real-errors"
_HEIGHT = 400
_SWITCH = {False: "Off", True: "On"}
_COST_TITLES = {
    "words": "Words in a summary",
    "seconds": "Seconds for a summary",
    "cost": "US dollars for a summary",
}


def curve_section(results: Results, choices: Choices[Query]) -> Iterator[Block]:
    """Settles `lines`, and offers the switches that would change something."""
    study, chosen = results.study, results.chosen
    findings = results.cached("findings", lambda: _findings(results))
    mentioned = [side.system for finding in findings for side in finding.sides]
    first = first_systems(study, results.ranked, mentioned)
    lines = choices.several("lines", study.labels, first, noun="system")
    theirs = published_points(study, chosen.metric.name, chosen.statistic)
    has_share = chosen.metric.higher_is_better and chosen.metric.lowest == 0
    retained = _offer(choices, "retained", has_share and results.noise != ORIGINAL)
    published = _offer(choices, "published", len(theirs) > 0 and not retained)

    def make() -> list[Chart]:
        overlay = theirs[theirs["system"].isin(lines)] if published else None
        curves = _curves(results, lines, _banded(results, lines, findings), retained, overlay)
        return _charts(results, curves, lines)

    if not lines:
        yield from (Notice("Choose the systems to draw."), Slot("lines"))
        return
    main, *others = results.cached(("charts", lines, retained, published), make)
    said = [finding.sentence for finding in findings]
    beside: list[Block] = [Slot("switches"), *said, Caption(run_facts.about_metric(chosen))]
    yield Columns([[main], beside], widths=(2, 1))
    yield Slot("lines")
    yield from _length_warning(results, choices.query)
    if published:
        yield beside_published(study, results.points(), theirs)
    for start in range(0, len(others), 2):
        yield Columns([[chart] for chart in others[start : start + 2]])


def _offer(choices: Choices[Query], name: str, is_offered: bool) -> bool:
    if is_offered:
        return choices.one(name, _SWITCH)
    choices.settle(**{name: False})
    return False


def _findings(results: Results) -> list[Finding]:
    table = results.table
    return [
        *verdict(table),
        *won_back(results.comparison, table.metric.name, table.worst.levels),
        *predictions(table, results.rates),
    ]


def _banded(results: Results, lines: list[str], findings: list[Finding]) -> list[str]:
    """Of many lines, the two that the last word on the best compares."""
    if len(lines) <= MOST_BANDS:
        return lines
    leaders = [each.sides for each in findings[: len(results.table.ends)] if each.sides]
    return [side.system for side in leaders[-1]] if leaders else []


def _curves(
    results: Results,
    lines: list[str],
    banded: list[str],
    retained: bool,
    published: pd.DataFrame | None,
) -> Curves:
    study, table, cells = results.study, results.table, results.figures("scored", "failed")
    points = note_failures(results.points(retained), cells["failed"])
    if study.run.is_finished and not retained:
        points = note_unscored(points, cells["scored"])
    title = table.title if table.metric.higher_is_better else f"{table.title} (lower is better)"
    if table.metric.role == "cost":
        title = _COST_TITLES.get(table.metric.name, title)
    return Curves(
        study,
        points[points["system"].isin(lines)],
        f"Share of the original {title}" if retained else title,
        write=figures.percent if retained else partial(figures.score, places=table.places),
        y_format=".0%" if retained else "f",
        published=published,
        link=lambda system, level: run_facts.topics_link(results.query, system, CLEAN, level),
        banded=banded,
        height=_HEIGHT,
    )


def _charts(results: Results, curves: Curves, lines: list[str]) -> list[Chart]:
    """The headline's first. The variants, and the simulated noise beside them, share one."""
    study, rates = results.study, results.rates
    simulated = rates.curve(results.noise) if rates.variants else None
    key = ["A band is a line's 95% interval. Click a marker for its topics."]
    if study.oracles.intersection(lines):
        key.append("Optimal sees the references, and shows a ceiling.")
    if len(lines) < len(study.labels):
        key.append(f"These are {len(lines)} of the run's {len(study.labels)} systems.")
    if curves.published is not None:
        key.append(f"Hollow markers on thin dashes are as published by {SOURCE}.")
    noises = [noise.name for noise in study.plan.noises] or [ORIGINAL]
    names = {n: REAL if n in (*rates.variants, simulated) else n for n in noises}
    headline = names[results.level[0] if results.noise == ALL_NOISES else results.noise]
    charts = []
    for name in dict.fromkeys([headline, *names.values()]):
        if name == REAL:
            spec = curves.by_error_rate(rates, simulated)
            about = "Each real version of the topics stands at its measured error rate."
        else:
            spec, about = curves.by_level(name), run_facts.about_noise(study, name)
        charts.append(Chart(spec, name, joined([about, *key] if name == headline else [about])))
    return charts


def _length_warning(results: Results, query: Query) -> Iterator[Block]:
    study, metric, statistic = results.study, results.chosen.metric, results.chosen.statistic
    if metric.role != "credit" or metric.name == "answered":
        return

    def find() -> Spread | None:
        return length_spread(results.table, results.figures("scored_words")["scored_words"])

    if not (spread := results.cached("lengths", find)):
        return
    text = (
        f"{run_facts.opening(study, spread.level)}, the lengths differ: within the budget, "
        f"{study.labels[spread.longest]} has {spread.most:.0f} words on average, "
        f"and {study.labels[spread.shortest]} has {spread.fewest:.0f}. "
    )
    if metric.length_bias and statistic == metric.length_bias[0]:
        biased, fairer = map(metric.statistic_label, metric.length_bias)
        remedy = Span(f"Show {fairer}", link=query.link(statistic=metric.length_bias[1]))
        effect = f"{biased.capitalize()} favours the longer; {fairer} less so. "
        yield Notice([text, effect, remedy], "warning")
    else:
        yield Notice([text, "That alone may move this score."], "warning")
