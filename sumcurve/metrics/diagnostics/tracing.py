"""Which words a system's clean and noisy summaries both hold.

Where both are extracts, a word is its position in the clean source, however the noise copied,
garbled or cut it. Written text has no such positions, so there a word is its stem, and stop words
are left out.
"""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import NamedTuple

from sumcurve.attribution import Support
from sumcurve.noise.model import EDITED, INJECTED, Sentence
from summarizers.text.language import get_language
from summarizers.text.words import words

Words = tuple[Hashable, ...]


class Attributed(NamedTuple):
    """A summary, with what each of its sentences rests on in its input."""

    sentences: Sequence[str]
    supports: Sequence[Sequence[Support]]
    input: Sequence[Sentence]

    def quoted(self, number: int, language: str) -> int | None:
        """The position in the input of a sentence that is taken from it whole."""
        supports, text = self.supports[number], self.sentences[number]
        if len(supports) != 1:
            return None
        found = self.input[supports[0].position].text
        is_same = found == text or letters(found, language) == letters(text, language)
        return supports[0].position if is_same else None


class SentenceOverlap(NamedTuple):
    """What one sentence of a summary has in common with the other summary."""

    words: int
    shared: int
    """Its words that the other summary holds too."""
    repeats: int
    """How many earlier sentences of its own summary have just these words."""
    repeats_there: int
    """How many sentences of the other summary have."""


def overlaps(
    clean: Attributed, noisy: Attributed, language: str
) -> tuple[list[SentenceOverlap], list[SentenceOverlap]]:
    before, after = (
        _source_words(clean, clean.input, language),
        _source_words(noisy, clean.input, language),
    )
    if before is None or after is None:
        before, after = _stems(clean.sentences, language), _stems(noisy.sentences, language)
    return _overlaps(before, after), _overlaps(after, before)


def _overlaps(own: list[Words], other: list[Words]) -> list[SentenceOverlap]:
    held = set().union(*other)
    return [
        SentenceOverlap(
            len(each), sum(map(held.__contains__, each)), own[:n].count(each), other.count(each)
        )
        for n, each in enumerate(own)
    ]


def _stems(sentences: Sequence[str], code: str) -> list[Words]:
    language, stems = get_language(code), list[Words]()
    for text in sentences:
        terms = list(map(language.term, words(text, code)))
        telling = [term for term in terms if term not in language.stop_words]
        stems.append(tuple(telling or terms or [text]))
    return stems


def _source_words(
    summary: Attributed, source: Sequence[Sentence], language: str
) -> list[Words] | None:
    found = []
    for number in range(len(summary.sentences)):
        if (position := summary.quoted(number, language)) is None:
            return None
        sentence = summary.input[position]
        if sentence.origin == INJECTED or sentence.source is None:
            # Added text has no position in the clean source, but is itself wherever it recurs.
            own = _words_of(sentence.text, language) if sentence.origin == INJECTED else None
        elif sentence.origin == EDITED:
            own = _stretch(summary.input, position, source, language)
        else:
            own = _words_of(source[sentence.source].text, language)
        if own is None:
            return None
        found.append(own)
    return found


def _stretch(
    passages: Sequence[Sentence], position: int, source: Sequence[Sentence], language: str
) -> Words | None:
    """The clean words that a passage was cut from. They include some of its `source` sentence.

    It is looked for by its letters, since a noise may drop case and punctuation.
    """

    def said(passage: Sentence) -> str:
        return letters(passage.restored or passage.text, language)

    def between(first: int, last: int) -> str:
        return "".join(letters(sentence.text, language) for sentence in source[first:last])

    wanted, home = said(passages[position]), passages[position].source or 0
    if not wanted:
        return (passages[position].text,)
    first, last = home, home + 1
    while first and len(between(first, home)) < len(wanted):
        first -= 1
    while last < len(source) and len(between(home + 1, last)) < len(wanted):
        last += 1
    around, opening, end = between(first, last), between(first, home), between(first, home + 1)
    overlapping = range(max(len(opening) - len(wanted) + 1, 0), len(end))
    starts = [start for start in overlapping if around.startswith(wanted, start)]
    if not starts:
        return None
    # A passage as short as "the" is told from its like by what comes before it.
    before = said(passages[position - 1]) if position else ""
    start = next((at for at in starts if not at or around[:at].endswith(before[-at:])), starts[0])
    found, offset = [], 0
    for sentence in source[first:last]:
        sizes = map(len, words(sentence.text, language))
        for word, size in zip(_words_of(sentence.text, language), sizes, strict=False):
            if start <= offset < start + len(wanted):
                found.append(word)
            offset += size
    return tuple(found) or None


@lru_cache(maxsize=4096)
def letters(text: str, language: str) -> str:
    return "".join(words(text, language))


@lru_cache(maxsize=4096)
def _words_of(text: str, language: str) -> Words:
    """A sentence that the source has twice is one sentence."""
    sentence = letters(text, language)
    return tuple((sentence, n) for n in range(len(words(text, language)))) or (text,)
