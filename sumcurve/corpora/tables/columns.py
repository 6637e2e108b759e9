"""Which columns of a table hold a corpus's parts, and which a system's summaries."""

import re
from dataclasses import dataclass

from sumcurve.corpora.account import Account
from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.tables.nested import messages_by_role, written_value
from sumcurve.corpora.tables.responses import is_wrapped
from sumcurve.corpora.tables.row import Expected, Row, column_key, is_known
from sumcurve.corpora.tables.sample import Content, Sample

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
_NO_TEXT = (Content.ADDRESSES, Content.NUMBERS)
_LIKE_AN_ID = re.compile(r"(?i:(?:.*[\W_])?(?:g?u{0,2}id|key|f(?:ile)?[ _]?name))|.*[a-z]I[dD]")
_INDEX = re.compile(r"column\d+|unnamed\d+|indexlevel\d+|index|")
_FAR_LONGER = 2
OUTPUT_KEYS = ("candidate", "prediction", "hypothesis", "summary", "output")
_PREDICTED = re.compile(
    r".*(?:predict|generat|candidate|hypothes|decoded).*|y?preds?(?:summary|text)?|hypo?s?|gen"
    r"|(?:model|system|sys|machine|llm|ai|gen)(?:summary|summaries|outputs?|response)"
)
_PERHAPS = re.compile(r".*(?:summary|summaries|outputs?|response|completion|answer).*")
_GOLD = re.compile(
    r".*(?:gold|reference|target|human|truth|expected|label).*|refs?(?:summary)?|tgt"
)
_NO_SUMMARY = re.compile(r".*(?:prompt|reason|explanation|ids?|type|time|date|method|model)")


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


def choose_columns(sample: Sample, options: ReadOptions, account: Account) -> CorpusColumns:
    documents = [sample.named(options.document_column)] if options.document_column else []
    references = list(dict.fromkeys(map(sample.named, options.reference_columns)))
    if both := set(documents) & set(references):
        raise sample.unclear(f"'{both.pop()}' cannot hold both the documents and the references.")
    # A list of tags under `topic` is no id.
    single = {n: v for n, v in sample.fields.items() if not isinstance(v, list | dict)}
    unnamed = [name for name in sample.fields if name not in documents + references]
    id_column = _one(sample, options.id_column, ID_KEYS, [n for n in unnamed if n in single])
    facts = _one(sample, options.facts_column, ("facts",), unnamed)
    language = sample.find(LANGUAGE_KEYS)

    free = {n: sample.content(n) for n in unnamed if n not in (id_column, language, facts)}
    if options.no_references:
        free = {name: kind for name, kind in free.items() if not is_known(name, REFERENCE_KEYS)}
    elif not references:
        references = _usual(sample, free, REFERENCE_KEYS, "--reference-column") or [
            name for name in free if is_known(name, ("reference", "summary", "summaries"))
        ]
        free = {name: kind for name, kind in free.items() if name not in references}
    if not documents and not references and (chat := _chat_column(sample, free, options)):
        documents = [f"{chat}.user"]
        references = [] if options.no_references else [f"{chat}.assistant"]
    # A court's facts are its account of the case.
    has_text = any(free[name] == Content.TEXT or is_known(name, DOCUMENT_KEYS) for name in free)
    if facts and not (documents or has_text or options.facts_column):
        documents, facts = [facts], None
    documents = documents or _documents(sample, free, references, options, account)
    # With nothing left to choose from, the topic is reported as lacking them.
    if set(free) - set(documents) and not references and not options.no_references:
        raise sample.unclear(
            "found no references. Name their column with --reference-column, "
            "or go without them with --no-references."
        )
    for name in documents + references:
        if sample.content(name) == Content.ADDRESSES:
            account.warn(sample.where, f"'{name}' was read as text, but holds {Content.ADDRESSES}.")
    return CorpusColumns(id_column, documents, references, language, facts)


def _one(sample: Sample, named: str | None, keys: tuple[str, ...], among: list[str]) -> str | None:
    """The column that the user named, none if that name is empty, or else the usual one."""
    if named is None:
        return Row(sample.where, dict.fromkeys(among)).find(keys)
    return sample.named(named) if named else None


