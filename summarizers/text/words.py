"""Text to words, in any script: as systems compare them, and as budgets count them."""

import re
import string
import unicodedata
from collections.abc import Iterable

import regex

from summarizers.text.segmenter import is_segmented, segments

_ASCII_SPLIT = bytes(
    ord(character if character in string.ascii_letters + string.digits else " ")
    for character in map(chr, range(256))
)
_ASCII_FOLD = _ASCII_SPLIT.lower()
# Without a segmenter, scripts written without spaces count a character as a word.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
WORD = regex.compile(rf"[{UNSPACED}]|[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]+", regex.VERSION1)
LETTERS = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_CHUNK = re.compile(r"\S+", re.ASCII)


def ascii_words(data: bytes) -> list[str]:
    """Runs of ASCII letters and digits, lower-cased. Every other byte separates."""
    return data.translate(_ASCII_FOLD).decode().split()


def words(text: str, language: str = "en") -> list[str]:
    """Runs of letters and digits, composed (NFC) and case-folded."""
    if text.isascii():
        return ascii_words(text.encode())
    folded = unicodedata.normalize("NFC", text.casefold())
    if is_segmented(language):
        return LETTERS.findall(" ".join(segments(folded, language)))
    return WORD.findall(folded)


def written_words(text: str) -> list[str]:
    """Runs of letters and digits, with their capitals."""
    if text.isascii():
        return text.encode().translate(_ASCII_SPLIT).decode().split()
    return WORD.findall(text)


def word_count(text: str, language: str = "en") -> int:
    """Length as budgets and ROUGE's cut count it: the number of `chunks`."""
    if is_segmented(language):
        return len(chunks(text, language))
    if text.isascii():
        return len(text.encode().split())
    return len(_CHUNK.findall(text))


def chunks(text: str, language: str = "en") -> list[str]:
    """The words as written, with their punctuation: the stretches between ASCII white space.

    In a language without spaces they are the segmenter's words, and keep any space after them.
    """
    if not is_segmented(language):
        return _CHUNK.findall(text)
    found: list[str] = []
    has_word = False
    for segment in segments(text.strip(), language):
        is_word = bool(LETTERS.search(segment))
        opens = unicodedata.category(segment[0]) in ("Ps", "Pi")
        if not found or (has_word and (is_word or opens)):
            found.append("")
            has_word = False
        found[-1] += segment
        has_word = has_word or is_word
    return found


def join_chunks(parts: Iterable[str], language: str = "en") -> str:
    """The text that `chunks` came from."""
    return "".join(parts).strip() if is_segmented(language) else " ".join(parts)
