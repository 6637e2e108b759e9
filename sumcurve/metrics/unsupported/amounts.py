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


def stated_amounts(number: Number, tokens: Tokens, found: list[Number]) -> Iterator[Amount]:
    """Speakers give a unit or a scale once, as in '18 percent, up from 16', or not at all."""
    said = list(amounts_of(number, tokens))
    yield from said
    if number.is_vague or number.is_ordinal or number.units != (NO_UNIT,) or number.value >= 1000:
        return
    hundredths = {unit for each in found for unit in each.units if unit.size == PERCENT.size}
    scaled = [each for each in found if each.scale >= 1000]
    unsaid_scales: set[Decimal] = set()
    if is_spoken(number, tokens):
        hundredths.add(PERCENT)
        unsaid_scales |= {scale for each in scaled for scale in (each.scale, Decimal(1000))}
    if number not in found or not number.is_whole:  # 'Three twenty five' for a house
        unsaid_scales |= {Decimal(1000), Decimal(10**6)}
    for amount in said:
        if amount.value < 100:
            yield from (amount._replace(unit=unit) for unit in hundredths)
        scales = {n.scale for n in scaled if n.value / 3 < amount.value * n.scale < n.value * 3}
        yield from (amount._replace(value=amount.value * each) for each in scales | unsaid_scales)


def is_spoken(number: Number, tokens: Tokens) -> bool:
    """Writers spell out only small numbers."""
    return number.value > 12 and tokens.at(number.span.first).isalpha()


def _signs(number: Number, tokens: Tokens) -> tuple[int, ...]:
    if number.sign:
        return (number.sign,)
    if tokens.at(number.span.first - 1) == "(" and tokens.at(number.span.stop) == ")":
        return (1, 0, -1)  # Accounts write a loss in brackets.
    if words.FALLS.isdisjoint(tokens.lower):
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

    def has_value(self, value: int, unit: Unit | None = None) -> bool:
        return any(unit in (None, held.unit) for held in self._by_value.get(Decimal(value), ()))

    def has_exactly(self, number: Number, tokens: Tokens) -> bool:
        return any(
            _value_as(claim, held) == claim.value
            for claim in amounts_of(number, tokens)
            for held in self._by_value.get(claim.value, ())
        )

    def support(self, number: Number, tokens: Tokens) -> bool:
        """Also if it is rounded, or in another unit."""
        if self.has_exactly(number, tokens):
            return True
        for claim in amounts_of(number, tokens):
            low, high = _range_meant(claim.value, number, tokens)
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


def hedge_of(number: Number, tokens: Tokens) -> str:
    """'About' or 'more than', if such words stand before it."""
    one, two = tokens.at(number.span.first - 1), tokens.at(number.span.first - 2)
    return next((said for said in (f"{two} {one}", one) if said in words.HEDGES), "")


def _range_meant(value: Decimal, number: Number, tokens: Tokens) -> tuple[Decimal, Decimal]:
    """Empty, unless it may be rounded: 'nearly 200', '1.3 million', '12%' or 'the 1970s'."""
    stop = number.span.stop
    if number.is_decade:
        return value, value + (10 if value % 100 else 100)
    if number.is_ordinal and "century" in (tokens.at(stop), tokens.at(stop + 1)) and value > 1:
        return 100 * value - 101, 100 * value
    hedge = words.ABOVE if tokens.at(stop) == "+" else words.HEDGES.get(hedge_of(number, tokens))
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
