"""A summary's input, with what the noise added or garbled, and what a sentence rests on."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from sumcurve.analysis import figures
from sumcurve.attribution import Support
from sumcurve.library.results.case import Choice
from sumcurve.noise.model import INJECTED
from sumcurve.reports import markup
from sumcurve.reports.markup import Html, join, tag
from sumcurve.reports.topic.card import Card
from sumcurve.reports.topic.marked_text import marked_sentences
from sumcurve.reports.topic.tags import DROPPED, ORIGINS
from summarizers.denoise.reasons import Dropped

_REACH = 4000
"""The sentences shown on either side of the lit ones, where the reader can scroll."""


def source_pane(card: Card, number: int | None, cards: Sequence[Card], scrolls: bool) -> Html:
    """`card`'s input, lit for its sentence `number`. Without scrolling, only the parts in use."""
    choice = card.choice
    if not choice.passages:
        return Html()
    supports = [] if number is None else choice.supports[number]
    if supports or scrolls:
        anchors = [support.position for support in supports] or [0]
        shown = _shown(len(choice.passages), anchors, _REACH if scrolls else 1)
    else:
        alike = (each.choice for each in cards if each.place == card.place)
        shown = sorted({place for each in alike for own in each.supports for place, _ in own})
    size = figures.counted(len(choice.passages), "sentence")
    about = [] if number is None else [_answer(card, number, supports)]
    if number is None and scrolls and choice.sentences:
        about.append(markup.caption("Click a sentence of a summary to see what it rests on."))
    if choice.dropped:
        about.append(markup.caption("Struck through: dropped before ", card.name, " saw it."))
    return tag(
        "div.sc-card.sc-source",
        tag("div.sc-card-head", tag("span", f"Source · {card.place}"), tag("small", size)),
        *about,
        tag("div.sc-passages", *_passages(choice, shown, supports)),
    )


def _answer(card: Card, number: int, supports: Sequence[Support]) -> Html:
    def named(support: Support) -> str:
        is_added = card.choice.passages[support.position].origin == INJECTED
        facts = ["injected by the noise"] * is_added
        if not card.choice.quoted(number):
            facts.append(f"{figures.part(support.share)} of its words")
        return f"sentence {support.position + 1:,}" + f" ({', '.join(facts)})" * bool(facts)

    found = " and ".join(map(named, supports)) or "nothing in this input"
    verb = "is" if card.choice.quoted(number) else "rests on"
    return tag("p.sc-answer", f"Sentence {number + 1} of ", card.name, f" {verb} {found}.")


def _shown(size: int, anchors: Sequence[int], reach: int) -> list[int]:
    """What lies between the anchors is folded away, so that all of them are in sight at once."""
    first, last = min(anchors), max(anchors)
    near = {anchor + step for anchor in anchors for step in (-1, 0, 1)}
    near |= {*range(first - reach, first), *range(last, last + reach + 1)}
    return sorted(place for place in near if 0 <= place < size)


def _passages(choice: Choice, shown: list[int], supports: Sequence[Support]) -> Iterator[Html]:
    assert choice.input
    sizes = list(map(len, choice.input.documents))
    openings = {start: n for n, start in enumerate(accumulate([0, *sizes[:-1]]), 1)}
    dropped = {each.sentence: each for each in choice.dropped or ()}
    lit, due = {support.position for support in supports}, 0
    for place in [*shown, len(choice.passages)]:
        if place > due:
            yield tag("p.sc-fold", f"… {figures.counted(place - due, 'sentence')} …")
        if (due := place + 1) > len(choice.passages):
            return
        if len(sizes) > 1 and place in openings:
            yield tag("p.sc-document", f"Document {openings[place]:,}")
        yield _passage(choice, place, place in lit, dropped.get(place))


def _passage(choice: Choice, place: int, is_lit: bool, dropped: Dropped | None) -> Html:
    passage, tags = choice.passages[place], []
    text = Html.escape(passage.text)
    if passage.restored:
        (text,) = marked_sentences([passage.text], choice.language, None, {0: passage.restored})
    if origin := ORIGINS.get(passage.origin):
        tags.append(origin.html)
    if dropped:
        twin = "" if dropped.twin is None else f" (number {dropped.twin + 1:,})"
        tags.append(DROPPED._replace(name=f"{dropped.reason}{twin}").html)
        text = tag("s", text)
    kinds = f"{'sc-lit' * is_lit}.{f'sc-is-{passage.origin}' * bool(origin)}"
    return tag(f"p.{kinds}", tag("small", place + 1), join([*tags, text]))
