"""MEAD's default: closeness to the topic's centroid, plus position."""

import numpy as np

from summarizers.budget import Budget
from summarizers.extract import Extract
from summarizers.selection import MEAD_MAX_COSINE, MEAD_MIN_WORDS, rank, take_gated
from summarizers.text.source import Source

_MIN_VALUE = 3
_WORDS_PER_DOCUMENT = 8


def scores(source: Source) -> np.ndarray:
    distinct, documents = source.distinct, len(source.documents)
    values = (source.copies @ distinct.counts) / documents * distinct.idf
    size = max(int((values > _MIN_VALUE).sum()), _WORDS_PER_DOCUMENT * documents)
    values[np.argsort(-values, kind="stable")[size:]] = 0
    closeness = distinct.counts @ values
    return closeness[source.rows] / (closeness.max() or 1) + 1 / np.sqrt(source.positions + 1)


def summarize(source: Source, budget: Budget) -> Extract:
    ranking = rank(source, scores(source))
    return Extract(
        take_gated(source, ranking, budget, min_words=MEAD_MIN_WORDS, max_cosine=MEAD_MAX_COSINE)
    )
