"""A sentence as the words, numerals and signs in which names, numbers and dates are found."""

import unicodedata
from typing import NamedTuple

import regex

from summarizers.text.words import UNSPACED

TOKEN = regex.compile(
    r"\d+(?:[.,]\d+|:\d\d\b)*"
    r"|(?<!\p{L})\p{L}(?:\.\p{L}(?!\p{L}))+\.?"  # U.S.
    rf"|[[\p{{L}}\p{{M}}]--[{UNSPACED}]]+"
    r"|\S",
    regex.VERSION1,
)
_ACCENT = regex.compile(r"(?<=[a-z])\p{M}+")


class Token(NamedTuple):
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
        super().__init__(
            Token(found[0], found[0].lower(), *found.span()) for found in TOKEN.finditer(sentence)
        )

    def at(self, index: int) -> str:
        """In lower case, and empty beyond either end."""
        return self[index].lower if 0 <= index < len(self) else ""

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


def folded(word: str) -> str:
    """The same for `U.S.` and `us`, and for `Zoë` and `zoe`."""
    bare = word.casefold().replace(".", "")
    return bare if bare.isascii() else _ACCENT.sub("", unicodedata.normalize("NFD", bare))
