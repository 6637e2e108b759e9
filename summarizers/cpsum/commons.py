"""A background's commonest bigrams, laid out beforehand.

They are few, but they hold most of the entries that any topic touches.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

_MOST = 3000
_LEAST_PAIRS = 500


class Commons(NamedTuple):
    places: np.ndarray
    """In the background, ascending. A common bigram's *column* is its place here."""
    starts: np.ndarray
    columns: np.ndarray
    """Those that each pair left out, a stretch a pair."""
    wins: np.ndarray
    """How often the row's bigram beat the column's, outside any context."""


def commonest(left_counts: np.ndarray) -> np.ndarray:
    frequent = np.flatnonzero(left_counts >= _LEAST_PAIRS)
    return np.sort(frequent[np.argsort(-left_counts[frequent], kind="stable")[:_MOST]])


def lay_out(places: np.ndarray, kept: sparse.csr_array, left: sparse.csr_array) -> Commons:
    """From those bigrams' rows of the background."""
    by_pair = left.T.tocsr()
    wins = (kept.sign() @ by_pair).toarray()
    return Commons(places, by_pair.indptr, by_pair.indices.astype(np.uint16), wins)
