"""A first guess at the subject that most sentences agree on."""

import numpy as np
from scipy import sparse

# The core starts from plain agreement, so that it settles on the largest subject, not the tightest.
_PLAIN_ROUNDS, _CONTRAST_ROUNDS = 2, 10
# Keeps the square root from magnifying a term that hardly any sentence has.
_ROOT_OFFSET = 0.3
_FLOOR = 1e-3


def find_core(vectors: sparse.csr_array) -> np.ndarray:
    """From 0 to 1 for each row. A term counts as far as the core has more of it than the rest.

    Words that every subject uses then attract nothing, and other subjects' words repel.
    """
    size = vectors.shape[0]
    rows = np.repeat(np.arange(size), np.diff(vectors.indptr))
    core = np.ones(size)
    usual = core @ vectors / size
    for contrast in [0] * _PLAIN_ROUNDS + [1] * _CONTRAST_ROUNDS:
        profile = core @ vectors - contrast * core.sum() * usual
        others = profile[vectors.indices] - core[rows] * vectors.data
        # With the root, many shared terms outweigh one much repeated name.
        pull = np.sign(others) * (np.sqrt(abs(others) + _ROOT_OFFSET) - np.sqrt(_ROOT_OFFSET))
        core = scaled(np.bincount(rows, pull * vectors.data, size))
    return core


def scaled(support: np.ndarray) -> np.ndarray:
    """Above 0, with 1 for the highest."""
    positive = support.clip(min=0) + _FLOOR
    return positive / positive.max()
