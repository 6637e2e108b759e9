"""Every metric ranked against a rating, and one of them in detail."""

import math
from collections.abc import Iterator
from typing import Any

from store.connection import Database
from sumcurve.analysis import figures
from sumcurve.analysis.agreement import Agreement, MetricStatistic, SummaryValues, ranked
from sumcurve.analysis.agreement.correlations import Correlation
from sumcurve.analysis.agreement.raters import RaterAgreement, rater_agreement
from sumcurve.library.library import Library
from sumcurve.library.ratings import raters_ratings, rating_names
from sumcurve.library.results.study import Study
from sumcurve.pages.blocks import (
    Block,
    Caption,
    Cell,
    Chart,
    Columns,
    Heading,
    Notice,
    Sentence,
    Span,
    Table,
    Tone,
    system_name,
)
from sumcurve.pages.charts.palette import looks
from sumcurve.pages.view import Choices, Missing
from sumcurve.pages.votes.query import Query
from sumcurve.pages.votes.scatter import both_values, summary_link, summary_scatter, system_scatter

METHOD = (
    "Spearman's correlation compares two orders: 1 is the same order, 0 no relation, −1 the "
    "reverse. Pearson's compares the values. The 95% intervals resample topics, and hold for "
    "these systems only."
)
_DISPUTES_LISTED = 10
_STRENGTHS = (
    (0.8, "follows {} closely"),
    (0.6, "follows {} fairly well"),
    (0.3, "follows {} loosely"),
    (0, "barely follows {}"),
)
# The first two are Krippendorff's own limits for reliable data, and for tentative conclusions.
_RELIABILITIES = (
    (0.8, "agree well with each other"),
    (0.667, "agree fairly well with each other"),
    (0.2, "agree only in part with each other"),
    (-math.inf, "barely agree with each other"),
)


def agreement_blocks(library: Library, choices: Choices[Query], study: Study) -> Iterator[Block]:
    if not (b := _choose_against(choices, study)):
        yield Notice(
            "This run has no ratings. Import some on the Runs page, or choose a metric above, "
            "such as a judge, to hold the others against."
        )
        return
    agreements = library.cached(
        study, ("agreements", b.title), lambda: _all_against(library.db, study, b)
    )
    if not agreements:
        yield Notice(f"No summary has both {b.title} and another metric.")
        return
    chosen = _choose_metric(choices, agreements)
    yield _best(agreements)
    if raters := library.cached(
        study, ("raters", b.title), lambda: raters_of(library.db, study, b)
    ):
        yield Sentence(raters_claim(raters) + ".", raters_evidence(raters), is_minor=True)
    yield _ranking(choices.query, agreements, chosen, raters)
    key = "agreement", chosen.a.title, b.title
    yield from library.cached(study, key, lambda: list(_in_detail(study, chosen)))


def raters_of(db: Database, study: Study, rating: MetricStatistic) -> RaterAgreement | None:
    """None unless it is a rating, and some summary has two."""
    if rating.metric.name not in rating_names(study.plan):
        return None
    given = raters_ratings(db, study.run, rating.metric.name)
    found = rater_agreement([each.place for each in given], [each.value for each in given])
    return found if found.summaries else None


def raters_claim(raters: RaterAgreement) -> str:
    if math.isnan(raters.alpha):
        return "The raters gave every summary the same rating"
    agree = next(words for least, words in _RELIABILITIES if raters.alpha >= least)
    return f"The raters {agree}"


def raters_evidence(raters: RaterAgreement) -> str:
    return (
        f"Krippendorff's alpha {figures.score(raters.alpha, 2)}, over {raters.ratings:,} ratings "
        f"of {_summaries(raters.summaries)}"
    )


def conclusions(agreement: Agreement) -> list[tuple[str, str]]:
    """For single summaries and for systems, a claim and its evidence."""
    a, b = agreement.a.title, agreement.b.title
    systems = figures.counted(agreement.systems.points, "system")
    said = []
    for scope, found, count in (
        ("For single summaries", agreement.summaries, _summaries(agreement.summaries.points)),
        ("For whole systems", agreement.systems, systems),
    ):
        rho = found.spearman
        if math.isnan(rho.value):
            cause = f"only {count}" if found.points < 3 else "one of them never varies"
            said.append((f"{scope}, there is nothing to compare", cause))
            continue
        if not _is_clear(rho):
            claim = f"we cannot tell whether {a} follows {b}"
        elif rho.value * agreement.direction < 0:
            claim = f"{a} runs against {b}"
        else:
            claim = f"{a} {_follows(rho.value, b)}"
        said.append((f"{scope}, {claim}", f"Spearman {written(rho)} over {count}"))
    return said


def direction_note(*agreements: Agreement) -> str:
    opposed = (each for each in agreements if each.direction < 0)
    lower = (each.b if each.a.metric.higher_is_better else each.a for each in opposed)
    if titles := ", ".join(dict.fromkeys(each.title for each in lower)):
        return f"Lower is better for {titles}, so a negative correlation is agreement."
    return ""


def written(correlation: Correlation) -> str:
    value, low, high = (figures.score(number, 2) for number in correlation)
    return value if math.isnan(correlation.low) else f"{value} ({low} to {high})"


