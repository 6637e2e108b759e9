"""Finds a sentence's numbers, in digits or words, with their scales and units."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise

import text_to_num

from sumcurve.metrics.unsupported import vocabulary as words
from sumcurve.metrics.unsupported.tokens import Span, Tokens

_GROUPED = re.compile(r"(\d{1,3}([.,])(?:\d\d\2)*\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")
_ORDINAL_ENDINGS = frozenset({"st", "nd", "rd", "th", "º", "ª", "er"})
_HALF = Decimal("0.5")


@dataclass(frozen=True)
class Number:
    span: Span
    readings: tuple[Decimal, ...]
    """All that it may mean, the plainest first: `5m` is 5 or 5,000,000."""
    unit: str = ""
    scale: Decimal = Decimal(1)
    is_ordinal: bool = False
    is_vague: bool = False
    """'One of them', 'a second' and 'millions' claim no number."""

    @property
    def value(self) -> Decimal:
        return self.readings[0]


def numbers(tokens: Tokens, language: str) -> list[Number]:
    bare = [*_in_digits(tokens, language), *_in_words(tokens, language)]
    found: list[Number] = []
    for number in sorted(bare, key=lambda each: each.span):
        if not found or number.span.first >= found[-1].span.stop:
            found.append(_with_unit(_with_scale(number, tokens), tokens))
    for place, (left, right) in enumerate(pairwise(list(found))):
        between = [tokens.at(at) for at in range(left.span.stop, right.span.first)]
        if len(between) == 1 and between[0] in words.RANGE_WORDS | {"/"}:
            found[place : place + 2] = _as_range(found[place], right)
    return found


def rejoined(tokens: Tokens, found: list[Number], language: str) -> Iterator[Number]:
    """What neighbouring numbers may be together: `5 , 000`, `3 . 5` or `nineteen ninety`."""
    for place, first in enumerate(found):
        text = str(first.value)
        for left, right in pairwise(found[place : place + 5]):
            gap = "".join(tokens.at(at) for at in range(left.span.stop, right.span.first))
            digits = tokens.at(right.span.first)
            is_spelled = not (digits[0].isdecimal() or tokens.at(first.span.first)[0].isdecimal())
            if is_spelled and gap in ("", "oh") and max(left.value, right.value) < 100:
                text += f"{int(right.value):02}"
            elif digits[0].isdecimal() and (
                gap in (",", ".", ":") or (not gap and len(digits) == 3)
            ):
                text += gap + digits
            else:
                break
            if readings := _readings(text, language):
                span = Span(first.span.first, right.span.stop)
                scaled = tuple(reading * right.scale for reading in readings)
                yield Number(span, scaled, first.unit or right.unit)


def _in_digits(tokens: Tokens, language: str) -> Iterator[Number]:
    for place, token in enumerate(tokens):
        if token.text[0].isdecimal():
            is_ordinal = tokens.is_attached(place + 1) and tokens.at(place + 1) in _ORDINAL_ENDINGS
            # A version or a list without spaces, such as 3.11.2, is told apart by its digits.
            readings = _readings(token.text, language) or (Decimal(re.sub(r"\D", "", token.text)),)
            yield Number(Span(place, place + 1 + is_ordinal), readings, is_ordinal=is_ordinal)


def _readings(digits: str, language: str) -> tuple[Decimal, ...]:
    if clock := re.fullmatch(r"(\d+):(\d\d)(?::\d\d)?", digits):
        # 20:30 is 8:30, which is also written 8.30.
        time = Decimal(f"{clock[1]}.{clock[2]}")
        return (time, time - 12) if 13 <= time < 24 else (time,)
    point = "." if language in words.DECIMAL_POINT_LANGUAGES else ","
    grouped = _GROUPED.fullmatch(digits)
    if grouped and not (grouped[2] == point and len(re.findall(r"\D", digits)) == 1):
        return (Decimal(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or ''}"),)
    return (Decimal(digits.replace(",", ".")),) if re.fullmatch(r"\d+([.,]\d+)?", digits) else ()


class _Word(text_to_num.Token):
    def __init__(self, word: str) -> None:
        self._word = word

    def text(self) -> str:
        return self._word


def _in_words(tokens: Tokens, language: str) -> Iterator[Number]:
    if language not in words.SPELLED_LANGUAGES:
        return
    for found in text_to_num.find_numbers([_Word(token.lower) for token in tokens], language, 0):
        span, value = Span(found.start, found.end), Decimal(f"{found.value:.15g}")
        word, is_one_word = tokens.at(span.first), span.stop - span.first == 1
        is_plural = word.endswith(("s", "en")) and (found.is_ordinal or value >= 100)
        is_vague = is_one_word and (value <= 1 + found.is_ordinal or is_plural)
        if (tokens.at(span.first - 2), tokens.at(span.first - 1)) == ("half", "a") and is_one_word:
            span, value = Span(span.first - 2, span.stop), value * _HALF
        last = tokens.at(span.stop - 1)
        scale = words.SCALES.get(last, Decimal(1))
        yield Number(span, (value,), "", scale, found.is_ordinal, is_vague)
    for place, token in enumerate(tokens):
        if token.lower == "dozen":
            yield Number(Span(place, place + 1), (Decimal(12),))


def _with_scale(number: Number, tokens: Tokens) -> Number:
    stop, readings, scale = number.span.stop, number.readings, number.scale
    if number.is_ordinal:
        return number
    if [tokens.at(stop + ahead) for ahead in range(3)] == ["and", "a", "half"]:
        stop, readings = stop + 3, (number.value + _HALF,)
    if short := words.SHORT_SCALES.get(tokens.at(stop)):
        is_money = tokens.at(number.span.first - 1) in words.UNITS
        readings = (number.value * short, *([] if is_money else readings))
        stop, scale = stop + 1, short
    while True:
        word = tokens.at(ahead := stop + (tokens.at(stop) == "-"))
        if not (factor := Decimal(12) if word == "dozen" else words.SCALES.get(word)):
            break
        stop, readings, scale = ahead + 1, (readings[0] * factor,), scale * factor
    if stop == number.span.stop:
        return number
    return Number(Span(number.span.first, stop), readings, scale=scale)


def _with_unit(number: Number, tokens: Tokens) -> Number:
    first, stop = number.span
    before = words.UNITS.get(tokens.at(first - 1), "")
    after = stop + (tokens.at(stop) in ("-", "de"))
    is_sign = not tokens.at(first - 1).isalpha() or tokens.at(first - 1) in ("usd", "eur", "gbp")
    # In '5 $6', the sign is the next number's.
    is_taken = tokens.is_attached(after + 1) and tokens.at(after + 1)[0].isdecimal()
    if before and before != words.PERCENT and is_sign:
        span, unit = Span(first - 1, stop), before
    elif (tokens.at(after), tokens.at(after + 1)) in words.PER_CENT:
        span, unit = Span(first, after + 2), words.PERCENT
    elif tokens.at(after) in words.UNITS and not is_taken:
        span, unit = Span(first, after + 1), words.UNITS[tokens.at(after)]
    else:
        return number
    return replace(number, span=span, unit=unit, is_vague=number.is_vague and number.value > 1)


def _as_range(left: Number, right: Number) -> list[Number]:
    """`5 to 6 million` starts at 5,000,000, and `2016-17` ends in 2017."""
    if left.scale == 1 and right.scale > 1:
        left = replace(left, readings=(*left.readings, left.value * right.scale))
    if 1000 < left.value < 2100 and left.value % 100 < right.value < 100:
        right = replace(right, readings=(*right.readings, left.value // 100 * 100 + right.value))
    return [replace(left, unit=left.unit or right.unit), right]
