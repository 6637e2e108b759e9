"""Text to ROUGE's tokens: tokenise, remove stop words, stem."""

import codecs
from collections.abc import Callable, Collection, Iterable
from functools import cache, partial
from importlib.resources import files

from sumcurve.metrics.rouge import porter
from sumcurve.metrics.rouge.settings import Settings
from summarizers.errors import InputError
from summarizers.text.language import Language, get_language
from summarizers.text.memo import WordMemo
from summarizers.text.segmenter import INSTALL, UNSPACED_LANGUAGES, UNSPACED_LETTER, is_segmented
from summarizers.text.words import ascii_words

Tokenizer = Callable[[bytes], list[str]]
_LONGEST_UNSTEMMED = 3
_LOST_LETTERS_TO_WARN = 0.01


def tokenizer(settings: Settings, language: str) -> Tokenizer:
    """`words` differs from `unicode` only in Chinese, Japanese and Thai, where it finds words."""
    in_words = settings.tokens == "words"
    if in_words and language in UNSPACED_LANGUAGES and not is_segmented(language):
        message = f"To score {UNSPACED_LANGUAGES[language]} by its words, run {INSTALL}."
        if language != "th":
            message += " Or score its characters with --tokens unicode."
        raise InputError(message)
    analyser = None if settings.tokens == "perl" else get_language(language, in_words)
    return _tokenizer(analyser, settings.stem, settings.drop_stop_words)


def default_tokens(languages: Collection[str]) -> str:
    """For a run on a corpus in these languages."""
    if any(map(is_segmented, languages)):
        return "words"
    return "perl" if set(languages) == {"en"} else "unicode"


def token_warnings(tokens: str, languages: Collection[str], texts: Iterable[str]) -> list[str]:
    """What these tokens miss of such texts."""
    if tokens == "perl":
        return list(filter(None, [lost_letters_warning(texts)]))
    warnings = []
    for code in sorted(set(languages) & set(UNSPACED_LANGUAGES)) if tokens == "unicode" else []:
        units = "whole phrases" if code == "th" else "single characters"
        remedy = "use --tokens words" if is_segmented(code) else f"run {INSTALL}"
        warnings.append(
            f"In {UNSPACED_LANGUAGES[code]}, unicode tokens are {units}, and the cut counts all "
            f"text between two spaces as one word. For real words, {remedy}."
        )
    return warnings


def lost_letters_warning(texts: Iterable[str]) -> str | None:
    """Perl's tokens drop every letter beyond a to z."""
    letters = "".join(filter(str.isalpha, "".join(texts)))
    lost = 1 - len(letters.encode("ascii", "ignore")) / len(letters) if letters else 0
    if lost < _LOST_LETTERS_TO_WARN:
        return None
    advice = "Use --tokens unicode."
    if 2 * len(UNSPACED_LETTER.findall(letters)) > len(letters):
        advice = "Use --tokens words, and choose zh, ja or th with --language."
    return f"Perl's ROUGE tokens drop {lost:.0%} of this text's letters. {advice}"


@cache
def _tokenizer(language: Language | None, stem: bool, drop_stop_words: bool) -> Tokenizer:
    split = partial(_unicode_words, language) if language else ascii_words
    stemmed = WordMemo(language.stem if language else _perl_stem).__getitem__
    stop_words: frozenset[str] = frozenset()
    if drop_stop_words:
        stop_words = language.stop_words if language else frozenset(_data("stop-words.txt"))

    def tokenize(data: bytes) -> list[str]:
        tokens = split(data)
        if stop_words:
            tokens = [token for token in tokens if token not in stop_words]
        return list(map(stemmed, tokens)) if stem else tokens

    return tokenize


def _unicode_words(language: Language, data: bytes) -> list[str]:
    # A byte limit may have cut the last character in two, and this decoder holds that half back.
    return language.words(codecs.getincrementaldecoder("utf-8")().decode(data))


def _perl_stem(token: str) -> str:
    if len(token) <= _LONGEST_UNSTEMMED:
        return token
    return _exceptions().get(token) or porter.stem(token)


@cache
def _exceptions() -> dict[str, str]:
    fields = _data("wordnet-exceptions.txt")
    return dict(zip(fields[::2], fields[1::2], strict=True))


def _data(name: str) -> list[str]:
    return (
        files("sumcurve.metrics.rouge").joinpath("data", name).read_text(encoding="ascii").split()
    )
