"""A few kinds of passage, each of which can be written as HTML, plain text or Markdown."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sumcurve.reports import markup
from sumcurve.reports.markup import Html, tag

# What GitHub would read as formatting, a table's border, HTML or mathematics.
_SPECIAL = re.compile(r"[\\`*_\[\]>|&~$]|<(?! )|^[#+-](?![.\d])")


class Name(NamedTuple):
    """A system's name, in its colour where there are colours."""

    label: str
    colour: str


Phrase = Sequence[str | Name]


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Sentence:
    phrase: Phrase
    evidence: str = ""


@dataclass(frozen=True)
class Remark:
    text: str
    kind: str = ""
    """A notice's kind, or none for small print."""


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str | Phrase]]
    kind: str = ""


Passage = Heading | Sentence | Remark | Table


def as_html(passages: Iterable[Passage]) -> Html:
    def phrase(parts: str | Phrase) -> Html:
        return markup.join(
            tag("b", part.label, style=f"color:{part.colour}") if isinstance(part, Name) else part
            for part in _parts(parts)
        )

    def written(passage: Passage) -> Html:
        match passage:
            case Heading(text):
                return markup.heading(text)
            case Sentence(parts, evidence):
                return tag("div.sc-verdict", markup.statement([phrase(parts)], evidence))
            case Remark(text, kind):
                return markup.notice(text, kind) if kind else markup.caption(text)
            case Table(header, rows, kind):
                return markup.table(header, [list(map(phrase, row)) for row in rows], kind)

    return markup.join(map(written, passages))


def as_text(passages: Iterable[Passage]) -> str:
    def lines(passage: Passage) -> Iterator[str]:
        match passage:
            case Heading(text):
                yield from ("", text)
            case Table(header, rows):
                cells = [[_plain(cell, str) for cell in row] for row in (header, *rows)]
                widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
                yield from ("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
            case _:
                yield _prose(passage, str)

    return "\n".join(line for passage in passages for line in lines(passage)).strip() + "\n"


def as_markdown(passages: Iterable[Passage]) -> str:
    def escaped(text: str) -> str:
        return _SPECIAL.sub(r"\\\g<0>", text)

    def written(passage: Passage) -> str:
        match passage:
            case Heading(text):
                return f"### {_plain(text, escaped)}"
            case Table(header, rows):
                head, *body = ([_plain(cell, escaped) for cell in row] for row in (header, *rows))
                return "\n".join(f"| {' | '.join(r)} |" for r in (head, ["---"] * len(head), *body))
            case Remark(kind="error" | "success"):
                return f"**{_prose(passage, escaped)}**"
            case _:
                return _prose(passage, escaped)

    return "\n\n".join(map(written, passages)) + "\n"


def _parts(phrase: str | Phrase) -> Phrase:
    return [phrase] if isinstance(phrase, str) else phrase


def _plain(phrase: str | Phrase, escape: Callable[[str], str]) -> str:
    text = "".join(part.label if isinstance(part, Name) else part for part in _parts(phrase))
    return escape(" ".join(text.split()))


def _prose(passage: Sentence | Remark, escape: Callable[[str], str]) -> str:
    if isinstance(passage, Remark):
        return _plain(passage.text, escape)
    evidence = f": {passage.evidence}" if passage.evidence else ""
    return _plain([*passage.phrase, evidence, "."], escape)