def _choose_against(choices: Choices[Query], study: Study) -> MetricStatistic | None:
    ratings, metrics = rating_names(study.plan), study.plan.metrics
    options = {name: f"Against {name}" for name in (*ratings, *metrics)}
    choose = choices.one if ratings else choices.optional
    if (name := choose("against", options, noun="metric")) is None:
        return None
    metric = metrics[name]
    labels = {each: each.capitalize() for each in metric.statistics}
    statistic = choices.one("against_statistic", labels, metric.main_statistic, noun="metric")
    return MetricStatistic(metric, statistic)


def _all_against(db: Database, study: Study, b: MetricStatistic) -> list[Agreement]:
    metrics = study.plan.metrics.values()
    values = SummaryValues.read(db, study, metrics)
    every = (
        values.agreement(MetricStatistic(metric, statistic), b)
        for metric in metrics
        if metric != b.metric
        for statistic in metric.statistics
    )
    return ranked(each for each in every if len(each.pairs))


def _choose_metric(choices: Choices[Query], agreements: list[Agreement]) -> Agreement:
    """The best, unless the query names another."""
    asked, chosen = choices.query, agreements[0]
    if own := [each for each in agreements if each.a.metric.name == asked.metric]:
        statistic = own[0].a.metric.statistic_or_main(asked.statistic)
        chosen = next((each for each in own if each.a.statistic == statistic), own[0])
    elif asked.metric and asked.metric != chosen.b.metric.name:
        choices.missing.append(Missing("metric", is_replaced=True))
    choices.settle(metric=chosen.a.metric.name, statistic=chosen.a.statistic)
    return chosen


def _best(agreements: list[Agreement]) -> Sentence:
    best = agreements[0]
    if not best.summary_spearman * best.direction > 0:
        return Sentence(f"No metric follows {best.b.title}.")
    rho, closest = best.summaries.spearman, f"{best.a.title} comes closest to {best.b.title}"
    how = f"and {_follows(rho.value, 'it')}" if _is_clear(rho) else "but that may be chance"
    return Sentence(f"{closest}, {how}.", conclusions(best)[0][1])


def _is_clear(rho: Correlation) -> bool:
    return rho.low * rho.high > 0


def _follows(rho: float, what: str) -> str:
    phrase = next(words for least, words in _STRENGTHS if round(abs(rho), 2) >= least)
    return phrase.format(what)


def _ranking(
    query: Query, agreements: list[Agreement], chosen: Agreement, raters: RaterAgreement | None
) -> Table:
    def cell(rho: float) -> Cell:
        if math.isnan(rho):
            return Cell(figures.MISSING)
        return Cell(figures.score(rho, 2), rho, bar=max(rho, 0))

    rows: list[list[Any]] = []
    if raters:
        hover = "Each rating against the mean of the others that the same summary got"
        name = Span("One rater against the others", Tone.MUTED, hover)
        rows.append([name, cell(raters.spearman), "", f"{raters.summaries:,}"])
    constant = [each for each in agreements if math.isnan(each.summary_spearman)]
    for each in agreements[: len(agreements) - len(constant)]:
        link = query.link(metric=each.a.metric.name, statistic=each.a.statistic)
        name = Span(each.a.title, Tone.STRONG if each is chosen else None, link=link)
        rhos = (each.direction * rho for rho in (each.summary_spearman, each.system_spearman))
        rows.append([name, *map(cell, rhos), f"{len(each.pairs):,}"])
    caption = (
        "Spearman's correlation, with its sign turned where lower is better: 1 puts the summaries "
        "in the same order, and 0 has no relation. Click a metric for its intervals."
    )
    if constant:
        names = ", ".join(each.a.title for each in constant)
        caption += f" Left out, since nothing varies or too few summaries have it: {names}."
    header = ["", "For single summaries", "For whole systems", "Summaries"]
    return Table(header, rows, caption=caption, name="agreement")


def _in_detail(study: Study, agreement: Agreement) -> Iterator[Block]:
    yield Heading(f"{agreement.a.title} against {agreement.b.title}")
    for claim, evidence in conclusions(agreement):
        yield Sentence(f"{claim}.", evidence, is_minor=True)
    yield Caption(f"{agreement.a.metric.about} {direction_note(agreement)}".strip())
    summaries = Chart(summary_scatter(study, agreement), "summaries", "A click opens the summary.")
    yield Columns([[summaries], [Chart(system_scatter(study, agreement), "systems")]])
    pearson = (
        f"Pearson: {written(agreement.summaries.pearson)} for summaries, "
        f"{written(agreement.systems.pearson)} for systems."
    )
    yield Caption(f"{pearson} {METHOD}")
    widest = agreement.disagreements.head(_DISPUTES_LISTED).query("gap != 0")
    if rows := [_dispute(study, agreement, row) for row in widest.itertuples()]:
        header = ["Summary", "System", "Values", "Looks better in"]
        yield Table(header, rows, "Where they disagree most", is_prose=True)


def _dispute(study: Study, agreement: Agreement, row: Any) -> list[Any]:
    """One row of `agreement.disagreements`."""
    where = f"{row.topic}, {study.plan.condition_label(row.noise, row.level)}"
    return [
        Cell(where, link=summary_link(study, agreement, row)),
        system_name(study.labels[row.system], looks(study)[row.system].colour),
        both_values(agreement, row),
        (agreement.a if row.gap > 0 else agreement.b).title,
    ]


def _summaries(count: int) -> str:
    return "1 summary" if count == 1 else f"{count:,} summaries"
