"""The names, numbers and dates that a text has, and which of a sentence's are among them."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from sumcurve.metrics.clean_source import CleanSource
from sumcurve.metrics.unsupported import vocabulary as words
from sumcurve.metrics.unsupported.amounts import Amount, Amounts, amounts_of
from sumcurve.metrics.unsupported.dates import Date, Day, dates, is_day
from sumcurve.metrics.unsupported.joining import codes, joined
from sumcurve.metrics.unsupported.known_names import KnownNames
from sumcurve.metrics.unsupported.names import names
from sumcurve.metrics.unsupported.numbers import Number, numbers
from sumcurve.metrics.unsupported.tokens import Span, Tokens
from sumcurve.metrics.unsupported.units import COUNT, FRACTION, NO_UNIT, UNITS
from summarizers.text.memo import WordMemo

NAME, NUMBER, DATE = "name", "number", "date"
# Of 'March 3, 4 and 5', all lie this many tokens from the month.
_NEAR_A_MONTH = 4
_POINTER = (
    r"(?:speaker|source|doc|document|passage|chunk|ref|cite|citation|step|point|item|topic|issue"
    r"|part|option|sentence|paragraph|turn|line|section|page|p|action|decision|question)s?"
)
_MARK = rf"(?:[\^#]|{_POINTER}[ _:#.]*|[a-z])?\d{{1,3}}(?::\d\d){{0,2}}"
_CLAIMS_NOTHING = re.compile(
    "|".join(
        [
            # Citations: [1], [Doc 2, 3], [^4](link), 【5†source】, <sup>6</sup>, (7) and (page 8)
            rf"\[{_MARK}(?:\s*[-–,;]\s*{_MARK})*\](?:\(\S*\))?",
            r"【[^】]*】|<sup>[^<]*</sup>|\(\d(?:, ?\d)*\)",
            rf"\({_POINTER}[ _:#.]*\d{{1,3}}(?:\s*[-–,]\s*{_MARK})*\)",
            # The numbers of a list: '1)', '2.', 'Third,' and 'Step 4:'
            r"(?:^|(?<=[:;,] ))\d\d?\)|^\d\d?\.(?!\d)|^(?:third|fourth|fifth|sixth)(?=,)",
            rf"^{_POINTER} #?\d\d?(?= ?[-–—:.](?!\d))",
            r"\b(?:speaker|participant|person|document|source|passage)[ _]?\d\d?\b",
            r"\b(?:third[- ]part(?:y|ies)|24/7|1:1|b2[bc]|2fa)\b",
        ]
    ),
    re.IGNORECASE,
)


class Mention(NamedTuple):
    """A name, a number or a date: the characters `start:end` of a sentence."""

    kind: str
    start: int
    end: int
    is_supported: bool


class _Stated(NamedTuple):
    """What one sentence of a source states."""

    tokens: Tokens
    amounts: list[Amount]
    codes: list[str]
    days: list[Day]
    ordinals: list[Decimal]


class Mentions:
    """The source is read generously, in every way that it can be read, and a summary strictly."""

    def __init__(self, source: CleanSource) -> None:
        self._source, self._code = source, source.language.code
        stated = [_stated(sentence, self._code) for sentence in source.verbatim]
        self._amounts = Amounts(amount for each in stated for amount in each.amounts)
        self._codes = {code for each in stated for code in each.codes}
        self._days = {day for each in stated for day in each.days}
        self._ordinals = {ordinal for each in stated for ordinal in each.ordinals}
        self._names = KnownNames([each.tokens for each in stated], source.language)
        # The same sentences come back from many systems and levels.
        self.check = WordMemo(self._check).__getitem__

    def _check(self, sentence: str) -> list[Mention]:
        """Each of the sentence's mentions, in order."""
        sentence = _CLAIMS_NOTHING.sub(lambda found: " " * len(found[0]), sentence)
        tokens = Tokens(sentence)
        found = numbers(tokens, self._code)
        candidates = [
            *((NUMBER, span, True) for span in self._supported_wholes(tokens, found)),
            *(
                (DATE, d.span, self._has_date(d))
                for d in dates(sentence, tokens, found, self._code)
            ),
            *(
                (NUMBER, number.span, self._amounts.support(number, tokens))
                for number in found
                if not number.is_vague and not _is_own_count(number, tokens)
            ),
        ]
        taken = {at for _, span, _ in candidates for at in range(*span)}
        for span in names(tokens, self._source.language, self._source.spellings):
            if free := [at for at in range(*span) if at not in taken]:
                is_supported = self._names.support([tokens[at].text for at in free])
                candidates.append((NAME, Span(free[0], free[-1] + 1), is_supported))
        return sorted(_without_overlaps(candidates, tokens), key=lambda mention: mention.start)

    def _supported_wholes(self, tokens: Tokens, found: list[Number]) -> Iterator[Span]:
        """Numbers that the source has, and whose pieces it need not have."""
        for whole in reversed(joined(tokens, found, self._code)):
            if self._amounts.support(whole, tokens):
                yield whole.span
        for span, digits in codes(tokens, found):
            pieces = [n for n in found if n.span.first < span.stop and span.first < n.span.stop]
            is_plain = not any(n.has_unit or n.scale > 1 or n.sign for n in pieces)
            if is_plain and digits in self._codes:
                yield span
        for number in found:  # 3/4 may be a day.
            written = [tokens.at(at) for at in range(*number.span)]
            if len(written) == 3 and written[1] == "/":
                one, other = int(written[0]), int(written[2])
                if not self._days.isdisjoint([(one, other), (other, one)]):
                    yield number.span

    def _has_date(self, date: Date) -> bool:
        has_day = any(
            (month, day) in self._days
            or ((month, 0) in self._days and day in self._ordinals and day > 3)
            or (not day and self._names.has_any(_month_names(month, self._code)))
            for month, day in date.readings
        )
        return has_day and (date.year is None or self._amounts.has_value(date.year))


