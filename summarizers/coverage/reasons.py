"""The concepts that each chosen sentence earned its place with, in the sentence's own words."""

from itertools import pairwise

import numpy as np

from summarizers.budget import Budget
from summarizers.coverage.concepts import Concepts, mention_ends
from summarizers.extract import Weighted
from summarizers.text.analysis import Analysis

_SHOWN = 8


def reasons(
    rows: list[int], distinct: Analysis, concepts: Concepts, chances: np.ndarray, budget: Budget
) -> list[list[Weighted]]:
    """The likeliest concepts that no earlier sentence has, short of the budget's cut.

    Concepts made of stop words alone count in the search, but explain nothing.
    """
    is_spent = distinct.is_stop[concepts.first] & distinct.is_stop[concepts.last]
    words_left = budget.words or np.inf
    explained = []
    for row in rows:
        singles = distinct.language.words(distinct.texts[row])
        written = [*singles, *map(" ".join, pairwise(singles))]
        ends = mention_ends(distinct.texts[row], distinct.language)
        earned = []
        for concept, phrase, end in zip(concepts.of_row(row), written, ends, strict=True):
            if end <= words_left and not is_spent[concept]:
                is_spent[concept] = True
                earned.append((phrase, round(float(chances[concept]), 3)))
        explained.append(sorted(earned, key=lambda reason: -reason[1])[:_SHOWN])
        words_left -= int(distinct.lengths[row])
    return explained
