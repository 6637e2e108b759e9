"""Length limits. Text is bytes, one sentence a line, as Perl sees it."""

from sumcurve.metrics.rouge.settings import Settings


def lines_of(text: str) -> list[bytes]:
    return list(filter(None, text.encode(errors="surrogatepass").split(b"\n")))


def truncate(lines: list[bytes], settings: Settings) -> list[bytes]:
    if settings.word_limit:
        return _first_words(lines, settings.word_limit)
    if settings.byte_limit:
        return _first_bytes(lines, settings.byte_limit)
    return lines


def truncate_for_lcs(lines: list[bytes], settings: Settings) -> list[bytes]:
    """Under a byte limit, Perl's sentence lists for ROUGE-L do not add up their lengths."""
    if not settings.byte_limit:
        return truncate(lines, settings)
    for number, line in enumerate(lines):
        if len(line) >= settings.byte_limit:
            return [*lines[:number], line[: settings.byte_limit]]
    return lines


def _first_words(lines: list[bytes], left: int) -> list[bytes]:
    for number, line in enumerate(lines):
        chunks = line.split()
        if chunks and line[:1].isspace():
            chunks.insert(0, b"")
        if len(chunks) >= left:
            return [*lines[:number], b" ".join(chunks[:left])]
        left -= len(chunks)
    return lines


def _first_bytes(lines: list[bytes], left: int) -> list[bytes]:
    for number, line in enumerate(lines):
        if len(line) >= left:
            return [*lines[:number], line[:left]]
        left -= len(line)
    return lines
