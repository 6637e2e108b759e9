"""A corpus in tables: a row is a topic."""

from collections.abc import Iterator
from itertools import chain

from sumcurve.corpora.disk.nodes import Node
from sumcurve.corpora.entry import Document, Entry, mark_paragraphs, separate_documents
from sumcurve.corpora.notices import Notices
from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.tables.columns import Columns, choose_columns, expected_keys
from sumcurve.corpora.tables.formats import read_rows
from sumcurve.corpora.tables.row import Row, column_key

_SENTENCE_LISTS = ("sentences", "sents", "lines", "utterances", "turns", "highlights")


def table_entries(files: list[Node], options: ReadOptions) -> Iterator[Entry]:
    owner = files[0].owner
    keys = expected_keys(options)
    names: list[str] | None = None
    first_without_id, has_ids = "", False
    for number, row in enumerate(chain.from_iterable(read_rows(f, keys) for f in files), 1):
        if list(row.fields) != names:
            names, columns = list(row.fields), choose_columns(row, options)
        first_without_id = first_without_id or ("" if columns.id else row.where)
        has_ids = has_ids or bool(columns.id)
        yield Entry(
            row.where,
            row.label(columns.id) if columns.id else str(number),
            _documents(row, columns, find_paragraphs=not owner.streaming),
            [text for name in columns.references for text in _references(row, name, owner.notices)],
            row.label(columns.language),
            has_fields=bool(columns.documents and columns.references),
        )
    if has_ids and first_without_id:
        owner.notices.add(first_without_id, "Unlike other rows it has no id, so it got its number.")


def _documents(row: Row, columns: Columns, find_paragraphs: bool) -> list[Document]:
    documents: list[Document] = []
    for column in columns.documents:
        for item in _items(row, column):
            if isinstance(item, list):
                documents.append([row.text(column, sentence) for sentence in item])
                continue
            texts = separate_documents(row.text(column, item))
            # In our own format, a single line break is a space by definition.
            if find_paragraphs and column_key(column) != "documents":
                texts = list(map(mark_paragraphs, texts))
            # In a series of columns, a topic fills as many as it needs.
            if len(columns.documents) == 1 or texts != [""]:
                documents += texts
    return documents


def _references(row: Row, column: str, notices: Notices) -> list[str]:
    items = _items(row, column)
    joined = len(items) == 1 and isinstance(items[0], list) and len(items[0]) > 1
    if joined and not column_key(column).endswith("s"):
        notices.add(
            row.where,
            f"The list in '{column}' was read as the sentences of one reference. "
            "If it holds several references, name the column 'references'.",
        )
    texts = [row.lines(column, item) for item in items]
    return texts if len(texts) > 1 else [text for text in texts if text.strip()]


def _items(row: Row, column: str) -> list[object]:
    """A list of texts is several under a plural name, and one's sentences under any other."""
    value = row.value(column)
    if not isinstance(value, list):
        return [value]
    key = column_key(column)
    plural = key.endswith("s") and not key.endswith(_SENTENCE_LISTS)
    return value if plural or any(isinstance(item, list) for item in value) else [value]
