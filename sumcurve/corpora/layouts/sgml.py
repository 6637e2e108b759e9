"""Newswire in the SGML of DUC and TREC."""

import html
import re

from sumcurve.corpora.entry import Document
from summarizers.errors import InputError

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
