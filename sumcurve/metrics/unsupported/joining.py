"""What neighbouring numbers may mean together, as speakers and tokenizers leave them apart."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from sumcurve.metrics.unsupported import vocabulary as words
from sumcurve.metrics.unsupported.numbers import Number, readings_of
from sumcurve.metrics.unsupported.tokens import Span, Tokens
from sumcurve.metrics.unsupported.units import CURRENCIES, FRACTION, NO_UNIT, UNITS

_MOST_PIECES = 5
_REPEATS = {"double": 2, "triple": 3}
_INSIDE_A_CODE = frozenset({"-", ",", ")", "dash", "um", "uh", "er"})
_SHORTEST_CODE = 3


def joined(tokens: Tokens, found: list[Number], language: str) -> list[Number]:
    together = list(_split_numerals(tokens, found, language))
    for left, right in pairwise(found):
        gap = tokens.between(left.span, right.span)
        together += filter(None, (rule(left, gap, right, tokens) for rule in _RULES))
    return [*together, *_spoken_prices(tokens, found), *_bare_clock_times(tokens, found)]


def codes(tokens: Tokens, found: list[Number]) -> Iterator[tuple[Span, str]]:
    """Tickets and phone numbers, by their digits: `555-0142`, or `four one double seven`."""
    starts = {number.span.first: number for number in found}
    stop = 0
    for first in sorted(
        {*tokens.where(("o", "oh")), *(at for n in found for at in range(*n.span))}
    ):
        if first < stop:
            continue
        at, digits = first, ""
        while True:
            piece, end = _digits_at(tokens, at, starts.get(at))
            if piece:
                digits += piece * _REPEATS.get(tokens.at(at - 1), 1)
                stop = end
            elif not digits or not (tokens.at(at) in _INSIDE_A_CODE or tokens.at(at) in _REPEATS):
                break
            at = end
        if len(digits) >= _SHORTEST_CODE:
            yield Span(first, stop), digits
        stop = end


def _digits_at(tokens: Tokens, at: int, number: Number | None) -> tuple[str, int]:
    """The digits that start here, if any, and where the next may start."""
    word = tokens.at(at)
    if number and (number.has_unit or number.scale >= 1000 or number.is_ordinal):
        return "", number.span.stop
    if word.isdecimal():
        return word, at + 1
    if word in words.DIGITS and (not number or number.value < 10):
        return words.DIGITS[word], at + 1
    if number and number.is_whole and not number.is_vague:
        return f"{number.value:f}", number.span.stop
    return "", at + 1


def _split_numerals(tokens: Tokens, found: list[Number], language: str) -> Iterator[Number]:
    """`5 , 000` and `3 . 5`."""
    for index, first in enumerate(found):
        text = str(first.value)
        for left, right in pairwise(found[index : index + _MOST_PIECES]):
            gap, digits = tokens.between(left.span, right.span), tokens.at(right.span.first)
            is_joined = gap in (",", ".", ":") or (not gap and len(digits) == 3)
            if not (digits[0].isdecimal() and is_joined):
                break
            text += gap + digits
            if readings := readings_of(text, language):
                yield _whole(first, right, *(reading * right.scale for reading in readings))


def _spoken_pair(left: Number, gap: str, right: Number, tokens: Tokens) -> Number | None:
    """`Nineteen ninety` is a year or a price, and `ten oh five` a time."""
    low = right.value / right.scale
    is_spoken = tokens.at(left.span.first).isalpha() and tokens.at(right.span.first).isalpha()
    is_spoken |= not gap and tokens.at(left.span.first).isdecimal()  # A recogniser's '10 30'
    if is_spoken and not gap and 20 < left.value < 1000 and low < 10 and not left.has_unit:
        return _whole(left, right, left.value + low / 10)  # A fever of 'thirty nine five'
    fits = low < 10 if gap in ("oh", "o") else gap in ("", "-") and 10 <= low < 100
    if not (is_spoken and fits and left.value < 100) or left.has_unit:
        return None
    whole = 100 * left.value + low
    if 13 <= left.value < 24 and low < 60:  # 'Fourteen thirty' is 2:30.
        return _whole(left, right, whole * right.scale, whole / 100, whole / 100 - 12)
    return _whole(left, right, whole * right.scale, whole / 100)


def _spoken_decimal(left: Number, gap: str, right: Number, tokens: Tokens) -> Number | None:
    """`4 point 2`, `point two five`, and a version such as `two point one point three`."""
    digits = right.value / right.scale
    if gap == "point" and left.is_whole and digits == digits.to_integral_value():
        return _whole(left, right, Decimal(f"{left.value:.0f}.{digits:.0f}") * right.scale)
    if gap == "point" and not left.is_whole and right.is_whole:
        return _whole(left, right, Decimal(f"{left.value:f}{right.value:.0f}".replace(".", "")))
    if tokens.at(left.span.first - 1) == "point" and not gap and max(left.value, right.value) < 10:
        return _whole(left, right, left.value / 10 + right.value / 100)
    return None


def _spoken_prices(tokens: Tokens, found: list[Number]) -> Iterator[Number]:
    """`One forty nine ninety nine` is 149.99."""
    for first, second, third in zip(found, found[1:], found[2:], strict=False):
        if tokens.between(first.span, second.span) or tokens.between(second.span, third.span):
            continue
        if (whole := _spoken_pair(first, "", second, tokens)) and 10 <= third.value < 100:
            yield _whole(whole, third, whole.value + third.value / 100)


def _two_units(left: Number, gap: str, right: Number, tokens: Tokens) -> Number | None:
    """`Twelve dollars and fifty cents`, `twelve dollars fifty`, and `an hour and ten`."""
    if gap not in ("", "and", ",") or not left.has_unit:
        return None
    if tokens.at(left.span.stop - 1) == "h" and tokens.at(right.span.stop - 1) == "m":
        return _whole(left, right, left.value + right.value / right.scale / 60)
    for large in left.units:
        for small in right.units:
            if small.kind == large.kind and small.size < large.size:
                return _whole(left, right, left.value + right.value * small.size / large.size)
        is_bare = not any((tokens.at(at),) in UNITS for at in range(*right.span))
        if large.kind in CURRENCIES and is_bare and right.value < 100:
            return _whole(left, right, left.value + right.value / 100)
        if large == UNITS["hour",][0] and right.units == (NO_UNIT,) and 5 <= right.value < 60:
            return _whole(left, right, left.value + right.value / 60)
    return None


def _clock_time(left: Number, gap: str, right: Number, tokens: Tokens) -> Number | None:
    """`Half past ten` and `twenty to five`."""
    minutes = left.value * 60 if left.units == (FRACTION,) else left.value
    return _time(Span(left.span.first, right.span.stop), minutes, gap, right)


def _bare_clock_times(tokens: Tokens, found: list[Number]) -> Iterator[Number]:
    """`Quarter past ten` and `half ten`, where nothing else makes the first word a number."""
    for hour in found:
        first, stop = hour.span
        time = _time(Span(first - 2, stop), Decimal(15), tokens.at(first - 1), hour)
        if time and tokens.at(first - 2) == "quarter":
            yield time
        if tokens.at(first - 1) == "half" and hour.is_whole and hour.value <= 12:
            yield Number(Span(first - 1, stop), (hour.value + Decimal("0.3"),), hour.units)


def _time(span: Span, minutes: Decimal, gap: str, hour: Number) -> Number | None:
    if minutes not in (5, 10, 15, 20, 25, 30) or not 1 <= hour.value <= 12:
        return None
    if gap in ("past", "after"):
        return Number(span, (hour.value + minutes / 100,), hour.units)
    if gap in ("to", "till", "before"):
        return Number(span, ((hour.value - 1 or 12) + (60 - minutes) / 100,), hour.units)
    return None


def _proportion(left: Number, gap: str, right: Number, tokens: Tokens) -> Number | None:
    """`Three out of four` is 75%, and `one buyer in ten` 10%."""
    gap = re.sub(r"^(?:[a-z]+ ){1,2}(?=in$|out of$)", "", gap) if left.value == 1 else gap
    if gap not in ("of", "of the", "out of", "in") or not 0 < left.value < right.value:
        return None
    if left.has_unit or left.sign or (gap == "in" and right.value > 100):  # '40 in 2022'
        return None
    return Number(Span(left.span.first, right.span.stop), (left.value / right.value,), (FRACTION,))


_RULES = (_spoken_pair, _spoken_decimal, _two_units, _clock_time, _proportion)


def _whole(first: Number, last: Number, *readings: Decimal) -> Number:
    units = first.units if first.has_unit else last.units
    span = Span(first.span.first, last.span.stop)
    return Number(span, readings, units, sign=first.sign, period=last.period)
