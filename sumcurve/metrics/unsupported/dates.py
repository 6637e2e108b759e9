"""Finds a sentence's months, each with its day if it has one. A year is just a number."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sumcurve.metrics.unsupported.numbers import Number
from sumcurve.metrics.unsupported.tokens import Span, Tokens
from sumcurve.metrics.unsupported.vocabulary import ALSO_OTHER_WORDS, DATE_LINKS, MONTHS

_NUMERIC = re.compile(
    r"(?<![\d./-])(?:(?P<iso>\d{4})([./-])(?P<month>\d\d?)\2(?P<day>\d\d?)"
    r"|(?P<one>\d\d?)([./-])(?P<other>\d\d?)\6(?P<year>\d{4}|\d\d))(?!\d)"
)
_CAPITALISE_MONTHS = ("de", "en")
_BEFORE_A_MONTH = {"in", "of", "by", "last", "next", "since", "until", "early", "late", "mid"}

Day = tuple[int, int]
"""A month, and a day of it or 0."""


class Date(NamedTuple):
    span: Span
    readings: tuple[Day, ...]
    """`3/5/2021` has two."""
    year: int | None = None
    """Only that of a date in digits."""


def dates(sentence: str, tokens: Tokens, found: list[Number], language: str) -> list[Date]:
    return [*_in_digits(sentence, tokens), *_in_words(tokens, found, language, sentence.islower())]


def is_day(number: Number) -> bool:
    return not number.has_unit and number.value in range(1, 32)


def _in_digits(sentence: str, tokens: Tokens) -> Iterator[Date]:
    for found in _NUMERIC.finditer(sentence):
        one, other = int(found["month"] or found["one"]), int(found["day"] or found["other"])
        orders = [(one, other)] if found["iso"] else [(one, other), (other, one)]
        readings = tuple((month, day) for month, day in orders if 0 < month < 13 and 0 < day < 32)
        indices = [
            at
            for at, token in enumerate(tokens)
            if token.start < found.end() and token.end > found.start()
        ]
        year = found["iso"] or found["year"]
        if readings:
            yield Date(Span(indices[0], indices[-1] + 1), readings, int(year) if year[2:] else None)


def _in_words(
    tokens: Tokens, found: list[Number], language: str, is_uncased: bool
) -> Iterator[Date]:
    months = MONTHS.get(language, {})
    for at in tokens.where(months):
        token, month = tokens[at], months[tokens.at(at)]
        after = at + 2 if tokens.at(at + 1) in DATE_LINKS else at + 1
        before = at - 1 if tokens.at(at - 1) in DATE_LINKS else at
        beside = [each for each in found if after == each.span.first or each.span.stop == before]
        days = list(filter(is_day, beside))
        if language not in _CAPITALISE_MONTHS and token.text.istitle() and at and not beside:
            continue  # Rio de Janeiro
        if token.text.isupper() and len(token.text) == 3 and all(n.has_unit for n in beside):
            continue  # 'APR' is a rate, unless a day or a year stands beside it.
        if language == "en" and token.lower in ALSO_OTHER_WORDS:
            # 'Three may leave' has no date, and 'may 3' has.
            is_dated = any(
                token.text.istitle() or each.span.first > at or each.is_ordinal
                for each in beside
                if token.text.istitle()
                or not each.is_vague
                or tokens.at(at - 1) == "of"
                or (is_uncased and each.is_ordinal)
            )
            if not is_dated and tokens.at(at - 1) not in _BEFORE_A_MONTH:
                continue
        first = min([at, *(day.span.first for day in days)])
        stop = max([at + 1, *(day.span.stop for day in days)])
        yield Date(
            Span(first, stop), tuple((month, int(day.value)) for day in days) or ((month, 0),)
        )
