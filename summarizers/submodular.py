"""Lin and Bilmes: saturated coverage plus a reward for drawing on many clusters."""

from collections.abc import Hashable, Iterator
from itertools import chain, pairwise

import numpy as np
from scipy import sparse

from summarizers.budget import Budget
from summarizers.extract import Extract
from summarizers.selection import rank, take
from summarizers.text.analysis import scale_columns, unit_rows
from summarizers.text.source import Source

_KMEANS_STEPS = 10
_BLOCK_ROWS = 128
_DECIMALS = 10
_ROUNDING = 1e-9


def summarize(
    source: Source,
    budget: Budget,
    saturation: float,
    diversity: float,
    clusters: float,
    exponent: float,
) -> Extract:
    vectors = topic_vectors(source)
    labels = cluster(vectors, source.copies, max(1, round(clusters * len(source))))
    # Under a budget in sentences, every sentence costs the same.
    costs = np.maximum(source.distinct.lengths, 1) ** (exponent if budget.words else 0.0)
    order = _greedy(source, vectors, labels, costs, saturation / len(source), diversity)
    return Extract(take(source, order, budget))


def topic_vectors(source: Source) -> sparse.csr_array:
    """Unit rows of words and bigrams, with IDF over the topic's own sentences.

    On DUC 2003 this scores well above the shared vectors, whose IDF is the language's.
    """
    columns: dict[Hashable, int] = {}
    held = [
        [columns.setdefault(gram, len(columns)) for gram in (*terms, *pairwise(terms))]
        for terms in source.distinct.terms
    ]
    indices = np.fromiter(chain.from_iterable(held), dtype=np.int64)
    starts = np.cumsum([0, *map(len, held)])
    counts = sparse.csr_array((np.ones(len(indices)), indices, starts), (len(held), len(columns)))
    counts.sum_duplicates()
    idf = np.log((len(source) + 1) / (source.copies @ counts.sign()))
    return unit_rows(scale_columns(counts, idf))


def cluster(vectors: sparse.csr_array, copies: np.ndarray, count: int) -> np.ndarray:
    """Each row's cluster by spherical k-means, started from rows drawn with a fixed seed."""
    size = vectors.shape[0]
    if count >= size:
        return np.arange(size)
    starts = np.random.default_rng(0).choice(size, count, replace=False, p=copies / copies.sum())
    labels = _nearest(vectors, vectors[starts])
    for _ in range(_KMEANS_STEPS):
        members = sparse.csr_array((copies, (labels, np.arange(size))), shape=(count, size))
        previous, labels = labels, _nearest(vectors, unit_rows(members @ vectors))
        if np.array_equal(previous, labels):
            break
    return labels


def _nearest(vectors: sparse.csr_array, centres: sparse.csr_array) -> np.ndarray:
    transposed, step = centres.T.tocsr(), 8 * _BLOCK_ROWS
    blocks = (vectors[start : start + step] for start in range(0, vectors.shape[0], step))
    return np.concatenate(
        [(block @ transposed).toarray().round(_DECIMALS).argmax(axis=1) for block in blocks]
    )


def _greedy(
    source: Source,
    vectors: sparse.csr_array,
    labels: np.ndarray,
    costs: np.ndarray,
    alpha: float,
    diversity: float,
) -> Iterator[int]:
    transposed = vectors.T.tocsr()
    totals = vectors @ (source.copies @ vectors)
    rewards = totals / len(source)
    room = alpha * totals
    earned = np.zeros(labels.max() + 1)
    # Coverage gains only fall, so an old one is a bound, and few need working out again.
    coverage = totals.copy()
    is_free = np.ones(len(source), dtype=bool)
    while is_free.any():
        variety = diversity * (np.sqrt(earned[labels] + rewards) - np.sqrt(earned[labels]))
        free_rows = np.unique(source.rows[is_free])
        bounds = (coverage + variety) / costs
        by_bound = free_rows[np.argsort(-bounds[free_rows], kind="stable")]
        gains = np.full(len(costs), -np.inf)
        for start in range(0, len(by_bound), _BLOCK_ROWS):
            block = by_bound[start : start + _BLOCK_ROWS]
            if bounds[block[0]] < gains.max() * (1 - _ROUNDING):
                break
            cosines = (vectors[block] @ transposed).toarray()
            coverage[block] = np.minimum(cosines, room) @ source.copies
            gains[block] = (coverage[block] + variety[block]) / costs[block]
        index = rank(source, np.where(is_free, gains[source.rows], -np.inf))[0]
        yield index
        is_free[index] = False
        row = source.rows[index]
        room = np.maximum(room - (vectors[[row]] @ transposed).toarray()[0], 0)
        earned[labels[row]] += rewards[row]
