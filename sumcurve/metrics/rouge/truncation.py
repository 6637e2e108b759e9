"""Length limits. Text is bytes, one sentence a line, as Perl sees it."""

from sumcurve.metrics.rouge.settings import Settings
from summarizers.text.segmenter import is_segmented
from summarizers.text.words import chunks, join_chunks


def lines_of(text: str) -> list[bytes]:
    return list(filter(None, text.encode().split(b"\n")))


def cut_language(settings: Settings, language: str) -> str:
    """The language whose words the cut counts. Perl and unicode tokens count between spaces."""
    return language if settings.tokens == "words" else "en"


def truncate(lines: list[bytes], settings: Settings, language: str = "en") -> list[bytes]:
    if settings.word_limit and is_segmented(cut_language(settings, language)):
        return _first_segmented_words(lines, settings.word_limit, language)
    if settings.word_limit:
        return _first_words(lines, settings.word_limit)
    if settings.byte_limit:
        return _first_bytes(lines, settings.byte_limit)
    return lines


def truncate_for_lcs(lines: list[bytes], settings: Settings, language: str = "en") -> list[bytes]:
    """Under a byte limit, Perl's sentence lists for ROUGE-L do not add up their lengths."""
    if not settings.byte_limit:
        return truncate(lines, settings, language)
    for number, line in enumerate(lines):
        if len(line) >= settings.byte_limit:
            return [*lines[:number], line[: settings.byte_limit]]
    return lines


def _first_words(lines: list[bytes], left: int) -> list[bytes]:
    for number, line in enumerate(lines):
        words = line.split()
        if words and line[:1].isspace():
            words.insert(0, b"")
        if len(words) >= left:
            return [*lines[:number], b" ".join(words[:left])]
        left -= len(words)
    return lines


def _first_segmented_words(lines: list[bytes], left: int, language: str) -> list[bytes]:
    for number, line in enumerate(lines):
        words = chunks(line.decode(), language)
        if len(words) >= left:
            return [*lines[:number], join_chunks(words[:left], language).encode()]
        left -= len(words)
    return lines


def _first_bytes(lines: list[bytes], left: int) -> list[bytes]:
    for number, line in enumerate(lines):
        if len(line) >= left:
            return [*lines[:number], line[:left]]
        left -= len(line)
    return lines
