"""Whether a summary has worked a number out from a few sentences of the source.

Enough sums give any number by chance. So the figures must be alike and stand near each other,
and a round or small result counts only if the summary's words say that it is one.
"""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise, permutations, product

from sumcurve.metrics.unsupported import vocabulary as words
from sumcurve.metrics.unsupported.amounts import Amount, Amounts, hedge_of, stated_amounts
from sumcurve.metrics.unsupported.dates import dates
from sumcurve.metrics.unsupported.joining import joined
from sumcurve.metrics.unsupported.numbers import Number, numbers
from sumcurve.metrics.unsupported.tokens import Tokens
from sumcurve.metrics.unsupported.units import (
    COUNT,
    CURRENCIES,
    FRACTION,
    NO_UNIT,
    PERCENT,
    POINTS,
    UNITS,
    Unit,
)
from summarizers.keyphrases.english import lexicon

Figure = list[Amount]
"""The readings of one number in the source."""

# Past these, as in a table, almost any number could be worked out.
_MOST_FIGURES, _MOST_TERMS, _MOST_TOTALS = 25, 5, 20
_LEAST_EXACT = 13
_NEAR = 4
_MINUTE, _DAY, _YEAR = (UNITS[name,][0] for name in ("minute", "day", "year"))
_DAYS_BEFORE = (0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334)
_BETWEEN_ITEMS = re.compile(r"([,;]? (?:and|or|&) |[,;] )")
_LONGEST_ITEM = 4


def is_worked_out(number: Number, tokens: Tokens, passage: Sequence[str], language: str) -> bool:
    """Whether it is a sum, a difference, a share, a product, a rate or a length of time."""
    if number.is_ordinal or number.is_year:
        return False
    # Unpunctuated speech is cut anywhere, and its units and scales hold across the cuts.
    is_speech = "".join(passage).islower()
    read = [_operands(text, language) for text in ([" ".join(passage)] if is_speech else passage)]
    figures = [figure for found, _ in read for figure in found]
    moments = [moment for _, found in read for moment in found]
    if len(figures) + len(moments) > _MOST_FIGURES:
        return False
    hedge = hedge_of(number, tokens).split()
    before, after = tokens.lower[: number.span.first - len(hedge)], tokens.lower[number.span.stop :]
    said, near = {*before, *after}, {*before[-_NEAR:], *after[:_NEAR]}
    near |= {"than" for word in near if lexicon().get(word) in ("JJR", "RBR")}  # '44 MB smaller'
    said |= near
    results = list(_results(number, figures, said, near))
    if is_speech and number.scale >= 1000:
        results += (amount for figure in figures for amount in figure)
    kind = number.units[0].kind
    if kind == _DAY.kind:
        results += _durations(moments)
    is_cued = said & words.OF_A_TOTAL or (hedge and near & words.OF_A_CHANGE)
    if is_cued or kind in (_DAY.kind, POINTS.kind) or number.units == (FRACTION,):
        return Amounts(results).support(number, tokens)
    return Amounts(results).has_exactly(number, tokens)


def list_lengths(sentence: str) -> Iterator[int]:
    """3 for 'He met Ann, Bo and Cy there.' Only the items in the middle have clear ends."""
    _, *pieces = _BETWEEN_ITEMS.split(sentence)
    length = 1
    for link, item in zip(pieces[::2], pieces[1::2], strict=True):
        length += 1
        is_last = bool(link.strip(",; "))
        if length > 2 and (is_last or (length > 3 and sentence.endswith(item))):
            yield length
        if is_last or len(item.split()) > _LONGEST_ITEM:
            length = 1


@lru_cache(maxsize=256)
def _operands(sentence: str, language: str) -> tuple[list[Figure], list[Amount]]:
    """Its figures, and its years, days and times of day, each as the time since some start."""
    tokens = Tokens(sentence)
    found = numbers(tokens, language)
    dated = dates(sentence, tokens, found, language)
    wholes = [each for each in joined(tokens, found, language) if each.units != (FRACTION,)]
    # Where two numbers touch, as in 'three eighty', only their whole is meant.
    seams = {each.span.first for each in found} & {each.span.stop for each in found}
    taken = [each.span for each in wholes if seams & set(range(*each.span)[1:])]
    free = [n for n in found if not any(span.holds(n.span) for span in taken)]
    said_units = {unit for each in found for unit in each.units if unit.kind != FRACTION.kind}
    figures = []
    moments = [
        Amount(Decimal(365 * (date.year or 0) + _DAYS_BEFORE[month - 1] + day), _DAY)
        for date in dated
        for month, day in date.readings[:1]
        if day
    ]
    for number in sorted((*free, *wholes), key=lambda each: each.span):
        if number.is_vague or any(date.span.holds(number.span) for date in dated):
            continue
        written, is_bare = tokens.at(number.span.first), number.units == (NO_UNIT,)
        if number.is_year and number.scale == 1 and "," not in written:
            moments.append(Amount(number.value, _YEAR))
        elif number.is_ordinal:
            moments += [] if number.has_unit else [Amount(number.value, _DAY)]
        elif ":" in written or number.units in (UNITS["am",], UNITS["pm",]):
            moments += _time_of_day(number.value, number)
        else:
            figure = list(stated_amounts(number, tokens, found))
            figures.append(figure + [figure[0]._replace(unit=u) for u in said_units if is_bare])
            if is_bare and number in wholes:  # 'Ten thirty' may be either.
                moments += _time_of_day(number.readings[-1], number)
    return figures, moments


