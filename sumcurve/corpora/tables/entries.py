"""A corpus in tables: a row is a topic, or one reference of a topic."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import chain, islice

from sumcurve.corpora.characters import visible
from sumcurve.corpora.disk.nodes import Import, Node
from sumcurve.corpora.entry import Document, Entry, as_text, mark_paragraphs, separate_documents
from sumcurve.corpora.options import DocumentsAs, ListAs, ReadOptions
from sumcurve.corpora.subtitles import is_subtitles, spoken_text
from sumcurve.corpora.tables.cells import CONVERSATIONS, read_cell
from sumcurve.corpora.tables.columns import (
    DOCUMENT_KEYS,
    REFERENCE_KEYS,
    choose_columns,
    expected_keys,
    is_index,
)
from sumcurve.corpora.tables.contents import SAMPLE_ROWS, holds_words, is_nested
from sumcurve.corpora.tables.formats import read_rows
from sumcurve.corpora.tables.row import SPREADSHEET_ERRORS, Row, column_key, is_known
from summarizers.text.sentences import clean

_TURN_BREAK = re.compile(r"\r\n?|\n|__eou__|</s>")
# Not the \n of LaTeX's \nu, of a path such as C:\new, or of code that quotes it.
_ESCAPED_BREAK = re.compile(
    r"""(?<=[.!?])(?: ?(?:\\r)?\\n)+(?!["'])|(?:(?:\\r)?\\n)+(?= ?[A-Z#])"""
)
_INNER_END = re.compile(r"[a-z]{3}[.!?] +[A-Z]|[。！？]\w")
_Scalar = str | int | float | Decimal | datetime.date


def table_entries(files: list[Node], options: ReadOptions) -> Iterator[Entry]:
    owner = files[0].owner
    read = chain.from_iterable(read_rows(file, expected_keys(options)) for file in files)
    chosen = (options.id_column, options.document_column, *options.reference_columns)
    chosen += (options.facts_column,)
    rows = (row.with_parts(chosen) for row in read)
    sample = list(islice(rows, SAMPLE_ROWS))
    # The records of a JSON file need not all have the same fields.
    fullest = max(sample, key=lambda row: len(row.fields))
    readers: dict[tuple[str, ...], _RowReader] = {}
    first_without_id, has_ids = "", False
    for number, row in enumerate(chain(sample, rows), 1):
        row = row if owner.streaming else _with_empty_cells(row, fullest, options)
        if (names := tuple(row.fields)) not in readers:
            readers[names] = _RowReader([row, *sample], options, owner)
        reader = readers[names]
        first_without_id = first_without_id or ("" if reader.columns.id else row.where)
        has_ids = has_ids or bool(reader.columns.id)
        yield reader.entry(row, number)
    if has_ids and first_without_id:
        owner.notices.add(first_without_id, "Unlike other rows it has no id, so it got its number.")


def _with_empty_cells(row: Row, fullest: Row, options: ReadOptions) -> Row:
    """A record that leaves out its documents or references has them empty, not elsewhere."""
    absent = [name for name in fullest.fields if name not in row.fields]
    if not absent:
        return row
    chosen = {column_key(n) for n in (options.document_column, *options.reference_columns) if n}
    lacking = [
        key
        for keys in (DOCUMENT_KEYS, REFERENCE_KEYS)
        if not any(is_known(name, keys) for name in row.fields)
        for key in keys
    ]
    empty = [name for name in absent if is_known(name, {*chosen, *lacking})]
    return replace(row, fields=row.fields | dict.fromkeys(empty))


class _RowReader:
    def __init__(self, sample: Sequence[Row], options: ReadOptions, owner: Import) -> None:
        self._options, self._owner = options, owner
        self.columns = columns = choose_columns(sample, options, owner.notices)
        owner.account.offer(list(sample[0].fields))
        owner.account.take("documents", *columns.documents)
        owner.account.take("references", *columns.references)
        owner.account.take("facts", columns.facts)
        owner.account.take("ids", columns.id)
        owner.account.take("language", columns.language)
        documents_as, list_as = options.documents_as, options.list_as
        self._has_words = {
            name: documents_as == DocumentsAs.WORDS if documents_as else holds_words(name, sample)
            for name in columns.documents
        } | {
            name: list_as == ListAs.WORDS
            or (holds_words(name, sample) and (not list_as or is_nested(sample[0], name)))
            for name in columns.references
        }

    def entry(self, row: Row, number: int) -> Entry:
        columns = self.columns
        if self._options.skip_incomplete:
            row = row.without_errors()
        elif row.flat and not self._owner.streaming:
            _refuse_errors(row, columns.documents + columns.references)
        return Entry(
            row.where,
            row.label(columns.id) if columns.id else str(number),
            [text for name in columns.documents for text in self._documents(row, name)],
            [text for name in columns.references for text in self._references(row, name)],
            row.label(columns.language),
            has_fields=bool(columns.documents and columns.references),
            fields={} if self._owner.streaming else _fields(row, columns.others),
            facts=_facts(row, columns.facts) if columns.facts else [],
        )

    def _documents(self, row: Row, column: str) -> list[Document]:
        documents: list[Document] = []
        for item in self._document_texts(row, column):
            if isinstance(item, list):
                documents.append(item)
                continue
            item = self._with_line_breaks(item, row)
            texts = separate_documents(spoken_text(item, row.where) if is_subtitles(item) else item)
            if column_key(column) in CONVERSATIONS:
                texts = [_TURN_BREAK.sub("\n\n", text) for text in texts]
            # In our own format, a single line break is a space by definition.
            elif not self._owner.streaming and column_key(column) != "documents":
                texts = list(map(mark_paragraphs, texts))
            # In a series of columns, a topic fills as many as it needs.
            if len(self.columns.documents) == 1 or texts != [""]:
                documents += texts
        return documents

    def _with_line_breaks(self, text: str, row: Row) -> str:
        """Exports that keep a record on one line spell its line breaks out."""
        if "\\n" not in text or "\n" in text or not _ESCAPED_BREAK.search(text):
            return text
        self._owner.notices.add(row.where, "The characters \\n were read as a line break.")
        return _ESCAPED_BREAK.sub(lambda found: "\n" * found[0].count("n"), text)

    def _document_texts(self, row: Row, column: str) -> list[Document]:
        told, lists = self._options.documents_as, self._owner.account.lists
        if told == DocumentsAs.PARAGRAPHS or (not told and column_key(column) == "paragraphs"):
            if isinstance(row.value(column), list):
                lists[column] = "the paragraphs of one document"
            return [_one_document(self._texts(row, column, "document", DocumentsAs.DOCUMENTS))]
        texts = self._texts(row, column, "document", told)
        if not told and lists.get(column) == "the sentences of one document":
            given = texts[0] if texts and isinstance(texts[0], list) else []
            if 2 * sum(bool(_INNER_END.search(text)) for text in given) > len(given):
                self._owner.notices.add(
                    row.where,
                    f"Each text in '{column}' was kept as one sentence, but most hold several. "
                    "To split them, choose paragraphs or documents with --documents-as.",
                )
        return texts

    def _references(self, row: Row, column: str) -> list[Document]:
        texts = self._texts(row, column, "reference", self._options.list_as)
        was_joined = len(texts) == 1 and isinstance(texts[0], list) and len(texts[0]) > 1
        if was_joined and not self._options.list_as and not column_key(column).endswith("s"):
            self._owner.notices.add(
                row.where,
                f"The list in '{column}' was read as the sentences of one reference. "
                "If it holds several references, say so with --list-as references.",
            )
        return texts if len(texts) > 1 else [text for text in texts if as_text(text).strip()]

    def _texts(self, row: Row, column: str, noun: str, told: str | None) -> list[Document]:
        several = {f"{noun}s": True, "sentences": False}.get(told or "")
        cell = read_cell(row, column, noun, several, self._has_words[column])
        if cell.read_as:
            self._owner.account.lists.setdefault(column, cell.read_as)
        return cell.texts


def _facts(row: Row, column: str) -> list[str]:
    texts = read_cell(row, column, "fact", True, False).texts
    lines = (clean(visible(line)) for text in texts for line in as_text(text).splitlines())
    return list(filter(None, lines))


def _refuse_errors(row: Row, columns: list[str]) -> None:
    for name in columns:
        if row.fields[name] in SPREADSHEET_ERRORS:
            raise row.error(
                f"'{name}' holds the spreadsheet error {row.fields[name]}. "
                "Leave out incomplete topics with --skip-incomplete."
            )


def _one_document(paragraphs: list[Document]) -> Document:
    """Paragraphs that are split already keep their sentences."""
    if all(isinstance(paragraph, list) for paragraph in paragraphs):
        return list(chain.from_iterable(paragraphs))
    return "\n\n".join(map(as_text, paragraphs))


def _fields(row: Row, columns: list[str]) -> dict[str, str]:
    """The single values among the columns, and those within an object such as `metadata`."""
    values: dict[str, object] = {}
    for column in columns:
        value = row.value(column, strict=False)
        if isinstance(value, dict):
            parts = {f"{column}.{key}": inner for key, inner in value.items()}
            values |= {name: inner for name, inner in parts.items() if name not in row.fields}
        elif not is_index(column):
            values[column] = value
    texts = {
        clean(name): _label(row, name, value)
        for name, value in values.items()
        if isinstance(value, _Scalar) and value not in SPREADSHEET_ERRORS
    }
    return {name: text for name, text in texts.items() if text}


def _label(row: Row, column: str, value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    # Half a character in a column that is only carried along is no reason to refuse.
    text = value.encode(errors="replace").decode() if isinstance(value, str) else value
    return clean(visible(row.text(column, text)))
