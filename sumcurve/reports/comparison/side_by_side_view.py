"""All that the Side by side page shows, for the page and for its pin."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from store.connection import Database
from sumcurve.analysis import figures
from sumcurve.analysis.comparison.rows import BETTER, WORSE
from sumcurve.analysis.comparison.several_runs import Change, SeveralRuns
from sumcurve.analysis.frames import Level
from sumcurve.library.results.study import Study
from sumcurve.metrics.metric import Metric
from sumcurve.noise.registry import ORIGINAL
from sumcurve.reports import markup
from sumcurve.reports.charts.line_chart import ChartSpec
from sumcurve.reports.charts.line_marks import BANDED, STRONG
from sumcurve.reports.comparison.passages import Heading, Remark, as_html
from sumcurve.reports.comparison.progress import progress
from sumcurve.reports.comparison.run_charts import history_chart, line_looks, run_curves
from sumcurve.reports.comparison.sentences import differences_table
from sumcurve.reports.markup import Html, tag
from sumcurve.reports.pin import Block, Gone, Pin

_MARKS = {BETTER: "▲", WORSE: "▼"}
_FEW_LINES = 6


@dataclass(frozen=True)
class SideBySideView:
    runs: SeveralRuns
    """Oldest first."""
    main: Study
    base: Study
    """The run that the others are tested against."""
    left_out: list[Study]
    """Those without the metric."""

    @classmethod
    def of(
        cls,
        db: Database,
        main: Study,
        others: Sequence[Study],
        base: int | None,
        metric: Metric,
        field: str,
    ) -> "SideBySideView":
        """Without a `base` among the `others`, it is the oldest of them."""
        studies = sorted([main, *others], key=lambda study: (study.run.created, study.run.id))
        drawn = [study for study in studies if metric.name in study.plan.metrics]
        first = min(drawn, key=lambda study: (study is main, study.run.id != base))
        left_out = [study for study in studies if metric.name not in study.plan.metrics]
        return cls(SeveralRuns.of(db, drawn, metric, field), main, first, left_out)

    def answer(self) -> Html:
        name = self.runs.metric.name
        missing = [
            Remark(f"Run {study.run.id} has no {name}, and is left out.", "warning")
            for study in self.left_out
        ]
        if self.base is self.main:
            return as_html([Remark("Choose runs to set beside this one.", "info"), *missing])
        title = f"Run {self.main.run.id} against run {self.base.run.id}, in {self._title}"
        found = progress(self.runs, self.main, self.base, self._changes[self.main.run.id])
        apart = [Remark("Each run is shown on its own topics.")] * (not len(self.runs.pairing))
        return as_html([Heading(title), *found, *apart, *missing])

    def first_system(self, level: Level) -> str:
        """The best of the main run's systems whose code changed, or else that most runs have."""

        def interest(system: str) -> tuple[object, ...]:
            plans = (study.plan for study in self.runs.studies)
            forms = {s.identity for plan in plans for s in plan.systems if s.spec == system} - {""}
            is_own = system in self.main.labels and system not in self.main.oracles
            return is_own, len(forms) > 1, len(self.runs.sides(system))

        return max(self._ranked(level), key=interest)

    def first_lines(self, system: str, level: Level) -> list[str]:
        """All if they are few; else this one, and the best of each run that lacks it."""
        studies, ranked = self.runs.studies, self._ranked(level)
        if sum(len(study.labels) for study in studies) <= _FEW_LINES:
            return list(self.runs.labels)
        best = (
            min(ranked, key=lambda s: (s not in study.labels, s in study.oracles))
            for study in studies
            if system not in study.labels
        )
        return list(dict.fromkeys([system, *best]))

    def charts(self, systems: Sequence[str], system: str, level: Level) -> dict[str, ChartSpec]:
        """The curves of `systems` under the level's noise, and the history of `system`."""
        runs, groups = self.runs, list(map(self.runs.sides, systems))
        levels = [each for each in runs.levels if each[0] in (ORIGINAL, level[0])]
        lines = [(side.study.run.id, side.system) for group in groups for side in group]
        looks = line_looks(lines, self.main.run.id)
        points = runs.points(groups, levels)
        # More bands than these would hide each other. The table has every interval.
        is_banded = points["run"].isin([self.main.run.id, self.base.run.id]) & (len(systems) == 1)
        points = points.assign(weight=np.where(is_banded, BANDED, STRONG))
        charts = run_curves(runs, points, looks, [level[0]])
        history = history_chart(runs, system, list(dict.fromkeys([(ORIGINAL, 0.0), level])))
        return {f"runs-{name}": spec for name, spec in charts.items()} | (
            {"history": history} if history else {}
        )

    def tables(self, level: Level) -> Html:
        runs = self.runs
        points = {(row.run, row.system): row for row in self._points(level).itertuples()}
        marks = {
            (run, change.system): _MARKS.get(change.outcome, "")
            for run, changes in self._changes.items()
            for change in changes
            if change.level == level
        }

        def cell(run: int, system: str) -> object:
            if not (point := points.get((run, system))):
                return figures.MISSING
            notes = [figures.span(point.low, point.high, runs.places)] if point.topics > 1 else []
            if point.topics < len(runs.pairing):
                notes.append(f"{point.topics:,} of {len(runs.pairing):,}")
            mark = tag("span.sc-mark", marks.get((run, system), ""))
            value = figures.score(point.value, runs.places)
            return tag("span", value, mark, *(tag("small", note) for note in notes))

        header = [tag("span", f"Run {s.run.id}", tag("small", s.run.name)) for s in runs.studies]
        rows = [
            [
                markup.system_name(system, runs.labels[system]),
                *(cell(study.run.id, system) for study in runs.studies),
            ]
            for system in self._ranked(level)
            if any((study.run.id, system) in points for study in runs.studies)
        ]
        key = f"▲ is significantly better than in run {self.base.run.id}, and ▼ worse. "
        settings = [Heading("The runs' settings"), differences_table(runs.studies)]
        return markup.join(
            [
                as_html([Heading(f"{self._title}, {runs.place(level)}")]),
                markup.table(["System", *header], rows),
                markup.caption(key * bool(marks), "Small figures are 95% intervals."),
                as_html(settings if len(runs.studies) > 1 else []),
            ]
        )

    @property
    def _title(self) -> str:
        return self.runs.metric.title(self.runs.field)

    @cached_property
    def _changes(self) -> dict[int, list[Change]]:
        others = (study for study in self.runs.studies if study is not self.base)
        return {study.run.id: self.runs.changes(study, self.base) for study in others}

    @cached_property
    def _points_by_level(self) -> dict[Level, pd.DataFrame]:
        return {}

    def _points(self, level: Level) -> pd.DataFrame:
        if level not in self._points_by_level:
            groups = list(map(self.runs.sides, self.runs.labels))
            self._points_by_level[level] = self.runs.points(groups, [level])
        return self._points_by_level[level]

    def _ranked(self, level: Level) -> list[str]:
        """Best first, by the main run where it has the system, else by the latest that has."""
        points = self._points(level)
        points = pd.concat([points, points[points["run"] == self.main.run.id]])
        values = dict(
            zip(points["system"], self.runs.metric.direction * points["value"], strict=True)
        )
        return sorted(self.runs.labels, key=lambda s: (s not in values, -values.get(s, 0)))


def side_by_side_pin(pin: Pin) -> Iterator[Block]:
    base = int(pin.one("other") or 0)
    view = SideBySideView.of(pin.db, pin.study, pin.studies("runs"), base, pin.metric, pin.field)
    known, level = list(view.runs.labels), pin.level("level")
    if level not in view.runs.levels:
        raise Gone("A level")
    (system,) = pin.systems("system", known)
    yield view.answer()
    yield from view.charts(pin.systems("lines", known), system, level).values()
    yield view.tables(level)
