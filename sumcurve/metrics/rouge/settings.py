"""ROUGE-1.5.5's flags."""

import getopt
import math
import re
from dataclasses import dataclass
from typing import Any

from summarizers.errors import InputError, unknown

PAPER_FLAGS = "-a -m -n 2 -x -c 95 -r 1000 -f A -p 0.5 -t 0 -l 100 -d"
TOKEN_MODES = ("perl", "unicode", "words")
MAX_N = 20

# Those that only steer Perl's files, printing or averaging are accepted and change nothing.
_OPTIONS = "ade:vz:c:r:" + "n:x2:uUmsl:b:f:p:t:" + "w:3:M"
_UNSUPPORTED = {"-w": "ROUGE-W", "-3": "basic elements", "-M": "stemming of basic elements"}
_COMMAND = re.compile(r"perl|\S*ROUGE-1\.5\.5(\.pl)?|\S+\.xml", re.IGNORECASE)


@dataclass(frozen=True)
class Settings:
    max_n: int = 0
    lcs: bool = True
    skip_gap: int | None = None
    """Negative means unlimited."""
    skip_kinds: tuple[str, ...] = ()
    stem: bool = False
    drop_stop_words: bool = False
    word_limit: int | None = None
    """None where the flags are silent; 0 where they ask for no limit."""
    byte_limit: int = 0
    best_reference: bool = False
    alpha: float = 0.5
    tokens: str = "perl"

    @property
    def metrics(self) -> list[str]:
        gap = self.skip_gap if (self.skip_gap or 0) >= 0 else "*"
        return [
            *(f"ROUGE-{n}" for n in range(1, self.max_n + 1)),
            *(["ROUGE-L"] if self.lcs else []),
            *(f"ROUGE-{kind}{gap}" for kind in self.skip_kinds),
        ]

    @property
    def flags(self) -> str:
        """One spelling for all the lines that mean the same."""
        wanted = {
            f"-n {self.max_n}": self.max_n,
            "-x": not self.lcs,
            f"-2 {self.skip_gap}": self.skip_kinds,
            "-u": self.skip_kinds == ("SU",),
            "-U": self.skip_kinds == ("S", "SU"),
            "-m": self.stem,
            "-s": self.drop_stop_words,
            f"-l {self.word_limit}": self.word_limit,
            f"-b {self.byte_limit}": self.byte_limit,
            f"-f {'B' if self.best_reference else 'A'} -p {self.alpha}": True,
        }
        return " ".join(flag for flag, is_set in wanted.items() if is_set)


def parse_flags(flags: str, tokens: str = "perl") -> Settings:
    """Read a line of flags as Perl does.

    >>> parse_flags("-n 2 -2 4 -u -m -x").metrics
    ['ROUGE-1', 'ROUGE-2', 'ROUGE-SU4']
    """
    if tokens not in TOKEN_MODES:
        raise unknown("token mode", tokens, TOKEN_MODES)
    given = _options(flags)
    for flag, feature in _UNSUPPORTED.items():
        if flag in given:
            raise InputError(f"The ROUGE flag {flag} ({feature}) is not supported; leave it out.")
    if given.get("-t", "0") != "0":
        raise InputError(f"The ROUGE flag -t {given['-t']} is not supported; only -t 0 is.")
    if "-l" in given and "-b" in given:
        raise InputError("The ROUGE flags -l and -b exclude each other.")
    if given.get("-f", "A") not in ("A", "B"):
        raise InputError(f"The ROUGE flag -f takes A or B, not '{given['-f']}'.")
    gap = _number(given, "-2", int, -math.inf, math.inf, None)
    kinds = ("S", "SU") if "-U" in given else ("SU",) if "-u" in given else ("S",)
    settings = Settings(
        max_n=_number(given, "-n", int, 0, MAX_N, 0),
        lcs="-x" not in given,
        skip_gap=None if gap is None else max(gap, -1),
        skip_kinds=() if gap is None else kinds,
        stem="-m" in given,
        drop_stop_words="-s" in given,
        word_limit=_number(given, "-l", int, 0, math.inf, 0 if "-b" in given else None),
        byte_limit=_number(given, "-b", int, 0, math.inf, 0),
        best_reference=given.get("-f") == "B",
        alpha=_number(given, "-p", float, 0, 1, 0.5),
        tokens=tokens,
    )
    if not settings.metrics:
        raise InputError(f"The ROUGE flags '{flags}' ask for no metric. Add -n 2, or drop -x.")
    return settings


def _options(flags: str) -> dict[str, str]:
    # Typesetting turns hyphens into dashes, and papers quote the script's name with its flags.
    parts = [part for part in re.sub("[‐-—−]", "-", flags).split() if not _COMMAND.fullmatch(part)]
    try:
        options, rest = getopt.gnu_getopt(parts, _OPTIONS)
    except getopt.GetoptError as error:
        raise InputError(f"In the ROUGE flags '{flags}': {error.msg}.") from None
    if rest:
        raise InputError(f"In the ROUGE flags '{flags}', '{rest[0]}' belongs to no flag.")
    return dict(options)


def _number(
    given: dict[str, str], flag: str, kind: type, low: float, high: float, default: Any
) -> Any:
    if flag not in given:
        return default
    try:
        number = kind(given[flag])
    except ValueError:
        number = math.nan
    if not low <= number <= high:
        what = "a whole number" if kind is int else "a number"
        if high < math.inf:
            bounds = f" from {low} to {high}"
        elif low == 0:
            bounds = " from 0 up"
        else:
            bounds = ""
        raise InputError(f"The ROUGE flag {flag} takes {what}{bounds}, not '{given[flag]}'.")
    return number
