"""How much of the clean source's important content a summary has inside its budget.

A word's importance grows with how often the source has it, how rare it is in the language, and
how early it first comes. The weights were chosen on DialSummEval and REALSumm.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from heapq import nlargest
from itertools import pairwise
from typing import Any

from sumcurve.backends.component import text_versions
from sumcurve.metrics.budget import within_budget
from sumcurve.metrics.metric import Metric
from sumcurve.metrics.scorer import Reads, Scorer, Subject, Values
from summarizers.budget import Budget
from summarizers.text.language import Language, get_language
from summarizers.text.words import word_count

_ABOUT = (
    "How much of the clean source's important content a summary has inside the budget; "
    "it favours the source's own wording, and does not see whether a statement is true."
)
# After this many content words of a document, a new word's weight has fallen to 0.71.
_OPENING = 50
# Someone who says these this often in the first 100 words is greeting, not giving the gist.
_SPEAKERS_WORDS = frozenset({"i", "me", "my", "we", "our", "you", "your"})
_GREETING_WORDS, _GREETING_SIGNS = 100, 3
# What a word earns without any of the neighbours that it has in the source.
_OUT_OF_CONTEXT = 0.3
# A summary may be this much terser than its source before it counts as a list of keywords.
_TERSEST, _FREE_WORDS = 4, 4
_MOST_CONTENT_PER_STOP_WORD = 10
# Copied words say something from this many in a row, even if cut out of the middle of a clause.
_SHORTEST_PASSAGE = 10
# A sentence with under one content word of its own in this many is only copied.
_WORDS_PER_OWN_WORD = 20
# Of a sound summary's words, this share may be in scraps of the source.
_USUAL_SCRAPS = 0.2
_CLAUSE_END = re.compile(r"[,;:.!?]\s|[，、；。！？]")


class Coverage(Scorer):
    version = 2
    reads = frozenset({Reads.SOURCE, Reads.BUDGET})

    @property
    def metrics(self) -> list[Metric]:
        return [Metric(self.spec.key, _ABOUT, f"version {self.version}")]

    def versions(self) -> list[Any]:
        return [*super().versions(), text_versions()]

    def score(self, subject: Subject) -> Values:
        content = _content_of(tuple(map(tuple, subject.source)), subject.language)
        if not content.weights:
            return Values({})
        return self.single(content.coverage(subject.credited, subject.budget.rough_words))


class _Content:
    def __init__(self, documents: Sequence[Sequence[str]], code: str) -> None:
        self._language = language = get_language(code)
        self._sentences = frozenset(sentence for document in documents for sentence in document)
        self._neighbours: set[tuple[str, str]] = set()
        counts, earliness, stop_words = Counter[str](), dict[str, float](), 0
        for document in documents:
            position, is_talk = 0, _opens_with_a_greeting(document, language)
            for sentence in document:
                terms = self._content_terms(sentence)
                stop_words += len(language.words(sentence)) - len(terms)
                counts.update(terms)
                self._neighbours.update(_near_pairs(terms))
                for term in terms:
                    early = 1 if is_talk else (1 + position / _OPENING) ** -0.5
                    earliness[term] = max(early, earliness.get(term, 0))
                    position += 1
        self.weights = {
            term: math.log1p(count) * math.sqrt(language.idf(term) + 0.3) * earliness[term]
            for term, count in counts.items()
        }
        # A source that is itself no prose, such as a log, sets no standard.
        is_prose = stop_words * _MOST_CONTENT_PER_STOP_WORD > counts.total()
        self._content_per_stop_word = max(1, counts.total() / stop_words) if is_prose else None

    def coverage(self, sentences: Sequence[str], room: int) -> float:
        """Cutting up the source's wording gains nothing."""
        if not (reworded := [each for each in sentences if each not in self._sentences]):
            return self._share(sentences, room)
        code = self._language.code
        length = max(1, sum(word_count(each, code) for each in sentences))
        scraps = min(1, sum(map(self._copies.scrap_words, reworded)) / length)
        # The small words that were dropped from a copy take their room all the same.
        restored = length + sum(map(self._copies.dropped_words, reworded))
        if restored > max(room, length):
            kept = math.ceil(length * max(room, length) / restored)
            sentences = within_budget(sentences, Budget(words=kept), code)
        return self._share(sentences, room) * min(1, (1 - scraps) / (1 - _USUAL_SCRAPS))

    def _share(self, sentences: Sequence[str], room: int) -> float:
        """Of the weight of the `room` most important words."""
        credit: dict[str, float] = {}
        for terms in map(self._content_terms, sentences):
            pairs = self._neighbours.intersection(_near_pairs(terms))
            in_context = {term for pair in pairs for term in pair}
            for term in terms:
                earned = 1 if term in in_context else _OUT_OF_CONTEXT
                credit[term] = max(earned, credit.get(term, 0))
        covered = sum(self.weights.get(term, 0) * earned for term, earned in credit.items())
        attainable = sum(nlargest(room, self.weights.values()))
        return min(1.0, covered / attainable) * self._prose_share(sentences, len(credit), room)

    @cached_property
    def _copies(self) -> "_Copies":
        return _Copies(self._sentences, self._language)

    def _prose_share(self, sentences: Sequence[str], distinct: int, room: int) -> float:
        """1 for prose and for terse notes, and near 0 for a list of keywords.

        Prose has many different stop words, and they take up some of its room.
        """
        language, ratio = self._language, self._content_per_stop_word
        if ratio is None or not distinct:
            return 1.0
        stop_words = language.stop_words.intersection(language.words(" ".join(sentences)))
        carried = min(_TERSEST * ratio * len(stop_words), room * ratio / (1 + ratio))
        return min(1.0, (_FREE_WORDS + carried) / distinct)

    def _content_terms(self, sentence: str) -> list[str]:
        language = self._language
        return [term for term in language.terms(sentence) if term not in language.stop_words]


