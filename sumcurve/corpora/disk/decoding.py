"""Bytes to text."""

from collections.abc import Iterator

from sumcurve.corpora import limits
from sumcurve.corpora.disk.nodes import Node, readable
from summarizers.errors import InputError

_CANDIDATES = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]
_SAMPLE_BYTES = 16_000_000


def read_text(file: Node) -> str:
    file.check_file()
    return "".join(read_lines(file))


def read_lines(file: Node) -> Iterator[str]:
    """Streams lines, which end at LF, CRLF or CR and at nothing else. Each end becomes LF."""
    file.check_file(streamed=True)
    with readable(file.label):
        encoding = file.owner.encoding or _encoding_of(file)
        try:
            with file.path.open(encoding=encoding) as stream:
                lines = iter(lambda: stream.readline(limits.LINE_CHARACTERS.most + 1), "")
                for number, line in enumerate(lines, 1):
                    limits.LINE_CHARACTERS.check(len(line), f"{file.label}, line {number}")
                    if "\0" in line:
                        raise _not_text(file, f"{file.label}, line {number}: holds a NUL")
                    # Joined files have a byte-order mark at each seam; DOS ends one with Ctrl-Z.
                    yield line.lstrip("\ufeff").removesuffix("\x1a")
        except LookupError as error:
            raise InputError(f"Unknown encoding '{encoding}'. Try utf-8 or cp1252.") from error
        except UnicodeError as error:
            raise _not_text(file, f"{file.label} is not {encoding} throughout") from error


def _not_text(file: Node, problem: str) -> InputError:
    option = ", or name its encoding with --encoding" * file.owner.has_encoding_option
    return InputError(f"{problem}. Save it as UTF-8 text{option}.")


def _encoding_of(file: Node) -> str:
    from chardet import detect

    with file.path.open("rb") as stream:
        sample = stream.read(_SAMPLE_BYTES + 1)
    found = detect(sample, max_bytes=_SAMPLE_BYTES, include_encodings=_CANDIDATES)["encoding"]
    if found == "Windows-1252":
        remedy = "use --encoding" if file.owner.has_encoding_option else "save it as UTF-8"
        file.warn(f"Not UTF-8, so read as Windows-1252. If accents look wrong, {remedy}.")
    return "utf-8" if found in (None, "ascii") else str(found)
