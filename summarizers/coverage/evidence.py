"""What a background says about each concept."""

from typing import NamedTuple

import numpy as np

from summarizers.coverage.concepts import Concepts
from summarizers.cpsum.background import Background


class Evidence(NamedTuple):
    lift: np.ndarray
    """Log of how much more often summaries keep it than they keep the topic's other concepts."""
    familiarity: np.ndarray
    """From 0 (in no document of the background) to 1 (in all), on a log scale."""


def look_up(background: Background, concepts: Concepts) -> Evidence:
    words = background.word_evidence(concepts.keys[: concepts.word_count])
    pairs = background.bigram_evidence(concepts.keys[concepts.word_count :])
    seen = np.concatenate([words[1], pairs[1]])
    return Evidence(
        np.concatenate([_lift(*words), _lift(*pairs)]), np.log1p(seen) / np.log1p(len(background))
    )


def _lift(kept: np.ndarray, seen: np.ndarray) -> np.ndarray:
    usual = (kept.sum() + 1) / (seen.sum() + 1)
    return np.log((kept + 1) / (usual * seen + 1))
