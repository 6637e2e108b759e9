"""Which columns of a table hold the id, the documents and the references."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from sumcurve.corpora.notices import Notices
from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.tables.contents import Content, content_of, length_of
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
_LIKE_AN_ID = re.compile(r"(?i:(?:.*[\W_])?(?:g?u{0,2}id|key|f(?:ile)?[ _]?name))|.*[a-z]I[dD]")
_INDEX = re.compile(r"column\d+|unnamed\d+|indexlevel\d+|index|")
_FAR_LONGER = 2


@dataclass(frozen=True)
class Columns:
    id: str | None
    documents: list[str]
    references: list[str]
    language: str | None
    facts: str | None
    others: list[str]


def expected_keys(options: ReadOptions) -> set[str]:
    chosen = (options.id_column, options.document_column, *options.reference_columns)
    chosen += (options.facts_column,)
    usual = {"facts", *ID_KEYS, *LANGUAGE_KEYS, *DOCUMENT_KEYS, *REFERENCE_KEYS}
    return usual | {column_key(name) for name in chosen if name}


def is_like_an_id(column: str) -> bool:
    return column_key(column) in ID_KEYS or bool(_LIKE_AN_ID.fullmatch(column.strip()))


def is_index(column: str) -> bool:
    """True for the row numbers that pandas and spreadsheets add."""
    return bool(_INDEX.fullmatch(column_key(column)))


def choose_columns(sample: Sequence[Row], options: ReadOptions, notices: Notices) -> Columns:
    """For the rows that have the columns of the sample's first."""
    row = sample[0]
    # A list of tags under `topic` is no id.
    single = {name: v for name, v in row.fields.items() if not isinstance(v, list | dict)}
    id_column = Row(row.where, single).find(ID_KEYS) if options.id_column is None else None
    id_column = row.named(options.id_column) if options.id_column else id_column
    language = row.find(LANGUAGE_KEYS)
    documents = [row.named(options.document_column)] if options.document_column else []
    references = list(dict.fromkeys(map(row.named, options.reference_columns)))
    if both := set(documents) & set(references):
        raise row.unclear(f"'{both.pop()}' cannot hold both the documents and the references.")
    if options.id_column is None and id_column in documents + references:
        id_column = None

    facts = row.find(["facts"]) if options.facts_column is None else None
    facts = row.named(options.facts_column) if options.facts_column else facts
    facts = None if facts in documents + references else facts
    taken = (id_column, language, facts, *documents, *references)
    free = {name: content_of(name, sample) for name in row.fields if name not in taken}
    if options.no_references:
        free = {name: kind for name, kind in free.items() if not is_known(name, REFERENCE_KEYS)}
    elif not references:
        references = _usual(row, free, REFERENCE_KEYS, "references", "--reference-column")
        free = {name: kind for name, kind in free.items() if name not in references}
    documents = documents or _documents(sample, free, references, options, notices)
    others = [name for name in free if name not in documents]
    # With nothing left to choose from, the topic is reported as lacking them.
    if others and not references and not options.no_references:
        raise row.unclear(
            "found no references. Name their column with --reference-column, "
            "or go without them with --no-references."
        )
    return Columns(id_column, documents, references, language, facts, others)


def _documents(
    sample: Sequence[Row],
    free: dict[str, Content],
    references: list[str],
    options: ReadOptions,
    notices: Notices,
) -> list[str]:
    row = sample[0]
    lengths = {name: length_of(name, sample) for name in free if free[name] == Content.TEXT}
    shortest = max((length_of(name, sample) for name in references), default=0)
    long_enough = [name for name, length in lengths.items() if length > shortest]
    # Very short documents pass under a clear name, if no other column could be meant.
    possible = {
        name: kind
        for name, kind in free.items()
        if kind != Content.LABELS or not (long_enough or is_known(name, ("source", "sources")))
    }
    found = _usual(row, possible, DOCUMENT_KEYS, "documents", "--document-column")
    longest = [n for n in long_enough if _FAR_LONGER * lengths[n] > max(lengths.values())]
    if not found and len(longest) == 1 and (references or options.no_references):
        found = longest
    if not found and free:
        named = [f"'{name}' holds {free[name]}. " for name in free if is_known(name, DOCUMENT_KEYS)]
        problem = f"found no documents. {''.join(named)}Name their column with --document-column."
        if not references and not options.no_references:
            problem += " If there are no references, use --no-references."
        raise row.unclear(problem)
    length = sum(length_of(name, sample) for name in found)
    for name in long_enough:
        if lengths[name] > _FAR_LONGER * length or length <= shortest:
            notices.add(
                row.where,
                f"The documents were read from '{found[0]}', though '{name}' holds more text. "
                "To read that, choose it with --document-column.",
            )
    return found


def _usual(
    row: Row, free: dict[str, Content], keys: tuple[str, ...], what: str, flag: str
) -> list[str]:
    """The one column with a usual name, or a numbered series such as summary_1, summary_2."""
    no_text = (Content.ADDRESSES, Content.NUMBERS)
    found = [name for name in free if is_known(name, keys) and free[name] not in no_text]
    # Our own format is never in doubt, whatever else its rows carry.
    if own := [name for name in found if column_key(name) == keys[0]]:
        return own
    with_text = {_series(name) for name in found if free[name] == Content.TEXT}
    found = [name for name in found if _series(name) in with_text] or found
    if len(set(map(_series, found))) > 1:
        raise row.unclear(f"the {what} could be in {' or '.join(found)}. Choose with {flag}.")
    return found


def _series(column: str) -> str:
    return column_key(column).rstrip("0123456789")
