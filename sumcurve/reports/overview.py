"""All that the Overview says and draws, for the page, the report and the minutes alike."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import pandas as pd

from store.connection import Database
from sumcurve.analysis import figures
from sumcurve.analysis.curves import curve_points
from sumcurve.analysis.placement import Placement, measured_rates, placements
from sumcurve.analysis.published import SOURCE, published_points
from sumcurve.analysis.sweeps import find_sweeps
from sumcurve.analysis.table import ResultsTable, main_noise, results_table, table_noises
from sumcurve.analysis.verdict import Finding, verdict
from sumcurve.analysis.verdict.disagreement import disagreements
from sumcurve.analysis.verdict.recovery import recoveries
from sumcurve.analysis.verdict.simulation import predictions
from sumcurve.library.results.study import Study
from sumcurve.metrics.metric import Metric
from sumcurve.reports import markup, run_facts
from sumcurve.reports.charts import curve_charts as curves
from sumcurve.reports.charts.line_chart import ChartSpec
from sumcurve.reports.comparison.overview_sections import opening_pin, slices_pin
from sumcurve.reports.markup import Html, tag
from sumcurve.reports.paper_tables import beside_published
from sumcurve.reports.pin import Block, Gone, Pin
from sumcurve.reports.tables import noise_phrase, table_html

Scores = Callable[[Metric, str], pd.DataFrame]
_EVIDENCE = (
    "In brackets are a gap's 95% interval, and Holm p: how readily chance gives such a gap among "
    "this many systems. Under .05, the gap counts."
)


@dataclass(frozen=True)
class Lines:
    """How the curves are drawn."""

    named: Sequence[str]
    alone: bool = False
    """Without the other systems' faint lines."""
    retained: bool = False
    published: bool = False


@dataclass(frozen=True)
class Overview:
    """It holds no connection, so a page can keep it between clicks."""

    study: Study
    scores: pd.DataFrame
    table: ResultsTable
    findings: list[Finding]
    asides: list[Finding]
    """What other metrics, twins and variants add to the verdict."""
    placements: list[Placement]
    cells: dict[str, pd.DataFrame]
    """How many summaries were made, and how many failed."""
    length_warning: str | None

    @classmethod
    def of(
        cls, db: Database, study: Study, table: ResultsTable, scores: Scores | None = None
    ) -> "Overview":
        """`scores` stands in for the store, where a page has them at hand."""
        scores = scores or (lambda metric, field: study.scores(db, metric.name, field))
        own, rates = scores(table.metric, table.field), measured_rates(study.achieved(db))
        others = [
            results_table(study, scores(metric, metric.main_statistic), table.noise, metric)
            for metric in study.plan.metrics.values()
            if metric != table.metric
        ]
        asides = [
            *disagreements(study, table, others),
            *recoveries(study, table),
            *predictions(study, table, own, rates),
        ]
        cells = study.cell_figures(db, "scored", "failed", "scored_words")
        lengths = run_facts.length_warning(study, table, cells["scored_words"])
        found, placed = verdict(study, table), placements(study, rates)
        return cls(study, own, table, found, asides, placed, cells, lengths)

    @cached_property
    def points(self) -> pd.DataFrame:
        return curve_points(self.scores)

    @cached_property
    def published(self) -> pd.DataFrame:
        return published_points(self.study, self.table.metric.name, self.table.field)

    @cached_property
    def first_lines(self) -> list[str]:
        mentioned = [s for finding in (*self.findings, *self.asides) for s in finding.systems]
        return curves.first_systems(self.study, self.table.systems, mentioned)

    def verdict_html(self) -> Html:
        asides = tag("div.sc-asides", markup.findings(self.asides)) if self.asides else ""
        is_tested = any(column.standing.tests for column in self.table.ends)
        key = tag("div.sc-key", run_facts.facts(self.study), markup.caption(_EVIDENCE * is_tested))
        return markup.join([markup.findings(self.findings), asides, key])

    def charts(self, lines: Lines, clickable: bool = False) -> dict[str, ChartSpec]:
        """By noise; the table's comes first."""
        table, theirs = self.table, self.published
        points = curve_points(self.scores, retained=True) if lines.retained else self.points
        points = curves.note_failures(points, self.cells["failed"])
        if self.study.run.is_finished and not lines.retained:
            points = curves.note_unscored(points, self.cells["scored"])
        # The bands go to those that the last word on a leader compares.
        compared = [f.systems for f in self.findings[: len(table.ends)] if f.systems] or [[]]
        charts = curves.curve_charts(
            self.study,
            points[points["system"].isin(lines.named)] if lines.alone else points,
            f"Share of the original {table.title}" if lines.retained else _axis_title(table),
            share=lines.retained,
            write=None if lines.retained else partial(figures.score, places=table.places),
            overlay=theirs[theirs["system"].isin(lines.named)] if lines.published else None,
            clickable=clickable,
            height=420,
            weights=curves.line_weights(lines.named, self.first_lines, compared[-1]),
            placements=self.placements,
        )
        return dict(sorted(charts.items(), key=lambda pair: pair[0] != table.noise))

    def chart_key(self, lines: Lines) -> list[str]:
        key = ["A band is the 95% interval of a line."]
        if self.study.oracles & set(lines.named):
            key.append("The oracle, Optimal, sees the references and shows a ceiling.")
        if lines.published:
            key.append(f"Hollow markers on thin dashes are as published by {SOURCE}.")
        if self.placements:
            key.append("Large hollow markers are real noise, at its measured rate of word errors.")
        return key

    def published_html(self) -> Html:
        return beside_published(self.study, self.points, self.published)

    def table_html(self) -> Html:
        title = self.table.title, noise_phrase(self.study, self.table.noise)
        heading = markup.heading(*title)
        return markup.join([heading, table_html(self.study, self.table)])

    def blocks(self, lines: Lines, sweep_levels: Sequence[tuple[str, float]]) -> Iterator[Block]:
        """From the verdict down to the sweeps, in the page's order."""
        yield markup.join(
            [run_facts.about(self.study, self.table.metric, self.table.field), self.verdict_html()]
        )
        if self.length_warning:
            yield markup.notice(self.length_warning, "warning")
        for noise, chart in self.charts(lines).items():
            yield from (chart, run_facts.about_noise(self.study, noise))
        yield markup.caption(" ".join(self.chart_key(lines)))
        if lines.published:
            yield self.published_html()
        for sweep in find_sweeps(self.study):
            titled = self.table.title, self.table.places
            yield from curves.sweep_charts(self.study, sweep, self.points, sweep_levels, *titled)


def overview_pin(pin: Pin) -> Iterator[Block]:
    study, scores = pin.study, pin.scores
    if scores.empty:
        yield run_facts.no_scores(study, pin.metric)
        return
    noise = pin.one("noise") or main_noise(study, scores, pin.metric)
    sweep_levels = list(dict.fromkeys([study.levels[0], pin.level("sweep")]))
    if noise not in table_noises(study) or sweep_levels[-1] not in study.levels:
        raise Gone("A noise")
    table = results_table(study, scores, noise, pin.metric, pin.field)
    overview = Overview.of(pin.db, study, table)
    named = pin.systems("lines") if "lines" in pin.view else overview.first_lines
    lines = Lines(named, pin.is_on("alone"), pin.is_on("retained"), pin.is_on("published"))
    yield from opening_pin(pin)
    yield from overview.blocks(lines, sweep_levels)
    yield overview.table_html()
    yield from slices_pin(pin)


def _axis_title(table: ResultsTable) -> str:
    return table.title + " (lower is better)" * (not table.metric.higher_is_better)
