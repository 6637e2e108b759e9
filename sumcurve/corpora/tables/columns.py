"""Which columns of a table hold a corpus's parts."""

import re
from dataclasses import dataclass

from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.tables.nested import messages_by_role
from sumcurve.corpora.tables.row import Expected, Row, column_key, is_known
from sumcurve.corpora.tables.sample import NO_TEXT, Content, Sample

ID_KEYS = ("id", "topicid", "topic", "docid", "documentid", "articleid", "customid")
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
_LAST_RESORT_REFERENCES = ("reference", "summary", "summaries", "ideal", "expectedoutput")
_LIKE_AN_ID = re.compile(r"(?i:(?:.*[\W_])?(?:g?u{0,2}id|key|f(?:ile)?[ _]?name))|.*[a-z]I[dD]")
_INDEX = re.compile(r"column\d+|unnamed\d+|indexlevel\d+|index|")
_FAR_LONGER = 2


@dataclass(frozen=True)
class CorpusColumns:
    id: str | None
    documents: list[str]
    references: list[str]
    language: str | None
    facts: str | None


def corpus_columns(options: ReadOptions) -> Expected:
    named = (options.id_column, options.document_column, options.facts_column)
    usual = (*ID_KEYS, *LANGUAGE_KEYS, *DOCUMENT_KEYS, *REFERENCE_KEYS, "facts")
    return Expected(usual, (*named, *options.reference_columns), options.rows)


def is_like_an_id(column: str) -> bool:
    return column_key(column) in ID_KEYS or bool(_LIKE_AN_ID.fullmatch(column.strip()))


def is_index(column: str) -> bool:
    """True for the row numbers that pandas and spreadsheets add."""
    return bool(_INDEX.fullmatch(column_key(column)))


def choose_columns(sample: Sample, options: ReadOptions) -> CorpusColumns:
    documents = [sample.named(options.document_column)] if options.document_column else []
    references = list(dict.fromkeys(map(sample.named, options.reference_columns)))
    if both := set(documents) & set(references):
        raise sample.unclear(f"'{both.pop()}' cannot hold both the documents and the references.")
    # A list of tags under `topic` is no id.
    named = documents + references
    unnamed = {column_key(n): cell for n, cell in sample.fields.items() if n not in named}
    id_keys = [key for key in ID_KEYS if not isinstance(unnamed.get(key, []), list | dict)]
    id_column = sample.pick(options.id_column, id_keys)
    facts = sample.pick(options.facts_column, ["facts"] if "facts" in unnamed else [])
    language = sample.find(LANGUAGE_KEYS)

    taken = *named, id_column, language, facts
    free = {name: sample.content(name) for name in sample.fields if name not in taken}
    if options.no_references:
        free = {name: kind for name, kind in free.items() if not is_known(name, REFERENCE_KEYS)}
    elif not references:
        references = _usual(sample, free, REFERENCE_KEYS, "--reference-column") or [
            name for name in free if is_known(name, _LAST_RESORT_REFERENCES)
        ]
        # A completion is the reference beside a prompt; elsewhere it may be a system's.
        if not references and "prompt" in sample.fields and "completion" in free:
            references = ["completion"]
        free = {name: kind for name, kind in free.items() if name not in references}
    if not documents and (chat := _chat_column(sample, free, references, options)):
        documents = [f"{chat}.user"]
        if not (references or options.no_references):
            references = [f"{chat}.assistant"]
    # A court's facts are its account of the case.
    has_text = any(free[name] == Content.TEXT or is_known(name, DOCUMENT_KEYS) for name in free)
    if facts and not (documents or has_text or options.facts_column):
        documents, facts = [facts], None
    documents = documents or _documents(sample, free, references, options)
    # With nothing left to choose from, the topic is reported as lacking them.
    if set(free) - set(documents) and not references and not options.no_references:
        raise sample.unclear(
            "found no references. Name their column with --reference-column, "
            "or go without them with --no-references."
        )
    for name in documents + references:
        if sample.content(name) == Content.ADDRESSES:
            sample.warn(f"'{name}' was read as text, but holds {Content.ADDRESSES}.")
    return CorpusColumns(id_column, documents, references, language, facts)


def _chat_column(
    sample: Sample, free: dict[str, Content], references: list[str], options: ReadOptions
) -> str | None:
    """Where each row asks a model once, the question alone is the document.

    Beside references, a chat that has answers is itself what is summarized.
    """
    if any(is_known(name, DOCUMENT_KEYS) and isinstance(sample.cell(name), str) for name in free):
        return None
    for name in (*free, *(f"{name}.messages" for name in free)):
        chats = [messages_by_role(row.value(name, strict=False)) for row in sample.rows]
        roles = {role for chat in chats for role in chat}
        if "user" not in roles or (references and "assistant" in roles):
            continue
        counts = (len(chat.get(role, [])) for chat in chats for role in ("user", "assistant"))
        if roles <= {"system", "user", "assistant"} and max(counts) == 1:
            return name
        if not (references or options.no_references):
            raise sample.unclear(
                f"'{name}' holds more than a question and its answer. For the last pair, give "
                f"--document-column {name}.user --reference-column {name}.assistant. "
                "To summarize each whole chat, use --no-references."
            )
    return None


def _documents(
    sample: Sample, free: dict[str, Content], references: list[str], options: ReadOptions
) -> list[str]:
    lengths = {name: sample.length(name) for name in free if free[name] == Content.TEXT}
    shortest = max(map(sample.length, references), default=0)
    long_enough = [name for name, length in lengths.items() if length > shortest]
    # Very short documents pass under a clear name, if no other column could be meant.
    possible = {
        name: kind
        for name, kind in free.items()
        if kind != Content.LABELS or not (long_enough or is_known(name, ("source", "sources")))
    }
    found = _usual(sample, possible, DOCUMENT_KEYS, "--document-column")
    longest = [n for n in long_enough if _FAR_LONGER * lengths[n] > max(lengths.values())]
    if (
        not found
        and len(longest) == 1
        and (references or options.no_references or len(lengths) == 1)
    ):
        found = longest
    found = found or [name for name in free if is_known(name, ("document", "text"))]
    if not found and free:
        named = [f"'{name}' holds {free[name]}. " for name in free if is_known(name, DOCUMENT_KEYS)]
        problem = f"found no documents. {''.join(named)}Name their column with --document-column."
        if not references and not options.no_references:
            problem += " If there are no references, use --no-references."
        raise sample.unclear(problem)
    length = sum(map(sample.length, found))
    for name in long_enough:
        if lengths[name] > _FAR_LONGER * length or length <= shortest:
            sample.warn(
                f"The documents were read from '{found[0]}', though '{name}' holds more text. "
                "To read that, choose it with --document-column."
            )
    return found


def _usual(row: Row, free: dict[str, Content], keys: tuple[str, ...], flag: str) -> list[str]:
    """The one column with a usual name, or a numbered series such as summary_1, summary_2."""
    # Our own format is never in doubt, whatever it holds and whatever else its rows carry.
    if own := [name for name in free if column_key(name) == keys[0]]:
        return own
    found = [name for name in free if is_known(name, keys) and free[name] not in NO_TEXT]
    with_text = {series(name) for name in found if free[name] == Content.TEXT}
    found = [name for name in found if series(name) in with_text] or found
    if len(set(map(series, found))) > 1:
        raise row.unclear(f"the {keys[0]} could be in {' or '.join(found)}. Choose with {flag}.")
    return [name for name in free if found and series(name) == series(found[0])]


def series(column: str) -> str:
    return column_key(column).rstrip("0123456789")
