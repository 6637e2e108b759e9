"""The language of a row, from what it states and what the user asked for."""

import re
from collections.abc import Iterable
from itertools import islice

from summarizers.errors import InputError
from summarizers.text.segmenter import UNSPACED_LANGUAGES, UNSPACED_LETTER

_ENGLISH = re.compile(r"the|and|of|to|is|it|that|for|with|you|were|have|has|this|at", re.IGNORECASE)
_WORDS_JUDGED = range(60, 1000)
_LEAST_ENGLISH = 0.03


def language_of(stated: str, asked: str | None, where: str) -> str:
    # The language module loads the stemmers, which a command's start should not wait for.
    from summarizers.text.language import language_code

    default = language_code(asked or "en")
    try:
        code = language_code(stated) if stated else default
    except InputError as error:
        # The column may mean something else, such as a programming language.
        if asked:
            return default
        raise InputError(f"{where}: {error} Or state it for all rows with --language.") from error
    if asked and code != default:
        raise InputError(
            f"{where}: the language is '{stated}', but --language says '{asked}'. "
            "Leave out the option, or change the row."
        )
    return code


def wrong_language_warning(text: str, language: str) -> str | None:
    """Text without spaces has no words until its language is known."""
    if language in UNSPACED_LANGUAGES or 2 * len(UNSPACED_LETTER.findall(text)) <= len(text):
        return None
    return (
        f"The text looks Chinese, Japanese or Thai, but its language is '{language}', so its words "
        "are not found. Choose zh, ja or th with --language."
    )


def not_english_warning(sentences: Iterable[str]) -> str | None:
    """For text that is taken to be English only because nothing states its language."""
    words = list(islice((w for text in sentences for w in text.split()), _WORDS_JUDGED.stop))
    # `wrong_language_warning` speaks for these.
    if sum(bool(UNSPACED_LETTER.search(word)) for word in words) > len(words) / 2:
        return None
    common = sum(bool(_ENGLISH.fullmatch(word)) for word in words)
    if len(words) < _WORDS_JUDGED.start or common >= _LEAST_ENGLISH * len(words):
        return None
    return (
        "The text does not look English, but was read with English abbreviations and stop words. "
        "State its language with --language."
    )
