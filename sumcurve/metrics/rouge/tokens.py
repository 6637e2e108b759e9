"""Text to ROUGE's tokens: tokenise, remove stop words, stem."""

from collections.abc import Callable, Iterable
from functools import cache
from importlib.resources import files

from sumcurve.metrics.rouge import porter
from sumcurve.metrics.rouge.settings import Settings
from summarizers.text.language import get_language
from summarizers.text.memo import WordMemo
from summarizers.text.words import ascii_words, words

Tokenizer = Callable[[bytes], list[str]]
_LONGEST_UNSTEMMED = 3
_LOST_LETTERS_TO_WARN = 0.01


def tokenizer(settings: Settings, language: str) -> Tokenizer:
    in_perl_mode = settings.tokens == "perl"
    return _tokenizer(None if in_perl_mode else language, settings.stem, settings.drop_stop_words)


def lost_letters_warning(texts: Iterable[str]) -> str | None:
    """Perl's tokens drop every letter beyond a to z."""
    letters = "".join(filter(str.isalpha, "".join(texts)))
    lost = 1 - len(letters.encode("ascii", "ignore")) / len(letters) if letters else 0
    if lost < _LOST_LETTERS_TO_WARN:
        return None
    return f"Perl's ROUGE tokens drop {lost:.0%} of this text's letters. Use --tokens unicode."


@cache
def _tokenizer(language: str | None, stem: bool, drop_stop_words: bool) -> Tokenizer:
    split = ascii_words if language is None else _unicode_words
    stemmed = WordMemo(_perl_stem if language is None else get_language(language).stem).__getitem__
    stop_words: frozenset[str] = frozenset()
    if drop_stop_words:
        stop_words = (
            frozenset(_data("stop-words.txt"))
            if language is None
            else get_language(language).stop_words
        )

    def tokenize(data: bytes) -> list[str]:
        tokens = split(data)
        if stop_words:
            tokens = [token for token in tokens if token not in stop_words]
        return list(map(stemmed, tokens)) if stem else tokens

    return tokenize


def _unicode_words(data: bytes) -> list[str]:
    # A byte limit may have cut the last character in two.
    return words(data.decode(errors="ignore"))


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
