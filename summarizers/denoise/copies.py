"""Sets of near-copies, and the best member of each, in time linear in the text."""

from itertools import chain

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel
from scipy import sparse

from summarizers.text.analysis import Analysis

# A sentence is compared only with the best few holders of each of its pairs of words.
_CHAMPIONS = 4
_SHARED_PAIRS = 0.2


def best_copies(distinct: Analysis, copies: np.ndarray, *likenesses: float) -> list[np.ndarray]:
    """For each likeness, ever looser: each row's best near-copy, which may be the row itself.

    Likeness is the share of two sentences' words that lie in their longest common subsequence.
    The best has the most word pairs that the text repeats. Changes differ from copy to copy, so
    that is usually the sentence which the others were made from.
    """
    spelled = [[distinct.vocabulary[term] for term in terms] for terms in distinct.terms]
    pairs = _pairs(spelled, len(distinct.vocabulary))
    agreement = (pairs @ np.log(copies @ pairs)).round(9)
    contenders = np.lexsort([-distinct.lengths, -agreement])
    best, found = np.arange(len(distinct)), []
    for likeness in likenesses:
        winners: dict[int, int] = {}
        for row, better in _alike(contenders, pairs, spelled, likeness):
            if better not in winners:
                winners.setdefault(row, better)
        contenders = contenders[~np.isin(contenders, list(winners))]
        found.append(best := np.array([winners.get(row, row) for row in best.tolist()]))
    return found


def _pairs(spelled: list[list[int]], size: int) -> sparse.csr_array:
    """Rows by pairs of neighbouring terms. A sentence's start and end count as a term."""
    terms = np.fromiter(chain([size], *([*row, size] for row in spelled)), dtype=np.int64)
    columns = np.unique(terms[:-1] * (size + 1) + terms[1:], return_inverse=True)[1]
    starts = np.cumsum([0, *(len(row) + 1 for row in spelled)])
    counts = sparse.csr_array((np.ones(len(columns)), columns, starts))
    counts.sum_duplicates()
    return counts.sign()


def _alike(
    ranked: np.ndarray, pairs: sparse.csr_array, spelled: list[list[int]], least: float
) -> list[list[int]]:
    """Rows, best first, each with the better rows that it nearly copies, likest first."""
    held = pairs[ranked]
    champions = held.tocsc()
    places = np.arange(champions.nnz) - np.repeat(champions.indptr[:-1], np.diff(champions.indptr))
    champions.data = (places < _CHAMPIONS).astype(float)
    champions.eliminate_zeros()
    shared = (held @ champions.T).tocoo()
    enough = _SHARED_PAIRS * np.diff(held.indptr)[shared.row]
    is_close = (shared.col < shared.row) & (shared.data >= enough)
    worse, better = shared.row[is_close], shared.col[is_close]
    texts = ([spelled[row] for row in ranked[side].tolist()] for side in (worse, better))
    likeness = process.cpdist(*texts, scorer=Indel.normalized_similarity, dtype=np.float64)
    order = np.lexsort([better, -likeness, worse])
    order = order[likeness[order].round(9) >= least]
    return np.column_stack([ranked[worse[order]], ranked[better[order]]]).tolist()
