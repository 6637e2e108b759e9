"""Ribeiro et al. 2013: passages ranked by the support sets that hold them, and by key phrases."""

from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from summarizers.budget import Budget
from summarizers.extract import Extract
from summarizers.keyphrases.extraction import (
    UNSUPERVISED_WARNING,
    KeyPhrase,
    choose_extractor,
    extract,
)
from summarizers.selection import rank, take
from summarizers.support_sets import support_sets
from summarizers.text.analysis import scale_columns, unit_rows
from summarizers.text.source import Source

_VOTES: WeakKeyDictionary[Source, dict[tuple[str, float], np.ndarray]] = WeakKeyDictionary()


def plain(source: Source, budget: Budget, support: str, share: float) -> Extract:
    ranking = rank(source, votes(source, support, share), _summed_similarity(source))
    return Extract(take(source, ranking, budget))


def with_phrases_as_passages(
    source: Source, budget: Budget, phrases: int, support: str, share: float, extractor: Path | None
) -> Extract:
    """KP: the phrases follow the sentences as passages, but cannot be chosen."""
    found, warnings = _key_phrases(source, phrases, extractor)
    vectors = sparse.vstack([source.distinct.vectors, _vectors(source, found)], format="csr")
    rows = np.append(source.rows, len(source.distinct) + np.arange(len(found)))
    sets = support_sets(vectors, rows, support, share, watch=len(found))
    similarity = (vectors @ (np.bincount(rows) @ vectors))[source.rows]
    indices = take(source, rank(source, sets.votes[: len(source)], similarity), budget)
    return _explained(indices, found, sets.watched[:, indices], warnings)


def with_phrase_holders_only(
    source: Source, budget: Budget, phrases: int, support: str, share: float, extractor: Path | None
) -> Extract:
    """OKP: passages without a key phrase leave the sets, and serve only to fill the budget."""
    found, warnings = _key_phrases(source, phrases, extractor)
    holds = _holders(source, found)
    is_holder = holds.sum(axis=0)[source.rows] > 0
    ranking = rank(source, is_holder, votes(source, support, share), _summed_similarity(source))
    indices = take(source, ranking, budget)
    return _explained(indices, found, holds[:, source.rows[indices]], warnings)


def with_confidence_weights(
    source: Source, budget: Budget, phrases: int, support: str, share: float, extractor: Path | None
) -> Extract:
    """CKP: a passage's votes are multiplied by the summed confidence of the phrases it holds."""
    found, warnings = _key_phrases(source, phrases, extractor)
    weights = np.zeros(len(source.distinct))
    for phrase in found:
        weights[phrase.rows] += phrase.confidence
    counted = votes(source, support, share)
    ranking = rank(source, weights[source.rows] * counted, counted, _summed_similarity(source))
    indices = take(source, ranking, budget)
    return _explained(indices, found, _holders(source, found)[:, source.rows[indices]], warnings)


def votes(source: Source, support: str, share: float) -> np.ndarray:
    """For each index, the number of support sets that hold it. Three of the systems share this."""
    known = _VOTES.setdefault(source, {})
    if (support, share) not in known:
        sets = support_sets(source.distinct.vectors, source.rows, support, share)
        known[support, share] = sets.votes
    return known[support, share]


def _summed_similarity(source: Source) -> np.ndarray:
    vectors = source.distinct.vectors
    return (vectors @ (source.copies @ vectors))[source.rows]


def _key_phrases(
    source: Source, count: int, folder: Path | None
) -> tuple[list[KeyPhrase], list[str]]:
    extractor = choose_extractor(source.language, folder)
    return extract(source, count, extractor), [] if extractor else [UNSUPERVISED_WARNING]


def _vectors(source: Source, phrases: list[KeyPhrase]) -> sparse.csr_array:
    vocabulary = source.distinct.vocabulary
    entries = [
        (row, vocabulary[term])
        for row, phrase in enumerate(phrases)
        for term in phrase.terms
        if term in vocabulary
    ]
    rows, columns = np.array(entries, dtype=np.int64).reshape(-1, 2).T
    counts = sparse.csr_array(
        (np.ones(len(rows)), (rows, columns)), (len(phrases), len(vocabulary))
    )
    return unit_rows(scale_columns(counts, source.distinct.idf))


def _holders(source: Source, phrases: list[KeyPhrase]) -> np.ndarray:
    """Phrases by rows."""
    holds = np.zeros((len(phrases), len(source.distinct)), dtype=bool)
    for number, phrase in enumerate(phrases):
        holds[number, phrase.rows] = True
    return holds


def _explained(
    indices: list[int], phrases: list[KeyPhrase], supports: np.ndarray, warnings: list[str]
) -> Extract:
    """`supports` is phrases by chosen sentences."""
    listed = [(phrase.text, phrase.confidence) for phrase in phrases]
    reasons = [[listed[number] for number in np.flatnonzero(column)] for column in supports.T]
    return Extract(indices, reasons=reasons, phrases=listed, warnings=warnings)