mentions_of = lru_cache(maxsize=6)(Mentions)


@lru_cache(maxsize=2048)
def _stated(sentence: str, code: str) -> _Stated:
    """Cached, since a noisy input has most of the clean source's sentences."""
    tokens = Tokens(sentence)
    found = numbers(tokens, code)
    amounts = [a for n in (*found, *joined(tokens, found, code)) for a in amounts_of(n, tokens)]
    amounts += _implied(tokens, found)
    days: list[Day] = []
    for date in dates(sentence, tokens, found, code):
        around = Span(date.span.first - _NEAR_A_MONTH, date.span.stop + _NEAR_A_MONTH)
        near = [int(each.value) for each in found if is_day(each) and around.holds(each.span)]
        for month, day in date.readings:
            days += [(month, each) for each in (0, day, *([] if date.year else near))]
            amounts.append(Amount(Decimal(day), COUNT))
        if date.year:
            amounts.append(Amount(Decimal(date.year), COUNT))
    for first, second in re.findall(r"(?<![\d/])(\d\d?)/(\d\d?)(?![\d/])", sentence):
        days += [(int(first), int(second)), (int(second), int(first))]
        amounts += [Amount(Decimal(first), COUNT), Amount(Decimal(second), COUNT)]
    ordinals = [number.value for number in found if number.is_ordinal]
    return _Stated(tokens, amounts, list(_codes_stated(tokens, found)), days, ordinals)


def _codes_stated(tokens: Tokens, found: list[Number]) -> Iterator[str]:
    for span, digits in codes(tokens, found):
        yield digits
        # At either end, these may be ordinary words.
        if tokens.at(span.first) == "oh":
            yield digits[1:]
        if tokens.at(span.stop - 1) in ("oh", "one"):
            yield digits[:-1]


def _implied(tokens: Tokens, found: list[Number]) -> Iterator[Amount]:
    """'Both' says 2, 'noon' 12, and 'next week' one week."""
    for number in found:  # 'Three quarters' may be three of them.
        top = words.NUMERATORS.get(tokens.at(number.span.first))
        if top and number.units == (FRACTION,):
            yield Amount(top, COUNT)
    taken = {at for number in found for at in range(*number.span)}
    for at, token in enumerate(tokens):
        if token.lower in words.IMPLIED:
            yield Amount(words.IMPLIED[token.lower], COUNT)
        elif token.lower in ("noon", "midday", "midnight"):
            yield Amount(Decimal(12), NO_UNIT)
        elif at not in taken and len(token.lower) > 2 and not token.lower.endswith("s"):
            units = UNITS.get((token.lower,), ())
            yield from (Amount(Decimal(1), unit) for unit in units if unit.kind == "time")


def _is_own_count(number: Number, tokens: Tokens) -> bool:
    """In 'three main points', the summary counts its own points."""
    is_spelled = tokens.at(number.span.first).isalpha()
    return is_spelled and number.value <= 5 and tokens.at(number.span.stop) in words.OWN_COUNTS


def _month_names(month: int, language: str) -> Iterable[str]:
    listed = words.MONTHS.get(language, {})
    return {name for name, number in listed.items() if number == month} - {"may"}


def _without_overlaps(
    candidates: list[tuple[str, Span, bool]], tokens: Tokens
) -> Iterator[Mention]:
    """The earlier of two candidates wins."""
    taken: set[int] = set()
    for kind, span, is_supported in candidates:
        if taken.isdisjoint(range(*span)):
            taken.update(range(*span))
            yield Mention(kind, tokens[span.first].start, tokens[span.stop - 1].end, is_supported)
