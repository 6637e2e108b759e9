"""Words as they are said, and the word error rate, which counts nothing else."""

from collections.abc import Iterable, Sequence

import regex
from rapidfuzz.distance import Levenshtein

from summarizers.text.memo import WordMemo

WORD_ERROR_RATE = "word error rate"
CORE = regex.compile(r"[\p{L}\p{N}](?:.*[\p{L}\p{M}\p{N}])?")
"""A written word without the punctuation around it."""
_INNER_MARKS = regex.compile(r"(?<=\d)[.,:](?=\d)|'(?=\p{L})|([^\p{L}\p{M}\p{N}]+)")


def spoken(sentence: str) -> str:
    """Lower case and no punctuation, but as many words, so that a budget reaches as far.

    >>> spoken("It's 3.5% (state-of-the-art), and/or more .")
    "it's 3.5 state-of-the-art and-or more"
    """
    return " ".join(spoken_words(sentence.split()))


def spoken_words(written: Iterable[str]) -> list[str]:
    return list(filter(None, map(spoken_word, written)))


def word_errors(said: Sequence[str], heard: Sequence[str]) -> int:
    """The fewest substitutions, deletions and insertions between two runs of written words."""
    return Levenshtein.distance(spoken_words(said), spoken_words(heard))


def _spoken_word(written: str) -> str:
    core = CORE.search(written.lower().replace("’", "'"))
    return _INNER_MARKS.sub(lambda mark: "-" if mark[1] else mark[0], core[0]) if core else ""


spoken_word = WordMemo(_spoken_word).__getitem__
"""Empty for a lone mark."""
