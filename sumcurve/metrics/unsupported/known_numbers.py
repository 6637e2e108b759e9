"""The numbers and dates that a source has, in every way that they can be read."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from sumcurve.metrics.unsupported import vocabulary as words
from sumcurve.metrics.unsupported.amounts import Amount, Amounts, is_spoken, stated_amounts
from sumcurve.metrics.unsupported.dates import Date, Day, dates, is_day
from sumcurve.metrics.unsupported.joining import codes, joined
from sumcurve.metrics.unsupported.numbers import HALF, Number, numbers, spelled
from sumcurve.metrics.unsupported.tokens import Span, Tokens
from sumcurve.metrics.unsupported.units import COUNT, FRACTION, NO_UNIT, POINTS, UNITS
from summarizers.text.memo import WordMemo
from summarizers.text.words import words as plain_words

# Of 'March 3, 4 and 5', all lie this many tokens from the month.
_NEAR_A_MONTH = 4
_IMPLYING = {
    "grand": Amount(Decimal(1000)),
    **dict.fromkeys(("halve", "halved", "halving"), Amount(HALF, FRACTION)),
    **dict.fromkeys(("noon", "midday", "midnight"), Amount(Decimal(12))),
    **{
        word: Amount(Decimal(1), unit)
        for (word, *_), (unit, *_) in UNITS.items()
        if unit.kind == "time" and len(word) > 2 and not word.endswith("s")
    },
}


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
        stated, implied = [], set[Decimal]()
        for sentence in sentences:
            said = plain_words(sentence)
            implied.update(map(words.IMPLIED.__getitem__, words.IMPLIED.keys() & said))
            if any(map(_telling_words(language).__getitem__, said)):
                stated.append(_stated(sentence, language))
        amounts = (amount for each in stated for amount in each.amounts)
        self.amounts = Amounts([*amounts, *(Amount(value, COUNT) for value in implied)])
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
            is_plain = not any(n.has_unit or n.scale > 1 or n.sign or n.period for n in pieces)
            if is_plain and digits in self._codes:
                yield span
        for span, days in _slashed_days(tokens):
            mark, top = days[0]
            # '4/10' may be 'the pain is a four'.
            is_rating = top == 10 and self.amounts.has_value(mark, NO_UNIT)
            is_rating |= top == 5 and all(map(self.amounts.has_value, (mark, top)))
            if is_rating or not self._days.isdisjoint(days):
                yield span

    def has_date(self, date: Date) -> bool:
        has_day = any(
            (month, day) in self._days
            or ((month, 0) in self._days and day in self._ordinals and day > 3)
            or (not day and month in self._months)
            for month, day in date.readings
        )
        return has_day and (date.year is None or self.amounts.has_value(date.year))


@cache
def _telling_words(code: str) -> WordMemo[bool]:
    """A sentence without any of these states no number, so most need not be read."""
    listed = {*words.DENOMINATORS, *words.ROMAN, *words.MONTHS.get(code, ())}
    listed |= {"couple", "dozen", *_IMPLYING}
    # 'A mile' says one.
    listed |= {name[0] for name in UNITS if len(name) == 1 and not name[0].endswith("s")}
    return WordMemo(lambda word: word in listed or not word.isalpha() or spelled(code)(word))


@lru_cache(maxsize=2048)
def _stated(sentence: str, code: str) -> _Stated:
    """Cached, since a noisy input has most of the clean source's sentences."""
    tokens = Tokens(sentence)
    found = numbers(tokens, code)
    together = joined(tokens, found, code)
    amounts = [a for n in (*found, *together) for a in stated_amounts(n, tokens, found)]
    amounts += [*_implied(tokens, found), *_spoken_years_and_hours(tokens, found)]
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
    months = [listed[word] for word in listed.keys() & tokens.lower if word != "may"]
    return _Stated(amounts, list(_codes_stated(tokens, found)), days, ordinals, months)


def _slashed_days(tokens: Tokens) -> Iterator[tuple[Span, list[Day]]]:
    """`6/20` and `3/4` may be days, with the month first or last."""
    for at in tokens.where(("/",)):
        pair = tokens.attached_before(at), tokens.attached_after(at)
        are_short = all(each.isdecimal() and len(each) <= 2 for each in pair)
        if are_short and "/" not in (tokens.at(at - 2), tokens.at(at + 2)):
            one, other = map(int, pair)
            yield Span(at - 1, at + 2), [(one, other), (other, one)]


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
        is_year = before in ("in", "since", "oh") or (is_spoken(number, tokens) and value > 40)
        if is_year and number.units == (NO_UNIT,) and value < 100:
            yield Amount(value + (2000 if value < 40 else 1900), COUNT)
        if before in ("at", "by", "oh") and number.scale == 100 and value <= 2400:
            yield Amount(value / 100)


def _implied(tokens: Tokens, found: list[Number]) -> Iterator[Amount]:
    """'Noon' says 12, and 'next week' one week."""
    for number in found:  # 'Three quarters' may be three of them.
        top = words.NUMERATORS.get(tokens.at(number.span.first))
        if top and number.units == (FRACTION,):
            yield Amount(top, COUNT)
        if number.is_ordinal and number.value > 2 and tokens.at(number.span.first - 1) == "a":
            yield Amount(1 / number.value, FRACTION)  # 'Up by a fifth last year'
        after = tokens.lower[number.span.stop : number.span.stop + 3]
        if after[:1] in (["point"], ["points"]) or after == ["of", "a", "point"]:
            yield Amount(number.value, POINTS)
    for at in tokens.where(_IMPLYING):
        word = tokens.at(at)
        if word == "grand":
            is_free = tokens.at(at - 1) == "a"
        else:
            is_free = not any(number.span.holds(Span(at, at + 1)) for number in found)
        if is_free:
            yield _IMPLYING[word]
