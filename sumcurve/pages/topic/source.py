"""A summary's input, with what the noise added or garbled, and what a sentence rests on."""

from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate

from sumcurve.analysis import figures
from sumcurve.attribution import Support
from sumcurve.library.results.case import SystemResult
from sumcurve.noise.model import INJECTED
from sumcurve.pages.blocks import Block, Caption, Card, Paragraph, Passage, Span, Text, Tone
from sumcurve.pages.topic.columns import SummaryColumn
from sumcurve.pages.topic.marked_text import marked_sentences
from sumcurve.pages.topic.tags import DROPPED, ORIGINS
from summarizers.denoise.reasons import Dropped

_REACH = 4000
"""The sentences shown on either side of the lit ones."""


def source_card(column: SummaryColumn, sentence: int | None) -> Card:
    """The column's input, lit where its sentence of this number rests."""
    result, blocks = column.result, list[Block]()
    lit = [] if sentence is None else [support.position for support in result.supports[sentence]]
    if sentence is not None:
        blocks.append(Paragraph(_what_it_rests_on(column, sentence)))
    if result.dropped:
        blocks.append(Caption(["Struck through: dropped before ", column.series.label, " saw it."]))
    blocks += _passages(result, _shown(len(result.passages), lit or [0]), lit)
    size = Span(figures.counted(len(result.passages), "sentence"), Tone.MUTED)
    return Card(f"Source · {column.series.condition}", blocks, corner=size)


def _what_it_rests_on(column: SummaryColumn, sentence: int) -> Text:
    result = column.result
    is_quoted = result.quoted(sentence) is not None

    def described(support: Support) -> str:
        notes = []
        if result.passages[support.position].origin == INJECTED:
            notes.append("injected by the noise")
        if not is_quoted:
            notes.append(f"{figures.part(support.share)} of its words")
        return f"sentence {support.position + 1:,}" + (f" ({', '.join(notes)})" if notes else "")

    found = " and ".join(map(described, result.supports[sentence])) or "nothing in this input"
    verb = "is" if is_quoted else "rests on"
    return Span(
        [f"Sentence {sentence + 1} of ", column.series.label, f" {verb} {found}."], Tone.STRONG
    )


def _shown(size: int, anchors: Sequence[int]) -> list[int]:
    """What lies between the anchors is folded away, so that all of them are in sight at once."""
    first, last = min(anchors), max(anchors)
    near = {anchor + step for anchor in anchors for step in (-1, 0, 1)}
    near |= {*range(max(first - _REACH, 0), first), *range(last, min(last + _REACH + 1, size))}
    return sorted(position for position in near if 0 <= position < size)


def _passages(result: SystemResult, shown: list[int], lit: Collection[int]) -> Iterator[Block]:
    assert result.input
    sizes = list(map(len, result.input.documents))
    openings = {start: n for n, start in enumerate(accumulate([0, *sizes[:-1]]), 1)}
    dropped = {each.sentence: each for each in result.dropped or ()}
    following = 0
    for position in shown:
        yield from _fold(position - following)
        if len(sizes) > 1 and position in openings:
            yield Passage(Span(f"Document {openings[position]:,}", Tone.STRONG))
        text = _passage_text(result, position, dropped.get(position))
        yield Passage(text, str(position + 1), Tone.LIT if position in lit else None)
        following = position + 1
    yield from _fold(len(result.passages) - following)


def _fold(sentences: int) -> list[Block]:
    return [Caption(f"… {figures.counted(sentences, 'sentence')} …")] if sentences else []


def _passage_text(result: SystemResult, position: int, dropped: Dropped | None) -> Text:
    passage, tags = result.passages[position], []
    text: Text = passage.text
    if passage.restored:
        (text,) = marked_sentences([passage.text], result.language, restored={0: passage.restored})
    if origin := ORIGINS.get(passage.origin):
        tags.append(origin.span)
    if dropped:
        twin = "" if dropped.twin is None else f" (number {dropped.twin + 1:,})"
        tags.append(DROPPED._replace(name=f"{dropped.reason}{twin}").span)
        text = Span(text, Tone.STRUCK)
    return [*tags, text]
