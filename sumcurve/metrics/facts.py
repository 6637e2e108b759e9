"""The share of a topic's listed facts that a summary has inside its budget."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from statistics import fmean
from typing import Any, NamedTuple

from sumcurve.backends.component import text_versions
from sumcurve.metrics.clean_source import CleanSource, clean_source
from sumcurve.metrics.detail import Detail
from sumcurve.metrics.metric import Metric
from sumcurve.metrics.scorer import Reads, Scorer, Subject, Values
from sumcurve.metrics.unsupported.counts import counts
from sumcurve.metrics.unsupported.mentions import NAME, Mention, Mentions
from sumcurve.metrics.unsupported.names import looks_like_a_name
from sumcurve.metrics.unsupported.scorer import Unsupported
from sumcurve.metrics.unsupported.vocabulary import FALLS, RISES
from summarizers.text.language import Language

FOUND_FROM = 0.45
"""The match from which a fact is found. `python -m benchmarks facts` cross-validates it."""
_DENIED_FROM = 0.6
"""The share of a negative fact's words from which a sentence without a 'not' contradicts it."""
_ABOUT = (
    "The share of the topic's listed facts that a summary has inside the budget, with their names "
    "and numbers right; it misses a fact that is told in other words."
)
_NEGATIONS = frozenset({"not", "no", "never", "t", "cannot", "without"})
_LACKS = frozenset({"unable", "failed", "refused", "lost", "lacks", "none", "nothing", "nor"})
"""A summary may tell a fact's 'not' with one of these."""
# Other ways to say 'not'. 'The claim was denied' and 'the payment failed' deny nothing after them.
_DENIAL = re.compile(
    r"\b(?:(?:unable|fail(?:s|ed)|refuse[sd]|decline[sd]) to(?! [$€£\d])|negative for|denies"
    r"|(?<!was )(?<!were )(?<!been )denied)\b",
    re.IGNORECASE,
)
_NEAR_DAYS = frozenset({"yesterday", "today", "tomorrow"})
_WEEKDAYS = {f"{day}day" for day in ("mon", "tues", "wednes", "thurs", "fri", "satur", "sun")}


class Facts(Scorer):
    version = 2
    reads = frozenset({Reads.FACTS, Reads.SOURCE, Reads.BUDGET})
    libraries = Unsupported.libraries

    @property
    def metrics(self) -> list[Metric]:
        return [Metric(self.spec.key, _ABOUT, f"version {self.version}")]

    def versions(self) -> list[Any]:
        return [*super().versions(), Unsupported.version, text_versions()]

    def score(self, subject: Subject) -> Values:
        if not subject.facts:
            return Values({})
        source = clean_source(subject.source, subject.language)
        found = matches(subject.facts, subject.credited, source)
        ticks = [match >= FOUND_FROM for match in found]
        return self.single(fmean(ticks), Detail(ticks=ticks).stored())

    def without_summary(self, subject: Subject) -> Values:
        """Every fact is missing, unless the topic lists none."""
        return self.score(subject)


def matches(facts: Sequence[str], sentences: Sequence[str], source: CleanSource) -> list[float]:
    """How much of each fact the sentences have, from 0 to 1. A wrong name or number makes it 0."""
    language = source.language
    terms = [_telling_terms(fact, language) for fact in facts]
    # What many facts share, such as their subject, says little about any one of them.
    sharing = Counter(term for each in terms for term in each)
    # Only the source can tell that the first word of 'Apple bought it' is a name.
    openers = (word for fact in facts for word in language.words(fact)[:1])
    spellings = {word: source.spellings[word] for word in openers if word in source.spellings}
    whole = _Text(tuple(sentences), language, spellings)
    parts = [_Text((sentence,), language, spellings) for sentence in sentences]
    found = []
    for text, own in zip(facts, terms, strict=True):
        weights = {term: (language.idf(term) + 0.5) ** 0.25 / sharing[term] for term in sorted(own)}
        fact = _Fact(text, weights, {term for term in own if sharing[term] > 1})
        found.append(_match(fact, whole, parts) if parts and own else 0.0)
    return found


class _Fact(NamedTuple):
    text: str
    weights: dict[str, float]
    shared_terms: set[str]

    def share(self, held: set[str]) -> float:
        found = sum(weight for term, weight in self.weights.items() if term in held)
        return found / sum(self.weights.values())


class _Text:
    """A summary, or one of its sentences."""

    def __init__(
        self, sentences: tuple[str, ...], language: Language, spellings: dict[str, str]
    ) -> None:
        self.sentences, self.language, self._spellings = sentences, language, spellings
        self.words = [word for sentence in sentences for word in language.words(sentence)]
        self.terms = set(map(language.term, self.words))

    @cached_property
    def mentions(self) -> Mentions:
        return Mentions(CleanSource(self.sentences, self.language.code), self._spellings)

    def terms_of(self, fact: _Fact, mention: Mention) -> set[str]:
        return set(self.language.terms(fact.text[mention.start : mention.end])) & set(fact.weights)

    def held(self, fact: _Fact) -> set[str]:
        """Its terms, and those of the fact's names and numbers that it has in another form."""
        supported = (each for each in self.mentions.check(fact.text) if each.is_supported)
        return self.terms.union(*(self.terms_of(fact, each) for each in supported))


