"""Blocks for a terminal, and as Markdown for a pull request."""

import difflib
import re
from collections.abc import Callable, Iterable, Iterator

from sumcurve.pages import blocks as b
from sumcurve.pages.blocks import Block, Cell, Text, as_cell, plain
from sumcurve.sharing import shareable

# What GitHub would read as formatting, a table's border, HTML or mathematics.
_SPECIAL = re.compile(r"[\\`*_\[\]>|&~$#]|<(?! )|^[+=-](?![.\d])")
_LIST_NUMBER = re.compile(r"^\d+(?=[.)](?: |$))")
# A backslash does not stop GitHub from linking these, or from notifying the person; code does.
_REFERENCE = re.compile(
    r"((?:https?://|www\.)[^\s`|]+|(?<!\w)@\w[\w/-]*|(?:[\w.-]+/[\w.-]+)?#\d+|\bGH-\d+)",
    re.IGNORECASE | re.ASCII,
)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def as_text(blocks: Iterable[Block]) -> str:
    return "\n".join(line for block in blocks for line in _lines(block)).strip() + "\n"


def as_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(part for block in blocks for part in _markdown(block) if part) + "\n"


def markdown_text(text: Text) -> str:
    """One line, in which nothing is formatting, a mention or a link to an issue."""
    parts = _REFERENCE.split(_one_line(text))
    written = "".join(
        f"`{part}`" if number % 2 else _SPECIAL.sub(r"\\\g<0>", part)
        for number, part in enumerate(parts)
    )
    # Two code spans that touch would read as one with backticks inside. A comment parts them.
    return _LIST_NUMBER.sub(r"\g<0>\\", written.replace("``", "`<!---->`"))


def diff_lines(diff: b.Diff) -> list[str]:
    old, new = diff.old.splitlines(), diff.new.splitlines()
    return list(difflib.unified_diff(old, new, diff.old_label, diff.new_label, lineterm=""))


def _lines(block: Block) -> Iterator[str]:
    match block:
        case b.Heading() | b.Buttons() if block.text:
            yield from ("", _one_line(block.text))
        case b.Code() | b.Paragraph():
            yield _CONTROL.sub("", plain(block.text))
        case b.Diff():
            yield from (_CONTROL.sub("", line) for line in diff_lines(block))
        case b.Table():
            yield from ("", _one_line(block.title)) if block.title else ()
            rows = _grid(block, _one_line)
            widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
            yield from ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
        case b.Section():
            yield from ("", _one_line(block.title))
        case b.Details():
            yield from ("", _one_line(block.summary))
        case b.Card():
            yield from ("", _one_line(b.joined([block.title, block.corner], ": ")))
    if prose := _prose(block):
        yield _one_line(prose)
    for child in b.children(block):
        yield from _lines(child)


def _markdown(block: Block) -> Iterator[str]:
    match block:
        case b.Heading() | b.Buttons() if block.text:
            yield f"### {markdown_text(block.text)}"
        case b.Section():
            yield f"## {markdown_text(block.title)}"
        case b.Code():
            yield _fenced(block.text, "text")
        case b.Diff():
            yield _fenced("\n".join(diff_lines(block)), "diff")
        case b.Paragraph():
            yield "  \n".join(map(markdown_text, plain(block.text).splitlines()))
        case b.Table():
            yield f"### {markdown_text(block.title)}" if block.title else ""
            head, *body = _grid(block, markdown_text)
            yield "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *body))
        case b.Details():
            # The title stands inside, because Markdown is not read in a <summary>.
            yield "<details open>" if block.is_open else "<details>"
            yield f"<summary>\n\n{markdown_text(block.summary)}\n\n</summary>"
        case b.Card():
            yield f"**{markdown_text(b.joined([block.title, block.corner], ': '))}**"
    prose = markdown_text(_prose(block))
    is_verdict = isinstance(block, b.Notice) and block.kind in ("error", "success")
    yield f"**{prose}**" if is_verdict else prose
    for child in b.children(block):
        yield from _markdown(child)
    if isinstance(block, b.Details):
        yield "</details>"


def _prose(block: Block) -> Text:
    match block:
        case b.Sentence(text, evidence):
            return [text, f" ({evidence})" if evidence else ""]
        case b.Notice():
            return shareable(plain(block.text))
        case b.Caption():
            return block.text
        case b.Passage():
            return b.joined([block.number, block.text])
        case b.Table() | b.Chart():
            return block.caption
    return ""


def _grid(table: b.Table, write: Callable[[Text], str]) -> list[list[str]]:
    rows = [[write(_cell_text(as_cell(cell))) for cell in row] for row in table.rows]
    return [[write(title) for title in flat_header(table)], *rows]


def flat_header(table: b.Table) -> list[str]:
    """For formats with one row of titles: each has its group's title before it."""
    groups = [title for title, span in table.groups for _ in range(span)]
    groups += [""] * (len(table.header) - len(groups))
    return [plain(b.joined(pair, ": ")) for pair in zip(groups, table.header, strict=True)]


def _cell_text(cell: Cell) -> Text:
    mark = "*" if cell.mark is b.Mark.BEST else b.SYMBOLS[cell.mark] if cell.mark else ""
    return b.joined([cell.text, mark, f"({plain(cell.note)})" if plain(cell.note) else ""])


def _one_line(text: Text) -> str:
    return _CONTROL.sub("", " ".join(plain(text).split()))


def _fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"
