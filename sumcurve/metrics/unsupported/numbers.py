"""Finds a sentence's numbers, in digits or in words, each with its unit and its sign."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from itertools import pairwise, takewhile

import text_to_num

from sumcurve.metrics.unsupported import vocabulary as words
from sumcurve.metrics.unsupported.tokens import Span, Tokens
from sumcurve.metrics.unsupported.units import (
    COUNT,
    CURRENCIES,
    FRACTION,
    LONGEST_NAME,
    MEASURES,
    NO_UNIT,
    PERIODS,
    QUARTER,
    UNITS,
    Unit,
)
from summarizers.text.memo import WordMemo

HALF = Decimal("0.5")
_GROUPED = re.compile(r"(\d{1,3}([.,])(?:\d\d\2)*\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")
_ORDINAL_ENDINGS = frozenset({"st", "nd", "rd", "th", "º", "ª", "er"})
_VULGAR_FRACTIONS = frozenset("¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞")
_IN_FRACTIONS = frozenset({*_VULGAR_FRACTIONS, "/", "⁄", *words.DENOMINATORS})
# Past this, 3/20 is more likely a date or a score than a fraction.
_LARGEST_DENOMINATOR = 16
_BEFORE_A_SHARE = frozenset({*words.HEDGES, "by", "than"})
_CURRENCY_CODES = frozenset({"usd", "eur", "gbp", "chf", "jpy", "inr", "cny", "cad", "aud"})
_ZEROS = frozenset({"oh", "o", "nil", "nought"})
_SIGNS = {"-": -1, "−": -1, "–": -1, "+": 1}
_SIGN_WORDS = {"minus": -1, "negative": -1}


@dataclass(frozen=True)
class Number:
    span: Span
    readings: tuple[Decimal, ...]
    """All that it may mean, the plainest first: `5m` is 5,000,000 or 5."""
    units: tuple[Unit, ...] = (NO_UNIT,)
    """Likewise: `5 pounds` is money or a weight."""
    scale: Decimal = Decimal(1)
    sign: int = 0
    """1 or -1, if it is written."""
    period: Unit | None = None
    """The month of `$20 a month`, or the kilogram of `5 mg/kg`."""
    is_ordinal: bool = False
    is_decade: bool = False
    is_vague: bool = False
    """'One of them', 'a second' and 'millions' claim no number."""

    @property
    def value(self) -> Decimal:
        return self.readings[0]

    @property
    def is_whole(self) -> bool:
        return self.value == self.value.to_integral_value()

    @property
    def is_year(self) -> bool:
        """Whether it may be one."""
        return self.is_whole and not self.has_unit and 1800 < self.value < 2100

    @property
    def has_unit(self) -> bool:
        return self.units[0] not in (NO_UNIT, COUNT)


def numbers(tokens: Tokens, language: str) -> list[Number]:
    bare = [*_fractions(tokens), *_in_digits(tokens, language), *_in_words(tokens, language)]
    bare += _in_roman(tokens)
    found: list[Number] = []
    for number in sorted(bare, key=lambda each: each.span.first):
        if not found or number.span.first >= found[-1].span.stop:
            found.append(_with_unit(_with_scale(number, tokens, language), tokens))
    found = [_with_sign(_with_period(number, tokens), tokens) for number in found]
    for index, (left, right) in enumerate(pairwise(list(found))):
        gap = tokens.between(left.span, right.span)
        is_guess = gap in (",", "") and right.value == (left.value + 1) * right.scale
        if gap in words.RANGE_WORDS or is_guess:  # 'Eight, nine hundred'
            found[index : index + 2] = _as_range(found[index], right)
    return found


def readings_of(digits: str, language: str) -> tuple[Decimal, ...]:
    """None if the digits and their marks are no number."""
    if clock := re.fullmatch(r"(\d+):(\d\d)(?::\d\d)?", digits):
        # 20:30 is 8:30, which is also written 8.30.
        time = Decimal(f"{clock[1]}.{clock[2]}")
        return (time, time - 12) if 13 <= time < 24 else (time,)
    point = "." if language in words.DECIMAL_POINT_LANGUAGES else ","
    grouped = _GROUPED.fullmatch(digits)
    if grouped and not (grouped[2] == point and len(re.findall(r"\D", digits)) == 1):
        return (Decimal(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or ''}"),)
    return (Decimal(digits.replace(",", ".")),) if re.fullmatch(r"\d+([.,]\d+)?", digits) else ()


def _in_digits(tokens: Tokens, language: str) -> Iterator[Number]:
    for at, token in enumerate(tokens):
        if not token.text[0].isdecimal():
            continue
        # A version or a list without spaces, such as 3.11.2, is told apart by its digits.
        readings = readings_of(token.text, language) or (Decimal(re.sub(r"\D", "", token.text)),)
        before, after = tokens.attached_before(at), tokens.attached_after(at)
        if token.text in ("1", "2", "3", "4") and "q" in (before, after):
            span = Span(at - 1, at + 1) if before == "q" else Span(at, at + 2)
            yield Number(span, readings, (QUARTER,))
        elif after == "s" and re.fullmatch(r"(?:1\d|20)\d0", token.text):
            yield Number(Span(at, at + 1), (*readings, readings[0] % 100), is_decade=True)
        elif len(token.text) == 2 and (before in ("fy", "q", "'", "’") or after == "s"):
            readings = (*readings, 2000 + readings[0], 1900 + readings[0])
            yield Number(Span(at, at + 1), readings, is_decade=after == "s" and "0" in token.text)
        elif before == "." and token.text.isdecimal() and not tokens.attached_before(at - 1):
            yield Number(Span(at - 1, at + 1), (Decimal(f".{token.text}"),))
        elif after in _ORDINAL_ENDINGS:
            yield Number(Span(at, at + 2), readings, is_ordinal=True)
        else:
            yield Number(Span(at, at + 1), readings)


def _in_roman(tokens: Tokens) -> Iterator[Number]:
    """`Stage IV` and `type II`. In `Henry VIII`, the numeral is a part of the name."""
    for at in tokens.where(words.ROMAN):
        if tokens.at(at - 1) in words.BEFORE_A_NUMERAL:
            yield Number(Span(at, at + 1), (Decimal(words.ROMAN[tokens.at(at)]),))


def _fractions(tokens: Tokens) -> Iterator[Number]:
    """`¾`, `3/4`, `three quarters` and `half`. In digits, a whole number may stand before it."""
    for at in tokens.where(_IN_FRACTIONS):
        token = tokens[at]
        if token.text in _VULGAR_FRACTIONS:
            top, bottom = unicodedata.normalize("NFKD", token.text).split("⁄")
            yield _mixed(tokens, Span(at, at + 1), Decimal(top) / Decimal(bottom))
        elif token.text in "/⁄":
            top, bottom = tokens.attached_before(at), tokens.attached_after(at)
            is_in_date = "/" in (tokens.at(at - 2), tokens.at(at + 2))
            are_digits = top.isdecimal() and bottom.isdecimal() and not is_in_date
            if are_digits and 0 < Decimal(top) < Decimal(bottom) <= _LARGEST_DENOMINATOR:
                yield _mixed(tokens, Span(at - 1, at + 2), Decimal(top) / Decimal(bottom))
        else:
            yield from _spelled_fraction(tokens, at)


def _mixed(tokens: Tokens, span: Span, fraction: Decimal) -> Number:
    whole = tokens.at(span.first - 1)
    if whole.isdecimal() and len(whole) < 4:
        return Number(Span(span.first - 1, span.stop), (Decimal(whole) + fraction,))
    return Number(span, (fraction,), (FRACTION,))


def _spelled_fraction(tokens: Tokens, at: int) -> Iterator[Number]:
    word, following = tokens.at(at), tokens.at(at + 1)
    first = at - 2 if tokens.at(at - 1) == "-" else at - 1
    top, bottom = words.NUMERATORS.get(tokens.at(first)), words.DENOMINATORS[word]
    is_scaled = word == "quarter" and following in ("million", "billion")
    # 'Third of adults smoke', and 'the last quarter of an hour'
    if not top and (is_scaled or (following == "of" and (at == 0 or tokens.at(at + 2) == "an"))):
        first, top = at, Decimal(1)
    is_of_something = is_scaled or following in ("of", "the", "a", "an")
    if word in ("half", "metade") and top != 1:
        # 'The second half' and 'half-hearted' claim no share.
        is_measured = is_of_something or tokens.at(at - 1) in _BEFORE_A_SHARE
        is_share = is_measured and tokens.at(at - 1) not in words.BEFORE_A_PART
        yield Number(Span(at, at + 1), (HALF,), (FRACTION,), is_vague=not is_share)
    elif top and top < bottom:
        has_noun = (
            following.isalpha() or following == "-"
        ) and following not in words.FUNCTION_WORDS
        has_noun &= word != "quarter" or (following,) not in UNITS
        if tokens.at(first) == "a" and has_noun and not is_of_something:
            return  # 'a third attempt'
        may_be_months = word.startswith("quarter") and not is_of_something
        is_vague = may_be_months and tokens.at(first - 1) not in _BEFORE_A_SHARE
        yield Number(Span(first, at + 1), (top / bottom,), (FRACTION,), is_vague=is_vague)


class _Word(text_to_num.Token):
    def __init__(self, word: str) -> None:
        self._word = word

    def text(self) -> str:
        return self._word


_as_word = WordMemo(_Word).__getitem__


@cache
def spelled(language: str) -> Callable[[str], bool]:
    """Tells whether a word is a number in letters."""

    def is_number(word: str) -> bool:
        return word in _ZEROS or bool(text_to_num.find_numbers([_as_word(word)], language, 0))

    return WordMemo(
        lambda word: language in words.SPELLED_LANGUAGES and is_number(word)
    ).__getitem__


def _in_words(tokens: Tokens, language: str) -> Iterator[Number]:
    if language not in words.SPELLED_LANGUAGES:
        return
    # The library is slow, so it sees only sentences that need it.
    said = list(map(_as_word, tokens.lower)) if any(map(spelled(language), tokens.lower)) else []
    for at in tokens.where(_ZEROS):
        if _is_zero(tokens, at):
            said[at] = _as_word("zero")
    for found in text_to_num.find_numbers(said, language, 0):
        span, value = Span(found.start, found.end), Decimal(f"{found.value:.15g}")
        word, is_one_word = tokens.at(span.first), span.stop - span.first == 1
        is_plural = word.endswith(("s", "en")) and (found.is_ordinal or value >= 100)
        is_vague = is_one_word and (value <= (2 if found.is_ordinal else 1) or is_plural)
        scale = words.SCALES.get(tokens.at(span.stop - 1), Decimal(1))
        if tokens.at(span.first - 1) == "point" and value < 100 and not found.is_ordinal:
            is_tenths = value < 10 and not _is_zero(tokens, span.first)
            readings: tuple[Decimal, ...] = (value, value / (10 if is_tenths else 100))
        else:
            readings = (value,)
        yield Number(span, readings, scale=scale, is_ordinal=found.is_ordinal, is_vague=is_vague)
    for at in tokens.where({"dozen", "couple", "a", "an"}):
        if tokens.at(at) == "dozen":
            yield Number(Span(at, at + 1), (Decimal(12),))
        elif tokens.at(at) == "couple":
            yield Number(Span(at, at + 1), (Decimal(2),), is_vague=True)
        elif (tokens.at(_past(tokens, at + 1, ("full", "whole"))),) in UNITS:
            yield Number(Span(at, at + 1), (Decimal(1),), is_vague=True)


def _is_zero(tokens: Tokens, at: int) -> bool:
    """`Three nil`, and `two point oh five`."""
    if tokens.at(at) in ("oh", "o"):
        return "point" in (tokens.at(at - 1), tokens.at(at - 2))
    return tokens.at(at) in _ZEROS


def _with_scale(number: Number, tokens: Tokens, language: str) -> Number:
    """`5k`, `half a million`, and `two and a half dozen`."""
    first, stop = number.span
    readings, scale = number.readings, number.scale
    if number.is_ordinal or number.units == (QUARTER,):
        return number
    if added := _added_part(tokens, stop):
        part, stop = added
        readings = (number.value + part * scale,)
    is_money = tokens.at(first - 1) in CURRENCIES
    short = words.SHORT_SCALES.get(tokens.at(stop))
    is_plain = tokens.is_attached(stop) or tokens.at(stop) not in ("m", "b")
    is_plain &= tokens.at(stop) not in ("mm", "t")
    is_thousand = tokens.at(stop) == "mil" and language != "en"
    if short and not is_thousand and (is_money or is_plain):
        is_certain = is_money or tokens[stop].text == "M"
        readings = (readings[0] * short, *(() if is_certain else readings))
        stop, scale = stop + 1, short
    while True:
        ahead = _past(tokens, stop, ("-", "of", "a") if number.units == (FRACTION,) else ("-",))
        word = tokens.at(ahead)
        if not (factor := Decimal(12) if word == "dozen" else words.SCALES.get(word)):
            break
        stop, readings, scale = ahead + 1, (readings[0] * factor,), scale * factor
    if stop == number.span.stop:
        return number
    return Number(Span(first, stop), readings, scale=scale)


def _with_unit(number: Number, tokens: Tokens) -> Number:
    first, stop = number.span
    if number.is_ordinal:
        at = _past(tokens, stop, ("-", "fiscal"))
        if tokens.at(at) in ("quarter", "quarters") and number.value <= 4:
            return replace(number, span=Span(first, at + 1), units=(QUARTER,), is_vague=False)
        return number
    before = tokens.at(first - 1)
    if before in CURRENCIES or before in _CURRENCY_CODES:
        return replace(number, span=Span(first - 1, stop), units=UNITS[before,], is_vague=False)
    is_fraction = number.units == (FRACTION,)
    at = _past(tokens, stop, ("-", "of", "a", "an") if is_fraction else words.BEFORE_A_UNIT)
    if tokens.at(first) == "couple" and tokens.at(at) == "of":
        at += 1
    units, end = _unit_at(tokens, at)
    if tokens.at(at) in ("year", "second") and (number.is_year or tokens.at(end) == "quarter"):
        return number  # 'the 2020 second quarter'
    # In '5 $6', the sign is the next number's.
    if units and not (tokens.at(at) in CURRENCIES and tokens.attached_after(at)[:1].isdecimal()):
        is_idiom = tokens.at(first) in ("a", "an", "couple") or tokens.at(at) in ("day", "second")
        is_vague = number.is_vague and (is_idiom or number.value > 2)
        if added := _added_part(tokens, end):  # 'an hour and a half'
            part, end = added
            return Number(Span(first, end), (number.value + part,), units)
        return replace(number, span=Span(first, end), units=units, is_vague=is_vague)
    if before in ("q", "quarter") and number.value in (1, 2, 3, 4) and tokens.at(first).isalpha():
        return replace(number, units=(QUARTER, NO_UNIT))
    if number.units == (NO_UNIT,) and _is_plural_noun(tokens.at(stop)):
        return replace(number, units=(COUNT,))
    return number


def _with_period(number: Number, tokens: Tokens) -> Number:
    at = number.span.stop + 1 if number.units == (COUNT,) else number.span.stop
    if tokens.at(at) in ("per", "a", "an", "/", "each", "every"):
        at += 1
    elif tokens.at(at) not in PERIODS:
        return number
    units = UNITS.get((PERIODS.get(tokens.at(at), tokens.at(at)),), (NO_UNIT,))
    # '$5 a year ago' is no rate.
    is_span = tokens.at(at - 1) in ("a", "an") and tokens.at(at + 1) in words.AFTER_A_TIME_SPAN
    is_rate = units[0].kind in MEASURES and not is_span
    return replace(number, period=units[0]) if is_rate else number


def _with_sign(number: Number, tokens: Tokens) -> Number:
    first, stop = number.span
    before = tokens.at(first - 1)
    stands_free = tokens.attached_before(first - 1) in ("", "(", "[", "=", "~")
    is_in_range = tokens.at(first - 2)[:1].isdecimal()
    if before in _SIGNS and tokens.is_attached(first) and stands_free and not is_in_range:
        return replace(number, span=Span(first - 1, stop), sign=_SIGNS[before])
    if before in _SIGN_WORDS:
        return replace(number, span=Span(first - 1, stop), sign=_SIGN_WORDS[before])
    return number


def _as_range(left: Number, right: Number) -> list[Number]:
    """`5 to 6 million` starts at 5,000,000, and `2016-17` ends in 2017."""
    if left.scale == 1 and right.scale > 1:
        left = replace(left, readings=(*left.readings, left.value * right.scale))
    if 1000 < left.value < 2100 and left.value % 100 < right.value < 100:
        right = replace(right, readings=(*right.readings, left.value // 100 * 100 + right.value))
    # A year takes no unit, as in 'in 2019 and 5% after'.
    if not left.has_unit and right.has_unit and not left.is_year:
        left = replace(left, units=right.units)
    return [left, right]


def _unit_at(tokens: Tokens, at: int) -> tuple[tuple[Unit, ...], int]:
    """What the words from here on may name, and where they end."""
    # A recogniser spells 'm p h'.
    letters = "".join(takewhile(lambda word: len(word) == 1, tokens.lower[at : at + LONGEST_NAME]))
    for length in range(len(letters), 1, -1):
        if letters[:length].isalpha() and (units := UNITS.get((letters[:length],))):
            return units, at + length
    for end in range(min(at + LONGEST_NAME, len(tokens)), at, -1):
        if units := UNITS.get(tuple(tokens.lower[at:end])):
            return units, end
    return (), at


def _added_part(tokens: Tokens, at: int) -> tuple[Decimal, int] | None:
    """The fraction of `and a half` or `-and-a-half`, if that stands here, and where it ends."""
    first, step = (at + 1, 2) if tokens.at(at) == "-" else (at, 1)
    last = first + 2 * step
    top = words.NUMERATORS.get(tokens.at(first + step))
    bottom = words.DENOMINATORS.get(tokens.at(last))
    is_added = tokens.at(first) == "and"
    return (top / bottom, last + 1) if is_added and top and bottom and top < bottom else None


def _past(tokens: Tokens, at: int, passed: tuple[str, ...]) -> int:
    while tokens.at(at) in passed:
        at += 1
    return at


def _is_plural_noun(word: str) -> bool:
    if word in ("degrees", "points"):  # These stand for a unit that is not named in full.
        return False
    is_regular = len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is"))
    return word in words.PLURALS or (is_regular and word not in words.FUNCTION_WORDS)
