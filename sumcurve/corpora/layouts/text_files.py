"""One file of text: plain, DUC SGML, subtitles or a CNN/DailyMail story."""

import re

from sumcurve.corpora.disk.decoding import read_text
from sumcurve.corpora.disk.nodes import Node
from sumcurve.corpora.entry import (
    Document,
    as_text,
    lines_end_sentences,
    mark_paragraphs,
    separate_documents,
)
from sumcurve.corpora.layouts.sgml import is_sgml, sgml_documents
from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.subtitles import SUBTITLE_SUFFIXES, is_subtitles, spoken_text
from sumcurve.corpora.tables.formats import TABLE_FORMATS
from summarizers.errors import InputError

_HIGHLIGHT = re.compile(r"^[^\S\n]*@highlight[^\S\n]*$", re.MULTILINE)
_MARKUP = re.compile(r"\s*(?:<\?xml|<!doctype|<html|\{\\rtf|%PDF)", re.IGNORECASE)
_NOT_PLAIN = {".pdf", ".docx", ".odt", ".rtf", ".html", ".htm", ".png", ".jpg", *TABLE_FORMATS}


def file_documents(file: Node, options: ReadOptions) -> list[Document]:
    if file.suffix == ".story":
        return [read_story(file)[0]]
    text = _text(file)
    if is_sgml(text):
        return sgml_documents(text, file.label)
    if file.suffix in SUBTITLE_SUFFIXES or is_subtitles(text):
        return [spoken_text(text, file.label)]
    if not options.sentence_per_line and lines_end_sentences(text):
        file.warn(
            "Each line was taken to end a sentence, and lines with several were split further. "
            "To keep the lines as they are, use --sentence-per-line."
        )
    return [mark_paragraphs(part) for part in separate_documents(text)]


def file_reference(file: Node) -> str:
    text = _text(file)
    if is_sgml(text):
        return "\n".join(map(as_text, sgml_documents(text, file.label)))
    return text


def read_story(file: Node) -> tuple[str, str]:
    """The article, and its highlights one a line."""
    article, *highlights = _HIGHLIGHT.split(read_text(file))
    return article.strip(), "\n".join(" ".join(highlight.split()) for highlight in highlights)


def _text(file: Node) -> str:
    if file.suffix not in _NOT_PLAIN:
        text = read_text(file)
        if is_sgml(text) or not _MARKUP.match(text):
            return text
    raise InputError(f"{file.label} is neither plain text nor DUC SGML. Save it as plain text.")
