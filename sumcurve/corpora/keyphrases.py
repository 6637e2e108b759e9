"""Documents labelled with their key phrases, for training the extractor."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from sumcurve.corpora.characters import as_it_looks, visible
from sumcurve.corpora.disk.nodes import Import
from sumcurve.corpora.languages import language_of
from sumcurve.corpora.layouts.names import contents
from sumcurve.corpora.notices import Notices
from sumcurve.corpora.tables.formats import read_rows
from sumcurve.corpora.tables.row import Row
from summarizers.errors import InputError
from summarizers.text.sentences import clean

_TEXT = ("text", "document", "article", "abstract", "texto")
_PHRASES = ("keyphrases", "phrases", "keywords", "palavraschave")
_LANGUAGE = ("language", "lang", "idioma")
_SEPARATOR = re.compile(r"[;|\r\n]")
# Not the comma of 1,200.
_COMMA = re.compile(r"(?<!\d),|,(?!\d)")


@dataclass(frozen=True)
class KeyphraseDocument:
    text: str
    phrases: list[str]
    language: str
    split: str | None


def read_keyphrase_documents(
    path: Path,
    language: str | None = None,
    encoding: str | None = None,
    warn: Callable[[str], object] = lambda _: None,
) -> list[KeyphraseDocument]:
    """From a table, or a folder of tables."""
    keys = {*_TEXT, *_PHRASES, *_LANGUAGE, "id", "split"}
    with Import(encoding) as source:
        root = source.open(path)
        nodes = contents(root) if root.is_folder else [root]
        files = [file for node in nodes for file in node.files()]
        if not files:
            raise InputError(f"{root.label} holds no files to read.")
        rows = (row for file in files for row in read_rows(file, keys))
        documents = [_document(row, language, source.notices) for row in rows]
        source.notices.tell(warn)
        return documents


def _document(row: Row, language: str | None, notices: Notices) -> KeyphraseDocument:
    column = row.require(_TEXT)
    text = as_it_looks(row.lines(column, row.value(column))).strip()
    if not text:
        raise row.error("the text is empty.")
    phrases = [phrase for item in _listed(row, notices) if (phrase := clean(visible(item)))]
    if not phrases:
        raise row.error("there are no key phrases.")
    return KeyphraseDocument(
        text=text,
        phrases=phrases,
        language=language_of(row.label(row.find(_LANGUAGE)), language, row.where),
        split=row.label(row.find(["split"])).lower() or None,
    )


def _listed(row: Row, notices: Notices) -> list[str]:
    column = row.require(_PHRASES)
    value = row.value(column)
    if isinstance(value, list):
        return [row.text(column, item) for item in value]
    written = row.text(column, value).strip()
    if _SEPARATOR.search(written) or not _COMMA.search(written):
        return _SEPARATOR.split(written)
    notices.add(row.where, "Commas were taken to separate key phrases. To keep one, use ';'.")
    return _COMMA.split(written)
