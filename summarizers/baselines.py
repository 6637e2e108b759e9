"""Random and Lead, as in MEAD: short sentences are skipped, and nothing filters repeats."""

from collections.abc import Iterator

import numpy as np

from summarizers.budget import Budget
from summarizers.extract import Extract
from summarizers.selection import MEAD_MIN_WORDS, take
from summarizers.text.source import Source
from summarizers.text.words import word_count


def random(source: Source, budget: Budget) -> Extract:
    order = np.random.default_rng(source.seed).permutation(len(source)).tolist()
    return Extract(take(source, _short_ones_last(source, order), budget))


def lead(source: Source, budget: Budget) -> Extract:
    """All first sentences, then all second ones."""
    order = np.argsort(source.positions, kind="stable").tolist()
    return Extract(take(source, _short_ones_last(source, order), budget))


def _short_ones_last(source: Source, order: list[int]) -> Iterator[int]:
    """Measures only the sentences that it reaches, so the baselines need no text analysis."""
    short = []
    for index in order:
        if word_count(source.sentences[index], source.language) < MEAD_MIN_WORDS:
            short.append(index)
        else:
            yield index
    yield from short
