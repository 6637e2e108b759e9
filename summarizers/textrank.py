"""TextRank: PageRank over the words that sentences share, scaled by their lengths."""

import numpy as np
from scipy import sparse

from summarizers.budget import Budget
from summarizers.extract import Extract
from summarizers.pagerank import pagerank
from summarizers.selection import rank, take
from summarizers.text.source import Source


def scores(source: Source) -> np.ndarray:
    counts = source.distinct.content_counts
    lengths, length_class = np.unique(np.maximum(counts.sum(axis=1), 1), return_inverse=True)
    # Two sentences of one word each would divide by zero.
    scales = 1 / np.maximum(np.add.outer(np.log(lengths), np.log(lengths)), np.log(2))

    holds = counts.sign()
    shared = holds[:, np.flatnonzero(source.copies @ holds > 1)]
    shared_words = np.diff(shared.indptr)
    # A link depends only on shared words and two lengths. With a column for each word at each
    # length, three small products stand for the matrix of links, which is never built.
    columns = shared.indices * len(lengths) + np.repeat(length_class, shared_words)
    by_length = sparse.csr_array(
        (shared.data, columns, shared.indptr), (shared.shape[0], shared.shape[1] * len(lengths))
    )
    transposed = by_length.T

    def link(ranks: np.ndarray) -> np.ndarray:
        return by_length @ ((transposed @ ranks).reshape(-1, len(lengths)) @ scales).ravel()

    self_links = shared_words * scales.diagonal()[length_class]
    return pagerank(link, self_links, source.copies)[source.rows]


def summarize(source: Source, budget: Budget) -> Extract:
    return Extract(take(source, rank(source, scores(source)), budget))
