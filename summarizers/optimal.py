"""Zopf's greedy oracle: the one system that may ask how well a summary scores."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from summarizers.budget import Budget
from summarizers.extract import Extract
from summarizers.selection import best, take
from summarizers.text.source import Source

Gauge = Callable[[str, Sequence[str], Sequence[str]], Sequence[float]]
"""(metric, chosen sentences, candidates) to the recall that each candidate would bring about."""


def summarize(source: Source, budget: Budget, objective: str, gauge: Gauge) -> Extract:
    def greedy() -> Iterator[int]:
        texts = source.distinct.texts
        chosen: list[str] = []
        remaining = list(range(len(texts)))
        while remaining:
            recalls = gauge(objective, chosen, [texts[row] for row in remaining])
            row = remaining.pop(best(np.array(recalls, dtype=float)))
            chosen.append(texts[row])
            yield int(source.first_index[row])

    return Extract(take(source, greedy(), budget))
