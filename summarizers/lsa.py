"""Steinberger and Ježek's LSA: a sentence's length in the topic's strongest latent dimensions."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import svds

from summarizers.budget import Budget
from summarizers.extract import Extract
from summarizers.selection import rank, take
from summarizers.text.source import Source

_DENSE_ROWS = 600
_SPARSE_DIMENSIONS = (8, 32, 128)
_ROUNDING = 1e-9
DIMENSIONS_WARNING = (
    f"LSA kept only the {_SPARSE_DIMENSIONS[-1]} strongest dimensions, "
    "though more passed its cutoff."
)


def scores(source: Source, cutoff: float) -> tuple[np.ndarray, bool]:
    """Each index's score, and whether every dimension above the cutoff went into it."""
    holds = source.distinct.content_counts.sign()
    if not holds.nnz:
        return np.zeros(len(source)), True
    # A row scaled by the root of its copies gives the same dimensions as the copies would.
    weighted = sparse.csr_array(sparse.diags_array(np.sqrt(source.copies)) @ holds)
    energies, directions, is_complete = _strong_dimensions(weighted, cutoff**2 * (1 - _ROUNDING))
    # Squared, since a root would magnify rounding near zero and break ties.
    return (directions**2 @ energies / source.copies)[source.rows], is_complete


def summarize(source: Source, budget: Budget, cutoff: float) -> Extract:
    lengths, is_complete = scores(source, cutoff)
    warnings = [] if is_complete else [DIMENSIONS_WARNING]
    return Extract(take(source, rank(source, lengths), budget), warnings=warnings)


def _strong_dimensions(
    matrix: sparse.csr_array, least_share: float
) -> tuple[np.ndarray, np.ndarray, bool]:
    """Squared singular values of at least that share of the largest, and their left vectors."""
    is_complete = True
    if matrix.shape[0] <= _DENSE_ROWS:
        energies, directions = np.linalg.eigh((matrix @ matrix.T).toarray())
    elif matrix.shape[1] <= _DENSE_ROWS:
        directions, values, _ = np.linalg.svd(matrix.toarray(), full_matrices=False)
        energies = values**2
    else:
        for dimensions in _SPARSE_DIMENSIONS:
            directions, values, _ = svds(matrix, dimensions, rng=np.random.default_rng(0))
            energies = values**2
            is_complete = energies.min() < least_share * energies.max()
            if is_complete:
                break
    is_strong = energies >= least_share * energies.max()
    return energies[is_strong], directions[:, is_strong], bool(is_complete)
