"""Links each sentence of a summary to the input sentences that it rests on.

A written sentence is covered greedily: the input sentence that holds most of its rare words and
word pairs comes first, and others follow while they explain a phrase of what is left.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from sumcurve.noise.model import Sentence
from sumcurve.summary import Summary
from summarizers.text.language import get_language

ATTRIBUTION_VERSION = 1
"""Part of the key of every value that reads attribution. Raise it when links change."""

_CANDIDATES = 12
_MOST_SUPPORTS = 4
# A word weighs its IDF and this much, so that common words can still decide between twins.
_BASE_WEIGHT = 0.5
_PAIR_WEIGHT = 1.0
_UNUSED_WORD_COST = 0.03
# Shares of a sentence's weight: what all its supports must explain, and what needs no phrase.
_LEAST_EXPLAINED = 0.3
_MOST_OF_IT = 0.5
_LEAST_LIKENESS = 80
_SHORTEST_MISSPELT = 5


class Support(NamedTuple):
    position: int
    """An index into the input's sentences. Of exact copies, it is the first."""
    share: float
    """Of the summary sentence's words. A sentence's shares add up to 1 at most."""


def attribute(
    summary: Summary, given: Sequence[Sentence], language: str, clean: Summary | None = None
) -> list[list[Support]]:
    """For each sentence, its supports, the largest first; none if it rests on nothing."""
    if summary.indices is not None:
        return [[Support(index, 1.0)] for index in summary.indices]
    index = _index(tuple(each.text for each in given), language)
    return [index.supports(sentence) for sentence in summary.sentences]


class _Match(NamedTuple):
    position: int
    words: set[int]
    """The positions in the summary sentence that it explains."""
    pairs: list[int]
    """The positions that it has side by side with the next."""


class _Index:
    def __init__(self, source: Sequence[str], language: str) -> None:
        self._language = get_language(language)
        self._positions: dict[str, int] = {}
        for position, text in enumerate(source):
            self._positions.setdefault(text, position)
        self._size = len(source)

    def supports(self, sentence: str) -> list[Support]:
        if sentence in self._positions:
            return [Support(self._positions[sentence], 1.0)]
        terms = [self._respelt(term) for term in self._language.terms(sentence)]
        weights = [self._language.idf(term) + _BASE_WEIGHT for term in terms]
        left = set(range(len(terms)))
        explained = Counter[int]()
        while len(explained) < _MOST_SUPPORTS and (match := self._best(terms, weights, left)):
            explained[match.position] += len(match.words)
            left -= match.words
        if sum(weights[at] for at in left) > (1 - _LEAST_EXPLAINED) * sum(weights):
            return []
        return [
            Support(position, words / len(terms)) for position, words in explained.most_common()
        ]

    def _best(self, terms: list[str], weights: list[float], left: set[int]) -> _Match | None:
        def merit(match: _Match) -> float:
            unused = len(self._terms[match.position]) - len(match.words)
            explained = sum(weights[at] for at in match.words)
            return explained + _PAIR_WEIGHT * len(match.pairs) - _UNUSED_WORD_COST * unused

        def is_beyond_chance(match: _Match) -> bool:
            content = {at for at in match.words if terms[at] not in self._language.stop_words}
            has_phrase = any(at in content or at + 1 in content for at in match.pairs)
            is_most = sum(weights[at] for at in match.words) >= _MOST_OF_IT * sum(weights)
            return is_most or len({terms[at] for at in content}) + has_phrase >= 3

        candidates = self._candidates({terms[at]: weights[at] for at in sorted(left)})
        matches = [self._match(position, terms, left) for position in candidates]
        return max(filter(is_beyond_chance, matches), key=merit, default=None)

    def _candidates(self, weights: dict[str, float]) -> list[int]:
        held = np.zeros(self._size)
        for term, weight in weights.items():
            if term in self._holders:
                held[self._holders[term]] += weight
        positions = np.flatnonzero(held)
        merits = held[positions] - _UNUSED_WORD_COST * self._lengths[positions]
        return positions[np.argsort(-merits, kind="stable")[:_CANDIDATES]].tolist()

    def _match(self, position: int, terms: list[str], left: set[int]) -> _Match:
        their_pairs, unused = set(pairwise(self._terms[position])), Counter(self._terms[position])
        pairs = [at for at in left if at + 1 in left and (terms[at], terms[at + 1]) in their_pairs]
        paired = {*pairs, *(at + 1 for at in pairs)}
        words = set()
        for at in [*sorted(paired), *sorted(left - paired)]:
            if unused.get(terms[at]):
                unused[terms[at]] -= 1
                words.add(at)
        return _Match(position, words, pairs)

    def _respelt(self, term: str) -> str:
        """As the input has it, where the writer mended a garbled word or garbled a whole one."""
        if term in self._holders or len(term) < _SHORTEST_MISSPELT or not term.isalpha():
            return term
        nearest = process.extractOne(
            term, self._vocabulary, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS
        )
        return nearest[0] if nearest else term

    @cached_property
    def _terms(self) -> dict[int, list[str]]:
        return {position: self._language.terms(text) for text, position in self._positions.items()}

    @cached_property
    def _lengths(self) -> np.ndarray:
        return np.array([len(self._terms.get(position, ())) for position in range(self._size)])

    @cached_property
    def _holders(self) -> dict[str, np.ndarray]:
        holders = defaultdict(list)
        for position, terms in self._terms.items():
            for term in dict.fromkeys(terms):
                holders[term].append(position)
        return {term: np.array(positions) for term, positions in holders.items()}

    @cached_property
    def _vocabulary(self) -> list[str]:
        return list(self._holders)


_index = lru_cache(maxsize=4)(_Index)
