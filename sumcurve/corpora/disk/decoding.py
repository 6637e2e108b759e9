"""Bytes to text."""

import math
from collections.abc import Iterator

from sumcurve.corpora import limits
from sumcurve.corpora.disk.nodes import Node, readable
from summarizers.errors import InputError

_CANDIDATES = ["utf_8", "utf_16", "utf_32", "cp1252"]
_SAMPLE_BYTES = 16_000_000
_NUL = "holds a NUL character, as binary files and UTF-16 without a byte-order mark do."
_ADVICE = "Save it as UTF-8 text, or name its encoding with --encoding."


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
                number = 0
                while line := stream.readline(limits.LINE_CHARACTERS.most + 1):
                    number += 1
                    limits.LINE_CHARACTERS.check(len(line), f"{file.label}, line {number}")
                    if "\0" in line:
                        raise InputError(f"{file.label}, line {number}: {_NUL} {_ADVICE}")
                    # Joined files have a byte-order mark at each seam; DOS ends one with Ctrl-Z.
                    yield line.lstrip("\ufeff").removesuffix("\x1a")
        except LookupError as error:
            raise InputError(f"Unknown encoding '{encoding}'. Try utf-8 or cp1252.") from error
        except UnicodeError as error:
            raise InputError(f"{file.label} is not {encoding} throughout. {_ADVICE}") from error


def _encoding_of(file: Node) -> str:
    from charset_normalizer import from_bytes

    with file.path.open("rb") as stream:
        sample = stream.read(_SAMPLE_BYTES)
        # Ending at a line break and on an even byte, the sample cuts no character in two.
        rest = stream.readline(limits.LINE_CHARACTERS.most)
        sample += rest.removesuffix(b"\n") if len(rest) % 2 else rest
    # The library's guess from how the text looks is kept to one character, because it takes short
    # or noisy UTF-8 for a code page. What decides is whether the whole sample decodes.
    match = from_bytes(
        sample,
        cp_isolation=_CANDIDATES,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise InputError(f"{file.label} is not text in a known encoding. {_ADVICE}")
    if match.encoding == "cp1252":
        file.warn("Not UTF-8, so read as Windows-1252. If accents look wrong, give --encoding.")
    return match.encoding
