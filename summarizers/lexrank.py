"""MEAD's LexRank: PageRank over IDF cosines, with its length gate and redundancy filter."""

import numpy as np
from scipy import sparse

from summarizers.budget import Budget
from summarizers.errors import InputError
from summarizers.extract import Extract
from summarizers.pagerank import pagerank
from summarizers.selection import MEAD_MAX_COSINE, MEAD_MIN_WORDS, rank, take_gated
from summarizers.text.source import Source

MAX_THRESHOLD_SENTENCES = 10_000
_BLOCK_ROWS = 500
# Words in nearly every document have an IDF near 0; links this weak would be rounding noise.
_WEAKEST_WEIGHT = 1e-4


def scores(source: Source, threshold: float = 0.0) -> np.ndarray:
    vectors = source.distinct.vectors
    if threshold:
        links = _links_above(vectors, threshold)
        return pagerank(links.dot, links.diagonal(), source.copies)[source.rows]
    # Two sparse products stand for the cosine matrix, which is never built.
    shared = _without_private_terms(vectors, source.copies)
    transposed = shared.T.tocsr()
    self_links = shared.power(2).sum(axis=1)
    return pagerank(lambda x: shared @ (transposed @ x), self_links, source.copies)[source.rows]


def summarize(source: Source, budget: Budget, threshold: float) -> Extract:
    ranking = rank(source, scores(source, threshold))
    return Extract(
        take_gated(source, ranking, budget, min_words=MEAD_MIN_WORDS, max_cosine=MEAD_MAX_COSINE)
    )


def _without_private_terms(vectors: sparse.csr_array, copies: np.ndarray) -> sparse.csr_array:
    """A term of one sentence adds only to its self-link, where it would drown the weak links."""
    holders = np.bincount(
        vectors.indices, np.repeat(copies, np.diff(vectors.indptr)), vectors.shape[1]
    )
    shared = vectors.copy()
    shared.data *= (holders[shared.indices] > 1) & (shared.data > _WEAKEST_WEIGHT)
    shared.eliminate_zeros()
    return shared


def _links_above(vectors: sparse.csr_array, threshold: float) -> sparse.csr_array:
    size = vectors.shape[0]
    if size > MAX_THRESHOLD_SENTENCES:
        raise InputError(
            f"lexrank with a threshold takes at most {MAX_THRESHOLD_SENTENCES:,} distinct "
            f"sentences a topic; this one has {size:,}."
        )
    transposed = vectors.T.tocsr()
    blocks = [
        vectors[start : start + _BLOCK_ROWS] @ transposed > threshold
        for start in range(0, size, _BLOCK_ROWS)
    ]
    return sparse.vstack(blocks, format="csr").astype(float)
