"""Documents as running text, in parts that fit a model's context."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from summarizers.errors import InputError
from summarizers.text.blocks import blocks

Fits = Callable[[str], bool]
_ENDS_ITSELF = re.compile(r"[.!?…。！？।؟][\"'”’»)\]」]*$")


def pieces_of(documents: Sequence[Sequence[str]]) -> list[str]:
    """Each sentence with what follows it. One without punctuation ends its line.

    A speaker's turn, a list's item and a heading each begin a line, as they did in the file.

    >>> pieces_of([["Floods", "Rain fell.", "Roads shut."], ["It dried."]])
    ['Floods\\n', 'Rain fell. ', 'Roads shut.\\n\\n', 'It dried.\\n\\n']
    """
    pieces = []
    for sentences in documents:
        later_blocks = blocks("\n".join(sentences))[1:]
        line_starts = {block.partition("\n")[0] for block in later_blocks}
        for text, following in pairwise(sentences):
            runs_on = _ENDS_ITSELF.search(text) and following not in line_starts
            pieces.append(text + (" " if runs_on else "\n"))
        pieces.append(sentences[-1] + "\n\n")
    return pieces


def parts(pieces: Sequence[str], fits: Fits) -> Iterator[str]:
    """The longest runs of pieces that fit. A piece is divided only if it does not fit alone."""
    left = list(pieces)
    while left:
        if count := _fitting(left, fits):
            yield "".join(left[:count]).strip()
            del left[:count]
        elif len(left[0]) > 1:
            words = re.findall(r"\S+\s*", left[0])
            left[:1] = words if len(words) > 1 else list(left[0])
        else:
            raise InputError("The model's context has no room beside the prompt and the answer.")


def _fitting(pieces: list[str], fits: Fits) -> int:
    def overflows(count: int) -> bool:
        return not fits("".join(pieces[:count]).strip())

    # Doubling first keeps each trial near the size of the context, however long the input is.
    most = 64
    while not overflows(most):
        if most >= len(pieces):
            return len(pieces)
        most *= 2
    return bisect_left(range(1, min(most, len(pieces))), True, key=overflows)
