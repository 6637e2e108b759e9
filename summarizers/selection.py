"""The step that systems share: from a ranking to a summary that fills the budget."""

from collections.abc import Iterable, Sequence

import numpy as np

from summarizers.budget import Budget
from summarizers.text.source import Source
from summarizers.text.words import word_count

MEAD_MIN_WORDS = 9
MEAD_MAX_COSINE = 0.7
# Scores this close are ties, so that rounding in a sum never decides a summary.
_DECIMALS = 11


def settle(scores: np.ndarray) -> np.ndarray:
    """Scores on a common scale, with rounding noise removed."""
    finite = np.abs(scores[np.isfinite(scores)])
    return np.round(scores / (finite.max(initial=0.0) or 1.0), _DECIMALS)


def rank(source: Source, *scores: np.ndarray) -> list[int]:
    """Indices, best first, by one score for each index. Later scores, then content, break ties."""
    keys = [-settle(np.asarray(score, dtype=float)) for score in reversed(scores)]
    return np.lexsort([source.rows, *keys]).tolist()


def best(scores: np.ndarray) -> int:
    """The place of the highest score; the first of those tied."""
    return int(np.argmax(settle(scores)))


def take(source: Source, order: Iterable[int], budget: Budget) -> list[int]:
    """Indices from `order` until the budget is reached. Asks a generator for no more than that."""
    chosen: list[int] = []
    words = 0
    for index in order:
        chosen.append(int(index))
        words += word_count(source.sentences[index], source.language)
        if budget.is_reached(words=words, sentences=len(chosen)):
            break
    return chosen


def take_gated(
    source: Source,
    ranking: Sequence[int],
    budget: Budget,
    *,
    min_words: int = 0,
    max_cosine: float | None = None,
) -> list[int]:
    """`take`, skipping short sentences and those too like a chosen one.

    If that leaves the budget unfilled, the length gate gives way first, and then the filter.
    """

    def admitted() -> Iterable[int]:
        distinct, rows = source.distinct, source.rows.tolist()
        is_short = distinct.lengths < min_words
        is_redundant = np.zeros(len(distinct), dtype=bool)
        taken: set[int] = set()
        for gate, redundancy_filter in ((True, True), (False, True), (False, False)):
            for index in ranking:
                row = rows[index]
                barred = (gate and is_short[row]) or (redundancy_filter and is_redundant[row])
                if barred or index in taken:
                    continue
                taken.add(index)
                yield index
                if max_cosine is not None:
                    is_redundant |= distinct.cosines(row) >= max_cosine
                    is_redundant[row] = True

    return take(source, admitted(), budget)
