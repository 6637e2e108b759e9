"""The steps before sentences are judged: find the copies, and set other stories aside."""

from typing import NamedTuple

import numpy as np

from summarizers.denoise.copies import best_copies
from summarizers.denoise.stories import holders, largest_story
from summarizers.text.source import Source

# Shares of two sentences' words in their longest common subsequence.
NEAR_COPY, FAMILY = 0.7, 0.5


class Survey(NamedTuple):
    story: Source
    """The documents of the largest story."""
    indices: np.ndarray
    """The index in the whole of each of its sentences."""
    leads_clearly: bool
    best: np.ndarray
    """For each of its rows, the best near-copy."""
    family: np.ndarray
    """For each of its rows, the best one that is roughly alike. A family is judged as one line."""


def survey(source: Source) -> Survey:
    best, family = _copies(source)
    is_other, leads_clearly = largest_story(source, family)
    indices = np.flatnonzero(~is_other[source.document_numbers])
    if is_other.any():
        source = source.only(indices.tolist())
        best, family = _copies(source)
    return Survey(source, indices, leads_clearly, best, family)


def _copies(source: Source) -> list[np.ndarray]:
    # A large set can hide others from the search, so the winners meet a second time.
    return best_copies(source.distinct, holders(source), NEAR_COPY, NEAR_COPY, FAMILY)[1:]
