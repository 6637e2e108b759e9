"""A topic's clean documents, ready for the questions that metrics ask of them."""

import re
import unicodedata
from collections import Counter
from functools import cached_property, lru_cache
from itertools import accumulate, chain, pairwise

import regex

from summarizers.text.language import get_language
from summarizers.text.words import written_words

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
# The marks inside a number, its sign and its unit are part of what is said.
_UNSAID = regex.compile(r"(?![.,:/-]\d|%)[\s\p{P}`]")
_SEAM_WORDS = 12


class CleanSource:
    """Each index is built when it is first needed, so that copied sentences cost a look-up."""

    def __init__(self, sentences: tuple[str, ...], language: str) -> None:
        self.sentences = sentences
        self.language = get_language(language)
        self.verbatim = frozenset(sentences)

    def has_stretch(self, text: str) -> bool:
        """Whether the source has these very words in a row."""
        return text in self.verbatim or f" {text} " in self._running_text

    def has_copy_of(self, sentence: str) -> bool:
        """Whether it is one or more whole sentences of the source, but for case and punctuation.

        A part of a sentence is not a copy, since the rest may deny it.
        """
        if sentence in self.verbatim:
            return True
        text, ends = self._bare_text
        sought = _bare(sentence)
        start = text.find(sought)
        while start >= 0 and not (start in ends and start + len(sought) in ends):
            start = text.find(sought, start + 1)
        return start >= 0

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(chain.from_iterable(self._sentence_terms))

    @cached_property
    def pairs(self) -> frozenset[tuple[str, str]]:
        return frozenset(chain.from_iterable(map(pairwise, self._sentence_terms)))

    @cached_property
    def spellings(self) -> dict[str, str]:
        """How the source mostly writes each word where no sentence starts, by its lower case."""
        seen = Counter(chain.from_iterable(written_words(text)[1:] for text in self.sentences))
        return {word.lower(): word for word, _ in reversed(seen.most_common())}

    @cached_property
    def seams(self) -> list[str]:
        """The words around each cut in unpunctuated text, which may fall inside a spoken number."""
        return [
            " ".join([*left.split()[-_SEAM_WORDS:], *right.split()[:_SEAM_WORDS]])
            for left, right in pairwise(self.sentences)
            if left[-1:].isalnum() and not right[:1].isupper()
        ]

    @cached_property
    def _running_text(self) -> str:
        return f" {' '.join(self.sentences)} "

    @cached_property
    def _sentence_terms(self) -> list[list[str]]:
        return [self.language.terms(sentence) for sentence in self.sentences]

    @cached_property
    def _bare_text(self) -> tuple[str, frozenset[int]]:
        pieces = [_bare(piece) for text in self.sentences for piece in _SENTENCE_END.split(text)]
        return "".join(pieces), frozenset(accumulate(map(len, pieces), initial=0))


def clean_source(documents: list[list[str]], language: str) -> CleanSource:
    return _kept(tuple(chain.from_iterable(documents)), language)


_kept = lru_cache(maxsize=4)(CleanSource)


def _bare(text: str) -> str:
    return _UNSAID.sub("", unicodedata.normalize("NFC", text.casefold()))