def _chat_column(sample: Sample, free: dict[str, Content], options: ReadOptions) -> str | None:
    """Where each row asks a model once, the question alone is the document."""
    if any(is_known(name, DOCUMENT_KEYS) and isinstance(sample.cell(name), str) for name in free):
        return None
    for name in free:
        chats = [messages_by_role(row.value(name, strict=False)) for row in sample.rows]
        if not any(chat.get("user") for chat in chats):
            continue
        if all(set(chat) <= {"system", "user", "assistant"} for chat in chats) and all(
            len(chat.get(role, [])) <= 1 for chat in chats for role in ("user", "assistant")
        ):
            return name
        if not options.no_references:
            raise sample.unclear(
                f"'{name}' holds more than a question and its answer. For the last pair, give "
                f"--document-column {name}.user --reference-column {name}.assistant. "
                "To summarize each whole chat, use --no-references."
            )
    return None


def _documents(
    sample: Sample,
    free: dict[str, Content],
    references: list[str],
    options: ReadOptions,
    account: Account,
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
    if not found and len(longest) == 1 and (references or options.no_references):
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
            account.warn(
                sample.where,
                f"The documents were read from '{found[0]}', though '{name}' holds more text. "
                "To read that, choose it with --document-column.",
            )
    return found


def _usual(row: Row, free: dict[str, Content], keys: tuple[str, ...], flag: str) -> list[str]:
    """The one column with a usual name, or a numbered series such as summary_1, summary_2."""
    # Our own format is never in doubt, whatever it holds and whatever else its rows carry.
    if own := [name for name in free if column_key(name) == keys[0]]:
        return own
    found = [name for name in free if is_known(name, keys) and free[name] not in _NO_TEXT]
    with_text = {series(name) for name in found if free[name] == Content.TEXT}
    found = [name for name in found if series(name) in with_text] or found
    if len(set(map(series, found))) > 1:
        raise row.unclear(f"the {keys[0]} could be in {' or '.join(found)}. Choose with {flag}.")
    return [name for name in free if found and series(name) == series(found[0])]


def series(column: str) -> str:
    return column_key(column).rstrip("0123456789")


def output_column(sample: Sample, account: Account, ignored: list[str]) -> str | None:
    keys = {name: column_key(name) for name in sample.fields if name not in ignored}
    possible = [
        n for n, key in keys.items() if not (_GOLD.fullmatch(key) or _NO_SUMMARY.fullmatch(key))
    ]
    predicted = [name for name in possible if _PREDICTED.fullmatch(keys[name])]
    named = [name for name in possible if name in predicted or _PERHAPS.fullmatch(keys[name])]
    usual = [name for name in named if keys[name] in OUTPUT_KEYS]
    # A system that failed leaves its column empty, which must not pass the choice to the gold's.
    found = [
        name
        for name in named
        if sample.content(name) not in (Content.NUMBERS, Content.ADDRESSES)
        and (name in predicted + usual or _has_words(sample, name))
    ]
    found = found or usual or [name for name in possible if _holds_answers(sample, name)]
    if len(found) < 2:
        return next(iter(found), None)
    first, second = sorted(found, key=lambda name: name not in predicted)[:2]
    is_pair = len(found) == 2 and first in predicted and keys[second] == "summary"
    has_gold = any(map(_GOLD.fullmatch, keys.values()))
    if is_pair and not has_gold and sample.content(first) == Content.TEXT:
        account.warn(
            sample.where,
            f"The summaries were read from '{first}', since '{second}' beside it is "
            "usually the reference. Choose otherwise with --summary-column.",
        )
        return first
    either = " or ".join(f"'{name}'" for name in found)
    raise sample.unclear(
        f"the system's summaries could be in {either}. Choose with --summary-column."
    )


def other_texts(sample: Sample, taken: str) -> list[str]:
    """Columns whose names say nothing, such as a model's, and that could hold summaries."""
    return [
        name
        for name in sample.fields
        if name != taken
        and not any(kind.fullmatch(column_key(name)) for kind in (_GOLD, _NO_SUMMARY))
        and not is_known(name, (*DOCUMENT_KEYS, *REFERENCE_KEYS, "title", "instruction"))
        and sample.content(name) == Content.TEXT
    ]


def _has_words(sample: Sample, column: str) -> bool:
    has_spaces = any(" " in text for texts in sample.texts(column) for text in texts)
    return has_spaces or sample.content(column) == Content.TEXT


def _holds_answers(sample: Sample, column: str) -> bool:
    is_usual = column_key(column) in ("result", "body", "choices", "message", "messages")
    cells = ({column: written_value(row.cell(column))} for row in sample.rows)
    return column == "response" or (is_usual and any(map(is_wrapped, cells)))
