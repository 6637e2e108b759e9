"""The topics in the order in which to read them, and the steps from one to the next."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sumcurve.analysis import figures
from sumcurve.analysis.frames import CLEAN
from sumcurve.analysis.statistics import TIE
from sumcurve.library.library import Library
from sumcurve.library.results.case import first_words
from sumcurve.pages import run_facts
from sumcurve.pages.blocks import Block, Button, Buttons, Cell, Heading, Span, Table, Text, Tone
from sumcurve.pages.charts.palette import GREY
from sumcurve.pages.query import Link
from sumcurve.pages.selection import Selection
from sumcurve.pages.topic.columns import Series
from sumcurve.pages.topic.query import BY_SCORE, Query
from sumcurve.summary import Outcome

_ROWS = 10


@dataclass(frozen=True)
class Listing:
    library: Library
    chosen: Selection
    series: Sequence[Series]
    titles: Mapping[str, str]
    query: Query

    def blocks(self) -> Iterator[Block]:
        pages = max(math.ceil(len(self._order) / _ROWS), 1)
        page = min(max(self.query.page or 1, 1), pages)
        yield Heading(self._heading)
        if len(self._order):
            shown = self._order[(page - 1) * _ROWS : page * _ROWS].tolist()
            header: list[Text] = ["Topic", *(each.title for each in self.series)]
            if len(self.series) > 1:
                header.append("Change" if self._is_loss else "Difference")
            yield Table(header, [self._row(position) for position in shown], caption=self._key)
        if pages > 1:
            before, after = (
                self.query.link(page=n) if 1 <= n <= pages else None for n in (page - 1, page + 1)
            )
            text = Span(f"Page {page:,} of {pages:,}", Tone.MUTED)
            yield Buttons(_arrows(before, after), text)

    def steps(self, topic: str) -> Buttons:
        """The topic's title, with the way to its neighbours in the list."""
        order, title = self._order.tolist(), self.titles.get(topic)
        about, page = [topic] if title else [], None
        links: list[Link | None] = [None, None]
        if (position := self.chosen.study.topics.index(topic)) in order:
            rank = order.index(position)
            about.append(f"{rank + 1:,} of {len(order):,}, {self._order_label}")
            page = rank // _ROWS + 1
            links = [
                self._link(order[n]) if 0 <= n < len(order) else None for n in (rank - 1, rank + 1)
            ]
        back = self.query.link(topic=None, sentence=None, step=None, page=page)
        text: Text = [
            title or f"Topic {topic}",
            Span("".join(f" · {n}" for n in about), Tone.MUTED),
        ]
        return Buttons([*_arrows(*links), Button("Back to the list", back)], text)

    @cached_property
    def _values(self) -> np.ndarray:
        """Series by topics. A run that lacks the metric has no values."""
        name, statistic = self.chosen.metric.name, self.chosen.statistic
        rows = np.full((len(self.series), len(self.chosen.study.topics)), np.nan)
        for row, each in zip(rows, self.series, strict=True):
            if (own := each.side.study.plan.metrics.get(name)) and statistic in own.statistics:
                row[:] = each.row(self.library.scores(each.side.study, name, statistic))
        return rows

    @property
    def _is_loss(self) -> bool:
        """It is one side, clean beside noisy."""
        first, last = self.series[0], self.series[-1]
        return len(self.series) == 2 and first.side == last.side and first.level == CLEAN

    @cached_property
    def _differences(self) -> np.ndarray:
        """The loss to the noise, or else the distance between the best value and the worst."""
        if self._is_loss:
            return self.chosen.metric.direction * (self._values[0] - self._values[1])
        spread = np.fmax.reduce(self._values) - np.fmin.reduce(self._values)
        return np.where((~np.isnan(self._values)).sum(axis=0) > 1, spread, np.nan)

    @property
    def _is_by_score(self) -> bool:
        return len(self.series) == 1 or self.query.order == BY_SCORE

    @cached_property
    def _order(self) -> np.ndarray:
        """The listed topics' positions. Those without a value come last."""
        metric = self.chosen.metric
        values = self._values[1:] if self._is_loss else self._values
        worst = np.fmin.reduce(metric.direction * values)
        order = np.lexsort([worst] if self._is_by_score else [worst, -self._differences.round(10)])
        best = metric.highest if metric.higher_is_better else metric.lowest
        if self.query.flawed and best is not None:
            return order[worst[order] < metric.direction * best - TIE]
        return order

    @property
    def _order_label(self) -> str:
        if self._is_by_score:
            return "the worst score first"
        return "the largest loss first" if self._is_loss else "the largest difference first"

    @property
    def _heading(self) -> str:
        total, metric = figures.counted(len(self.chosen.study.topics), "topic"), self.chosen.metric
        if not self.query.flawed:
            return f"{total}, {self._order_label}"
        finding = metric.finding(self.chosen.statistic) or f"less than the best {metric.name}"
        return f"{len(self._order):,} of {total} with {finding}, {self._order_label}"

    @property
    def _key(self) -> Text:
        seeds, samples = (
            max(getattr(s, name) for s in self.series) for name in ("seeds", "samples")
        )
        draws = [f"{n} {noun}" for n, noun in ((seeds, "seeds"), (samples, "samples")) if n > 1]
        means = f" A value is the mean over up to {' and '.join(draws)}." if draws else ""
        return [run_facts.about_metric(self.chosen), means]

    @cached_property
    def _places(self) -> int:
        return figures.places_for(self.chosen.metric, self.chosen.scores)

    @cached_property
    def _outcomes(self) -> list[dict[str, np.ndarray]]:
        """For each series, how often each topic had each outcome but the usual one."""
        found = []
        for each in self.series:
            frames = run_facts.outcomes_by_topic(self.library, each.side.study)
            found.append({n: each.row(f) for n, f in frames.items() if n != Outcome.ANSWERED})
        return found

    def _row(self, position: int) -> list[Cell]:
        topic = self.chosen.study.topics[position]
        title = self.titles.get(topic)
        note = topic if title else first_words(self.library.db, self.chosen.whole, topic)
        cells = [Cell(title or topic, note=note, link=self._link(position))]
        for value, outcomes in zip(self._values[:, position], self._outcomes, strict=True):
            note = ", ".join(name for name, counts in outcomes.items() if counts[position] > 0)
            cells.append(Cell(figures.score(value, self._places), float(value), note=note))
        if len(self.series) > 1:
            cells.append(self._difference_cell(position))
        return cells

    def _difference_cell(self, position: int) -> Cell:
        """Its bar has the colour of the better side, or of the one that the noise hurt."""
        difference, values = self._differences[position], self._values[:, position]
        if math.isnan(difference):
            return Cell(figures.MISSING)
        bar = abs(difference) / np.nanmax(np.abs(self._differences)) if difference else None
        if self._is_loss:
            text = figures.signed(values[1] - values[0], self._places)
            return Cell(text, bar=bar, colour=self.series[0].colour if difference > 0 else GREY)
        better = self.series[int(np.nanargmax(self.chosen.metric.direction * values))]
        return Cell(figures.score(difference, self._places), bar=bar, colour=better.colour)

    def _link(self, position: int) -> Link:
        topic = self.chosen.study.topics[position]
        return self.query.link(topic=topic, page=None, sentence=None, step=None)


def _arrows(before: Link | None, after: Link | None) -> list[Button]:
    return [Button("← Previous", before, "ArrowLeft"), Button("Next →", after, "ArrowRight")]
