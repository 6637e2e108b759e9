"""Words as they are said, and the word error rate, which counts nothing else."""

from collections.abc import Iterable

import regex
from rapidfuzz.distance import Levenshtein

from summarizers.text.memo import WordMemo
from summarizers.text.words import chunks, join_chunks

WORD_ERROR_RATE = "word error rate"
CORE = regex.compile(r"[\p{L}\p{N}](?:.*[\p{L}\p{M}\p{N}])?")
"""A written word without the punctuation around it."""
_INNER_MARKS = regex.compile(r"(?<=\d)[.,:](?=\d)|'(?=\p{L})|([^\p{L}\p{M}\p{N}]+)")


def spoken(sentence: str, language: str = "en") -> str:
    """Lower case and no punctuation, but as many words, so that a budget reaches as far.

    >>> spoken("It's 3.5% (state-of-the-art), and/or more .")
    "it's 3.5 state-of-the-art and-or more"
    """
    return join_chunks(spoken_chunks(sentence, language), language)


def spoken_chunks(sentence: str, language: str) -> list[str]:
    return [
        word + " " * chunk.endswith(" ")
        for chunk in chunks(sentence, language)
        if (word := spoken_word(chunk))
    ]


def word_errors(said: Iterable[str], heard: Iterable[str]) -> int:
    """The fewest substitutions, deletions and insertions between two runs of written words."""
    one, other = (list(filter(None, map(spoken_word, run))) for run in (said, heard))
    return Levenshtein.distance(one, other)


def _spoken_word(written: str) -> str:
    core = CORE.search(written.lower().replace("’", "'"))
    return _INNER_MARKS.sub(lambda mark: "-" if mark[1] else mark[0], core[0]) if core else ""


spoken_word = WordMemo(_spoken_word).__getitem__
"""Empty for a lone mark."""
