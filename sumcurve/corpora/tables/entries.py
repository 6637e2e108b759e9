"""A corpus in tables: a row is a topic, or one reference of a topic."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import partial
from itertools import chain

from sumcurve.corpora.disk.nodes import Import, Node
from sumcurve.corpora.entry import (
    Document,
    Entry,
    as_text,
    mark_paragraphs,
    separate_documents,
    visible,
)
from sumcurve.corpora.options import DocumentsAs, ReadOptions
from sumcurve.corpora.tables.cells import CONVERSATIONS, cell_text, read_cell
from sumcurve.corpora.tables.columns import REFERENCE_KEYS, choose_columns, corpus_columns, is_index
from sumcurve.corpora.tables.row import SPREADSHEET_ERRORS, Row, column_key, is_known
from sumcurve.corpora.tables.sample import Sample, read_rows, with_columns
from sumcurve.corpora.tables.segments import with_segments_joined
from sumcurve.corpora.timed import is_timed, spoken_text
from summarizers.text.sentences import clean

_TURN_BREAK = re.compile(r"\r\n?|\n|__eou__|</s>")
# Not the \n of LaTeX's \nu, of a path such as C:\new, or of code that quotes it.
_ESCAPED_BREAK = re.compile(
    r"""(?<=[.!?])(?: ?(?:\\r)?\\n)+(?!["'])|(?:(?:\\r)?\\n)+(?= ?[A-Z#])"""
)
_INNER_END = re.compile(r"[a-z]{3}[.!?] +[A-Z]|[。！？]\w")
_BULLET = re.compile(r"^(?:[-*•]|\d{1,2}[.)]) +")
_Scalar = str | int | float | Decimal | datetime.date


def table_entries(files: list[Node], options: ReadOptions) -> Iterator[Entry]:
    owner, expected = files[0].owner, corpus_columns(options)
    for file in files if len(files) > 1 else []:
        file.warn("These files were read as one corpus.")
    rows = (row for f in files for row in with_segments_joined(f, read_rows(f, expected), options))
    choose = partial(_RowReader, options=options, owner=owner)
    for number, (row, reader) in enumerate(with_columns(rows, expected, owner.account, choose), 1):
        yield reader.entry(row, number)


class _RowReader:
    def __init__(self, sample: Sample, options: ReadOptions, owner: Import) -> None:
        self._options, self._account, self._streaming = options, owner.account, owner.streaming
        self._columns = columns = choose_columns(sample, options)
        single = {"facts": columns.facts, "ids": columns.id, "language": columns.language}
        self._account.take("documents", *columns.documents)
        self._account.take("references", *columns.references)
        for role, name in single.items():
            self._account.take(role, name)
        self._taken = {*columns.documents, *columns.references, *single.values()}
        if options.no_references:  # As a field, a reference could get into a prompt.
            self._taken |= {name for name in sample.fields if is_known(name, REFERENCE_KEYS)}

    def entry(self, row: Row, number: int) -> Entry:
        columns = self._columns
        if self._options.skip_incomplete:
            errors = [name for name, cell in row.fields.items() if cell in SPREADSHEET_ERRORS]
            row = replace(row, fields=row.fields | dict.fromkeys(errors))
        has_id = columns.id in row.fields or row.cell(columns.id) is not None
        if not has_id and self._account.taken["ids"]:
            self._account.warn(row.where, "Unlike other rows it has no id, so it got its number.")
        references = [text for name in columns.references for text in self._references(row, name)]
        return Entry(
            row.where,
            row.label(columns.id) if has_id else str(number),
            [text for name in columns.documents for text in self._documents(row, name)],
            references or ([""] if columns.references else []),
            row.label(columns.language),
            fields={} if self._streaming else _fields(row, self._taken),
            facts=_facts(row, columns.facts) if columns.facts else [],
        )

    def _documents(self, row: Row, column: str) -> list[Document]:
        documents: list[Document] = []
        for item in self._document_texts(row, column):
            if isinstance(item, list):
                documents.append(item)
                continue
            # Exports that keep a record on one line spell its line breaks out.
            if "\\n" in item and "\n" not in item and _ESCAPED_BREAK.search(item):
                self._account.warn(row.where, "The characters \\n were read as a line break.")
                item = _ESCAPED_BREAK.sub(lambda found: "\n" * found[0].count("n"), item)
            texts = separate_documents(spoken_text(item, row.where) if is_timed(item) else item)
            if column_key(column) in CONVERSATIONS:
                texts = [_TURN_BREAK.sub("\n\n", text) for text in texts]
            # In our own format, a single line break is a space by definition.
            elif not self._streaming and column_key(column) != "documents":
                texts = list(map(mark_paragraphs, texts))
            # In a series of columns, a topic fills as many as it needs.
            if len(self._columns.documents) == 1 or texts != [""]:
                documents += texts
        return documents or [""]

    def _document_texts(self, row: Row, column: str) -> list[Document]:
        told, lists = self._options.documents_as, self._account.lists
        if told == DocumentsAs.PARAGRAPHS or (not told and column_key(column) == "paragraphs"):
            if isinstance(row.value(column), list):
                lists[column] = "the paragraphs of one document"
            paragraphs = self._texts(row, column, "document", DocumentsAs.DOCUMENTS)
            # Paragraphs that are split already keep their sentences.
            if all(isinstance(paragraph, list) for paragraph in paragraphs):
                return [list(chain.from_iterable(paragraphs))]
            return ["\n\n".join(map(as_text, paragraphs))]
        texts = self._texts(row, column, "document", told)
        if not told and lists.get(column) == "the sentences of one document":
            given = texts[0] if texts and isinstance(texts[0], list) else []
            if 2 * sum(bool(_INNER_END.search(text)) for text in given) > len(given):
                self._account.warn(
                    row.where,
                    f"Each text in '{column}' was kept as one sentence, but most hold several. "
                    "To split them, choose paragraphs or documents with --documents-as.",
                )
        return texts

    def _references(self, row: Row, column: str) -> list[Document]:
        texts = self._texts(row, column, "reference", self._options.list_as)
        was_joined = len(texts) == 1 and isinstance(texts[0], list) and len(texts[0]) > 1
        if was_joined and not self._options.list_as and not column_key(column).endswith("s"):
            self._account.warn(
                row.where,
                f"The list in '{column}' was read as the sentences of one reference. "
                "If it holds several references, say so with --list-as references.",
            )
        return texts if len(texts) > 1 else [text for text in texts if as_text(text).strip()]

    def _texts(self, row: Row, column: str, noun: str, told: str | None) -> list[Document]:
        texts, read_as = read_cell(row, column, noun, told)
        if read_as:
            self._account.lists.setdefault(column, read_as)
        return texts


def _facts(row: Row, column: str) -> list[str]:
    lines = visible(cell_text(row, column)).splitlines()
    return [fact for line in lines if (fact := _BULLET.sub("", clean(line)))]


def _fields(row: Row, taken: set[str | None]) -> dict[str, str]:
    """The single values among the other columns, and those within an object such as `metadata`."""
    values: dict[str, object] = {}
    for column, value in row.fields.items():
        if isinstance(value, dict) and column not in taken:
            values |= {f"{column}.{key}": inner for key, inner in value.items()}
        elif not is_index(column):
            values[column] = row.value(column, strict=False)
    texts = {
        clean(name): clean(visible(value) if isinstance(value, str) else row.text(name, value))
        for name, value in values.items()
        if isinstance(value, _Scalar) and name not in taken and value not in SPREADSHEET_ERRORS
    }
    return {name: text for name, text in texts.items() if text}
