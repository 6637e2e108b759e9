"""From the entries that the files hold to one complete entry for each topic."""

from collections.abc import Iterable
from dataclasses import replace

from sumcurve.corpora import limits
from sumcurve.corpora.characters import visible
from sumcurve.corpora.disk.nodes import Import
from sumcurve.corpora.entry import Document, Entry, as_text, size_of
from sumcurve.corpora.notices import some
from sumcurve.corpora.options import ReadOptions, UnclearColumns
from sumcurve.corpora.tables.columns import is_like_an_id
from sumcurve.corpora.tables.row import column_key
from summarizers.errors import InputError
from summarizers.text.written import marked_lines

_LONGEST_FIELD = 300
_SKIPPED_NAMED = 50
_FEW_REFERENCES = 2 / 3
_SKIP = "Leave out incomplete topics with --skip-incomplete"


def gather(found: Iterable[Entry], options: ReadOptions, source: Import, label: str) -> list[Entry]:
    entries, size = [], 0
    for entry in found:
        size += size_of([*entry.documents, *entry.references, *entry.fields.values()])
        limits.CORPUS_CHARACTERS.check(size, label)
        entries.append(replace(entry, references=[]) if options.no_references else entry)
    if not entries:
        raise InputError(f"{label} holds no topics.")
    if options.id_column is None:
        entries = _with_true_ids(entries, source)
    entries = _complete(_merged(entries, options, source), options, source)
    if source.account.columns:
        _note_repeated_documents(entries, source)
        _note_repeated_references(entries, source)
    return _with_short_fields(entries, source)


def _with_true_ids(entries: list[Entry], source: Import) -> list[Entry]:
    """A column such as `topic` may hold a label, which different documents share."""
    guessed = source.account.taken.get("ids", [])
    if len(guessed) != 1 or column_key(column := guessed[0]) == "id":
        return entries
    if _tell_apart(entries, [entry.id for entry in entries]):
        return entries
    usable = (
        name
        for name in filter(is_like_an_id, entries[0].fields)
        if _tell_apart(entries, [entry.fields.get(name, "") for entry in entries])
    )
    other = next(usable, None)
    if not other and column_key(column) != "topic":
        return entries
    source.account.taken["ids"] = [other] if other else []
    instead = f"The ids were read from '{other}'" if other else "The rows were numbered"
    source.notices.add(
        entries[0].where,
        f"'{column}' does not tell the rows apart, so it was kept as a label. {instead}; "
        "choose another column with --id-column.",
    )
    relabelled = []
    for number, entry in enumerate(entries, 1):
        fields = entry.fields | ({column: entry.id} if entry.id else {})
        name = fields.pop(other) if other else str(number)
        relabelled.append(replace(entry, id=name, fields=fields))
    return relabelled


def _tell_apart(entries: list[Entry], ids: list[str]) -> bool:
    documents: dict[str, list[Document]] = {}
    return all(
        name and documents.setdefault(name, entry.documents) == entry.documents
        for name, entry in zip(ids, entries, strict=True)
        if _has_text(entry.documents) or not name
    )


def _merged(entries: list[Entry], options: ReadOptions, source: Import) -> list[Entry]:
    """Rows with the same id hold the references of one topic, or its documents."""
    by_id: dict[str | int, list[Entry]] = {}
    for number, entry in enumerate(entries):
        by_id.setdefault(entry.id or number, []).append(entry)
    groups = list(by_id.values())
    if any(entry.references != group[0].references for group in groups for entry in group):
        return [_with_all_references(group, source) for group in groups]
    # Two files that were joined repeat their ids too, so the column must be known to name topics.
    columns = list(map(column_key, source.account.taken.get("ids", [])))
    names_topics = bool(options.id_column) or columns == ["topicid"]
    return [_with_all_documents(group, names_topics, source) for group in groups]


def _with_all_references(group: list[Entry], source: Import) -> Entry:
    first, *rest = group
    for entry in rest:
        if _has_text(entry.documents) and _words(entry) != _words(first):
            raise _duplicate(entry, first, source)
        source.notices.add(
            entry.where, "Repeats a topic's id, so its reference was added to that topic."
        )
    references = [text for entry in group for text in entry.references]
    return replace(first, references=references, fields=_shared_fields(group))


