"""One file's documents: plain text, timed text, a CNN/DailyMail story, or DUC's SGML."""

import html
import re
from dataclasses import replace

from sumcurve.corpora.disk.nodes import Node
from sumcurve.corpora.entry import (
    Document,
    as_text,
    lines_end_sentences,
    mark_paragraphs,
    separate_documents,
)
from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.tables.entries import table_entries
from sumcurve.corpora.tables.sample import TABLE_FORMATS
from sumcurve.corpora.timed import SUBTITLE_SUFFIXES, is_timed, spoken_text
from summarizers.errors import InputError

_HIGHLIGHT = re.compile(r"^[^\S\n]*@highlight[^\S\n]*$", re.MULTILINE)
# Such files often have no suffix that would tell.
_MAIL_OR_MARKUP = re.compile(
    r"(?i)(?:(?:[\w-]+:|From |[ \t]+\S).*\n)*?(?:MIME-Version|Content-T(?:ype|ransfer-Encoding)):"
    r"|\s*<(?:\?xml|!doctype|html|tt\b)"
)
_START = re.compile(r"\s*(?:<[?!][^<>]*>\s*)*<(?:DOC|DOCNO|TEXT)\b", re.IGNORECASE)
# A note or an XML root may stand above the first document.
_LATER_START = re.compile(r"^[ \t]*<DOC(?:\s[^<>]*)?>\s*<[A-Z]", re.IGNORECASE | re.MULTILINE)
_DOCUMENT = re.compile(r"<DOC(?:\s[^<>]*)?>", re.IGNORECASE)
_BODY_TAG = re.compile(r"<(/?)(?:TEXT|LP|LEADPARA)(?:\s[^<>]*)?>", re.IGNORECASE)
_PARAGRAPH_TAG = re.compile(r"</?P(?:\s[^<>]*)?>", re.IGNORECASE)
_SENTENCE_TAG = re.compile(r"</?s(?:\s[^<>]*)?>", re.IGNORECASE)
_TAG = re.compile(r"</?[A-Za-z][\w-]*(?:\s+[\w-]+=[^<>]*)?\s*/?>|<!--[^<>]*-->")
_ENTITY = re.compile(r"&#?\w{1,10};")
_INDENTED = re.compile(r"\n(?=[ \t]+\S)")
# The wire services' typesetting codes, which HTML does not know.
_WIRE_ENTITIES = {"&MD;": "—", "&UR;": "", "&LR;": "", "&QL;": "", "&QC;": "", "&QR;": ""}


def file_documents(file: Node, options: ReadOptions) -> list[Document]:
    if file.suffix == ".story":
        return [read_story(file)[0]]
    if file.suffix in TABLE_FORMATS:
        alone = replace(options, references=None, reference_columns=(), no_references=True)
        first, *others = table_entries([file], alone)
        if others:
            raise InputError(f"{file.label} is a table of several topics, not one document.")
        return first.documents
    text = _text(file)
    if is_sgml(text):
        return sgml_documents(text, file.label)
    if file.suffix in SUBTITLE_SUFFIXES or is_timed(text):
        return [spoken_text(text, file.label)]
    if not options.sentence_per_line and lines_end_sentences(text):
        file.warn(
            "Each line was taken to end a sentence, and lines with several were split further. "
            "To keep the lines as they are, use --sentence-per-line."
        )
    return [mark_paragraphs(part) for part in separate_documents(text)]


def file_reference(file: Node) -> str:
    text = _text(file)
    return "\n".join(map(as_text, sgml_documents(text, file.label))) if is_sgml(text) else text


def read_story(file: Node) -> tuple[str, str]:
    """The article, and its highlights one a line."""
    article, *highlights = _HIGHLIGHT.split(file.text())
    return article.strip(), "\n".join(" ".join(highlight.split()) for highlight in highlights)


def _text(file: Node) -> str:
    text = file.text()
    if file.suffix in TABLE_FORMATS or (_MAIL_OR_MARKUP.match(text) and not is_sgml(text)):
        raise InputError(f"{file.label} is mail, markup or a table. Save it as plain text.")
    return text


def is_sgml(text: str) -> bool:
    return bool(_START.match(text) or _LATER_START.search(text))


def sgml_documents(text: str, where: str) -> list[Document]:
    """The body of each <DOC>, without its headline, dateline and other fields."""
    return [_document(part, where) for part in _DOCUMENT.split(text)[1:] or [text]]


def _document(markup: str, where: str) -> Document:
    pieces = _BODY_TAG.split(markup)
    slashes = pieces[1::2]
    if not slashes or slashes != ["", "/"] * (len(slashes) // 2):
        raise InputError(f"{where}: a document lacks <TEXT> or </TEXT>.")
    body = "\n\n".join(pieces[2::4])
    if _SENTENCE_TAG.search(body):
        return [_plain(sentence) for sentence in _SENTENCE_TAG.split(body)]
    # Without <P>, an indent opens a paragraph, unless most lines have one.
    if not _PARAGRAPH_TAG.search(body) and 2 * len(_INDENTED.findall(body)) <= body.count("\n"):
        body = _INDENTED.sub("\n\n", body)
    return _plain(_PARAGRAPH_TAG.sub("\n\n", body))


def _plain(markup: str) -> str:
    return _ENTITY.sub(
        lambda entity: _WIRE_ENTITIES.get(entity[0], html.unescape(entity[0])), _TAG.sub("", markup)
    )
