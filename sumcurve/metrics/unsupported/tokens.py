"""A sentence as the words, numerals and signs in which names, numbers and dates are found."""

import unicodedata
from typing import NamedTuple

import regex

from summarizers.text.words import UNSPACED

_TOKEN = regex.compile(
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
            Token(found[0], found[0].lower(), *found.span()) for found in _TOKEN.finditer(sentence)
        )

    def at(self, place: int) -> str:
        """In lower case, and empty beyond either end."""
        return self[place].lower if 0 <= place < len(self) else ""

    def is_attached(self, place: int) -> bool:
        """Whether no space stands before it."""
        return 0 < place < len(self) and self[place - 1].end == self[place].start


def folded(word: str) -> str:
    """The same for `U.S.` and `us`, and for `Zoë` and `zoe`."""
    bare = word.casefold().replace(".", "")
    return bare if bare.isascii() else _ACCENT.sub("", unicodedata.normalize("NFD", bare))
