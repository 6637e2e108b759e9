"""KL-Sum: add the sentence that brings the summary's word distribution nearest the topic's."""

from collections.abc import Iterator

import numpy as np

from summarizers.budget import Budget
from summarizers.extract import Extract
from summarizers.selection import rank, take
from summarizers.text.source import Source


def summarize(source: Source, budget: Budget, smoothing: float) -> Extract:
    return Extract(take(source, _greedy(source, smoothing), budget))


def _greedy(source: Source, smoothing: float) -> Iterator[int]:
    counts = source.distinct.content_counts
    lengths = counts.sum(axis=1)
    entry_rows = np.repeat(np.arange(len(lengths)), np.diff(counts.indptr))
    frequencies = source.copies @ counts
    topic = frequencies / (frequencies.sum() or 1)
    summary = smoothing * (frequencies > 0)
    is_free = np.ones(len(source), dtype=bool)
    while is_free.any():
        # The fall in KL(topic || summary): a sentence raises its own words and dilutes all.
        raised = topic[counts.indices] * np.log1p(counts.data / summary[counts.indices])
        diluted = np.log1p(lengths / (summary.sum() or 1))
        falls = np.bincount(entry_rows, raised, len(lengths)) - diluted
        # A sentence without content changes nothing, and would win once all others do harm.
        is_eligible = is_free & (lengths > 0)[source.rows]
        index = rank(source, np.where(is_eligible, falls[source.rows], -np.inf), is_free)[0]
        yield index
        is_free[index] = False
        entries = entry_rows == source.rows[index]
        summary[counts.indices[entries]] += counts.data[entries]
