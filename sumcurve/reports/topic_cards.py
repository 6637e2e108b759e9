"""One topic: summaries side by side with the references, clean beside noisy."""

from collections.abc import Sequence
from itertools import accumulate

from sumcurve.analysis import figures
from sumcurve.library.case import Case, Choice
from sumcurve.noise.model import COPY, EDITED, INJECTED, Sentence
from sumcurve.noise.registry import ORIGINAL
from sumcurve.reports import markup
from sumcurve.reports.marked_text import PAIR_MATCH, WORD_MATCH, marked_sentences
from sumcurve.reports.markup import Html, join, tag
from sumcurve.reports.palette import look
from sumcurve.reports.reasons import chips

_MOST_BOUNDARIES = 100


def topic_cards(case: Case, systems: Sequence[str], metric: str, measure: str) -> Html:
    cards = []
    for system in systems:
        clean, noisy = case.clean(system), case.noisy(system)
        card = _Card(case, system, metric, case.study.plan.metrics[metric].fields.index(measure))
        if case.condition.noise == ORIGINAL:
            cards.append(card.html("Original", clean, [[] for _ in clean.sentences]))
            continue
        place = case.study.plan.condition_label(*case.condition[:2])
        cards.append(card.html("Original", clean, _tags(clean, noisy, "lost")))
        cards.append(card.html(place, noisy, _tags(noisy, clean, "new")))
    references = [tag("p", text) for text in case.topic.references]
    title = tag("div.sc-card-head", "Reference" + "s" * (len(references) > 1))
    aside = tag("div.sc-card.sc-references", title, *references)
    return join([tag("div.sc-case", tag("div.sc-cards", *cards), aside), _KEY])


class _Card:
    def __init__(self, case: Case, system: str, metric: str, measure: int) -> None:
        self._case, self._system, self._metric, self._measure = case, system, metric, measure

    def html(self, place: str, choice: Choice, tags: list[list[str]]) -> Html:
        name = markup.system_name(self._system, self._case.study.labels[self._system])
        if (cell := choice.summary) is None:
            head = tag("div.sc-card-head", tag("span", name, f" · {place}"), tag("span"))
            why = choice.error and markup.notice(f"Failed: {choice.error}", "error")
            return tag("div.sc-card", head, tag("div", why or "No summary here."))
        field = self._case.study.plan.metrics[self._metric].fields[self._measure]
        value = figures.score(choice.values.get(self._metric, {}).get(field, float("nan")))
        facts = [figures.counted(int(choice.values["traits"]["words"]), "word")]
        if restored := choice.values.get(f"{self._metric} restored"):
            facts.append(f"{figures.score(restored[field])} with its words restored")
        reasons = choice.detail.get("reasons") or [[] for _ in choice.sentences]
        texts = marked_sentences(choice.sentences, self._case.scorer)
        sentences = (
            join([tag("p", *map(_tag, names), text), chips(why) if why else ""])
            for names, text, why in zip(tags, texts, reasons, strict=False)
        )
        return tag(
            "div.sc-card",
            tag("div.sc-card-head", tag("span", name, f" · {place}"), tag("span", value)),
            self._strip(choice),
            markup.caption(" · ".join(facts)),
            *sentences,
            *(markup.notice(warning, "warning") for warning in cell.warnings),
        )

    def _strip(self, choice: Choice) -> Html:
        """The input from its first sentence to its last, with a tick for each one chosen."""
        if not choice.source or all(index is None for index in choice.indices):
            return Html()
        size, colour = len(choice.source.sentences), look(self._system).colour
        ends = list(accumulate(map(len, choice.source.documents)))[:-1]
        borders = [tag("span", style=f"left:{end / size:.2%}") for end in ends]
        picks = [
            tag(
                "span.sc-pick",
                style=f"left:{index / size:.2%};width:{1 / size:.2%};background:{colour}",
                title=f"Sentence {index + 1:,} of {size:,}",
            )
            for index in choice.indices
            if index is not None
        ]
        return tag("div.sc-strip", *(borders if len(ends) <= _MOST_BOUNDARIES else []), *picks)


def _tags(own: Choice, other: Choice, if_absent: str) -> list[list[str]]:
    """A noisy sentence counts as the original that it was copied or made from."""

    def identity(sentence: Sentence) -> object:
        return sentence.text if sentence.source is None else sentence.source

    theirs = {identity(sentence) for sentence in other.sentences}
    theirs |= {sentence.text for sentence in other.sentences}
    seen: set[object] = set()
    tags = []
    for sentence in own.sentences:
        key = identity(sentence)
        fate = "kept" if key in theirs or sentence.text in theirs else if_absent
        # Two passages cut from one sentence share its source, but repeat nothing.
        said = sentence.text if sentence.origin == EDITED else key
        names = ["repeated" if said in seen else fate] if other.sentences or said in seen else []
        if sentence.origin == INJECTED:
            names = [INJECTED]
        tags.append([*names, COPY] if sentence.origin == COPY else names)
        seen.add(said)
    return tags


def _tag(name: str) -> Html:
    return tag(f"span.sc-tag.sc-{name}", name)


_KEY = markup.caption(
    tag(f"span.{WORD_MATCH}", "A word"),
    " or ",
    tag(f"span.{PAIR_MATCH}", "a pair of words"),
    " that a reference has. ",
    tag("del", "Said"),
    " and ",
    tag("span.sc-wrong", "heard"),
    ". The strip is the input from start to end, with a tick for each sentence chosen.",
)
