"""What a language brings: stop words, a stemmer and background word frequencies."""

import gzip
import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, cached_property, partial
from importlib.metadata import distribution
from itertools import accumulate
from pathlib import Path

import msgpack
import regex
import Stemmer

from summarizers.errors import InputError
from summarizers.text.memo import WordMemo
from summarizers.text.segmenter import is_segmented, segments
from summarizers.text.words import LETTERS, WORD, chunks, words

LANGUAGE_NAMES = {
    "ar": "Arabic", "ca": "Catalan", "cs": "Czech", "da": "Danish", "de": "German",
    "el": "Greek", "en": "English", "es": "Spanish", "fa": "Persian", "fi": "Finnish",
    "fr": "French", "hi": "Hindi", "hu": "Hungarian", "id": "Indonesian", "it": "Italian",
    "ja": "Japanese", "ko": "Korean", "lt": "Lithuanian", "nb": "Norwegian", "nl": "Dutch",
    "no": "Norwegian", "pl": "Polish", "pt": "Portuguese", "ro": "Romanian", "ru": "Russian",
    "sv": "Swedish", "ta": "Tamil", "th": "Thai", "tr": "Turkish", "zh": "Chinese",
}  # fmt: skip
_CODES_BY_NAME = {name.lower(): code for code, name in LANGUAGE_NAMES.items()}
# Under these codes, text without spaces would have no words.
_OTHER_CODES = {"zho": "zh", "cmn": "zh", "cn": "zh", "jpn": "ja", "jp": "ja", "tha": "th"}

# IDF is that of a collection whose documents have this many words, about a news article's.
_DOCUMENT_WORDS = 500
# The frequency at which wordfreq's small lists end.
_RAREST = 1e-6
_COMMON_WORDS = 100
# A word is typical of a text that has it this many times as often as the language does.
_TYPICAL = 10
_AROUND_WORDS = regex.compile(f"({WORD.pattern})", regex.VERSION1)
_AROUND_LETTERS = regex.compile(f"({LETTERS.pattern})")


def language_code(name: str) -> str:
    """`pt` for `pt`, `PT`, `pt-BR` or `Portuguese`."""
    typed = name.strip().lower()
    match = re.fullmatch(r"([a-z]{2,3})(?:[-_][a-z0-9]+)*", _CODES_BY_NAME.get(typed, typed))
    if not match:
        raise InputError(f"'{name}' is not a language. Give a code such as en or pt.")
    return _OTHER_CODES.get(match[1], match[1])


class Language:
    """A language without a stemmer, stop list or frequencies still works, on plain words."""

    def __init__(self, code: str, segmented: bool = True) -> None:
        self.code = code
        self.is_segmented = segmented and is_segmented(code)
        self.words: Callable[[str], list[str]] = (
            partial(words, language=code) if self.is_segmented else words
        )
        self._name = LANGUAGE_NAMES.get(code, "").lower()
        self.stem: Callable[[str], str] = (
            Stemmer.Stemmer(self._name, 0).stemWord if self._name in Stemmer.algorithms() else str
        )
        self.term: Callable[[str], str] = WordMemo(self._term).__getitem__
        self.idf: Callable[[str], float] = WordMemo(self._idf).__getitem__

    def terms(self, text: str) -> list[str]:
        """The text's words, stemmed. A term is in `stop_words` just when its word is."""
        return list(map(self.term, self.words(text)))

    def typical_of(self, text: str, words: Iterable[str]) -> set[str]:
        """Those of the words that the text has far more often than the language does.

        A long text has most common words, whatever it is about.
        """
        counts = Counter(self.terms(text))
        least, frequencies = _TYPICAL * counts.total(), self.word_frequencies
        return {
            word for word in words if counts[self.term(word)] > least * frequencies.get(word, 0)
        }

    def word_places(self, text: str) -> list[int]:
        """For each of the text's words, which of its `chunks` holds it."""
        found = [words(chunk) for chunk in chunks(text, self.code)]
        if not self.is_segmented:
            return [place for place, inner in enumerate(found) for _ in inner]
        # By counting letters, since the segmenter may cut a chunk otherwise when it stands alone.
        ends = list(accumulate(len("".join(inner)) for inner in found))[:-1]
        return [bisect_left(ends, end) for end in accumulate(map(len, self.words(text)))]

    def pieces(self, text: str) -> list[str]:
        """The text as written, cut so that gaps and words take turns. Gaps are at both ends."""
        if not self.is_segmented:
            return _AROUND_WORDS.split(text)
        pieces = [""]
        for segment in segments(text, self.code):
            gap, *rest = _AROUND_LETTERS.split(segment)
            pieces[-1] += gap
            pieces += rest
        return pieces

    @cached_property
    def stop_words(self) -> frozenset[str]:
        from bm25s import stopwords

        name = "EN_PLUS" if self.code == "en" else self._name.upper()
        listed = getattr(stopwords, f"STOPWORDS_{name}", None)
        listed = listed or list(self.word_frequencies)[:_COMMON_WORDS]
        return frozenset(word for entry in listed for word in self.words(entry))

    @cached_property
    def word_frequencies(self) -> dict[str, float]:
        """The share of running text that each word takes, commonest first.

        Read from wordfreq's folder, since importing wordfreq takes ten times as long.
        """
        code = "nb" if self.code == "no" else self.code
        name = f"wordfreq/data/small_{code}.msgpack.gz"
        path = Path(str(distribution("wordfreq").locate_file(name)))
        if not path.exists():
            return {}
        # Each list's words are one centibel rarer than those of the list before.
        _header, *lists = msgpack.unpackb(gzip.decompress(path.read_bytes()))
        return {word: 10 ** (-n / 100) for n, listed in enumerate(lists) for word in listed}

    @cached_property
    def _term_frequencies(self) -> Counter[str]:
        frequencies: Counter[str] = Counter()
        for word, frequency in self.word_frequencies.items():
            frequencies[self._term(word)] += frequency  # type: ignore[assignment]
        return frequencies

    def _term(self, word: str) -> str:
        stem = self.stem(word)
        return word if word in self.stop_words or stem in self.stop_words else stem

    def _idf(self, term: str) -> float:
        frequency = float(self._term_frequencies[term])
        if term.isascii() and term.isdigit() and len(term) > 1:
            # wordfreq lists all numbers of one length together, as zeros.
            frequency = self.word_frequencies.get("0" * len(term), 0.0) / 10 ** min(len(term), 9)
        share_of_documents = -math.expm1(-max(frequency, _RAREST) * _DOCUMENT_WORDS)
        return -math.log(share_of_documents)


@cache
def get_language(code: str, segmented: bool = True) -> Language:
    """Unless `segmented`, a character of Chinese or Japanese counts as a word."""
    return Language(language_code(code), segmented)
