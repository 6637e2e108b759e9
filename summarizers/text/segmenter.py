"""Words in Chinese, Japanese and Thai, which are written without spaces. ICU finds them."""

import re
from functools import cache
from importlib.util import find_spec

UNSPACED_LANGUAGES = {"zh": "Chinese", "ja": "Japanese", "th": "Thai"}
# Thai, kana and Han.
UNSPACED_LETTER = re.compile("[\u0e01-\u0e4e\u3041-\u30ff\u3400-\u9fff]")
INSTALL = 'pip install ".[languages]" in a clone of sumcurve'


def is_segmented(language: str) -> bool:
    """True if the language needs the segmenter, and it is installed."""
    return language in UNSPACED_LANGUAGES and _is_installed()


def segmenter_version(language: str) -> str | None:
    """What decides this language's words, for the keys of stored results."""
    if not is_segmented(language):
        return None
    from icu4py import icu_version

    return f"ICU {icu_version}"


def missing_segmenter_warning(language: str) -> str | None:
    if language not in UNSPACED_LANGUAGES or _is_installed():
        return None
    compared = "those stretches" if language == "th" else "single characters"
    return (
        f"No segmenter finds the words of {UNSPACED_LANGUAGES[language]}. Budgets, noises and the "
        "cut count all text between two spaces as one word, often a whole sentence, and systems "
        f"compare {compared}. For real words, run {INSTALL}."
    )


def segments(text: str, language: str) -> list[str]:
    """Words, spaces and punctuation, which together are the text."""
    from icu4py.breakers import WordBreaker

    return list(WordBreaker(text, language))


@cache
def _is_installed() -> bool:
    return find_spec("icu4py") is not None
