"""The short labels before a sentence, and what each of them means."""

from collections.abc import Iterable
from typing import NamedTuple

from sumcurve.library.results.case import Choice
from sumcurve.metrics.diagnostics.tracing import SentenceOverlap, overlaps, letters
from sumcurve.noise.model import COPY, EDITED, INJECTED, Sentence
from sumcurve.reports.markup import Html, tag


class Tag(NamedTuple):
    name: str
    tone: str
    """good, bad, wary or plain."""
    meaning: str
    detail: str = ""

    @property
    def html(self) -> Html:
        return tag(f"span.sc-tag.sc-{self.tone}", self.name, title=self.detail or self.meaning)


KEPT = Tag("kept", "good", "in both summaries")
LOST = Tag("lost", "bad", "only in the clean summary")
NEW = Tag("new", "plain", "only in the noisy summary")
REPEATED = Tag("repeated", "wary", "the summary has it already")
A_COPY = Tag("copy", "wary", "a copy that the noise added")
ADDED = Tag("injected", "bad", "foreign text that the noise added")
ON_ADDED = Tag("rests on injected text", "bad", "written from foreign text that the noise added")
ON_NOTHING = Tag(
    "rests on nothing", "bad", "no passage has enough of its words: invented, or freely reworded"
)
MISSING = Tag("not in the noisy input", "plain", "the noise removed it")
DROPPED = Tag("dropped", "plain", "removed before the system saw the input")
ORIGINS = {COPY: A_COPY, INJECTED: ADDED}


def sentence_tags(clean: Choice, noisy: Choice | None) -> tuple[list[list[Tag]], list[list[Tag]]]:
    """For the sentences of the clean summary, and of the noisy one if there is a noise."""
    before, after = _origins(clean), _origins(noisy) if noisy else []
    if not (noisy and clean.sentences and noisy.sentences):
        return before, after
    were, are = overlaps(clean.attributed, noisy.attributed, clean.language)
    removed = _removed(clean, noisy)
    for tags, fate, supports in zip(before, were, clean.supports, strict=True):
        tags.insert(0, _fate(fate, LOST))
        if supports and all(support.position in removed for support in supports):
            tags.append(MISSING)
    for tags, fate in zip(after, are, strict=True):
        # That injected text is new needs no saying.
        if fate.repeats or ADDED not in tags:
            tags.insert(0, _fate(fate, NEW))
    return before, after


def explained(tags: Iterable[Tag]) -> list[Html]:
    meanings = {each.name: each._replace(detail="") for each in tags}
    return [tag("span", each.html, each.meaning) for each in meanings.values()]


def _fate(fate: SentenceOverlap, absent: Tag) -> Tag:
    if fate.repeats:
        return REPEATED
    if fate.shared in (0, fate.words):
        return KEPT if fate.shared else absent
    most, share = (
        (KEPT, "half or more") if 2 * fate.shared >= fate.words else (absent, "under half")
    )
    return Tag(
        f"mostly {most.name}",
        most.tone,
        f"{share} of its words are in the other summary",
        f"The other summary has {fate.shared / fate.words:.0%} of its words.",
    )


def _origins(choice: Choice) -> list[list[Tag]]:
    found = []
    for number, supports in enumerate(choice.supports):
        origins = [choice.passages[support.position].origin for support in supports]
        if not supports:
            found.append([ON_NOTHING] if choice.passages else [])
        elif choice.quoted(number):
            found.append([ORIGINS[origins[0]]] if origins[0] in ORIGINS else [])
        else:
            found.append([ON_ADDED] if INJECTED in origins else [])
    return found


def _removed(clean: Choice, noisy: Choice) -> set[int]:
    """Where a passage runs on beyond its sentence, none is sure to be gone."""

    def is_within_its_source(passage: Sentence) -> bool:
        said = letters(passage.restored or passage.text, clean.language)
        home = "" if passage.source is None else clean.passages[passage.source].text
        return said in letters(home, clean.language)

    edited = (passage for passage in noisy.passages if passage.origin == EDITED)
    if not (clean.passages and noisy.passages and all(map(is_within_its_source, edited))):
        return set()
    sources = {passage.source for passage in noisy.passages}
    texts = {each.text for place, each in enumerate(clean.passages) if place in sources}
    return {place for place, passage in enumerate(clean.passages) if passage.text not in texts}
