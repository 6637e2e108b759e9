"""Maximal marginal relevance, with the whole topic in place of a query."""

from collections.abc import Iterator

import numpy as np

from summarizers.budget import Budget
from summarizers.extract import Extract
from summarizers.selection import rank, take
from summarizers.text.source import Source


def summarize(source: Source, budget: Budget, relevance: float) -> Extract:
    return Extract(take(source, _greedy(source, relevance), budget))


def _greedy(source: Source, relevance: float) -> Iterator[int]:
    distinct = source.distinct
    topic = (source.copies @ distinct.counts) * distinct.idf
    to_topic = distinct.vectors @ topic / (np.linalg.norm(topic) or 1)
    to_chosen = np.zeros(len(distinct))
    is_free = np.ones(len(source), dtype=bool)
    while is_free.any():
        margins = relevance * to_topic - (1 - relevance) * to_chosen
        index = rank(source, np.where(is_free, margins[source.rows], -np.inf))[0]
        yield index
        is_free[index] = False
        to_chosen = np.maximum(to_chosen, distinct.cosines(source.rows[index]))
