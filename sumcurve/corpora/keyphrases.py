"""Documents labelled with their key phrases, for training the extractor."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from sumcurve.corpora.account import Account
from sumcurve.corpora.characters import as_it_looks, visible
from sumcurve.corpora.disk.nodes import Import
from sumcurve.corpora.entry import as_text
from sumcurve.corpora.languages import language_of
from sumcurve.corpora.layouts.names import contents
from sumcurve.corpora.notices import Notices
from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.tables.cells import read_cell
from sumcurve.corpora.tables.columns import LANGUAGE_KEYS
from sumcurve.corpora.tables.contents import holds_words
from sumcurve.corpora.tables.formats import read_rows
from sumcurve.corpora.tables.row import Row, column_key
from summarizers.errors import InputError
from summarizers.text.sentences import clean

_TEXT = ("text", "document", "article", "abstract", "texto")
_PHRASES = ("keyphrases", "phrases", "keywords", "palavraschave")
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
    text_column: str | None = None,
    phrase_column: str | None = None,
) -> list[KeyphraseDocument]:
    """From a table, or a folder of tables."""
    with Import(encoding) as source:
        documents = [
            _document(row, *_columns(row, text_column, phrase_column), language, source.notices)
            for row in _rows(source, path, text_column, phrase_column)
        ]
        source.notices.tell(warn)
        return documents


def keyphrase_account(path: Path, options: ReadOptions) -> Account:
    """From the first row alone. The phrases stand where a corpus has its references."""
    chosen = options.document_column, next(iter(options.reference_columns), None)
    with Import(options.encoding) as source:
        for row in islice(_rows(source, path, *chosen), 1):
            text, phrases = _columns(row, *chosen)
            source.account.offer(list(row.fields))
            source.account.take("documents", text)
            source.account.take("key phrases", phrases)
        return source.account


def _rows(source: Import, path: Path, *chosen: str | None) -> Iterator[Row]:
    keys = {*_TEXT, *_PHRASES, *LANGUAGE_KEYS, "id", "split", *(column_key(n) for n in chosen if n)}
    root = source.open(path)
    nodes = contents(root) if root.is_folder else [root]
    files = [file for node in nodes for file in node.files()]
    if not files:
        raise InputError(f"{root.label} holds no files to read.")
    return (row.with_parts(chosen) for file in files for row in read_rows(file, keys))


def _columns(row: Row, text: str | None, phrases: str | None) -> tuple[str, str]:
    text = row.named(text) if text else row.find(_TEXT)
    phrases = row.named(phrases) if phrases else row.find(_PHRASES)
    if not text:
        raise row.unclear("no column is named 'text'. Choose one with --document-column.")
    if not phrases:
        raise row.unclear("no column is named 'keyphrases'. Choose one with --phrase-column.")
    return text, phrases


def _document(
    row: Row, column: str, phrase_column: str, language: str | None, notices: Notices
) -> KeyphraseDocument:
    cell = read_cell(row, column, "document", False, holds_words(column, [row]))
    text = as_it_looks("\n\n".join(map(as_text, cell.texts))).strip()
    if not text:
        raise row.error("the text is empty.")
    phrases = [
        phrase for item in _listed(row, phrase_column, notices) if (phrase := clean(visible(item)))
    ]
    if not phrases:
        raise row.error("there are no key phrases.")
    return KeyphraseDocument(
        text=text,
        phrases=phrases,
        language=language_of(row.label(row.find(LANGUAGE_KEYS)), language, row.where),
        split=row.label(row.find(["split"])).lower() or None,
    )


def _listed(row: Row, column: str, notices: Notices) -> list[str]:
    value = row.value(column)
    if isinstance(value, list):
        return [row.text(column, item) for item in value]
    written = row.text(column, value).strip()
    if _SEPARATOR.search(written) or not _COMMA.search(written):
        return _SEPARATOR.split(written)
    notices.add(row.where, "Commas were taken to separate key phrases. To keep one, use ';'.")
    return _COMMA.split(written)
