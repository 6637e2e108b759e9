"""A topic as the files hold it, and the tidying of its text before sentences are split."""

import re
import unicodedata
from dataclasses import dataclass, field
from itertools import pairwise

Document = str | list[str]
"""Running text, in which a blank line ends a paragraph, or the user's own sentences."""

HALF_CHARACTER = re.compile("[\ud800-\udfff]")
# A terminal's colour codes, NUL, soft hyphen, zero-width space, word joiner, byte-order
# mark, and halves of characters.
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\0\xad\u200b\u2060\ufeff\ud800-\udfff]")
_LINE_END = re.compile("\r\n?|[\x85\u2028\u2029]")
_UNUSUAL_SPACE = re.compile(r"[^\S\x00-\x7f]")
_DOCUMENT_SEPARATOR = "|||||"
_SENTENCE_END = re.compile(r"""[.!?…。！？](?:["'”’»)\]\s]|\[\d+\])*$""")
_WIDEST_WRAP = 100
_MOSTLY = 0.8


@dataclass(frozen=True)
class Entry:
    where: str
    id: str
    documents: list[Document]
    references: list[Document]
    language: str = ""
    fields: dict[str, str] = field(default_factory=dict)
    facts: list[str] = field(default_factory=list)


def as_text(document: Document) -> str:
    return document if isinstance(document, str) else "\n".join(document)


def size_of(documents: list[Document]) -> int:
    return sum(len(text) if isinstance(text, str) else sum(map(len, text)) for text in documents)


def visible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def as_it_looks(text: str) -> str:
    """The same lines and words, in ordinary spaces, LF and composed accents."""
    spaced = _UNUSUAL_SPACE.sub(" ", _LINE_END.sub("\n", visible(text)))
    return unicodedata.normalize("NFC", spaced)


def separate_documents(text: str) -> list[str]:
    """Multi-News joins a topic's articles with five bars, and spells out its line breaks."""
    parts = text.replace("NEWLINE_CHAR", "\n").split(_DOCUMENT_SEPARATOR)
    return [part for part in parts if part.strip()] or [""]


def mark_paragraphs(text: str) -> str:
    """Puts a blank line where a line break ends a paragraph, as opposed to wrapping one."""
    lines = [line.strip() for line in text.splitlines()]
    if max(map(len, lines), default=0) <= _WIDEST_WRAP and not lines_end_sentences(text):
        return text
    marked = lines[:1]
    for line in lines[1:]:
        if not line[:1].islower() or _ends_sentence(marked[-1]):
            marked.append("")
        marked.append(line)
    return "\n".join(marked)


def lines_end_sentences(text: str) -> bool:
    """True if nearly every line that another follows directly ends with a sentence's end."""
    lines = [line.strip() for line in text.splitlines()]
    followed = [line for line, after in pairwise(lines) if line and after]
    return bool(followed) and sum(map(_ends_sentence, followed)) >= _MOSTLY * len(followed)


def _ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line[-10:]))
