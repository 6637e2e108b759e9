"""What a sentence counts: the engineers of 'three new engineers', and the times of 'twice'."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import dropwhile, takewhile
from typing import NamedTuple

from sumcurve.metrics.unsupported.numbers import Number, numbers
from sumcurve.metrics.unsupported.tokens import Tokens
from sumcurve.metrics.unsupported.vocabulary import FUNCTION_WORDS
from summarizers.text.language import Language

_TIMES = {"once": Decimal(1), "twice": Decimal(2)}


class Count(NamedTuple):
    value: Decimal
    things: set[str]


def counts(sentence: str, language: Language) -> Iterator[Count]:
    tokens = Tokens(sentence)
    for number in numbers(tokens, language.code):
        first, before = tokens.at(number.span.first), tokens.at(number.span.first - 1)
        is_nobody = first == "one" and before in ("no", "-")
        if first not in ("a", "an") and number.is_whole and not is_nobody:
            # Its place tells too: 'sent one engineer' is not 'sent three technicians'.
            place = set() if number.has_unit else {f"after {before}"}
            if number.is_ordinal and first.isalpha():
                place.add("in order")
            yield Count(number.value, counted(number, tokens, language) | place)
    for token in tokens:
        if token.lower in _TIMES:
            yield Count(_TIMES[token.lower], {"time"})


def counted(number: Number, tokens: Tokens, language: Language) -> set[str]:
    """The terms of its unit, or else of the two words after it, of which one is likely the noun."""
    stop = number.span.stop
    if number.has_unit:
        return {language.term(tokens.at(stop - 1))}
    after = dropwhile(("-", "of", "the").__contains__, (token.lower for token in tokens[stop:]))
    phrase = takewhile(lambda word: word.isalpha() and word not in FUNCTION_WORDS, after)
    return set(map(language.term, list(phrase)[:2]))
