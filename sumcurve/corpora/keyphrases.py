"""Documents labelled with their key phrases, for training the extractor."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from sumcurve.corpora.account import Account
from sumcurve.corpora.disk.nodes import Import
from sumcurve.corpora.entry import as_it_looks, as_text, visible
from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.splitting import language_of
from sumcurve.corpora.tables.cells import read_cell
from sumcurve.corpora.tables.columns import LANGUAGE_KEYS
from sumcurve.corpora.tables.row import Expected, Row
from sumcurve.corpora.tables.sample import Sample, read_rows, with_columns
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
        documents = list(_documents(source, path, language, text_column, phrase_column))
    for message in source.account.warnings:
        warn(message)
    return documents


def keyphrase_account(path: Path, options: ReadOptions) -> Account:
    """From the first rows alone. The phrases stand where a corpus has its references."""
    named = options.document_column, next(iter(options.reference_columns), None)
    with Import(options.encoding) as source:
        next(_documents(source, path, options.language, *named))
    return source.account


def _documents(
    source: Import, path: Path, language: str | None, text: str | None, phrases: str | None
) -> Iterator[KeyphraseDocument]:
    def choose(sample: Sample) -> tuple[str, str]:
        if not (column := sample.pick(text, _TEXT)):
            raise sample.unclear("no column is named 'text'. Choose one with --document-column.")
        if not (labels := sample.pick(phrases, _PHRASES)):
            raise sample.unclear("no column is named 'keyphrases'. Choose with --phrase-column.")
        source.account.take("documents", column)
        source.account.take("key phrases", labels)
        return column, labels

    expected = Expected((*_TEXT, *_PHRASES, *LANGUAGE_KEYS, "id", "split"), (text, phrases))
    if not (files := (root := source.open(path)).files()):
        raise InputError(f"{root.label} holds no files to read.")
    rows = (row for file in files for row in read_rows(file, expected))
    for row, (column, labels) in with_columns(rows, expected, source.account, choose):
        parts, _ = read_cell(row, column, "document", None)
        if not (document := as_it_looks("\n\n".join(map(as_text, parts))).strip()):
            raise row.error("the text is empty.")
        listed = (clean(visible(item)) for item in _listed(row, labels, source.account))
        if not (found := list(filter(None, listed))):
            raise row.error("there are no key phrases.")
        code = language_of(row.label(row.find(LANGUAGE_KEYS)), language, row.where)
        split = row.label(row.find(["split"])).lower() or None
        yield KeyphraseDocument(document, found, code, split)


def _listed(row: Row, column: str, account: Account) -> list[str]:
    value = row.value(column)
    if isinstance(value, list):
        return [row.text(column, item) for item in value]
    written = row.text(column, value).strip()
    if _SEPARATOR.search(written) or not _COMMA.search(written):
        return _SEPARATOR.split(written)
    account.warn(row.where, "Commas were taken to separate key phrases. To keep one, use ';'.")
    return _COMMA.split(written)
