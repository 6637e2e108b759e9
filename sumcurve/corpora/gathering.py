"""From the entries that the files hold to one complete entry for each topic."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from sumcurve.corpora import limits
from sumcurve.corpora.account import Account, some
from sumcurve.corpora.entry import Entry, as_text, size_of, visible
from sumcurve.corpora.options import ReadOptions, UnclearColumns
from sumcurve.corpora.tables.columns import is_like_an_id
from sumcurve.corpora.tables.row import column_key
from summarizers.errors import InputError
from summarizers.text.written import marked_lines

_LONGEST_FIELD = 300
_SKIPPED_NAMED = 50
_FEW_REFERENCES = 2 / 3
_ID_ADVICE = (
    " Choose the ids with --id-column. Rows that share one then hold one topic's documents, "
    "or its references."
)


def gather(
    found: Iterable[Entry], options: ReadOptions, account: Account, label: str
) -> list[Entry]:
    entries, size = [], 0
    for entry in found:
        size += size_of([*entry.documents, *entry.references, *entry.fields.values()])
        limits.CORPUS_CHARACTERS.check(size, label)
        entries.append(replace(entry, references=[]) if options.no_references else entry)
    if not entries:
        raise InputError(f"{label} holds no topics.")
    if options.id_column is None:
        entries = _with_true_ids(entries, account)
    entries = _complete(_merged(entries, options, account), options, account)
    if account.columns:
        _warn_of_repeats(entries, account, label)
    fields = [item for entry in entries for item in entry.fields.items()]
    long = {name for name, value in fields if len(value) > _LONGEST_FIELD}
    account.take("other fields", *dict.fromkeys(name for name, _ in fields if name not in long))
    return [
        replace(entry, fields={n: text for n, text in entry.fields.items() if n not in long})
        for entry in entries
    ]


def _with_true_ids(entries: list[Entry], account: Account) -> list[Entry]:
    """A column such as `topic` may hold a label, which different documents share."""
    guessed = account.taken.get("ids", [])
    if len(guessed) != 1 or column_key(column := guessed[0]) == "id" or _tells_apart(entries):
        return entries
    others = filter(is_like_an_id, entries[0].fields)
    other = next((name for name in others if _tells_apart(entries, name)), None)
    if not other and column_key(column) != "topic":
        return entries
    account.taken["ids"] = [other] if other else []
    instead = f"The ids were read from '{other}'" if other else "The rows were numbered"
    account.warn(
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


def _tells_apart(entries: list[Entry], field: str | None = None) -> bool:
    """True if that field, or else the id, gives different documents different names."""
    names = [entry.fields.get(field) if field else entry.id for entry in entries]
    named = {(n, hash(str(e.documents))) for n, e in zip(names, entries, strict=True) if _words(e)}
    return all(names) and len(named) == len(dict(named))


def _merged(entries: list[Entry], options: ReadOptions, account: Account) -> list[Entry]:
    """Rows with the same id hold the references of one topic, its facts or its documents."""
    by_id: dict[str | int, list[Entry]] = {}
    for number, entry in enumerate(entries):
        by_id.setdefault(entry.id or number, []).append(entry)
    repeats = [(first, entry) for first, *rest in by_id.values() for entry in rest]
    varying = (
        part
        for part in ("references", "facts")
        if any(getattr(first, part) != getattr(entry, part) for first, entry in repeats)
    )
    part = next(varying, "documents")
    # Two files that were joined repeat their ids too, so the column must be known to name topics.
    id_keys = list(map(column_key, account.taken.get("ids", [])))
    names_topics = options.id_column or id_keys == ["topicid"]
    for first, entry in repeats:
        is_same = _words(entry) == _words(first)
        if part == "documents":
            is_part = bool(names_topics) and not is_same
        else:
            is_part = is_same or not _words(entry)
        if not is_part:
            problem = f"{entry.where}: duplicate id '{entry.id}', first at {first.where}."
            raise UnclearColumns(problem + (_ID_ADVICE if account.columns else ""), account.columns)
        noun = part.removesuffix("s")
        account.warn(entry.where, f"Repeats a topic's id, so its {noun} was added to that topic.")
    return [_one_topic(group, part) if group[1:] else group[0] for group in by_id.values()]


def _one_topic(group: list[Entry], part: str) -> Entry:
    fields = group[0].fields.items()
    shared = {n: v for n, v in fields if all(entry.fields.get(n, v) == v for entry in group)}
    facts = list(dict.fromkeys(fact for entry in group for fact in entry.facts))
    joined: Any = [text for entry in group for text in getattr(entry, part)]
    return replace(replace(group[0], **{part: joined}), fields=shared, facts=facts)


def _complete(entries: list[Entry], options: ReadOptions, account: Account) -> list[Entry]:
    gaps = [_gap(entry, options) for entry in entries]
    complete = [entry for entry, gap in zip(entries, gaps, strict=True) if not gap]
    lacking = [f"{entry.where}: {gap}" for entry, gap in zip(entries, gaps, strict=True) if gap]
    if lacking and not (complete and options.skip_incomplete):
        message = f"{lacking[0]}."
        if complete:
            share = f"{len(lacking):,} of {len(entries):,}"
            message += f" Leave out incomplete topics with --skip-incomplete ({share})."
        if any(gap.endswith("references") for gap in gaps):
            message += " To read the corpus without references, use --no-references."
        raise InputError(message)
    if lacking:
        account.warn(some(lacking, _SKIPPED_NAMED), "Left out as incomplete.")
    return complete


def _gap(entry: Entry, options: ReadOptions) -> str:
    if not entry.id:
        return "the id is empty"
    if not _words(entry):
        return f"topic '{entry.id}' is empty: it has no document with text"
    references = (visible(as_text(reference)) for reference in entry.references)
    if not options.no_references and not any(map(marked_lines, references)):
        return f"topic '{entry.id}' has no references"
    return ""


def _warn_of_repeats(entries: list[Entry], account: Account, label: str) -> None:
    documents = {hash(str(entry.documents)) for entry in entries}
    references = {hash(str(entry.references)) for entry in entries}
    if len(documents) < len(entries) and entries[0].references:
        account.warn(label, f"Some rows share their documents, but are topics apart.{_ID_ADVICE}")
    # Large corpora repeat a few references by chance.
    if 1 < len(references) <= _FEW_REFERENCES * len(entries):
        account.warn(label, f"Many rows share their references, but are topics apart.{_ID_ADVICE}")


def _words(entry: Entry) -> list[str]:
    return [word for text in entry.documents for word in visible(as_text(text)).split()]
