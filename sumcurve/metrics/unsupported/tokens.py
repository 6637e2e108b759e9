"""A sentence as the words, numerals and signs in which names, numbers and dates are found."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from itertools import compress, count
from typing import Any, NamedTuple

import regex

from summarizers.text.memo import WordMemo
from summarizers.text.words import UNSPACED

_TOKEN = regex.compile(
    r"\d+(?:[.,]\d+|:\d\d\b)*"
    r"|(?<!\p{L})\p{L}(?:\.\p{L}(?!\p{L}))+\.?"  # U.S.
    rf"|[[\p{{L}}\p{{M}}]--[{UNSPACED}]]+"
    r"|\S",
    regex.VERSION1,
)
_ASCII_TOKEN = re.compile(
    r"[A-Za-z](?:(?:\.[A-Za-z](?![A-Za-z]))+\.?|[A-Za-z]*)|\d+(?:[.,]\d+|:\d\d\b)*|\S", re.ASCII
)
"""The same for printable ASCII, and faster."""
_ACCENT = regex.compile(r"(?<=[a-z])\p{M}+")


@dataclass(slots=True)
class Token:
    text: str
    lower: str
    start: int
    end: int


class Span(NamedTuple):
    """Some of a sentence's tokens, as a slice counts them."""

    first: int
    stop: int

    def holds(self, other: "Span") -> bool:
        return self.first <= other.first and other.stop <= self.stop


class Tokens(list[Token]):
    def __init__(self, sentence: str) -> None:
        matches = _pattern_for(sentence).finditer(sentence)
        super().__init__([Token(m[0], m[0].lower(), m.start(), m.end()) for m in matches])
        self.lower = [token.lower for token in self]
        self.at: Callable[[int], str] = defaultdict(str, enumerate(self.lower)).__getitem__
        """A token in lower case, and empty beyond either end."""

    def where(self, words: Container[str]) -> Iterator[int]:
        """The places of the tokens that are among these, in lower case."""
        return compress(count(), map(words.__contains__, self.lower))

    def is_attached(self, index: int) -> bool:
        """Whether no space stands before it."""
        return 0 < index < len(self) and self[index - 1].end == self[index].start

    def attached_before(self, index: int) -> str:
        """The token before this one, or '' if a space stands between them."""
        return self.at(index - 1) if self.is_attached(index) else ""

    def attached_after(self, index: int) -> str:
        return self.at(index + 1) if self.is_attached(index + 1) else ""

    def between(self, left: Span, right: Span) -> str:
        return " ".join(map(self.at, range(left.stop, right.first)))


def token_texts(text: str) -> list[str]:
    return _pattern_for(text).findall(text)


def _pattern_for(text: str) -> Any:
    return _ASCII_TOKEN if text.isascii() and text.isprintable() else _TOKEN


def _folded(word: str) -> str:
    bare = word.casefold().replace(".", "")
    return bare if bare.isascii() else _ACCENT.sub("", unicodedata.normalize("NFD", bare))


folded = WordMemo(_folded).__getitem__
"""The same for `U.S.` and `us`, and for `Zoë` and `zoe`."""