def _time_of_day(clock: Decimal, number: Number) -> Iterator[Amount]:
    """`clock` is 8.30 for half past eight."""
    if clock < 24:
        hours, minutes = divmod(100 * clock, 100)
        hours += 12 if hours < 12 and number.units == UNITS["pm",] else 0
        yield Amount(60 * hours + minutes, _MINUTE)


def _results(
    number: Number, figures: Sequence[Figure], said: set[str], near: set[str]
) -> Iterator[Amount]:
    """All that the number may be, by the words that are `said` in its sentence or `near` it."""
    is_total = said & words.OF_A_TOTAL
    is_change = (said if _is_exact(number) else near) & words.OF_A_CHANGE
    kind = number.units[0].kind
    for unit, column in _columns(figures):
        if kind == FRACTION.kind != unit.kind:
            yield from _shares(column, near)
        # Of units, only a currency is often left out of every figure.
        elif unit != NO_UNIT or not number.has_unit or kind in CURRENCIES:
            if is_total:
                yield from (Amount(total, unit) for total in _sums(column))
            for one, other in _pairs(column, reach=2) if is_change else ():
                yield Amount(abs(one - other), unit)
                if unit == PERCENT:
                    yield Amount(abs(one - other), POINTS)
    if _is_exact(number):
        yield from _plain_sums(number, figures)
    if is_total or _is_exact(number):
        yield from _products(figures)
    if near & words.OF_A_RATE:
        yield from _quotients(figures)


def _is_exact(number: Number) -> bool:
    """Enough so that chance seldom gives it: 185, but not 7 or 500."""
    _, digits, _ = number.value.normalize().as_tuple()
    return len(digits) > 1 and not (number.is_whole and number.value < _LEAST_EXACT)


def _columns(figures: Sequence[Figure]) -> Iterator[tuple[Unit, list[set[Decimal]]]]:
    """For each unit, the values of the figures that may have it, in order."""
    plain = [[a._replace(unit=NO_UNIT) if a.unit == COUNT else a for a in f] for f in figures]
    for unit in {amount.unit for figure in plain for amount in figure}:
        column = ({a.value for a in figure if a.unit == unit and a.value} for figure in plain)
        yield unit, list(filter(None, column))


def _pairs(column: list[set[Decimal]], reach: int) -> Iterator[tuple[Decimal, Decimal]]:
    for distance in range(1, reach + 1):
        for left, right in zip(column, column[distance:], strict=False):
            yield from product(left, right)


def _sums(column: list[set[Decimal]]) -> Iterator[Decimal]:
    for first, totals in enumerate(column):
        for values in column[first + 1 : first + _MOST_TERMS]:
            totals = {total + value for total in totals for value in values}
            if len(totals) > _MOST_TOTALS:
                break
            yield from totals


def _plain_sums(number: Number, figures: Sequence[Figure]) -> Iterator[Amount]:
    """Where no word says that it is a sum, the figures must plainly be of its own sort."""
    unit = number.units[0]
    sorts = [{COUNT, NO_UNIT}] if unit == COUNT else [{unit} - {NO_UNIT}]
    if unit.kind in CURRENCIES:
        sorts.append({NO_UNIT})
    for sort in sorts:
        column = [{plainest.value} for plainest, *_ in figures if plainest.unit in sort]
        yield from (Amount(total, unit) for total in _sums(column))


def _shares(column: list[set[Decimal]], said: set[str]) -> Iterator[Amount]:
    """48 is 4% of 1,200. From 80 to 100 is a rise of 25%, and back is a fall of 20%."""
    rises, falls = said & words.RISES, said & words.FALLS
    for one, other in _pairs(column, reach=1):
        small, large = sorted((one, other))
        shares = []
        if said & words.OF_A_CHANGE:
            shares += [] if falls else [(large - small) / small]
            shares += [] if rises else [(large - small) / large]
        if not (rises or falls):
            shares.append(small / large)
        for share in (each for each in shares if each < 10):
            yield from (Amount(round(100 * share, places), PERCENT) for places in (0, 1))


def _products(figures: Sequence[Figure]) -> Iterator[Amount]:
    """A share of an amount, a rate over a time, or a price times a count."""
    for left, right in permutations(figures, 2):
        for amount, factor in product(left, right):
            if factor.unit.kind == FRACTION.kind != amount.unit.kind:
                yield Amount(amount.value * factor.value * factor.unit.size, amount.unit)
            elif amount.period == factor.unit or (
                amount.unit.kind in CURRENCIES and factor.unit.kind not in CURRENCIES
            ):
                yield Amount(amount.value * factor.value, amount.unit)


def _quotients(figures: Sequence[Figure]) -> Iterator[Amount]:
    """So much each, or so many times as much."""
    for left, right in pairwise(figures):
        for one, other in product(left, right):
            small, large = sorted((one, other), key=lambda amount: amount.value)
            if small.value > 1:
                yield Amount(large.value / small.value, large.unit)


def _durations(moments: Sequence[Amount]) -> Iterator[Amount]:
    for unit in {moment.unit for moment in moments}:
        column = [{moment.value} for moment in moments if moment.unit == unit]
        yield from (Amount(abs(end - start), unit) for start, end in _pairs(column, reach=2))
