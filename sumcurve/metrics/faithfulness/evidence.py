"""Finds the few passages of a source that a summary's sentence would have to rest on."""

from collections import defaultdict
from functools import lru_cache
from itertools import pairwise
from math import ceil, log

from sumcurve.metrics.clean_source import CleanSource
from summarizers.text.words import WORD

MOST_WORDS = 80
# Short evidence is filled up to this with its neighbours, which say who 'he' is.
_FILLED_WORDS = 50
_LONGEST_PASSAGE = 60
# A passage must add more than a common word or two.
_LEAST_GAIN = 0.04

Unit = str | tuple[str, str]


class Evidence:
    """An index of one source. What it finds is never longer than `MOST_WORDS`."""

    def __init__(self, source: CleanSource) -> None:
        self._language = source.language
        self._passages = [part for text in dict.fromkeys(source.sentences) for part in _cut(text)]
        self._lengths = [len(WORD.findall(passage)) for passage in self._passages]
        self._places: defaultdict[Unit, set[int]] = defaultdict(set)
        for place, passage in enumerate(self._passages):
            for unit in self._units(passage):
                self._places[unit].add(place)

    def of(self, sentence: str) -> list[str]:
        """In the source's order."""
        chosen = self._covering(sentence) or [0][: len(self._passages)]
        neighbours = [near for place in chosen for near in (place - 1, place + 1)]
        for place in neighbours:
            if self._fits(place, chosen):
                chosen.append(place)
        return [self._passages[place] for place in sorted(chosen)]

    def _covering(self, sentence: str) -> list[int]:
        """Each next passage has the most of what the chosen ones lack."""
        lacking = {
            unit: self._weight(unit) for unit in self._units(sentence) if unit in self._places
        }
        least = _LEAST_GAIN * sum(lacking.values())
        chosen: list[int] = []
        while True:
            gains: defaultdict[int, float] = defaultdict(float)
            for unit, weight in lacking.items():
                for place in self._places[unit]:
                    gains[place] += weight
            room = MOST_WORDS - self._length(chosen)
            fitting = [p for p, gain in gains.items() if gain > least and self._lengths[p] <= room]
            if not fitting:
                return chosen
            anchor = chosen[0] if chosen else 0
            best = max(fitting, key=lambda place: (gains[place], -abs(place - anchor), -place))
            chosen.append(best)
            lacking = {u: weight for u, weight in lacking.items() if best not in self._places[u]}

    def _units(self, text: str) -> list[Unit]:
        terms = self._language.terms(text)
        return [*terms, *pairwise(terms)]

    def _weight(self, unit: Unit) -> float:
        """Rare in the language, and rare in this source. A pair counts as half its rarer word."""
        idf = self._language.idf
        rarity = idf(unit) if isinstance(unit, str) else max(map(idf, unit)) / 2
        return rarity * log(1 + len(self._passages) / len(self._places[unit]))

    def _length(self, places: list[int]) -> int:
        return sum(self._lengths[place] for place in places)

    def _fits(self, place: int, chosen: list[int]) -> bool:
        is_new = 0 <= place < len(self._passages) and place not in chosen
        return is_new and self._length([*chosen, place]) <= _FILLED_WORDS


evidence_in = lru_cache(maxsize=4)(Evidence)


def _cut(sentence: str) -> list[str]:
    starts = [word.start() for word in WORD.finditer(sentence)]
    parts = ceil(len(starts) / _LONGEST_PASSAGE)
    cuts = [starts[len(starts) * part // parts] for part in range(1, parts)]
    return [sentence[start:end].strip() for start, end in pairwise([0, *cuts, len(sentence)])]
