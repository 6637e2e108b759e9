"""Which columns of a table hold the id, the documents and the references."""

from dataclasses import dataclass

from sumcurve.corpora.options import ReadOptions, UnclearColumns
from sumcurve.corpora.tables.row import Row, column_key, is_known

ID_KEYS = ("id", "topicid", "topic", "docid", "documentid", "articleid")
LANGUAGE_KEYS = ("language", "lang", "idioma")
DOCUMENT_KEYS = (
    "documents", "document", "docs", "doc", "articles", "article", "texts", "text", "sources",
    "source", "src", "body", "content", "input", "dialogue", "transcript", "sentences",
    "documentos", "documento", "texto", "artigo",
)  # fmt: skip
REFERENCE_KEYS = (
    "references", "reference", "refs", "ref", "summaries", "summary", "highlights", "targets",
    "target", "tgt", "abstract", "gold", "goldsummary", "referencesummary", "output",
    "referencias", "referencia", "resumos", "resumo", "sumario",
)  # fmt: skip


@dataclass(frozen=True)
class Columns:
    id: str | None
    documents: list[str]
    references: list[str]
    language: str | None


def expected_keys(options: ReadOptions) -> set[str]:
    chosen = (options.id_column, options.document_column, *options.reference_columns)
    usual = {*ID_KEYS, *LANGUAGE_KEYS, *DOCUMENT_KEYS, *REFERENCE_KEYS}
    return usual | {column_key(name) for name in chosen if name}


def choose_columns(row: Row, options: ReadOptions) -> Columns:
    id_column = _named(row, options.id_column) if options.id_column else row.find(ID_KEYS)
    language = row.find(LANGUAGE_KEYS)
    documents = [_named(row, options.document_column)] if options.document_column else []
    references = list(dict.fromkeys(_named(row, name) for name in options.reference_columns))
    if both := set(documents) & set(references):
        raise _unclear(row, f"'{both.pop()}' cannot hold both the documents and the references.")

    free = [name for name in row.fields if name not in (id_column, language)]
    free = [name for name in free if name not in documents + references]
    documents = documents or _usual(row, free, DOCUMENT_KEYS, "documents", "--document-column")
    references = references or _usual(row, free, REFERENCE_KEYS, "references", "--reference-column")
    # With nothing left to choose from, the topic is reported as lacking them.
    if set(free) - {*documents, *references}:
        if not documents:
            raise _unclear(row, "found no documents. Name their column with --document-column.")
        if not references:
            raise _unclear(row, "found no references. Name their column with --reference-column.")
    return Columns(id_column, documents, references, language)


def _named(row: Row, name: str) -> str:
    if found := name if name in row.fields else row.find([column_key(name)]):
        return found
    raise _unclear(row, f"there is no column '{name}'.")


def _usual(row: Row, free: list[str], keys: tuple[str, ...], what: str, flag: str) -> list[str]:
    """The one column with a usual name, or a numbered series such as summary_1, summary_2."""
    found = [name for name in free if is_known(name, keys)]
    # Our own format is never in doubt, whatever else its rows carry.
    if own := [name for name in found if column_key(name) == keys[0]]:
        return own
    if len({column_key(name).rstrip("0123456789") for name in found}) > 1:
        raise _unclear(row, f"the {what} could be in {' or '.join(found)}. Choose with {flag}.")
    return found


def _unclear(row: Row, problem: str) -> UnclearColumns:
    names = list(row.fields)
    shown = ", ".join(name if len(name) <= 40 else name[:40] + "…" for name in names[:30])
    return UnclearColumns(f"{row.where}: {problem} The columns are: {shown}.", names)
