"""The numbers and dates that a source has, in every way that they can be read."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from sumcurve.metrics.unsupported import vocabulary as words
from sumcurve.metrics.unsupported.amounts import Amount, Amounts, amounts_of
from sumcurve.metrics.unsupported.dates import Date, Day, dates, is_day
from sumcurve.metrics.unsupported.joining import codes, joined
from sumcurve.metrics.unsupported.numbers import HALF, Number, numbers
from sumcurve.metrics.unsupported.tokens import Span, Tokens
from sumcurve.metrics.unsupported.units import COUNT, FRACTION, NO_UNIT, PERCENT, UNITS

# Of 'March 3, 4 and 5', all lie this many tokens from the month.
_NEAR_A_MONTH = 4


class _Stated(NamedTuple):
    """What one sentence of a source states."""

    amounts: list[Amount]
    codes: list[str]
    days: list[Day]
    ordinals: list[Decimal]
    months: list[int]
    """Those that it names, as a date or not."""


class KnownNumbers:
    def __init__(self, sentences: Iterable[str], language: str) -> None:
        self._language = language
        stated = [_stated(sentence, language) for sentence in sentences]
        self.amounts = Amounts(amount for each in stated for amount in each.amounts)
        self._codes = {code for each in stated for code in each.codes}
        self._days = {day for each in stated for day in each.days}
        self._ordinals = {ordinal for each in stated for ordinal in each.ordinals}
        self._months = {month for each in stated for month in each.months}

    def supported_wholes(self, tokens: Tokens, found: list[Number]) -> Iterator[Span]:
        """A sentence's numbers that the source has, and whose pieces it need not have."""
        for whole in reversed(joined(tokens, found, self._language)):
            if self.amounts.support(whole, tokens):
                yield whole.span
        for span, digits in codes(tokens, found):
            pieces = [n for n in found if n.span.first < span.stop and span.first < n.span.stop]
            is_plain = not any(n.has_unit or n.scale > 1 or n.sign for n in pieces)
            if is_plain and digits in self._codes:
                yield span
        for span, days in _slashed_days(tokens):
            if not self._days.isdisjoint(days):
                yield span

    def has_date(self, date: Date) -> bool:
        has_day = any(
            (month, day) in self._days
            or ((month, 0) in self._days and day in self._ordinals and day > 3)
            or (not day and month in self._months)
            for month, day in date.readings
        )
        return has_day and (date.year is None or self.amounts.has_value(date.year))


@lru_cache(maxsize=2048)
def _stated(sentence: str, code: str) -> _Stated:
    """Cached, since a noisy input has most of the clean source's sentences."""
    tokens = Tokens(sentence)
    found = numbers(tokens, code)
    together = joined(tokens, found, code)
    amounts = [a for n in (*found, *together) for a in amounts_of(n, tokens)]
    amounts += [*_implied(tokens, found), *_spoken_years_and_hours(tokens, found)]
    amounts += _left_unsaid(tokens, found, together)
    days: list[Day] = []
    for date in dates(sentence, tokens, found, code):
        around = Span(date.span.first - _NEAR_A_MONTH, date.span.stop + _NEAR_A_MONTH)
        near = [int(each.value) for each in found if is_day(each) and around.holds(each.span)]
        for month, day in date.readings:
            days += [(month, each) for each in (0, day, *([] if date.year else near))]
            amounts.append(Amount(Decimal(day), COUNT))
        if date.year:
            amounts.append(Amount(Decimal(date.year), COUNT))
    for _, readings in _slashed_days(tokens):
        days += readings
        amounts += [Amount(Decimal(day), COUNT) for _, day in readings]
    ordinals = [number.value for number in found if number.is_ordinal]
    listed = words.MONTHS.get(code, {})
    months = [listed[t.lower] for t in tokens if t.lower in listed and t.lower != "may"]
    return _Stated(amounts, list(_codes_stated(tokens, found)), days, ordinals, months)


def _slashed_days(tokens: Tokens) -> Iterator[tuple[Span, list[Day]]]:
    """`6/20` and `3/4` may be days, with the month first or last."""
    for at in (at for at, token in enumerate(tokens) if token.text == "/"):
        pair = tokens.attached_before(at), tokens.attached_after(at)
        are_short = all(each.isdecimal() and len(each) <= 2 for each in pair)
        if are_short and "/" not in (tokens.at(at - 2), tokens.at(at + 2)):
            one, other = map(int, pair)
            yield Span(at - 1, at + 2), [(one, other), (other, one)]


def _left_unsaid(tokens: Tokens, found: list[Number], together: list[Number]) -> Iterator[Amount]:
    """Speakers give a unit or a scale once, as in '18 percent, up from 16', or not at all."""
    for number in (*found, *together):
        if number.is_vague or number.is_ordinal or number.units != (NO_UNIT,):
            continue
        for amount in amounts_of(number, tokens):
            if amount.value < 100 and any(each.units == (PERCENT,) for each in found):
                yield amount._replace(unit=PERCENT)
            scaled = (each for each in found if each.scale >= 1000)
            scales = {n.scale for n in scaled if n.value / 3 < amount.value * n.scale < n.value * 3}
            if number in together or not number.is_whole:  # 'Three twenty five' for a house
                scales |= {Decimal(1000), Decimal(10**6)}
            if number.value < 1000:
                yield from (amount._replace(value=amount.value * scale) for scale in scales)


def _codes_stated(tokens: Tokens, found: list[Number]) -> Iterator[str]:
    for span, digits in codes(tokens, found):
        yield digits
        # At either end, these may be ordinary words.
        if tokens.at(span.first) == "oh":
            yield digits[1:]
        if tokens.at(span.stop - 1) in ("oh", "one"):
            yield digits[:-1]


def _spoken_years_and_hours(tokens: Tokens, found: list[Number]) -> Iterator[Amount]:
    """'In ninety seven' may be 1997, and 'at sixteen hundred' 16:00."""
    starts = {number.span.first for number in found}
    for number in (each for each in found if each.span.stop not in starts):
        before, value = tokens.at(number.span.first - 1), number.value
        if before in ("in", "since", "oh") and number.units == (NO_UNIT,) and value < 100:
            yield Amount(value + (2000 if value < 40 else 1900), COUNT)
        if before in ("at", "by", "oh") and number.scale == 100 and value <= 2400:
            yield Amount(value / 100)


def _implied(tokens: Tokens, found: list[Number]) -> Iterator[Amount]:
    """'Both' says 2, 'noon' 12, and 'next week' one week."""
    for number in found:  # 'Three quarters' may be three of them.
        top = words.NUMERATORS.get(tokens.at(number.span.first))
        if top and number.units == (FRACTION,):
            yield Amount(top, COUNT)
    taken = {at for number in found for at in range(*number.span)}
    for at, token in enumerate(tokens):
        if token.lower == "grand" and tokens.at(at - 1) == "a":
            yield Amount(Decimal(1000), NO_UNIT)
        elif token.lower in words.IMPLIED:
            yield Amount(words.IMPLIED[token.lower], COUNT)
        elif token.lower in ("halve", "halved", "halving"):
            yield Amount(HALF, FRACTION)
        elif token.lower in ("noon", "midday", "midnight"):
            yield Amount(Decimal(12), NO_UNIT)
        elif at not in taken and len(token.lower) > 2 and not token.lower.endswith("s"):
            units = UNITS.get((token.lower,), ())
            yield from (Amount(Decimal(1), unit) for unit in units if unit.kind == "time")
