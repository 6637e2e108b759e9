"""The names, numbers and dates that a text has, and which of a sentence's are among them."""

import re
from collections.abc import Mapping
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from sumcurve.metrics.clean_source import CleanSource
from sumcurve.metrics.unsupported import vocabulary as words
from sumcurve.metrics.unsupported.arithmetic import is_worked_out, list_lengths
from sumcurve.metrics.unsupported.counts import counted, counts
from sumcurve.metrics.unsupported.dates import dates
from sumcurve.metrics.unsupported.known_names import KnownNames
from sumcurve.metrics.unsupported.known_numbers import KnownNumbers
from sumcurve.metrics.unsupported.names import names
from sumcurve.metrics.unsupported.numbers import Number, numbers
from sumcurve.metrics.unsupported.terms import Terms
from sumcurve.metrics.unsupported.tokens import Span, Tokens
from sumcurve.metrics.unsupported.units import COUNT
from summarizers.text.memo import WordMemo

NAME, NUMBER, DATE = "name", "number", "date"
_PASSAGE_SENTENCES = 4
_POINTER = (
    r"(?:speaker|source|doc|document|passage|chunk|ref|cite|citation|step|point|item|topic|issue"
    r"|part|option|sentence|paragraph|turn|line|section|page|p|action|decision|question"
    r"|transcript|excerpt|snippet|context|note|para|slide|figure|table|message|utterance|pp"
    r"|phase|task)s?"
)
_MARK = rf"(?:[\^#]|{_POINTER}[ _:#.,]*|[a-z])?\d{{1,3}}(?::\d\d){{0,2}}"
_CLAIMS_NOTHING = re.compile(
    "|".join(
        [
            # Citations: [1], [Doc 2, 3], [^4](link), 【5†source】, <sup>6</sup>, (7) and (page 8)
            rf"\[{_MARK}(?:\s*[-–,;]\s*{_MARK})*\]|(?<=\])\(\S*\)",
            r"【[^】]*】|<sup>[^<]*</sup>|\(\d(?:, ?\d)*\)|\((?:0\d|\d\d?:\d\d):\d\d\)",
            rf"[(\[](?:[^\W\d]+,? ){{0,3}}{_POINTER}[ _:#.]*\d{{1,3}}(?:\s*[-–,]\s*{_MARK})*[)\]]",
            # The numbers of a list: '1)', '2.', 'Third,', 'Step 4:', 'IV.' and a table's '| 5 |'
            r"(?:^|(?<=[:;,] ))\d\d?\)|^[#* ]*\d\d?\.(?!\d)|^(?:third|fourth|fifth|sixth)(?=,)",
            rf"^{_POINTER} #?\d\d?(?= ?[-–—:.](?!\d))",
            r"^[#* ]*\(?(?:[ivx]+|[a-h])[.)](?= |$)|^\| ?\d ?(?=\|)|^\[x\]",
            # What a summary says of its own length
            r"\b\w+[- ](?:word|sentence|bullet)s?(?= summary|[:)])|\bword count:? \d+",
            r"\b(?:speaker|participant|person|document|source|passage)[ _]?\d\d?\b",
            r"\b(?:third[- ]part(?:y|ies)|24/7|1:1|[a-z]2[a-z]|2fa|k8s)\b",
            # The country of a dollar, and the top of a scale: 'US$5' and '4.6/5'
            r"\b(?:us|ca|au|nz|hk)(?=\$)|(?<=\d\.\d)/(?:5|10)\b",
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


class _Candidate(NamedTuple):
    kind: str
    span: Span
    is_supported: bool


class Mentions:
    """The source is read generously, in every way that it can be read, and a summary strictly."""

    def __init__(
        self,
        source: CleanSource,
        spellings: Mapping[str, str] | None = None,
        allows_arithmetic: bool = False,
    ) -> None:
        """`spellings` tell which words are names, if another text knows that better."""
        self._allows_arithmetic = allows_arithmetic
        self._source, self._code = source, source.language.code
        self._spellings = spellings or {}
        # The same sentences come back from many systems and levels.
        self.check = WordMemo(self._check).__getitem__
        self._passage = lru_cache(maxsize=1)(self._find_passage)

    def _check(self, sentence: str) -> list[Mention]:
        """Each of the sentence's mentions, in order."""
        sentence = _CLAIMS_NOTHING.sub(lambda found: " " * len(found[0]), sentence)
        tokens = Tokens(sentence)
        candidates = self._numbers_and_dates(sentence, tokens)
        taken = {at for each in candidates for at in range(*each.span)}
        for span in names(tokens, self._source.language, self._is_capitalised):
            free = [at for at in range(*span) if at not in taken]
            if free and not _is_own_acronym(span, tokens):
                name = Span(free[0], free[-1] + 1)
                is_supported = self._names.support(name, tokens) or (
                    self._code == "en"
                    and Terms(tokens, self._names, partial(self._passage, sentence)).support(name)
                )
                candidates.append(_Candidate(NAME, name, is_supported))
        mentions = (
            Mention(kind, tokens[span.first].start, tokens[span.stop - 1].end, is_supported)
            for kind, span, is_supported in candidates
        )
        return sorted(mentions, key=lambda mention: mention.start)

    def _is_capitalised(self, word: str) -> bool:
        """Whether the source mostly writes it so."""
        if word not in self._spellings and not self._names.ever_capitalises(word):
            return False  # This spares counting all of the source's words.
        return self._spellings.get(word, self._source.spellings.get(word, ""))[:1].isupper()

    def _numbers_and_dates(self, sentence: str, tokens: Tokens) -> list[_Candidate]:
        found = numbers(tokens, self._code)
        dated = dates(sentence, tokens, found, self._code)
        claimed = [n for n in found if not n.is_vague and not self._is_own_count(n, tokens)]

        def checked(known: KnownNumbers) -> list[_Candidate]:
            return _without_overlaps(
                *(_Candidate(DATE, date.span, True) for date in dated if known.has_date(date)),
                *(_Candidate(NUMBER, span, True) for span in known.supported_wholes(tokens, found)),
                *(_Candidate(DATE, date.span, False) for date in dated),
                *(_Candidate(NUMBER, n.span, known.amounts.support(n, tokens)) for n in claimed),
            )

        # Reading all of the source is slow, and most numbers stand in it as they are written.
        spans = [date.span for date in dated] + [number.span for number in claimed]
        if not spans:
            return []
        written = {" ".join(map(tokens.at, range(*span))).strip("$€£% ") for span in spans}
        alike = [s for s in self._source.verbatim if any(w in s.lower() for w in written)]
        candidates = checked(KnownNumbers(alike, self._code))
        if all(each.is_supported for each in candidates):
            return candidates
        by_span = {number.span: number for number in claimed if self._allows_arithmetic}
        return [
            each._replace(is_supported=self._is_worked_out(by_span[each.span], sentence, tokens))
            if each.kind == NUMBER and each.span in by_span and not each.is_supported
            else each
            for each in checked(self._numbers)
        ]

    def _is_worked_out(self, number: Number, sentence: str, tokens: Tokens) -> bool:
        passage, language = self._passage(sentence), self._source.language
        # 'Her three brothers' counts a list, unless the source counts them otherwise.
        lengths = {length for text in (sentence, *passage) for length in list_lengths(text)}
        is_a_length = number.value in lengths and not (number.has_unit or number.is_ordinal)
        if is_a_length and not self._counts_any(counted(number, tokens, language)):
            return True
        return is_worked_out(number, tokens, passage, self._code)

    def _find_passage(self, sentence: str) -> list[str]:
        """The few sentences in a row that share the most with this one."""
        language = self._source.language
        wanted = set(language.terms(sentence)) - language.stop_words
        shared = [wanted.intersection(terms) for terms in self._terms]

        def likeness(first: int) -> tuple[int, int]:
            window = shared[first : first + _PASSAGE_SENTENCES]
            return len(set().union(*window)), sum(map(len, window))

        first = max(range(max(1, len(shared) - _PASSAGE_SENTENCES + 1)), key=likeness)
        return list(self._source.sentences[first : first + _PASSAGE_SENTENCES])

    @cached_property
    def _terms(self) -> list[list[str]]:
        return list(map(self._source.language.terms, self._source.sentences))

    def _is_own_count(self, number: Number, tokens: Tokens) -> bool:
        """In 'three main points' and 'her two sons', the summary has done the counting."""
        if number.value > 5 or not number.is_whole or number.has_unit:
            return False
        first, stop = number.span
        is_counting = tokens.at(first - 1) in words.BEFORE_OWN_COUNTS
        is_counting |= tokens.at(stop + 1) == ":" and number.units == (COUNT,)
        if is_counting or tokens.at(stop) in words.OWN_COUNTS:
            return True
        # A source often names two things without counting them.
        things = counted(number, tokens, self._source.language)
        return tokens.at(first) == "two" and bool(things) and not self._counts_any(things)

    def _counts_any(self, things: set[str]) -> bool:
        language = self._source.language
        told = (
            text
            for text, terms in zip(self._source.sentences, self._terms, strict=True)
            if things & set(terms)
        )
        return any(things & count.things for text in told for count in counts(text, language))

    @cached_property
    def _names(self) -> KnownNames:
        return KnownNames(self._source.sentences, self._source.language)

    @cached_property
    def _numbers(self) -> KnownNumbers:
        return KnownNumbers([*self._source.verbatim, *self._source.seams], self._code)


mentions_of = lru_cache(maxsize=6)(partial(Mentions, allows_arithmetic=True))


def _is_own_acronym(span: Span, tokens: Tokens) -> bool:
    """In 'Chief Complaint (CC)', the acronym adds nothing to the words before it."""
    acronym, opening = tokens.at(span.first), span.first - 1
    initials = "".join(tokens.at(at)[:1] for at in range(opening - len(acronym), opening))
    return tokens.at(opening) == "(" and tokens.at(span.stop) == ")" and initials == acronym


def _without_overlaps(*candidates: _Candidate) -> list[_Candidate]:
    """The earlier of two candidates wins."""
    taken, kept = set[int](), []
    for candidate in candidates:
        if taken.isdisjoint(range(*candidate.span)):
            taken.update(range(*candidate.span))
            kept.append(candidate)
    return kept
