"""Finds a sentence's names: by their capitals, and by a word list where capitals say nothing."""

from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from itertools import groupby

from sumcurve.metrics.unsupported.tokens import Span, Tokens, folded
from summarizers.keyphrases.english import lexicon
from summarizers.text.language import Language, get_language

_TITLES = frozenset(
    [
        "mr",
        "mrs",
        "ms",
        "miss",
        "dr",
        "prof",
        "sir",
        "jr",
        "sr",
        "sra",
        "dra",
        "st",
        "ok",
        "tv",
        "am",
        "pm",
        "lrb",
        "rrb",
        "lsb",
        "rsb",
    ]
)
_OPENERS = frozenset(":.!?\"“‘'`«([*•#|>—–")
_CAPITALISE_NOUNS = ("de", "lb")
_ORDINARY_ENDINGS = ("ly", "ing", "ed", "tion", "tions", "ment", "ments", "ness", "ous", "ity")


def names(tokens: Tokens, language: Language, spellings: Mapping[str, str]) -> list[Span]:
    """`spellings` are the source's, which tell its own names in a summary without capitals."""
    flags = list(_name_flags(tokens, language, spellings))
    for place in range(1, len(tokens) - 1):
        if tokens.at(place) in "-'’" and tokens.is_attached(place) and flags[place - 1]:
            flags[place] = flags[place + 1]
    runs = (list(run) for is_name, run in groupby(range(len(flags)), flags.__getitem__) if is_name)
    return [Span(run[0], run[-1] + 1) for run in runs]


def initials(tokens: Tokens) -> Iterator[str]:
    """Every acronym that the capitalised words may have: `fbi`, and `dod` as well as `dd`."""
    for first, token in enumerate(tokens):
        if not token.text.istitle():
            continue
        short = long = token.lower[0]
        for following in tokens[first + 1 : first + 8]:
            if following.text.istitle():
                short, long = short + following.lower[0], long + following.lower[0]
                yield from (short, long)
            elif following.text.isalpha() and len(following.text) <= 3:
                long += following.lower[0]
            elif following.text not in "-&":
                break


@lru_cache(maxsize=100_000)
def looks_like_a_name(word: str, code: str) -> bool:
    """Whether a word in lower case is no ordinary word of the language."""
    stems = _ordinary_stems(code)
    is_unknown = bool(stems) and len(word) > 2 and get_language(code).stem(word) not in stems
    if code != "en":
        return is_unknown
    is_compound = any(
        word[:cut] in lexicon() and word[cut:] in lexicon() for cut in range(4, len(word) - 3)
    )
    is_coined = is_compound or word.endswith(_ORDINARY_ENDINGS)
    return _is_listed_name(word) or (is_unknown and not is_coined)


def _name_flags(tokens: Tokens, language: Language, spellings: Mapping[str, str]) -> Iterator[bool]:
    written = [token.text for token in tokens if token.text[0].isalpha()]
    letters = "".join(written)
    is_shouted = len(written) > 2 and letters.isupper()
    has_capital_nouns = language.code in _CAPITALISE_NOUNS
    capitals_tell = not (is_shouted or has_capital_nouns or _is_heading(tokens, language))
    has_begun = False
    for place, token in enumerate(tokens):
        word = folded(token.text)
        is_first = not has_begun or tokens.at(place - 1) in _OPENERS
        is_label = not has_begun and tokens.at(place + 1) == ":"
        has_begun |= word.isalpha()
        is_sources = spellings.get(token.lower, "")[:1].isupper() and not has_capital_nouns
        if len(word) < 2 or not word[0].isalpha() or word in _TITLES:
            yield False
        elif token.text.isupper() and not is_shouted and not is_label:
            yield True
        elif token.lower in language.stop_words:
            yield False
        elif token.text != token.lower:
            is_told = capitals_tell and not is_first
            yield is_told or is_sources or looks_like_a_name(token.lower, language.code)
        elif letters.islower():
            # Beyond English, too many ordinary words are missing from the word list.
            yield is_sources or (language.code == "en" and looks_like_a_name(token.lower, "en"))
        else:
            yield language.code == "en" and letters[1:].islower() and _is_listed_name(token.lower)


def _is_heading(tokens: Tokens, language: Language) -> bool:
    content = [t.text for t in tokens if t.text.isalpha() and t.lower not in language.stop_words]
    is_capitalised = len(content) > 2 and all(word[0].isupper() for word in content)
    return is_capitalised and tokens[-1].text not in ".!?"


def _is_listed_name(word: str) -> bool:
    tags = lexicon()
    return tags.get(word.title(), "")[:3] == "NNP" and tags.get(word, "NNP")[:3] == "NNP"


@cache
def _ordinary_stems(code: str) -> frozenset[str]:
    language = get_language(code)
    listed = lexicon() if code == "en" else language.word_frequencies
    return frozenset(language.stem(word) for word in listed if word.islower())
