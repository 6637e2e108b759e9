"""All that the Compare page shows, for the page and for its pin."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from store.connection import Database
from sumcurve.analysis.comparison import Comparison, Side
from sumcurve.analysis.comparison.gate import Gate
from sumcurve.analysis.comparison.several_runs import SeveralRuns
from sumcurve.analysis.frames import Level
from sumcurve.library.results.case import topic_titles
from sumcurve.library.results.slices import Slice, slices_of
from sumcurve.metrics.metric import Metric
from sumcurve.noise.registry import ORIGINAL
from sumcurve.reports import markup
from sumcurve.reports.charts.line_chart import ChartSpec
from sumcurve.reports.comparison import sentences
from sumcurve.reports.comparison.charts import difference_chart, topic_scatter
from sumcurve.reports.comparison.gate import gate_passages, lack_passages
from sumcurve.reports.comparison.passages import Heading, Remark, as_html
from sumcurve.reports.comparison.run_charts import line_looks, run_curves
from sumcurve.reports.comparison.slice_tables import gap_table, slice_notice
from sumcurve.reports.markup import Html
from sumcurve.reports.pin import Block, Gone, Pin
from summarizers.errors import InputError


@dataclass(frozen=True)
class CompareView:
    a: Side
    b: Side
    comparison: Comparison | None
    refusal: str
    """Why there is no comparison."""
    runs: SeveralRuns | None
    """If there are two, and both have the metric."""
    slices: Sequence[Slice] = ()
    titles: Mapping[str, str] = field(default_factory=dict)
    """Of A's topics."""

    @classmethod
    def of(cls, db: Database, a: Side, b: Side, metric: Metric, field: str) -> "CompareView":
        are_drawn = a.study.run.id != b.study.run.id and metric.name in b.study.plan.metrics
        runs = SeveralRuns.of(db, [a.study, b.study], metric, field) if are_drawn else None
        try:
            comparison = Comparison.of(db, a, b, [metric.name], field)
        except InputError as error:
            return cls(a, b, None, str(error), runs)
        if comparison.rows.empty:
            return cls(a, b, None, "These two have no scored topic in common yet.", runs)
        return cls(a, b, comparison, "", runs, slices_of(db, a.study), topic_titles(db, a.study))

    @property
    def levels(self) -> list[Level]:
        rows = self.comparison.rows[["noise", "level"]] if self.comparison else None
        return [] if rows is None else list(rows.itertuples(index=False, name=None))

    def answer(self, level: Level) -> Html:
        if not (comparison := self.comparison):
            return markup.notice(self.refusal, "warning")
        found = sentences.findings(comparison, level)
        return as_html(
            [*found, *sentences.facts(comparison), *lack_passages(comparison, "warning")]
        )

    def charts(self, level: Level) -> dict[str, ChartSpec]:
        if not (comparison := self.comparison):
            return {}
        (a, b), (reading,) = sentences.names(self.a, self.b), comparison.readings
        title = f"A − B in {reading.title}" + ", lower is better" * (reading.metric.direction < 0)
        place = self.a.study.plan.condition_label(*level)
        topics = comparison.by_topic(level)
        topics["title"] = [self.titles.get(name, name) for name in topics["topic"]]
        return {
            "difference": difference_chart(comparison.rows, (a.colour, b.colour), title),
            "topics": topic_scatter(topics, a, b, reading, place),
        }

    def tables(self) -> Html:
        return as_html(sentences.tables(self.comparison) if self.comparison else [])

    def by_slice(self, level: Level) -> Html:
        return as_html(gap_table(self.comparison, self.slices, level) if self.comparison else [])

    def two_runs(self) -> Html:
        table = sentences.differences_table([self.a.study, self.b.study])
        are_apart = self.runs is not None and not len(self.runs.pairing)
        own = [Remark("Each run is drawn on its own topics.")] if are_apart else []
        return as_html([Heading("The two runs"), table, *own])

    def curves(self, systems: Sequence[str], first_noise: str) -> dict[str, ChartSpec]:
        """These systems in both runs, at the levels that both have."""
        if not (runs := self.runs):
            return {}
        pair = [(side.study.run.id, side.system) for side in (self.a, self.b)]
        # A and B are drawn on the topics of their table, whichever of them are drawn.
        groups = [[self.a, self.b]]
        groups += [[s for s in runs.sides(each) if _line(s) not in pair] for each in systems]
        points = runs.points(groups, runs.pairing.levels)
        looks = line_looks([_line(side) for group in groups for side in group], pair[0][0])
        looks[pair[1]] = looks[pair[1]]._replace(colour=sentences.names(self.a, self.b)[1].colour)
        noises = dict.fromkeys(noise for noise, _ in runs.pairing.levels if noise != ORIGINAL)
        order = sorted(noises, key=lambda noise: noise != first_noise)
        return run_curves(runs, points[points["system"].isin(systems)], looks, order)


def gate_html(gate: Gate) -> Html:
    scope = Remark("On the main field of every metric that both have, corrected over all levels.")
    return as_html([*gate_passages(gate), scope])


def compare_pin(pin: Pin) -> Iterator[Block]:
    (other,) = pin.studies("other") or [pin.study]
    a, b = Side(pin.study, pin.one("a")), Side(other, pin.one("b"))
    if a.system not in a.study.labels or b.system not in b.study.labels:
        raise Gone("A system")
    view, level = CompareView.of(pin.db, a, b, pin.metric, pin.field), pin.level("level")
    if view.comparison and level not in view.levels:
        raise Gone("A level")
    yield as_html(slice_notice(a.study))
    yield view.answer(level)
    yield from view.charts(level).values()
    yield view.tables()
    if view.comparison and pin.is_on("gate"):
        yield gate_html(Gate.of(Comparison.of(pin.db, a, b), float(pin.one("margin", "0"))))
    if other.run.id != pin.study.run.id:
        yield view.two_runs()
        systems = pin.systems("lines", [*a.study.labels, *b.study.labels])
        yield from view.curves(systems, level[0]).values()
    yield view.by_slice(level)


def _line(side: Side) -> tuple[int, str]:
    return side.study.run.id, side.system