class _Copies:
    """How a sentence has cut up the source's wording."""

    def __init__(self, sentences: frozenset[str], language: Language) -> None:
        self._language = language
        self._trigrams: set[tuple[str, ...]] = set()
        self._starts: set[tuple[str, ...]] = set()
        self._ends: set[tuple[str, ...]] = set()
        self._distances: dict[tuple[str, str], int] = {}
        for sentence in sentences:
            clauses = [tuple(language.words(part)) for part in _CLAUSE_END.split(sentence)]
            self._starts.update(clause[:2] for clause in clauses)
            self._ends.update(clause[-2:] for clause in clauses)
            words = [word for clause in clauses for word in clause]
            self._trigrams.update(zip(words, words[1:], words[2:], strict=False))
            for pair, distance in self._content_pairs(words):
                self._distances[pair] = min(distance, self._distances.get(pair, distance))

    def scrap_words(self, sentence: str) -> int:
        """If it is only copied: its words in short runs that begin and end inside a clause."""
        words = tuple(self._language.words(sentence))
        scraps = own = start = 0
        while start < len(words):
            last = start
            while words[last : last + 3] in self._trigrams:
                last += 1
            run = words[start : last + 2] if last > start else words[start : start + 1]
            if len(run) == 1:
                own += run[0] not in self._language.stop_words
            elif run[:2] not in self._starts and run[-2:] not in self._ends:
                scraps += len(run) if len(run) < _SHORTEST_PASSAGE else 0
            start += len(run)
        return scraps if own * _WORDS_PER_OWN_WORD <= len(words) else 0

    def dropped_words(self, sentence: str) -> int:
        """The stop words that the source has between two words, and the sentence has not."""
        pairs = self._content_pairs(self._language.words(sentence))
        return sum(max(0, self._distances.get(pair, 0) - distance) for pair, distance in pairs)

    def _content_pairs(self, words: Sequence[str]) -> Iterator[tuple[tuple[str, str], int]]:
        places = [n for n, word in enumerate(words) if word not in self._language.stop_words]
        for first, second in pairwise(places):
            yield (words[first], words[second]), second - first


_content_of = lru_cache(maxsize=4)(_Content)


def _near_pairs(terms: list[str]) -> Iterator[tuple[str, str]]:
    """In their order, with at most one word between them."""
    for distance in (1, 2):
        yield from zip(terms, terms[distance:], strict=False)


def _opens_with_a_greeting(document: Sequence[str], language: Language) -> bool:
    opening = language.words(" ".join(document[:_GREETING_WORDS]))[:_GREETING_WORDS]
    signs = sum(word in _SPEAKERS_WORDS for word in opening)
    return language.code == "en" and signs >= _GREETING_SIGNS
