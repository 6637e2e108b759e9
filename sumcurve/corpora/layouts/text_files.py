"""One file's documents: plain text, DUC SGML, timed text or a CNN/DailyMail story."""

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
from sumcurve.corpora.layouts.sgml import is_sgml, sgml_documents
from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.tables.entries import table_entries
from sumcurve.corpora.tables.sample import TABLE_FORMATS
from sumcurve.corpora.timed import SUBTITLE_SUFFIXES, is_timed, spoken_text
from summarizers.errors import InputError

_HIGHLIGHT = re.compile(r"^[^\S\n]*@highlight[^\S\n]*$", re.MULTILINE)
# Such files often have no suffix that would tell.
_MAIL_OR_MARKUP = re.compile(
    r"(?:(?:[\w-]+:|From |[ \t]+\S).*\n)*?MIME-Version:|\s*<(?:\?xml|!doctype|html)", re.IGNORECASE
)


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
