"""The names, numbers and dates that a source has, and which of a sentence's are among them."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import NamedTuple

from sumcurve.metrics.clean_source import CleanSource
from sumcurve.metrics.unsupported import vocabulary as words
from sumcurve.metrics.unsupported.dates import Date, Day, dates, is_day
from sumcurve.metrics.unsupported.names import initials, names
from sumcurve.metrics.unsupported.numbers import Number, numbers, rejoined
from sumcurve.metrics.unsupported.tokens import Span, Tokens, folded
from summarizers.text.memo import WordMemo

NAME, NUMBER, DATE = "name", "number", "date"
_MOST_ROUNDING = Decimal("0.1")
# Of 'March 3, 4 and 5', all lie this many tokens from the month.
_NEAR_A_MONTH = 4
_SHORTEST_ROOT = 4
_SAME_ACRONYM = {"us": "usa", "usa": "us"}
_OF_A_PLACE = ("n", "an", "ian", "ean", "ese", "ish", "i", "s", "ns", "ans", "ians")
_PLACE_ENDINGS = (*_OF_A_PLACE, "", "a", "e", "o", "y", "ey")


class Fact(NamedTuple):
    kind: str
    start: int
    end: int
    is_supported: bool


class SourceFacts:
    """The source is read generously, in every way that it can be read, and a summary strictly."""

    def __init__(self, source: CleanSource) -> None:
        self._source, self._code = source, source.language.code
        self._units: defaultdict[Decimal, set[str]] = defaultdict(set)
        self._days: set[Day] = set()
        self._ordinals: set[Decimal] = set()
        self._words: set[str] = set()
        self._initials: set[str] = set()
        self._acronyms: set[str] = set()
        for sentence in source.verbatim:
            self._learn(sentence)
        # The same sentences come back from many systems and levels.
        self.check = WordMemo(self._check).__getitem__

    def _check(self, sentence: str) -> list[Fact]:
        tokens = Tokens(sentence)
        found = numbers(tokens, self._code)
        whole = [each.span for each in rejoined(tokens, found, self._code) if self._has(each)]
        candidates = [
            *(
                (DATE, d.span, self._has_date(d))
                for d in dates(sentence, tokens, found, self._code)
            ),
            *((NUMBER, span, True) for span in reversed(whole)),
            *(
                (NUMBER, number.span, self._has(number) or self._rounds_to(number, tokens))
                for number in found
                if not number.is_vague and not _numbers_a_list(number, tokens)
            ),
        ]
        taken = {at for _, span, _ in candidates for at in range(*span)}
        for span in names(tokens, self._source.language, self._source.spellings):
            if free := [at for at in range(*span) if at not in taken]:
                is_supported = self._has_name([tokens[at].text for at in free])
                candidates.append((NAME, Span(free[0], free[-1] + 1), is_supported))
        return sorted(_without_overlaps(candidates, tokens), key=lambda fact: fact.start)

    def _learn(self, sentence: str) -> None:
        tokens = Tokens(sentence)
        found = numbers(tokens, self._code)
        for number in [*found, *rejoined(tokens, found, self._code)]:
            for reading in number.readings:
                self._units[reading].add(number.unit)
        self._ordinals.update(number.value for number in found if number.is_ordinal)
        for date in dates(sentence, tokens, found, self._code):
            around = Span(date.span.first - _NEAR_A_MONTH, date.span.stop + _NEAR_A_MONTH)
            near = [int(each.value) for each in found if is_day(each) and around.holds(each.span)]
            for month, day in date.readings:
                self._days.update((month, each) for each in (0, day, *([] if date.year else near)))
                self._units[Decimal(day)].add("")
            if date.year:
                self._units[Decimal(date.year)].add("")
        self._initials.update(initials(tokens))
        for token in tokens:
            self._words.add(word := folded(token.text))
            if token.text.isupper() or "." in token.text:
                self._acronyms.add(word)
            if word in words.IMPLIED:
                self._units[words.IMPLIED[word]].add("")
            if word in words.SHARES:
                self._units[words.SHARES[word]].add(words.PERCENT)

    def _has(self, number: Number) -> bool:
        return any(self._has_unit(value, number.unit) for value in number.readings)

    def _has_unit(self, value: Decimal, unit: str) -> bool:
        """A currency may go without saying. A percentage may not."""
        units = self._units.get(value, set())
        return bool(units) and (
            not unit or unit in units or ("" in units and unit != words.PERCENT)
        )

    def _rounds_to(self, number: Number, tokens: Tokens) -> bool:
        """Only a number that shows its rounding: 'nearly 200', or '1.3 million'."""
        one, two = tokens.at(number.span.first - 1), tokens.at(number.span.first - 2)
        hedge = words.HEDGES.get(one) or words.HEDGES.get(f"{two} {one}")
        value = number.value
        _, digits, exponent = value.normalize().as_tuple()
        step = Decimal(10) ** int(exponent)
        if not hedge and (number.scale < 1000 or len(digits) < 2):
            return False
        reach = min(step if hedge else step / 2, value * _MOST_ROUNDING)
        low = value if hedge == words.ABOVE else value - reach
        high = value if hedge == words.BELOW else value + reach
        return any(low < each < high and self._has_unit(each, number.unit) for each in self._units)

    def _has_date(self, date: Date) -> bool:
        has_day = any(
            (month, day) in self._days
            or ((month, 0) in self._days and day in self._ordinals and day > 3)
            or (not day and self._words & _month_names(month, self._code))
            for month, day in date.readings
        )
        return has_day and (date.year is None or Decimal(date.year) in self._units)

    def _has_name(self, written: list[str]) -> bool:
        parts = [folded(word) for word in written if word[0].isalpha()]
        short = "".join(part[0] for part in parts) if len(parts) > 1 else parts[0]
        other = _SAME_ACRONYM.get(short)
        if short in self._acronyms or other in self._acronyms or other in self._initials:
            return True
        return "".join(parts) in self._words or all(map(self._has_word, parts))

    def _has_word(self, word: str) -> bool:
        if word in self._words or word in self._initials:
            return True
        if self._code != "en":
            return self._source.language.stem(word) in self._stems
        # 'Jamaican' rests on 'Jamaica', and 'Italy' on 'Italian'.
        roots = {word.removesuffix(end) for end in _PLACE_ENDINGS}
        return any(
            root + end in self._words
            for root in roots
            if len(root) >= _SHORTEST_ROOT
            for end in (_PLACE_ENDINGS if word[len(root) :] in _OF_A_PLACE else _OF_A_PLACE)
        )

    @cached_property
    def _stems(self) -> frozenset[str]:
        return frozenset(map(self._source.language.stem, self._words))


facts_of = lru_cache(maxsize=4)(SourceFacts)


def _month_names(month: int, language: str) -> set[str]:
    names = {name for name, number in words.MONTHS.get(language, {}).items() if number == month}
    return names - {"may"}


def _numbers_a_list(number: Number, tokens: Tokens) -> bool:
    return number.span == (0, 1) and tokens.at(1) in (".", ")") and tokens.at(0).isdecimal()


def _without_overlaps(candidates: list[tuple[str, Span, bool]], tokens: Tokens) -> Iterator[Fact]:
    """The earlier of two candidates wins."""
    taken: set[int] = set()
    for kind, span, is_supported in candidates:
        if taken.isdisjoint(range(*span)):
            taken.update(range(*span))
            yield Fact(kind, tokens[span.first].start, tokens[span.stop - 1].end, is_supported)
