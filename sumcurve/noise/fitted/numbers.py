"""Clean text as running words, with its numbers as a recogniser writes them."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache

import regex
from num2words import num2words
from text_to_num import alpha2digit

from sumcurve.noise.spoken import spoken_word
from sumcurve.noise.transcript import Transcript, transcribe
from sumcurve.topic import Topic
from summarizers.text.language import get_language
from summarizers.text.words import chunks

WORDS, DIGITS = "words", "digits"
SYMBOL = regex.compile(r"[\p{Sc}%]")
_NUMBER = regex.compile(r"\d+(?:[.,]\d+)*(?P<ordinal>(?:st|nd|rd|th)\b)?")
_AMOUNT = regex.compile(r"\w*\p{Sc}[\d.,]*\d")
_YEAR = regex.compile(r"(?:19|20)\d\d")
_THOUSANDS = regex.compile(r"[.,](?=\d{3}(?!\d))")
_TRAILING_MARKS = regex.compile(r"[^\p{L}\p{N}\p{Sc}%]*$")


def running_words(topic: Topic, numbers: str = "", symbols: Mapping[str, str] = {}) -> Transcript:
    """Every slot has a word: a lone mark joins the word before it."""

    def words_of(sentence: str, language: str) -> list[str]:
        if numbers == DIGITS:
            sentence = in_digits(sentence, language)
        written = chunks(sentence, language)
        if all(map(spoken_word, written)) and not (numbers == WORDS and _NUMBER.search(sentence)):
            return written
        words: list[str] = []
        for chunk in _with_whole_amounts(written, language) if numbers == WORDS else written:
            if numbers == WORDS and _NUMBER.search(chunk):
                words += spelled(chunk, language, symbols)
            elif spoken_word(chunk):
                words.append(chunk)
            elif words:
                words[-1] += f" {chunk}"
        return words

    return transcribe(topic, words_of)


def in_digits(sentence: str, language: str, smallest: int = 3) -> str:
    """In a language that the library lacks, numbers stay as they are.

    >>> in_digits("two point six million, or 20 million", "en")
    '2.6 million, or 20 million'
    """
    pieces = _large_number(language).split(sentence)
    with suppress(ValueError):
        pieces[::2] = [alpha2digit(piece, language, smallest) for piece in pieces[::2]]
    return "".join(pieces)


@cache
def _large_number(language: str) -> regex.Pattern[str]:
    """People write million and billion as words, and the library would make them a number apart."""
    words = [spelled(str(n * 10**power), language, {})[-1] for n in (1, 2) for power in (6, 9)]
    return regex.compile(r"\b(\L<words>)\b", regex.IGNORECASE, words=words)


def respelled(number: str, language: str) -> list[str]:
    """The same number, in words if it was in digits, and else in digits."""
    if _NUMBER.search(number):
        return spelled(number, language, {})
    return [in_digits(number, language, smallest=0)]


def is_same_number(said: str, heard: list[str], language: str) -> bool:
    """
    >>> is_same_number("3,500", ["3500"], "en"), is_same_number("5", ["five"], "en")
    (True, True)
    """
    if not any(map(_NUMBER.search, [said, *heard])):
        return False
    heard_words = [word for chunk in heard for word in spelled(chunk, language, {})]
    return spelled(said, language, {}) == heard_words


@cache
def number_words(language: str) -> frozenset[str]:
    examples = [*range(100), 1.5, *(2 * 10**power for power in (2, 3, 6, 9))]
    found = {word for n in examples for word in spelled(str(n), language, {})}
    return frozenset(found - get_language(language).stop_words)


def _with_whole_amounts(written: list[str], language: str) -> list[str]:
    """In "$7 million", the sign's word is said after "million"."""
    joined: list[str] = []
    for chunk in written:
        follows_amount = joined and _AMOUNT.fullmatch(joined[-1])
        if follows_amount and spoken_word(chunk) in number_words(language):
            joined[-1] += f"-{chunk}"
        else:
            joined.append(chunk)
    return joined


def spelled(chunk: str, language: str, symbols: Mapping[str, str]) -> list[str]:
    """
    >>> spelled("$2.5,", "en", {"$": "dollars"})
    ['two', 'point', 'five', 'dollars,']
    """
    marks = _TRAILING_MARKS.search(chunk)
    assert marks
    try:
        text = _NUMBER.sub(lambda number: f" {_in_words(number, language)} ", chunk)
    except (NotImplementedError, ArithmeticError, ValueError, LookupError):
        return [chunk]
    words = regex.findall(r"[\p{L}\p{M}]+", text)
    words += [word for sign in SYMBOL.findall(chunk) for word in symbols.get(sign, "").split()]
    return [*words[:-1], words[-1] + marks[0]] if words else [chunk]


def _in_words(number: regex.Match[str], language: str) -> str:
    digits = _THOUSANDS.sub("", number[0].removesuffix(number["ordinal"] or ""))
    if number["ordinal"]:
        return num2words(int(digits), lang=language, to="ordinal")
    if _YEAR.fullmatch(number[0]) and language == "en":
        return num2words(int(digits), lang=language, to="year")
    return num2words(digits.replace(",", "."), lang=language)