def _match(fact: _Fact, whole: _Text, sentences: list[_Text]) -> float:
    """The mean of the fact's share in the whole summary, and in the sentence that tells it."""
    mentions = whole.mentions.check(fact.text)
    plain = set(fact.weights).difference(*(whole.terms_of(fact, each) for each in mentions))
    if plain and [each.kind for each in mentions] == [NAME] and plain.isdisjoint(whole.terms):
        return 0.0  # A name alone does not tell what happened.
    # Names and numbers have no say in which sentence tells it, so that swapped ones are noticed.
    told = [fact.share(plain & sentence.terms) for sentence in sentences]
    shares = [
        (fact.share(whole.held(fact)) + fact.share(sentence.held(fact))) / 2
        for sentence, share in zip(sentences, told, strict=True)
        if share == max(told) and _is_right(fact, sentence, whole)
    ]
    return max(shares, default=0.0)


def _is_right(fact: _Fact, sentence: _Text, whole: _Text) -> bool:
    for mention in sentence.mentions.check(fact.text):
        if mention.is_supported:
            continue
        if mention.kind != NAME:
            return False
        # A part of a name will do. The subject of several facts may stand in another sentence.
        terms = whole.terms_of(fact, mention)
        held = whole.held(fact) if terms & fact.shared_terms else sentence.terms
        name = fact.text[mention.start : mention.end]
        if terms.isdisjoint(held) or _names_another(name, sentence):
            return False
    return not (
        _says_the_opposite(fact, sentence)
        or _has_another_count(fact, sentence)
        or _has_another_day(fact, sentence)
        or _has_another_term(fact, sentence, whole)
    )


def _has_another_count(fact: _Fact, sentence: _Text) -> bool:
    """'One visit' and 'twice' may go unsaid, but 'three visits' and 'four times' deny them."""
    for wanted in counts(fact.text, sentence.language):
        said = counts(sentence.sentences[0], sentence.language)
        values = {each.value for each in said if each.things & wanted.things}
        # Larger numbers may be rounded, and are checked as mentions.
        if wanted.value < 10 and values and wanted.value not in values:
            return True
    return False


def _has_another_day(fact: _Fact, sentence: _Text) -> bool:
    """In English: 'tomorrow' or 'on Friday' for 'today'."""
    wanted = _NEAR_DAYS.intersection(sentence.language.words(fact.text))
    said = (_NEAR_DAYS | _WEEKDAYS).intersection(sentence.words)
    return bool(wanted and said) and wanted.isdisjoint(said)


def _has_another_term(fact: _Fact, sentence: _Text, whole: _Text) -> bool:
    """In English: one word that no dictionary has for another, as 'fluoxetine' for 'sertraline'."""
    language = sentence.language

    def coined(text: str) -> set[str]:
        words = re.findall(r"\b[a-z]+\b", text)
        return {language.term(word) for word in words if looks_like_a_name(word, "en")}

    is_missing = language.code == "en" and not coined(fact.text) <= whole.terms
    return is_missing and not coined(sentence.sentences[0]) <= fact.weights.keys()


def _names_another(name: str, sentence: _Text) -> bool:
    """'Anna Berg' and 'Erik Lund' are not 'Anna Lund', but 'Lund' and 'Mayor Lund' are."""
    language, (text,) = sentence.language, sentence.sentences
    wanted = language.words(name)
    for mention in sentence.mentions.check(text):
        said = language.words(text[mention.start : mention.end])
        if mention.kind != NAME or len(said) < 2 or len(wanted) < 2:
            continue
        if said[0] == wanted[0] and said[-1] not in wanted and wanted[-1] not in said:
            return True
        is_relative = said[-1] == wanted[-1] and said[-2] not in wanted and wanted[0] not in said
        if is_relative and looks_like_a_name(said[-2], language.code):
            return True
    return False


def _says_the_opposite(fact: _Fact, sentence: _Text) -> bool:
    """In English: 'fell' for 'rose', or a 'not' that only one of the two has."""
    language = sentence.language
    if language.code != "en":
        return False
    texts = fact.text, sentence.sentences[0]
    wanted, said = (language.words(_DENIAL.sub("not", text)) for text in texts)
    if _direction(wanted) * _direction(said) < 0:
        return True
    if _NEGATIONS.intersection(wanted):
        is_affirmed = not _denied_terms(wanted, language).isdisjoint(sentence.terms)
        is_same_matter = fact.share(sentence.terms) >= _DENIED_FROM
        return is_affirmed and is_same_matter and (_NEGATIONS | _LACKS).isdisjoint(said)
    return not _denied_terms(said, language).isdisjoint(fact.weights)


def _direction(words: list[str]) -> int:
    """1 for a rise, -1 for a fall, and 0 for both or neither."""
    # 'Set up a plan' tells of no rise.
    pairs = pairwise([*words, ""])
    told = {word for word, after in pairs if word != "up" or after not in ("a", "an", "the")}
    return bool(told & RISES) - bool(told & FALLS)


def _denied_terms(words: list[str], language: Language) -> set[str]:
    """The first telling word after each 'not', unless the sentence also has it undenied."""
    denied, affirmed, is_denying = set[str](), set[str](), False
    for word in words:
        if word in _NEGATIONS or word == "only":
            is_denying = word != "only"
        elif word not in language.stop_words:
            (denied if is_denying else affirmed).add(language.term(word))
            is_denying = False
    return denied - affirmed


def _telling_terms(text: str, language: Language) -> set[str]:
    terms = set(language.terms(text))
    return terms - language.stop_words or terms