def _with_all_documents(group: list[Entry], names_topics: bool, source: Import) -> Entry:
    first, *rest = group
    for entry in rest:
        if not source.account.columns or _words(entry) == _words(first):
            raise _duplicate(entry, first, source)
        if not names_topics:
            advice = " If such rows hold one topic's documents, choose this column there."
            raise _duplicate(entry, first, source, advice)
        source.notices.add(
            entry.where, "Repeats a topic's id, so its document was added to that topic."
        )
    documents = [text for entry in group for text in entry.documents]
    return replace(first, documents=documents, fields=_shared_fields(group))


def _duplicate(entry: Entry, first: Entry, source: Import, advice: str = "") -> InputError:
    problem = f"{entry.where}: duplicate id '{entry.id}', first at {first.where}."
    if columns := source.account.columns:
        return UnclearColumns(f"{problem} Choose another column with --id-column.{advice}", columns)
    return InputError(problem)


def _shared_fields(group: list[Entry]) -> dict[str, str]:
    fields = group[0].fields.items()
    return {n: v for n, v in fields if all(entry.fields.get(n, v) == v for entry in group)}


def _complete(entries: list[Entry], options: ReadOptions, source: Import) -> list[Entry]:
    gaps = [_gap(entry, options) for entry in entries]
    complete = [entry for entry, gap in zip(entries, gaps, strict=True) if not gap]
    lacking = [f"{entry.where}: {gap}" for entry, gap in zip(entries, gaps, strict=True) if gap]
    if lacking and not (complete and options.skip_incomplete):
        offers = [f"{_SKIP} ({len(lacking):,} of {len(entries):,})."] if complete else []
        if any(gap.endswith("references") for gap in gaps):
            offers.append("To read the corpus without references, use --no-references.")
        raise InputError(" ".join([f"{lacking[0]}.", *offers]))
    source.account.skipped += lacking
    if lacking:
        source.notices.add(some(lacking, _SKIPPED_NAMED), "Left out as incomplete.")
    return complete


def _gap(entry: Entry, options: ReadOptions) -> str:
    if not entry.id:
        return "the id is empty"
    if not _has_text(entry.documents):
        return f"topic '{entry.id}' is empty: it has no document with text"
    references = (visible(as_text(reference)) for reference in entry.references)
    if not options.no_references and not any(map(marked_lines, references)):
        return f"topic '{entry.id}' has no references"
    return ""


def _note_repeated_documents(entries: list[Entry], source: Import) -> None:
    seen: set[int] = set()
    for entry in entries:
        key = hash(tuple(as_text(document) for document in entry.documents))
        if key in seen and entry.references:
            source.notices.add(
                entry.where,
                "Has the documents of an earlier row, but is a topic of its own. If such rows hold "
                "one topic's references, name a column that they share with --id-column.",
            )
        seen.add(key)


def _note_repeated_references(entries: list[Entry], source: Import) -> None:
    """Large corpora repeat a few by chance."""
    distinct = {tuple(map(as_text, entry.references)) for entry in entries}
    if 1 < len(distinct) <= _FEW_REFERENCES * len(entries):
        source.notices.add(
            entries[0].where,
            "Many rows share their references, but each is a topic of its own. If such rows hold "
            "one topic's documents, name a column that they share with --id-column.",
        )


def _with_short_fields(entries: list[Entry], source: Import) -> list[Entry]:
    fields = [item for entry in entries for item in entry.fields.items()]
    long = {name for name, value in fields if len(value) > _LONGEST_FIELD}
    kept = dict.fromkeys(name for name, _ in fields if name not in long)
    source.account.take("other fields", *kept)
    return [
        replace(entry, fields={name: text for name, text in entry.fields.items() if name in kept})
        for entry in entries
    ]


def _has_text(documents: list[Document]) -> bool:
    return any(visible(as_text(document)).strip() for document in documents)


def _words(entry: Entry) -> list[list[str]]:
    return [as_text(text).split() for text in entry.documents]
