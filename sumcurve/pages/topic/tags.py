"""The short labels before a sentence, and what each of them means."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sumcurve.library.results.case import SystemResult
from sumcurve.metrics.diagnostics.tracing import SentenceOverlap, letters, overlaps
from sumcurve.noise.model import COPY, EDITED, INJECTED, Sentence
from sumcurve.pages.blocks import Span, Text, Tone
from sumcurve.pages.topic.columns import SummaryColumn


class Tag(NamedTuple):
    name: str
    tone: Tone | None
    meaning: str
    detail: str = ""

    @property
    def span(self) -> Span:
        return Span(Span(self.name, self.tone), Tone.TAG, self.detail or self.meaning)


Tags = list[list[Tag]]
"""For each sentence of a summary."""

KEPT = Tag("kept", Tone.GOOD, "in the clean summary and in the noisy one")
LOST = Tag("lost", Tone.BAD, "only in the clean summary")
SWAPPED_IN = Tag("swapped in", None, "only in the noisy summary")
REPEATED = Tag("repeated", Tone.WARY, "the summary has it already")
A_COPY = Tag("copy", Tone.WARY, "a copy that the noise added")
ADDED = Tag("injected", Tone.BAD, "foreign text that the noise added")
ON_ADDED = Tag("rests on injected text", Tone.BAD, "written from foreign text that the noise added")
ON_NOTHING = Tag(
    "rests on nothing", Tone.BAD, "no passage has enough of its words: invented, or freely reworded"
)
MISSING = Tag("not in the noisy input", None, "the noise removed it")
DROPPED = Tag("dropped", None, "removed before the system saw the input")
ORIGINS = {COPY: A_COPY, INJECTED: ADDED}


def column_tags(columns: Sequence[SummaryColumn]) -> list[Tags]:
    """A clean summary that stands beside several noisy ones is tagged against the last."""
    found = {column: _origins(column.result) for column in columns}
    for clean in columns:
        for noisy in columns:
            if noisy.is_noisy_form_of(clean) and clean.result.sentences and noisy.result.sentences:
                found[clean], found[noisy] = _against_each_other(clean.result, noisy.result)
    for column, tags in found.items():
        for metric, detail in column.result.details.items():
            for mark in detail.marks:
                if mark.end - mark.start >= len(column.result.sentences[mark.sentence]):
                    meaning = f"as {metric} finds"
                    tags[mark.sentence].append(Tag(detail.meaning, Tone.BAD, meaning, mark.note))
    return list(found.values())


def explained(tags: Iterable[Tag]) -> list[Text]:
    by_name = {each.name: each._replace(detail="") for each in tags}
    return [[each.span, each.meaning] for each in by_name.values()]


def _against_each_other(clean: SystemResult, noisy: SystemResult) -> tuple[Tags, Tags]:
    before, after = _origins(clean), _origins(noisy)
    were, are = overlaps(clean.attributed, noisy.attributed, clean.language)
    removed = _removed(clean, noisy)
    for tags, overlap, supports in zip(before, were, clean.supports, strict=True):
        tags.insert(0, _overlap_tag(overlap, LOST))
        if supports and all(support.position in removed for support in supports):
            tags.append(MISSING)
    for tags, overlap in zip(after, are, strict=True):
        # That injected text was not there before needs no saying.
        if overlap.repeats or ADDED not in tags:
            tags.insert(0, _overlap_tag(overlap, SWAPPED_IN))
    return before, after


def _overlap_tag(overlap: SentenceOverlap, absent: Tag) -> Tag:
    if overlap.repeats:
        return REPEATED
    if overlap.shared in (0, overlap.words):
        return KEPT if overlap.shared else absent
    is_mostly_kept = 2 * overlap.shared >= overlap.words
    most, share = (KEPT, "half or more") if is_mostly_kept else (absent, "under half")
    return Tag(
        f"mostly {most.name}",
        most.tone,
        f"{share} of its words are in the other summary",
        f"The other summary has {overlap.shared / overlap.words:.0%} of its words.",
    )


def _origins(result: SystemResult) -> Tags:
    found: Tags = []
    for number, supports in enumerate(result.supports):
        origins = [result.passages[support.position].origin for support in supports]
        if not supports:
            found.append([ON_NOTHING] if result.passages else [])
        elif result.quoted(number):
            found.append([ORIGINS[origins[0]]] if origins[0] in ORIGINS else [])
        else:
            found.append([ON_ADDED] if INJECTED in origins else [])
    return found


def _removed(clean: SystemResult, noisy: SystemResult) -> set[int]:
    """The positions of the clean sentences that the noisy input lacks.

    Where a noisy passage runs on beyond its sentence, none is sure to be gone.
    """

    def is_within_its_source(passage: Sentence) -> bool:
        said = letters(passage.restored or passage.text, clean.language)
        source = "" if passage.source is None else clean.passages[passage.source].text
        return said in letters(source, clean.language)

    edited = (passage for passage in noisy.passages if passage.origin == EDITED)
    if not (clean.passages and noisy.passages and all(map(is_within_its_source, edited))):
        return set()
    sources = {passage.source for passage in noisy.passages}
    texts = {each.text for position, each in enumerate(clean.passages) if position in sources}
    return {position for position, each in enumerate(clean.passages) if each.text not in texts}
