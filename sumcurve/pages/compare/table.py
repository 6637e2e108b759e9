"""The scorecard's table: sides against every metric, with their failures, length, time and cost."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import multimode
from typing import NamedTuple

import numpy as np
import pandas as pd

from sumcurve.analysis import figures
from sumcurve.analysis.advice import budget_overrun
from sumcurve.analysis.compare import Comparison, Preference
from sumcurve.analysis.faults import INVENTION, NO_SUMMARY, Fault, fault_count, has_fault
from sumcurve.analysis.frames import CLEAN, Level
from sumcurve.analysis.gaps import Gap, Verdict
from sumcurve.analysis.pair import ANSWERED, STABILITY
from sumcurve.analysis.preferences import preference_evidence
from sumcurve.analysis.sides import Side
from sumcurve.analysis.statistics import TIE
from sumcurve.library.voting.preferences import PEOPLE
from sumcurve.metrics.metric import Metric
from sumcurve.pages.blocks import Cell, Mark, Span, Table, Text, Tone, joined, plain
from sumcurve.pages.compare.sentences import NOTICEABLE_SECONDS
from sumcurve.pages.compare.wording import MARKS, Wording, fault_evidence
from sumcurve.summary import Outcome

_ALL_SUMMARIES = "All summaries"
_SHORTEST_SECONDS = 0.001
_NEARLY_INSIDE = 1.25


class _Column(NamedTuple):
    group: str
    title: Text
    cells: list[Cell]


@dataclass(frozen=True)
class Scorecard:
    words: Wording
    sides: Sequence[Side]
    """In the order of the rows."""
    against: Side
    level: Level
    trial: Side | None = None
    tags: Mapping[Side, Sequence[str]] | None = None
    preferences: Mapping[Side, Sequence[Preference]] | None = None
    is_clickable: bool = False

    @property
    def comparison(self) -> Comparison:
        return self.words.comparison

    def table(self) -> Table:
        columns = self._columns(is_wide=True)
        groups = dict.fromkeys(column.group for column in columns)
        spans = [(group, sum(column.group == group for column in columns)) for group in groups]
        rows = [
            [self._name(side), *(column.cells[number] for column in columns)]
            for number, side in enumerate(self.sides)
        ]
        header = ["", *(column.title for column in columns)]
        return Table(
            header, rows, caption=self._caption(), groups=[("", 1), *spans], name="scorecard"
        )

    def narrow_table(self) -> Table:
        """Turned on its side, for a terminal or a comment."""
        rows: list[list[Cell | str]] = [
            [f"{c.group}: {plain(c.title)}", *c.cells] for c in self._columns(is_wide=False)
        ]
        header: list[Text] = ["", *(self.words.name(side) for side in self.sides)]
        return Table(header, rows, caption=self._caption())

    def _columns(self, is_wide: bool) -> list[_Column]:
        columns = [each for level in self._shown_levels for each in self._metric_columns(level)]
        usage = (self._inventions(), self._failures(), self._length(), self._time(), self._cost())
        return [*columns, *self._preference_columns(is_wide), *filter(None, usage)]

    def _name(self, side: Side) -> Text:
        tags = [Span(tag, Tone.TAG) for tag in (self.tags or {}).get(side, ())]
        return joined([self.words.name(side), *tags])

    def _caption(self) -> Text:
        if not self._usual_topics:
            return ""
        topics = f"On {figures.counted(self._usual_topics, 'topic')}."
        if len(self.sides) < 2:
            return topics
        key: list[Text] = [
            f"{topics} ",
            "▲ better, ▼ worse, ≈ cannot tell, against ",
            self.words.name(self.against),
            ".",
        ]
        if lower := [
            m.name for m in self._metrics if not m.higher_is_better and m.name in self._shown
        ]:
            key.append(f" Less is better in {', '.join(lower)}.")
        if self.is_clickable:
            key.append(" Point at a figure for its interval; click it for its curve and topics.")
        return key

    @cached_property
    def _shown(self) -> set[str]:
        levels = self._shown_levels
        return {m.name for m in self._metrics if any(self._says_something(m, at) for at in levels)}

    @property
    def _metrics(self) -> list[Metric]:
        """`answered` and the costs have columns of their own."""
        metrics = self.comparison.metrics.values()
        return [metric for metric in metrics if metric.role != "cost" and metric.name != ANSWERED]

    def _says_something(self, metric: Metric, level: Level) -> bool:
        """Not where it has no value, or its best value for every side on every topic."""
        if metric.name == STABILITY and level == CLEAN:
            return False
        best = metric.highest if metric.higher_is_better else metric.lowest
        values = np.concatenate([self.comparison.values(s, metric.name, level) for s in self.sides])
        values = values[~np.isnan(values)]
        return len(values) > 0 and (best is None or bool((np.abs(values - best) > TIE).any()))

    def _metric_columns(self, level: Level) -> Iterator[_Column]:
        for metric in self._metrics:
            if self._says_something(metric, level):
                title = Span(self._title(metric), hover=metric.about)
                cells = [self._metric_cell(side, metric, level) for side in self.sides]
                yield _Column(self.comparison.condition_label(level), title, cells)

    def _title(self, metric: Metric) -> str:
        """`judge:model=M` is `judge`, unless there are several."""
        kind, _, settings = metric.name.partition(":")
        alike = [each for each in self._metrics if each.name.partition(":")[0] == kind]
        return kind if "=" in settings and len(alike) == 1 else self.comparison.title(metric.name)

    def _metric_cell(self, side: Side, metric: Metric, level: Level) -> Cell:
        comparison, name = self.comparison, metric.name
        places, statistic = comparison.places(name), comparison.statistics[name]
        values = shown_values(comparison, side, self.against, self.trial, name, level)
        if not (topics := int((~np.isnan(values)).sum())):
            return Cell(figures.MISSING)
        mean, rival = float(np.nanmean(values)), self.trial or side
        a = side if side != self.against else rival
        link = self.words.curve_link(a, self.against, name, statistic, level)
        note = figures.counted(topics, "topic") if topics != self._usual_topics else ""
        if side != self.against and name in comparison.pair(side, self.against).changed_metrics:
            note = "not comparable"
        cell = Cell(figures.score(mean, places), mean, note=note, link=link)
        if side == self.against or side.is_oracle:
            return cell
        return _marked(cell, comparison.gap(side, self.against, name, level), places)

    @cached_property
    def _usual_topics(self) -> int:
        """How many topics most figures rest on. The others say their own number."""
        counts = [
            self._topics(side, metric, level)
            for level in self._shown_levels
            for metric in self._metrics[:1]
            for side in self.sides
        ]
        return max(multimode(filter(None, counts)), default=0)

    def _topics(self, side: Side, metric: Metric, level: Level) -> int:
        values = shown_values(self.comparison, side, self.against, self.trial, metric.name, level)
        return int((~np.isnan(values)).sum())

    @property
    def _shown_levels(self) -> list[Level]:
        return [at for at in dict.fromkeys([CLEAN, self.level]) if at in self.comparison.conditions]

    def _preference_columns(self, is_wide: bool) -> Iterator[_Column]:
        """A judge votes in every condition, and so many columns would not fit on a screen."""
        cells: dict[tuple[str, Level], dict[Side, Cell]] = {}
        for side, preferences in (self.preferences or {}).items():
            for by, level, gap in preferences:
                link = self.words.vote_link(side, self.against)
                cell = Cell(f"{gap.wins:,} to {gap.losses:,}", gap.difference, link=link)
                cells.setdefault((by, level), {})[side] = replace(
                    cell,
                    mark=MARKS.get(gap.verdict),
                    hover=preference_evidence(gap, self.comparison.names[side]),
                )
        for (by, level), own in cells.items():
            is_news = any(cell.mark in (Mark.BETTER, Mark.WORSE) for cell in own.values())
            if is_wide and not (by == PEOPLE or level in self._shown_levels or is_news):
                continue
            who = "People" if by == PEOPLE else "Judge"
            title = Span(f"{who}, {self.comparison.condition_label(level)}", hover=by)
            yield _Column("Topics won in a vote", title, [own.get(s, Cell("")) for s in self.sides])

    def _inventions(self) -> _Column | None:
        if INVENTION.metric not in self.comparison.metrics:
            return None
        cells = [self._fault_cell(side, INVENTION) for side in self.sides]
        if not any(cell.number for cell in cells):
            return None
        about = "Topics in which some summary has a name or number that its input lacks."
        return _Column(_ALL_SUMMARIES, Span("Invents in", hover=about), cells)

    def _failures(self) -> _Column | None:
        outcomes = self._by_run(lambda side: side.study.outcomes(self.comparison.db))
        if not any(
            each.drop(columns=Outcome.ANSWERED.value).any(axis=None) for each in outcomes.values()
        ):
            return None
        counts = [self._own_rows(outcomes, side).sum() for side in self.sides]
        faults = [each.drop(Outcome.ANSWERED.value) for each in counts]
        if not any(each.sum() for each in faults):
            return None
        cells = []
        for side, all_answers, own in zip(self.sides, counts, faults, strict=True):
            hover = ", ".join(f"{count:,} {outcome}" for outcome, count in own.items() if count)
            text = f"{own.sum():,} of {all_answers.sum():,}"
            cell = self._fault_cell(side, NO_SUMMARY)
            cells.append(replace(cell, text=text, number=own.sum(), hover=hover))
        about = "Answers that were empty, refused, cut off, malformed or failed."
        return _Column(_ALL_SUMMARIES, Span("Failures", hover=about), cells)

    def _fault_cell(self, side: Side, fault: Fault) -> Cell:
        """The topics that have the fault, with the link to their list."""
        comparison, levels = self.comparison, self._levels(side)
        sizes = comparison.fault_sizes(side, fault, levels)
        count, topics = int(has_fault(sizes).sum()), int((~np.isnan(sizes)).any(axis=0).sum())
        if not topics:
            return Cell(figures.MISSING)
        link = self.words.fault_link(side, fault, levels, sizes)
        cell = Cell(f"{count:,} of {topics:,} topics", count, link=link)
        if side == self.against:
            return cell
        pair = comparison.pair(side, self.against)
        both = fault_count(pair, side, fault, pair.levels)
        if not both.topics:
            return cell
        # It is also worse if that is significant in one condition, though both have some in all.
        is_worse = fault is NO_SUMMARY and any(r.metric.name == ANSWERED for r in pair.worse(side))
        verdict = Verdict.WORSE if is_worse else both.verdict
        hover = fault_evidence(both, comparison.names[side])
        return replace(cell, mark=MARKS.get(verdict), hover=hover)

    def _length(self) -> _Column:
        cells = []
        for side in self.sides:
            lengths = np.concatenate(
                [self.comparison.figure(side, "words", at) for at in self._levels(side)]
            )
            mean = float(np.nanmean(lengths)) if (~np.isnan(lengths)).any() else math.nan
            cell = self._figure_cell(side, "words", Cell(figures.score(mean, 0), mean), 1)
            # Shorter is not better, as it may say less. Longer is worse only past the budget.
            is_inside = budget_overrun(self.comparison, side) < _NEARLY_INSIDE
            if cell.mark is Mark.BETTER or (cell.mark is Mark.WORSE and is_inside):
                cell = replace(cell, mark=None)
            cells.append(cell)
        budget = self.against.study.plan.scoring.budget_label
        return _Column(_ALL_SUMMARIES, Span("Words", hover=f"The budget is {budget}."), cells)

    def _time(self) -> _Column | None:
        seconds = self._by_run(lambda side: side.study.seconds(self.comparison.db))
        times = [_known(self._own_rows(seconds, side)) for side in self.sides]
        quantiles = [np.quantile(each, [0.5, 0.95]) if len(each) else each for each in times]
        if not any(len(each) and each[1] >= _SHORTEST_SECONDS for each in quantiles):
            return None
        reference, cells = next(iter(quantiles[self.sides.index(self.against)]), 0), []
        for side, own in zip(self.sides, quantiles, strict=True):
            text = " / ".join(map(figures.seconds, own)) or figures.MISSING
            cell = Cell(text, own[0] if len(own) else None)
            is_noticeable = len(own) and max(own[0], reference) >= NOTICEABLE_SECONDS
            cells.append(self._figure_cell(side, "seconds", cell, 3) if is_noticeable else cell)
        about = "The median time for a summary, and the time within which 19 in 20 came."
        return _Column(_ALL_SUMMARIES, Span("Time, median / 95%", hover=about), cells)

    def _cost(self) -> _Column | None:
        costs = self._by_run(lambda side: side.study.costs(self.comparison.db))
        if not any((frame.to_numpy() > 0).any() for frame in costs.values()):
            return None
        known = [_known(self._own_rows(costs, side)) for side in self.sides]
        if not any(each.any() for each in known):
            return None
        cells = []
        for side, own in zip(self.sides, known, strict=True):
            cell = (
                Cell(f"${1000 * own.mean():,.2f}", 1000 * own.mean())
                if len(own)
                else Cell("unknown")
            )
            if "cost" in self.comparison.metrics and side != self.against and len(own):
                levels = self.comparison.pair(side, self.against).levels
                cell = _marked(cell, self.comparison.gap(side, self.against, "cost", *levels), 6)
            cells.append(self._linked(cell, side, "cost"))
        return _Column(_ALL_SUMMARIES, "Cost of 1,000", cells)

    def _figure_cell(self, side: Side, name: str, cell: Cell, places: int) -> Cell:
        if side != self.against and not self.comparison.pair(side, self.against).obstacle:
            cell = _marked(cell, self.comparison.figure_gap(side, self.against, name), places)
        return self._linked(cell, side, name)

    def _linked(self, cell: Cell, side: Side, metric: str) -> Cell:
        if metric not in self.comparison.metrics:
            return cell
        return replace(
            cell, link=self.words.curve_link(side, self.against, metric, "value", self.level)
        )

    def _levels(self, side: Side) -> list[Level]:
        return [at for at in self.comparison.conditions if at in side.study.levels] or [CLEAN]

    def _by_run(self, read: Callable[[Side], pd.DataFrame]) -> dict[int, pd.DataFrame]:
        return {run: read(side) for run, side in {s.study.run.id: s for s in self.sides}.items()}

    def _own_rows(self, frames: dict[int, pd.DataFrame], side: Side) -> pd.DataFrame:
        frame, levels = frames[side.study.run.id], self._levels(side)
        own = [key[0] == side.system and key[1:3] in levels for key in frame.index.values]
        return frame.iloc[np.flatnonzero(own)]


def shown_values(
    comparison: Comparison, side: Side, against: Side, trial: Side | None, metric: str, level: Level
) -> np.ndarray:
    """A side's values on the topics that it shares with the reference, or else on its own.

    So a failure on a hard topic does not look like progress. The reference is on the trial's.
    """
    other = trial if side == against else against
    if other is not None and (gap := comparison.gap(side, other, metric, level)).topics:
        return gap.a[gap.has_both]
    return comparison.values(side, metric, level)


def _marked(cell: Cell, gap: Gap, places: int) -> Cell:
    if not gap.topics:
        return cell
    hover = (
        "The same on every topic." if gap.verdict is Verdict.SAME else figures.evidence(gap, places)
    )
    return replace(cell, mark=MARKS.get(gap.verdict), hover=hover)


def _known(frame: pd.DataFrame) -> np.ndarray:
    values = frame.to_numpy()
    return values[~np.isnan(values)]
