"""Finds a sentence's names: by their capitals, and by a word list where capitals say nothing."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from itertools import groupby

from sumcurve.metrics.unsupported.name_lists import NAMES, NEW_WORDS, NOT_NAMES, SHORT_DAYS, TITLES
from sumcurve.metrics.unsupported.tokens import Span, Tokens, folded
from summarizers.keyphrases.english import lexicon
from summarizers.text.language import Language, get_language

_OPENERS = frozenset(":.!?\"“‘'`«([*•#|>—–")
_DIVIDERS = frozenset(":|—–")
_CAPITALISE_NOUNS = ("de", "lb")
_ORDINARY_ENDINGS = ("ly", "ing", "ed", "tion", "tions", "ment", "ments", "ness", "ous", "ity")
_CONTRACTED = re.compile(r"[A-Z][b-df-hj-np-tv-xz]{2,}")  # Mgmt
_COINING = re.compile(r"(?:re|un|e|de|pre|non|tele|cyber|micro|multi|bio)(\w{5,})")
# Words that serve as names are mostly shorter than this: Green, Shell, Target.
_SHORTEST_PLAIN_WORD = 7


def names(tokens: Tokens, language: Language, spellings: Mapping[str, str]) -> list[Span]:
    """`spellings` are the source's, which tell its own names in a summary without capitals."""
    flags = list(_name_flags(tokens, language, spellings))
    for at in range(1, len(tokens) - 1):
        if tokens.at(at) in "-'’" and tokens.is_attached(at) and flags[at - 1]:
            flags[at] = flags[at + 1]
    runs = (list(run) for is_name, run in groupby(range(len(flags)), flags.__getitem__) if is_name)
    spans = [Span(run[0], run[-1] + 1) for run in runs]
    return [s for s in spans if language.code != "en" or not _is_term(s, tokens, spellings)]


def _is_term(span: Span, tokens: Tokens, spellings: Mapping[str, str]) -> bool:
    """'Positive' and 'Billing Department' are no names, but 'Windows' and 'Liberal Party' are."""
    said = [token.lower for token in tokens[span.first : span.stop] if token.text[0].isalpha()]
    if len(said) > 2 or any(spellings.get(word, "")[:1].isupper() for word in said):
        return False
    ends_a_label = len(said) == 1 and span.first > 0 and tokens[span.first - 1].text.istitle()
    are_abstract = all(
        word.endswith(_ORDINARY_ENDINGS) or not lexicon().get(word, "NN").startswith("NN")
        for word in said
    )
    return (ends_a_label or are_abstract) and all(map(is_plain_word, said))


def is_plain_word(word: str) -> bool:
    """A long English word, whose capital marks a title or a term: 'Director', 'Billing'."""
    is_listed = word in lexicon() or word.removesuffix("s") in lexicon()
    is_ordinary = is_listed and not looks_like_a_name(word, "en")
    return len(word) >= _SHORTEST_PLAIN_WORD and is_ordinary and word not in NAMES


@lru_cache(maxsize=100_000)
def looks_like_a_name(word: str, code: str) -> bool:
    """Whether a word in lower case is no ordinary word of the language."""
    stems = _ordinary_stems(code)
    is_unknown = bool(stems) and len(word) > 2 and get_language(code).stem(word) not in stems
    if code != "en":
        return is_unknown
    if word in NEW_WORDS or word.removesuffix("s") in NEW_WORDS:
        return False
    is_coined = _is_coined(word) or _is_coined(word.removesuffix("s"))
    return is_listed_name(word) or (is_unknown and not is_coined)


def _is_coined(word: str) -> bool:
    """Made of English words or their parts: 'workaround', 'rebrand', 'upskilling'."""
    known, prefixed = lexicon(), _COINING.fullmatch(word)
    return (
        any(word[:cut] in known and word[cut:] in known for cut in range(3, len(word) - 3))
        or bool(prefixed and prefixed[1] in known)
        or word.endswith(_ORDINARY_ENDINGS)
    )


def _name_flags(tokens: Tokens, language: Language, spellings: Mapping[str, str]) -> Iterator[bool]:
    written = [token.text for token in tokens if token.text[0].isalpha()]
    letters = "".join(written)
    is_shouted = len(written) > 2 and letters.isupper()
    has_capital_nouns = language.code in _CAPITALISE_NOUNS
    headings = _in_headings(tokens, language)
    has_begun = False
    for at, token in enumerate(tokens):
        word = folded(token.text)
        is_first = not has_begun or tokens.at(at - 1) in _OPENERS or _divides(tokens, at - 1)
        is_first &= not (tokens.at(at - 1) == "." and tokens.at(at - 2) in TITLES)
        capitals_tell = not (is_shouted or has_capital_nouns or at in headings)
        # 'NEXT STEPS:' is a label, and 'NATO:' a name.
        is_label = at in headings and not looks_like_a_name(word, language.code) and len(word) > 2
        has_begun |= word.isalpha()
        is_sources = spellings.get(token.lower, "")[:1].isupper() and not has_capital_nouns
        if len(word) < 2 or not word[0].isalpha() or word in NOT_NAMES:
            yield False
        elif token.text.isupper() and not is_shouted and not is_label:
            yield True
        elif token.lower in language.stop_words or _CONTRACTED.fullmatch(token.text):
            yield False
        elif token.text != token.lower:
            is_told = capitals_tell and not is_first
            is_common = language.code == "en" and (word in NAMES or word in SHORT_DAYS)
            yield (
                is_told or is_sources or is_common or looks_like_a_name(token.lower, language.code)
            )
        elif letters.islower():
            # Beyond English, too many ordinary words are missing from the word list.
            yield is_sources or (language.code == "en" and looks_like_a_name(token.lower, "en"))
        else:
            yield language.code == "en" and letters[1:].islower() and is_listed_name(token.lower)


def _in_headings(tokens: Tokens, language: Language) -> set[int]:
    """The tokens of headings, labels and table cells whose every word is capitalised.

    Such capitals say nothing, as in 'Action Items' or 'Billing Problem: she paid twice.'
    After prose they tell again, as in 'She named a supplier: Blue River.'
    """
    found: set[int] = set()
    follows_prose = False
    for is_divider, run in groupby(range(len(tokens)), lambda at: _divides(tokens, at)):
        part = list(run)
        if is_divider:
            follows_prose &= tokens.at(part[0]) == ":"
            continue
        # In 'Long-term Plan', the capital is that of 'Long'.
        said = [tokens[at].text for at in part if tokens.attached_before(at) not in ("-", "'", "’")]
        small = {word for word in said if word.islower()}
        is_sentence = small and len(part) == len(tokens) and tokens.at(part[-1]) in (".", "!", "?")
        is_prose = not small - {"vs", "per", "via"} <= language.stop_words
        if not (is_sentence or is_prose or follows_prose):
            found.update(part)
        follows_prose = is_prose
    return found


def _divides(tokens: Tokens, at: int) -> bool:
    return tokens.at(at) in _DIVIDERS or (tokens.at(at) == "-" and not tokens.is_attached(at))


def is_listed_name(word: str) -> bool:
    tags = lexicon()
    return tags.get(word.title(), "")[:3] == "NNP" and tags.get(word, "NNP")[:3] == "NNP"


@cache
def _ordinary_stems(code: str) -> frozenset[str]:
    language = get_language(code)
    listed = lexicon() if code == "en" else language.word_frequencies
    return frozenset(language.stem(word) for word in listed if word.islower())
