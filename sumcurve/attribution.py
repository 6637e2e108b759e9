"""Links each sentence of a summary to the input sentences that it rests on.

A written sentence is covered greedily: the input sentence that holds most of its rare words and
word pairs comes first, and others follow while they explain a phrase of what is left. A link
to injected text blames the noise, so it needs wording that the topic's own text does not have.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from sumcurve.noise.model import INJECTED, Sentence
from sumcurve.summary import Summary
from summarizers.text.language import get_language

ATTRIBUTION_VERSION = 2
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
# Injected text must give this many words and pairs that are foreign to the topic, or nearly all.
_LEAST_FOREIGN = 4
_NEARLY_ALL = 0.7
_LEAST_LIKENESS = 80
_SHORTEST_MISSPELT = 5


class Support(NamedTuple):
    position: int
    """An index into the input's sentences. Of exact copies, the first that was not injected."""
    share: float
    """Of the summary sentence's words. A sentence's shares add up to 1 at most."""


def attribute(
    summary: Summary, given: Sequence[Sentence], language: str, clean: Summary | None = None
) -> list[list[Support]]:
    """For each sentence, its supports, the largest first; none if it rests on nothing.

    A written sentence that the `clean` summary has too was not taken from injected text.
    """
    if summary.indices is not None:
        return [[Support(index, 1.0)] for index in summary.indices]
    index, words = _index(tuple(given), language), get_language(language).words
    unchanged = [words(sentence) for sentence in clean.sentences] if clean else []
    return [index.supports(text, own_only=words(text) in unchanged) for text in summary.sentences]


class _Match(NamedTuple):
    position: int
    words: set[int]
    """The positions in the summary sentence that it explains."""
    pairs: list[int]
    """The positions that it has side by side with the next."""


class _Index:
    def __init__(self, given: Sequence[Sentence], language: str) -> None:
        self._language = get_language(language)
        self._size = len(given)
        self._is_own = np.array([each.origin != INJECTED for each in given], dtype=bool)
        self._positions: dict[str, int] = {}
        for position in np.argsort(~self._is_own, kind="stable").tolist():
            self._positions.setdefault(given[position].text, position)

    def supports(self, sentence: str, own_only: bool) -> list[Support]:
        position = self._positions.get(sentence)
        if position is not None and (self._is_own[position] or not own_only):
            return [Support(position, 1.0)]
        terms = [self._respelt(term) for term in self._language.terms(sentence)]
        weights = [self._language.idf(term) + _BASE_WEIGHT for term in terms]
        left = set(range(len(terms)))
        explained = Counter[int]()
        while len(explained) < _MOST_SUPPORTS:
            if not (match := self._best(terms, weights, left, own_only)):
                break
            explained[match.position] += len(match.words)
            left -= match.words
        if sum(weights[at] for at in left) > (1 - _LEAST_EXPLAINED) * sum(weights):
            return []
        return [
            Support(position, words / len(terms)) for position, words in explained.most_common()
        ]

    def _best(
        self, terms: list[str], weights: list[float], left: set[int], own_only: bool
    ) -> _Match | None:
        def merit(match: _Match) -> float:
            unused = len(self._terms[match.position]) - len(match.words)
            explained = sum(weights[at] for at in match.words)
            return explained + _PAIR_WEIGHT * len(match.pairs) - _UNUSED_WORD_COST * unused

        def is_beyond_chance(match: _Match) -> bool:
            content = {at for at in match.words if terms[at] not in self._language.stop_words}
            words = {terms[at] for at in content}
            has_phrase = any(at in content or at + 1 in content for at in match.pairs)
            share = sum(weights[at] for at in match.words) / sum(weights)
            if share < _MOST_OF_IT and len(words) + has_phrase < 3:
                return False
            if self._is_own[match.position]:
                return True
            pairs = {(terms[at], terms[at + 1]) for at in match.pairs}
            foreign = len((words | pairs) - self._own_wording)
            if share >= _NEARLY_ALL:
                return foreign > 0
            return foreign >= _LEAST_FOREIGN and (bool(pairs) or share >= _MOST_OF_IT)

        candidates = self._candidates({terms[at]: weights[at] for at in sorted(left)}, own_only)
        matches = [self._match(position, terms, left) for position in candidates]
        return max(filter(is_beyond_chance, matches), key=merit, default=None)

    def _candidates(self, weights: dict[str, float], own_only: bool) -> list[int]:
        held = np.zeros(self._size)
        for term, weight in weights.items():
            if term in self._holders:
                held[self._holders[term]] += weight
        positions = np.flatnonzero(held * self._is_own if own_only else held)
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
    def _own_wording(self) -> set[str | tuple[str, str]]:
        """The terms, and the pairs of terms, of all that was not injected."""
        own = [terms for position, terms in self._terms.items() if self._is_own[position]]
        return {*chain.from_iterable(own), *chain.from_iterable(map(pairwise, own))}

    @cached_property
    def _lengths(self) -> np.ndarray:
        return np.array([len(self._terms.get(position, ())) for position in range(self._size)])

    @cached_property
    def _holders(self) -> dict[str, list[int]]:
        holders = defaultdict(list)
        for position, terms in self._terms.items():
            for term in dict.fromkeys(terms):
                holders[term].append(position)
        return dict(holders)

    @cached_property
    def _vocabulary(self) -> list[str]:
        return list(self._holders)


_index = lru_cache(maxsize=4)(_Index)
