"""Why sentences were chosen: phrases and concepts, and Figure 3 of Zopf et al. 2016."""

from collections.abc import Iterator, Sequence
from typing import Any

from sumcurve.analysis import figures
from sumcurve.pages.blocks import (
    Block,
    Button,
    Buttons,
    Caption,
    Card,
    Cards,
    Heading,
    Passage,
    Span,
    Text,
    Tone,
    joined,
)  # fmt: skip
from sumcurve.pages.topic.columns import SummaryColumn
from sumcurve.pages.topic.query import Query

_MOST_CHIPS = 8
_KEY: Text = [
    "Each step chooses one sentence. The stronger a word's shade, the more its word pairs are "
    "worth, given the sentences chosen so far (green numbers). ",
    Span("Pale words", Tone.MUTED),
    " were in fewer than 100 training comparisons.",
]


def reasons(columns: Sequence[SummaryColumn], query: Query) -> Iterator[Block]:
    """What each side says of its whole summary, in its last column."""
    for column in {each.series.side: each for each in columns}.values():
        if phrases := column.result.detail.get("phrases"):
            yield Heading([column.title, ": key phrases and their confidence"])
            yield chips(phrases, len(phrases))
        if sentences := column.result.detail.get("importance"):
            steps = range(1, len(sentences) + 1)
            step = min(max(query.step or 1, 1), len(sentences))
            buttons = [
                Button(f"Step {n}", None if n == step else query.link(step=n)) for n in steps
            ]
            yield Buttons(buttons, [column.title, ": the importance of each word"])
            yield _importance_figure(sentences, step, column.series.colour)


def chips(weighted: Sequence[Sequence[Any]], most: int = _MOST_CHIPS) -> Caption:
    shown: list[Text] = [
        Span([text, " ", Span(figures.score(weight, 2), Tone.MUTED)], Tone.TAG)
        for text, weight in weighted[:most]
    ]
    rest = f"and {len(weighted) - most} more" if len(weighted) > most else ""
    return Caption(joined([*shown, rest]))


def _importance_figure(sentences: Sequence[dict[str, Any]], step: int, colour: str) -> Cards:
    """Every chosen sentence before and after step `step`, counted from 1."""
    values = [value or 0 for sentence in sentences for value in sentence["values"][0]]
    highest = max(values, default=0) or 1

    def shaded(word: str, value: float | None, is_thin: bool) -> Span:
        hover = "never observed" if value is None else figures.score(value)
        shade = min(1, max(value or 0, 0) / highest)
        return Span(word, Tone.MUTED if is_thin else None, hover, colour=colour, shade=shade)

    def card(title: str, done: int) -> Card:
        passages = []
        for number, each in enumerate(sentences, 1):
            tag = Span(Span(str(number), Tone.GOOD if number <= done else None), Tone.TAG)
            words = map(shaded, each["words"], each["values"][done], each["thin"])
            passages.append(Passage([tag, joined(words)]))
        return Card(title, passages)

    cards = card(f"Before step {step}", step - 1), card(f"After step {step}", step)
    return Cards(cards, key=[_KEY])
