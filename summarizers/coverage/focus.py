"""How near each sentence is to the subject that most of the text agrees on."""

import numpy as np

from summarizers.denoise.belonging import belonging
from summarizers.denoise.clues import Clues
from summarizers.denoise.core import scaled
from summarizers.denoise.stories import holders
from summarizers.denoise.survey import Survey
from summarizers.text.analysis import Analysis, scale_columns, unit_rows

_ROUNDS = 3
_LEAST_MEMBERSHIP = 1e-3


def membership(found: Survey) -> np.ndarray:
    """Each row's chance of belonging to the story. Copies within a document do not count."""
    clues = Clues(found.story, found.family, holders(found.story))
    return belonging(clues)[clues.line_of_row].clip(min=_LEAST_MEMBERSHIP)


def closeness(distinct: Analysis, votes: np.ndarray) -> np.ndarray:
    """From 0 to 1. Each round, sentences vote in proportion to their closeness so far."""
    vectors = unit_rows(scale_columns(distinct.content_counts.sign(), np.sqrt(distinct.idf)))
    close = np.ones(len(distinct))
    for _ in range(_ROUNDS):
        # A sentence and its near-copies have one vote together, which must not go to themselves.
        own = close * (np.diff(vectors.indptr) > 0)
        close = scaled(vectors @ ((votes * close) @ vectors) - own)
    return close
