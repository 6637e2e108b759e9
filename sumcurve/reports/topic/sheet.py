"""One topic: clean summaries beside noisy ones, with the source and the references."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from sumcurve.library.results.case import Case
from sumcurve.metrics.metric import Metric
from sumcurve.noise.registry import ORIGINAL
from sumcurve.reports.markup import Html, join, tag
from sumcurve.reports.topic import marked_text as marks
from sumcurve.reports.topic.card import Card
from sumcurve.reports.topic.source import source_pane
from sumcurve.reports.topic.tags import ORIGINS, explained, sentence_tags


@dataclass(frozen=True)
class Sheet:
    case: Case
    systems: Sequence[str]
    metric: Metric
    field: str
    places: int

    @cached_property
    def cards(self) -> list[Card]:
        case, cards = self.case, []
        place = case.study.plan.condition_label(*case.condition[:2])
        for number, system in enumerate(self.systems, 1):
            clean = case.clean(system)
            noisy = None if case.condition.noise == ORIGINAL else case.noisy(system)
            before, after = sentence_tags(clean, noisy)
            cards.append(Card(case, system, "Original", clean, before, f"{number}-clean"))
            if noisy:
                cards.append(Card(case, system, place, noisy, after, f"{number}-noisy"))
        return cards

    @cached_property
    def sentences(self) -> dict[str, tuple[Card, int]]:
        """Those that can be chosen, by their name in the URL."""
        return {key: (card, n) for card in self.cards for n, key in enumerate(card.sentence_keys)}

    def html(self, chosen: str | None = None, scrolls: bool = False) -> Html:
        source, number = self.sentences.get(chosen or "") or (self._first_source, None)
        cards = [card.html(self.metric, self.field, self.places, chosen) for card in self.cards]
        pane = source_pane(source, number, self.cards, scrolls)
        key = tag("div.sc-marks", *self._key(source, join([*cards, pane])))
        left = tag("div", tag("div.sc-cards", *cards), key)
        return tag("div.sc-case", left, tag("div.sc-aside", pane, self._references()))

    @property
    def _first_source(self) -> Card:
        """The noisy input, as a system had it that dropped some of it."""
        noisy = [card for card in self.cards if card.place == self.cards[-1].place]
        return next((card for card in noisy if card.choice.dropped), noisy[0])

    def _references(self) -> Html:
        if not (references := self.case.topic.references):
            return Html()
        title = tag("div.sc-card-head", "Reference" + "s" * (len(references) > 1))
        texts = tag("div.sc-passages", *(tag("p", text) for text in references))
        return tag("div.sc-card.sc-references", title, texts)

    def _key(self, source: Card, drawn: Html) -> Iterator[Html]:
        """Only the marks that are in use."""

        def has(kind: str) -> bool:
            return f'class="{kind}"' in drawn

        origins = dict.fromkeys(passage.origin for passage in source.choice.passages)
        yield from explained(
            [
                *(each for card in self.cards for own in card.all_tags for each in own),
                *(ORIGINS[origin] for origin in origins if origin in ORIGINS),
            ]
        )
        if has(marks.WORD_MATCH) or has(marks.PAIR_MATCH):
            word, pair = tag(f"span.{marks.WORD_MATCH}", "A word"), f"span.{marks.PAIR_MATCH}"
            yield tag("span", word, " or ", tag(pair, "a pair of words"), " that a reference has")
        if has(marks.CUT):
            yield tag("span", tag(f"span.{marks.CUT}", "cut"), " ROUGE reads no further")
        if has(marks.WRONG) or "<del>" in drawn:
            heard = tag(f"span.{marks.WRONG}", "what the noise made of it")
            yield tag("span", tag("del", "The original word"), " and ", heard)
        for meaning in dict.fromkeys(m for card in self.cards for m in card.word_mark_meanings):
            yield tag("span", tag(f"span.{marks.DOUBTED}", "Boxed"), f" {meaning}")
        if has("sc-strip"):
            yield tag("span", "The strip is the input from start to end, coloured where used")
        if self.case.study.plan.seeds_of(self.case.condition.noise) > 1:
            yield tag("span", f"This is seed {self.case.condition.seed}, one draw of the noise")
        yield tag("span", f"The number beside each name is {self.metric.title(self.field)}")
