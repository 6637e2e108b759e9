"""Candidate phrases: one to five words, across no punctuation, with no stop word at either end."""

import unicodedata

import numpy as np

from summarizers.text.analysis import Analysis
from summarizers.text.keys import pair_keys, term_keys

MAX_WORDS = 5
# Marks that hold one written word together, as in "Timor-Leste", "U.S" and "3,000".
_BINDERS = frozenset("-'’.,&/")


class Tokens:
    """The words of all distinct sentences, end to end."""

    def __init__(self, distinct: Analysis) -> None:
        self.words: list[str] = []
        self.gaps: list[str] = []
        """What stands before each word."""
        sizes = []
        for text in distinct.texts:
            pieces = distinct.language.pieces(unicodedata.normalize("NFC", text))
            self.words += pieces[1::2]
            self.gaps += pieces[:-1:2]
            sizes.append(len(pieces) // 2)
        language = distinct.language
        self.terms = [language.term(word.casefold()) for word in self.words]
        self.keys = term_keys(self.terms)
        self.is_stop = np.array([term in language.stop_words for term in self.terms], dtype=bool)
        self.idf = np.array(list(map(language.idf, self.terms)), dtype=float)
        self.rows = np.repeat(np.arange(len(sizes)), sizes)
        self.offsets = np.arange(len(self.words)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        """Each word's place in its sentence."""
        is_inner = self.offsets > 0
        self.is_bound = is_inner & np.array([gap in _BINDERS for gap in self.gaps], dtype=bool)
        is_spaced = np.array([not gap.strip() for gap in self.gaps], dtype=bool)
        self.is_joined = self.is_bound | (is_inner & is_spaced)
        """Whether a phrase may run on from the word before."""


class Candidates:
    """Phrases with the same stems are one candidate. A *mention* is one place where it stands."""

    def __init__(self, distinct: Analysis) -> None:
        self.tokens = tokens = Tokens(distinct)
        size = len(tokens.words)
        self.gram_keys = np.zeros((MAX_WORDS, size), dtype=np.uint64)
        """`gram_keys[n - 1, t]` stands for the n words from token t, where `is_gram` holds."""
        self.is_gram = np.zeros((MAX_WORDS, size), dtype=bool)
        self.gram_keys[0], self.is_gram[0] = tokens.keys, True
        for more in range(1, MAX_WORDS):
            self.gram_keys[more, :-more] = pair_keys(
                self.gram_keys[more - 1, :-more], tokens.keys[more:]
            )
            self.is_gram[more, :-more] = self.is_gram[more - 1, :-more] & tokens.is_joined[more:]

        extra_words, firsts = np.nonzero(self.is_gram & ~tokens.is_stop)
        ends_well = ~tokens.is_stop[firsts + extra_words]
        extra_words, firsts = extra_words[ends_well], firsts[ends_well]
        keys = self.gram_keys[extra_words, firsts]
        order = np.argsort(keys, kind="stable")
        self.firsts, self.lasts = firsts[order], (firsts + extra_words)[order]
        """Each mention's first and last token; the mentions of a candidate lie together."""
        self.rows = tokens.rows[self.firsts]
        self.keys, self.starts, self.owners = np.unique(
            keys[order], return_index=True, return_inverse=True
        )
        """Each candidate's key and first mention, and each mention's candidate."""
        self.lengths = (self.lasts - self.firsts + 1)[self.starts]

    def __len__(self) -> int:
        return len(self.keys)

    def total(self, by_mention: np.ndarray) -> np.ndarray:
        return np.bincount(self.owners, by_mention, len(self))

    def word_values(self, by_token: np.ndarray) -> np.ndarray:
        """Word places by candidates, with NaN past a candidate's end."""
        places = np.arange(MAX_WORDS)[:, None]
        tokens = self.firsts[self.starts] + np.minimum(places, self.lengths - 1)
        return np.where(places < self.lengths, by_token[tokens], np.nan)

    def mentions(self, candidate: int) -> slice:
        end = self.starts[candidate + 1] if candidate + 1 < len(self) else len(self.owners)
        return slice(self.starts[candidate], end)

    def written(self, mention: int) -> str:
        first, last = self.firsts[mention], self.lasts[mention]
        words, gaps = self.tokens.words, self.tokens.gaps
        return words[first] + "".join(gaps[t] + words[t] for t in range(first + 1, last + 1))
