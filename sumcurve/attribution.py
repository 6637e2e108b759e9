"""Links each sentence of a summary to the input sentences that it rests on."""

from collections.abc import Sequence
from typing import NamedTuple

from sumcurve.summary import Summary


class Support(NamedTuple):
    place: int
    """An index into the input's sentences."""
    share: float
    """Of the summary sentence's words. A sentence's shares add up to 1 at most."""


def attribute(summary: Summary, source: Sequence[str], language: str) -> list[list[Support]]:
    """For each sentence, its supports, the largest first; none if it rests on nothing."""
    if summary.indices is not None:
        return [[Support(index, 1.0)] for index in summary.indices]
    first = {text: index for index, text in reversed(list(enumerate(source)))}
    return [[Support(first[text], 1.0)] if text in first else [] for text in summary.sentences]
