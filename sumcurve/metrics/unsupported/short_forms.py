"""The phrases of a text that a short form may stand for."""

import re
from collections.abc import Container, Iterator, Sequence

_PART = re.compile(r"[A-Z][a-z]+")
_LONGEST_PHRASE = 9


def expansions(short: str, said: Sequence[str], small: Container[str]) -> Iterator[list[str]]:
    """The words that give `RFP`, `CapEx`, `NodeJS` or a transcript's 'i b m', as they are written.

    Each gives its initial, all of itself, or a part that the short form's capitals mark off.
    One of the `small` words between two may give nothing, and is then left out.
    """
    initial = short[:1].lower() + short[:1].upper()
    for at in (at for at, word in enumerate(said) if word[0] in initial):
        yield from _from_here(short, said[at : at + _LONGEST_PHRASE], small)


def _from_here(short: str, said: Sequence[str], small: Container[str]) -> Iterator[list[str]]:
    word, part = said[0].lower(), _PART.match(short)
    for length in {1, len(word), part.end() if part else 1}:
        if length > len(short) or not word.startswith(short[:length].lower()):
            continue
        if length == len(short):
            yield [said[0]]
            continue
        for at in range(1, len(said)):
            yield from ([said[0], *rest] for rest in _from_here(short[length:], said[at:], small))
            if said[at].lower() not in small:
                break
