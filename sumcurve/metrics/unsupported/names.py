"""Finds a sentence's names: by their capitals, and by a word list where capitals say nothing."""

import re
from collections.abc import Callable, Iterator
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
_CONTRACTED = re.compile(r"[A-Z][b-df-hj-np-tv-xz]{2,}")
_PREFIX = "re|un|e|de|pre|non|tele|cyber|micro|multi|bio"
_COINING = re.compile(rf"(?:{_PREFIX})(\w{{5,}})")
# Words that serve as names are mostly shorter than this: Green, Shell, Target.
_SHORTEST_PLAIN_WORD = 7


def names(tokens: Tokens, language: Language, is_sources: Callable[[str], bool]) -> list[Span]:
    """`is_sources` tells the source's own names, which a summary may write without capitals."""
    flags = list(_name_flags(tokens, language, is_sources))
    for at in range(1, len(tokens) - 1):
        if tokens.at(at) in "-'’" and tokens.is_attached(at) and flags[at - 1]:
            flags[at] = flags[at + 1]
    runs = (list(run) for is_name, run in groupby(range(len(flags)), flags.__getitem__) if is_name)
    spans = [Span(run[0], run[-1] + 1) for run in runs]
    return [s for s in spans if language.code != "en" or not _is_term(s, tokens, is_sources)]


def _is_term(span: Span, tokens: Tokens, is_sources: Callable[[str], bool]) -> bool:
    """'Positive' and 'Billing Department' are no names, but 'Windows' and 'Liberal Party' are."""
    said = [token.lower for token in tokens[span.first : span.stop] if token.text[0].isalpha()]
    if len(said) > 2:
        return False
    ends_a_label = len(said) == 1 and span.first > 0 and tokens[span.first - 1].text.istitle()
    are_abstract = all(
        word.endswith(_ORDINARY_ENDINGS) or not lexicon().get(word, "NN").startswith("NN")
        for word in said
    )
    are_plain = (ends_a_label or are_abstract) and all(map(is_plain_word, said))
    return are_plain and not any(map(is_sources, said))


def is_ordinary_word(word: str) -> bool:
    """An English word in lower case, that is no common name."""
    is_listed = word in lexicon() or word.removesuffix("s") in lexicon()
    return is_listed and not looks_like_a_name(word, "en") and word not in NAMES


def is_plain_word(word: str) -> bool:
    """A long English word, whose capital marks a title or a term: 'Director', 'Billing'."""
    return len(word) >= _SHORTEST_PLAIN_WORD and is_ordinary_word(word)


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


def _name_flags(
    tokens: Tokens, language: Language, is_sources: Callable[[str], bool]
) -> Iterator[bool]:
    written = [token.text for token in tokens if token.text[0].isalpha()]
    letters = "".join(written)
    is_shouted = len(written) > 2 and letters.isupper()
    has_capital_nouns = language.code in _CAPITALISE_NOUNS
    headings = _in_headings(tokens, language)
    is_english, is_uncased = language.code == "en", letters.islower()
    has_one_capital = letters[1:].islower()
    first = next((at for at, token in enumerate(tokens) if folded(token.text).isalpha()), 0)

    def is_known(word: str) -> bool:
        return not has_capital_nouns and is_sources(word)

    for at, token in enumerate(tokens):
        word, lower = folded(token.text), token.lower
        if len(word) < 2 or not word[0].isalpha() or word in NOT_NAMES:
            yield False
        elif token.text == lower:
            if lower in language.stop_words:
                yield False
            elif is_uncased:
                # Beyond English, too many ordinary words are missing from the word list.
                yield is_known(lower) or (is_english and looks_like_a_name(lower, "en"))
            else:
                yield is_english and has_one_capital and is_listed_name(lower)
        elif _is_unit_symbol(tokens, at):
            yield False
        elif (
            token.text.isupper()
            and not is_shouted
            and not _is_label(word, at in headings, language)
        ):
            yield True
        elif lower in language.stop_words or _is_part_of_a_word(tokens, at):
            yield False
        else:
            capitals_tell = not (is_shouted or has_capital_nouns or at in headings)
            has_inner_capital = not token.text[1:].islower() and word not in NEW_WORDS  # PagerDuty
            is_told = capitals_tell and (
                has_inner_capital or not (at == first or _opens(tokens, at))
            )
            is_common = is_english and (word in NAMES or word in SHORT_DAYS)
            yield is_told or is_common or looks_like_a_name(lower, language.code) or is_known(lower)


def _is_part_of_a_word(tokens: Tokens, at: int) -> bool:
    """'Mgmt', or the 'Pre' of 'Pre-tax'."""
    is_prefix = tokens.attached_after(at) == "-" and re.fullmatch(_PREFIX, tokens.at(at))
    return bool(is_prefix or _CONTRACTED.fullmatch(tokens[at].text))


def _opens(tokens: Tokens, at: int) -> bool:
    """Whether any word would have a capital here."""
    if tokens.at(at - 1) == "." and tokens.at(at - 2) in TITLES:
        return False
    return tokens.at(at - 1) in _OPENERS or _divides(tokens, at - 1)


def _is_label(word: str, is_in_heading: bool, language: Language) -> bool:
    """'NEXT STEPS:' is a label, and 'NATO:' a name."""
    return is_in_heading and len(word) > 2 and not looks_like_a_name(word, language.code)


def _is_unit_symbol(tokens: Tokens, at: int) -> bool:
    """The `MP` of `48MP`, and `mAh` or `dL` anywhere."""
    text = tokens[at].text
    return len(text) <= 3 and (text[0].islower() or tokens.attached_before(at)[:1].isdecimal())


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
