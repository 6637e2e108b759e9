"""The amounts that a text states, and whether another text's number agrees with one of them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from sumcurve.metrics.unsupported import vocabulary as words
from sumcurve.metrics.unsupported.numbers import Number
from sumcurve.metrics.unsupported.tokens import Tokens
from sumcurve.metrics.unsupported.units import COUNT, MEASURES, NO_UNIT, PERCENT, QUARTER, Unit

_MOST_ROUNDING = Decimal("0.1")
_CONVERSION_ERROR = Decimal("0.03")


class Amount(NamedTuple):
    """One reading of a number."""

    value: Decimal
    unit: Unit = NO_UNIT
    signs: tuple[int, ...] = (1, 0, -1)
    """Those that it may be written with, 0 for none: '3%' may be -3% in a sentence about a fall."""
    period: Unit | None = None


def amounts_of(number: Number, tokens: Tokens) -> Iterator[Amount]:
    signs = _signs(number, tokens)
    for value in number.readings:
        for unit in number.units:
            yield Amount(value, unit, signs, number.period)


def _signs(number: Number, tokens: Tokens) -> tuple[int, ...]:
    if number.sign:
        return (number.sign,)
    if tokens.at(number.span.first - 1) == "(" and tokens.at(number.span.stop) == ")":
        return (1, 0, -1)  # Accounts write a loss in brackets.
    if words.FALLS.isdisjoint(token.lower for token in tokens):
        return (1, 0)
    at = number.span.first - 1
    has_fallen = tokens.at(at - 1 if tokens.at(at) == "by" else at) in words.FALLS
    return (0, -1) if has_fallen else (1, 0, -1)


class Amounts:
    def __init__(self, amounts: Iterable[Amount]) -> None:
        self._all = set(amounts)
        self._by_value: defaultdict[Decimal, list[Amount]] = defaultdict(list)
        for amount in self._all:
            self._by_value[amount.value].append(amount)

    def has_value(self, value: int) -> bool:
        return Decimal(value) in self._by_value

    def support(self, number: Number, tokens: Tokens) -> bool:
        claims = list(amounts_of(number, tokens))
        if any(
            _value_as(c, held) == c.value
            for c in claims
            for held in self._by_value.get(c.value, ())
        ):
            return True
        low, high = _range_meant(number, tokens)
        for claim in claims:
            for held in self._all:
                if (value := _value_as(claim, held)) is None:
                    continue
                is_converted = value != held.value and held.unit.kind in MEASURES
                error = claim.value * _CONVERSION_ERROR if is_converted else 0
                if low < value < high or abs(value - claim.value) <= error:
                    return True
        return False


def _value_as(claim: Amount, held: Amount) -> Decimal | None:
    """The source's amount in the claim's unit. None if it cannot be what the claim is about."""
    if set(claim.signs).isdisjoint(held.signs):
        return None
    if claim.period and held.period and claim.period != held.period:
        return None
    if claim.unit in (NO_UNIT, COUNT, held.unit):
        return held.value
    if claim.unit.kind == held.unit.kind:
        return held.value * held.unit.size / claim.unit.size
    # Most units may go without saying, but a whole number is too seldom a percentage.
    needs_saying = claim.unit in (PERCENT, QUARTER) and held.value == held.value.to_integral_value()
    return held.value if held.unit == NO_UNIT and not needs_saying else None


def _range_meant(number: Number, tokens: Tokens) -> tuple[Decimal, Decimal]:
    """Empty, unless it may be rounded: 'nearly 200', '1.3 million', or '12%' for 12.3%."""
    first, stop = number.span
    one, two = tokens.at(first - 1), tokens.at(first - 2)
    hedge = words.HEDGES.get(f"{two} {one}") or words.HEDGES.get(one)
    if tokens.at(stop) == "+":
        hedge = words.ABOVE
    value = number.value
    _, digits, exponent = value.normalize().as_tuple()
    step = Decimal(10) ** int(exponent)
    if hedge:
        most = value * (_MOST_ROUNDING if hedge == words.NEAR else 2 * _MOST_ROUNDING)
        reach = most if value < 1 else min(step, most)
        low = value if hedge == words.ABOVE else value - reach
        return low, value if hedge == words.BELOW else value + reach
    if number.scale >= 1000 and len(digits) > 1:
        return value - step / 2, value + step / 2
    if number.units == (PERCENT,) and value >= 10 and number.is_whole:
        return value - Decimal("0.5"), value + Decimal("0.5")
    return value, value
