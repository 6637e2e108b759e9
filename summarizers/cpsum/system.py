"""Equations 5 to 7: choose sentences greedily by their bigrams' importance in context."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np
from scipy import sparse

from summarizers.budget import Budget
from summarizers.cpsum.background import Background, open_background
from summarizers.cpsum.preferences import Preferences, Values
from summarizers.cpsum.training import first_pairs
from summarizers.errors import InputError
from summarizers.extract import Extract, WordImportance
from summarizers.selection import best, take
from summarizers.text.keys import bigram_keys, term_keys
from summarizers.text.language import Language
from summarizers.text.source import Source
from summarizers.text.words import chunks

THIN_OBSERVATIONS = 100
_FEW_KNOWN = 0.15
# The explanation grows with the square of the summary's length.
_MAX_EXPLAINED_STEPS = 30

_first_pairs = lru_cache(maxsize=1)(first_pairs)


def summarize(
    source: Source, budget: Budget, background: Path | None, pairs: int, context: bool, divisor: str
) -> Extract:
    if background is None:
        raise InputError("Outside a run, cpsum needs a trained background: cpsum:background=NAME.")
    learned = open_background(background)
    if 0 < pairs < len(learned):
        learned = _first_pairs(learned, pairs)
    summary = select(source, budget, learned, context, divisor)
    if pairs > len(learned):
        summary.warnings.append(f"The background has fewer than {pairs:,} pairs; all were used.")
    return summary


def select(
    source: Source, budget: Budget, background: Background, context: bool, divisor: str
) -> Extract:
    distinct = source.distinct
    bigrams = [bigram_keys(term_keys(terms)) for terms in distinct.terms]
    keys, columns = np.unique(np.concatenate(bigrams), return_inverse=True)
    starts = np.cumsum([0, *map(len, bigrams)])
    in_order = np.split(columns, starts[1:-1])
    counts = sparse.csr_array((np.ones(len(columns)), columns, starts), (len(distinct), len(keys)))
    lengths = np.array(list(map(len, distinct.terms)))

    preferences = Preferences(background, keys)
    copies = np.zeros(len(keys), dtype=np.int64)
    steps = [preferences.values(copies)]
    rows: list[int] = []

    def greedy() -> Iterator[int]:
        while len(rows) < len(distinct):
            importance, observed = steps[-1]
            size = counts @ observed if divisor == "observed" else lengths
            utilities = counts @ importance / size.clip(min=1)
            utilities[rows] = -np.inf
            rows.append(best(utilities))
            np.add.at(copies, in_order[rows[-1]], 1)
            steps.append(preferences.values(copies) if context else steps[0])
            yield int(source.first_index[rows[-1]])

    indices = take(source, greedy(), budget)
    explained = steps[: _MAX_EXPLAINED_STEPS + 1]
    is_thin = preferences.is_thin(THIN_OBSERVATIONS)
    return Extract(
        indices,
        importance=[
            _by_word(distinct.texts[row], distinct.language, in_order[row], explained, is_thin)
            for row in rows[:_MAX_EXPLAINED_STEPS]
        ],
        warnings=_warnings(source, background, steps[0]),
    )


def _by_word(
    sentence: str, language: Language, columns: np.ndarray, steps: list[Values], is_thin: np.ndarray
) -> WordImportance:
    """A word's importance is the mean over the observed bigrams that it is part of."""
    written = chunks(sentence, language.code)
    word_of_term = np.array(language.word_places(sentence), dtype=np.int64)
    touches = np.zeros((len(columns), len(written)))
    for side in (word_of_term[:-1], word_of_term[1:]):
        touches[np.arange(len(columns)), side] = 1
    values = []
    for importance, observed in steps:
        sums, sizes = importance[columns] @ touches, observed[columns] @ touches
        pairs = zip(sums.tolist(), sizes.tolist(), strict=True)
        values.append([round(total / size, 3) if size else None for total, size in pairs])
    well_observed = ~is_thin[columns] @ touches
    return WordImportance(written, values, ((well_observed == 0) & touches.any(axis=0)).tolist())


def _warnings(source: Source, background: Background, values: Values) -> list[str]:
    observed = values.observed
    checks = {
        f"The background knows under {_FEW_KNOWN:.0%} of this topic's bigrams.": (
            observed.sum() < _FEW_KNOWN * len(observed)
        ),
        f"The background's language is '{background.language}', but the topic's is not.": (
            background.language != source.language
        ),
    }
    return [warning for warning, applies in checks.items() if applies]
