"""One answer: its summary with every mark, its values, and what lies behind it."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from sumcurve.analysis import figures
from sumcurve.metrics.detail import Mark
from sumcurve.metrics.metric import VALUE
from sumcurve.pages.blocks import (
    Block,
    Caption,
    Card,
    Code,
    Details,
    Notice,
    Paragraph,
    Passage,
    Span,
    Strip,
    Table,
    Text,
    Tone,
    joined,
)  # fmt: skip
from sumcurve.pages.selection import Selection
from sumcurve.pages.topic.columns import SummaryColumn
from sumcurve.pages.topic.marked_text import marked_sentences
from sumcurve.pages.topic.query import MATCHES, Query
from sumcurve.pages.topic.reasons import chips
from sumcurve.pages.topic.tags import Tags
from sumcurve.summary import Outcome
from summarizers.text.words import word_count

_MOST_BORDERS = 100
_OUTCOMES = {
    Outcome.EMPTY: "Empty: the answer has no summary.",
    Outcome.REFUSED: "Refused: the system declined to summarize.",
    Outcome.MALFORMED: "Malformed: no summary can be read from the answer.",
    Outcome.CUT_OFF: "Cut off: the answer ended at the token limit.",
}


@dataclass(frozen=True)
class SummaryCard:
    column: SummaryColumn
    number: int
    """Of the column, from 1."""
    tags: Tags
    shared: Collection[str] | None
    """The stems that all the summaries have."""
    chosen: Selection
    query: Query

    @property
    def block(self) -> Card:
        result, metric, statistic = self.column.result, self.chosen.metric, self.chosen.statistic
        if result.summary is None:
            return Card(self.column.title, [self._absence])
        title = Span(f"{metric.title(statistic)} ", Tone.MUTED)
        value: Text = [title, self._write(result.value(metric, statistic))]
        blocks = [*self._notices(), *self._sentences(), *self._findings(), *self._background()]
        return Card(self.column.title, blocks, corner=value)

    @property
    def word_marks(self) -> list[tuple[str, Mark]]:
        """Those that cover less than a sentence, each with what it means."""
        result = self.column.result
        return [
            (
                f"{detail.meaning} ({metric})",
                mark._replace(note=f"{metric}: {mark.note or detail.meaning}"),
            )
            for metric, detail in result.details.items()
            for mark in detail.marks
            if mark.end - mark.start < len(result.sentences[mark.sentence])
        ]

    @property
    def _absence(self) -> Block:
        if error := self.column.result.error:
            return Notice(f"Failed: {error}", "error")
        if self.column.case:
            return Paragraph("No summary here.")
        lacking = "this topic" if self.column.series.is_planned else "this level"
        return Paragraph(f"Its run does not have {lacking}.")

    def _write(self, value: float) -> str:
        return figures.score(value, figures.places_for(self.chosen.metric, self.chosen.scores))

    def _notices(self) -> Iterator[Block]:
        summary = self.column.result.summary
        assert summary
        if summary.outcome in _OUTCOMES:
            yield Notice(_OUTCOMES[summary.outcome], "warning" if summary.sentences else "error")

    def _sentences(self) -> Iterator[Block]:
        result, case = self.column.result, self.column.case
        assert case and result.summary
        # Struck-out words inside a written summary would read as the system's own.
        chosen = range(len(result.sentences) if result.summary.answer is None else 0)
        quoted = {number: result.quoted(number) for number in chosen}
        texts = marked_sentences(
            result.sentences,
            result.language,
            budget=case.budget,
            scorer=case.scorer if self.query.marks == MATCHES else None,
            shared=self.shared,
            restored={number: each.restored for number, each in quoted.items() if each},
            marks=[mark for _, mark in self.word_marks],
        )
        reasons = dict(enumerate(result.detail.get("reasons") or ()))
        for number, (text, tags) in enumerate(zip(texts, self.tags, strict=True)):
            key = f"{self.number}-{number + 1}"
            is_lit = key == self.query.sentence
            link = self.query.link(sentence=None if is_lit else key)
            yield Passage(
                [*(tag.span for tag in tags), text], "", Tone.LIT if is_lit else None, link
            )
            if reasons.get(number):
                yield chips(reasons[number])

    def _findings(self) -> Iterator[Block]:
        """What the metrics and the filter say in words."""
        result = self.column.result
        for metric, detail in result.details.items():
            if detail.reason:
                yield Paragraph([self._verdict(metric), " ", detail.reason])
        for metric, error in result.failures.items():
            yield Notice(f"{metric} gave no value: {error}", "error")
        if (dropped := result.dropped) is not None:
            counts = Counter(each.reason for each in dropped).most_common()
            why = "; ".join(f"{reason} ({count:,})" for reason, count in counts)
            size = f"{len(dropped):,} of {figures.counted(len(result.passages), 'sentence')}"
            yield Caption([Span(f"Dropped by denoise: {size}. ", Tone.STRONG), why.capitalize()])

    def _verdict(self, metric: str) -> Span:
        """What stands before a metric's reason, such as "Judge, 4:"."""
        name = "Judge" if metric.startswith("judge:") else metric
        value = self.column.result.values.get(metric, {}).get(VALUE)
        return Span(f"{name}:" if value is None else f"{name}, {value:g}:", Tone.STRONG, metric)

    def _background(self) -> Iterator[Block]:
        result = self.column.result
        assert result.summary
        used = sorted({support.position for each in result.supports for support in each})
        if used and result.input:
            ends = list(accumulate(map(len, result.input.documents)))[:-1]
            borders = ends if len(ends) <= _MOST_BORDERS else []
            yield Strip(len(result.passages), used, self.column.series.colour, borders)
        yield Caption(joined(self._measures(), " · "))
        yield from (Caption(Span(text, Tone.MESSAGE)) for text in result.summary.warnings)
        yield Details("Every metric", [Table(["Metric", "Value"], list(self._values()))])
        if result.summary.answer is not None:
            answer = Code(result.summary.answer)
            yield Details(
                "The raw answer", [answer], is_open=not result.sentences and bool(answer.text)
            )

    def _measures(self) -> Iterator[Text]:
        result = self.column.result
        summary = result.summary
        assert summary
        yield figures.counted(word_count(summary.text, result.language), "word")
        if ticks := next((each.ticks for each in result.details.values() if each.ticks), None):
            yield f"{sum(ticks)} of {figures.counted(len(ticks), 'fact')}"
        restored = result.restored_value(self.chosen.metric, self.chosen.statistic)
        if restored is not None:
            yield f"{self._write(restored)} without its word errors"
        if summary.seen is not None and summary.seen < 1:
            yield f"the model saw {figures.part(summary.seen)} of the input"
        if summary.tokens:
            yield figures.counted(summary.tokens, "token")

    def _values(self) -> Iterator[list[Text]]:
        result = self.column.result
        for metric in self.column.series.side.study.plan.metrics.values():
            if metric.name in result.values:
                statistic = metric.statistic_or_main(self.chosen.statistic)
                value = result.value(metric, statistic)
                written = figures.score(value, figures.places_for(metric, np.array([value])))
                yield [Span(metric.title(statistic), hover=metric.about), written]
