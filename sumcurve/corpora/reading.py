"""Reading a corpus from the user's files, whatever their layout."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from sumcurve.corpora import limits
from sumcurve.corpora.disk.nodes import Import
from sumcurve.corpora.entry import Entry
from sumcurve.corpora.languages import language_of
from sumcurve.corpora.layouts.finding import find_layout
from sumcurve.corpora.notices import Notices
from sumcurve.corpora.options import DEFAULTS, ReadOptions
from sumcurve.corpora.splitting import size_of, split_documents, tidy_reference, warn_of_debris
from sumcurve.topic import Topic
from summarizers.errors import InputError


@dataclass(frozen=True)
class Reading:
    topics: list[Topic]
    format: str
    warnings: list[str]


def read_corpus(
    path: Path, options: ReadOptions = DEFAULTS, progress: Callable[[int], object] = lambda _: None
) -> Reading:
    """Every topic, or an InputError. `progress` hears how many topics are ready so far."""
    with Import(options.encoding) as source:
        root = source.open(path)
        layout = find_layout(root, options)
        # Splitting is the slow part, so most mistakes are found before it starts.
        entries = _checked(layout.entries, root.label)
        topics = []
        for entry in entries:
            topics.append(_topic(entry, options, source.notices))
            progress(len(topics))
        return Reading(topics, layout.name, source.notices.messages())


def read_pairs(
    path: Path, options: ReadOptions = DEFAULTS, warn: Callable[[str], object] = lambda _: None
) -> Iterator[tuple[str, str]]:
    """Streams (documents, reference) as unsplit text. Either may be empty; no row is left out.

    `warn` hears the warnings after the last pair.
    """
    with Import(options.encoding, streaming=True) as source:
        for entry in find_layout(source.open(path), options).entries:
            if not entry.has_fields:
                raise InputError(f"{entry.where}: a pair needs a document and a reference.")
            texts = (text if isinstance(text, str) else "\n".join(text) for text in entry.documents)
            joined = "\n\n".join(texts)
            for reference in entry.references or [""]:
                yield joined, reference
        source.notices.tell(warn)


def _checked(entries: Iterator[Entry], label: str) -> list[Entry]:
    by_id: dict[str, Entry] = {}
    size = 0
    for entry in entries:
        size += size_of([*entry.documents, *entry.references])
        limits.CORPUS_CHARACTERS.check(size, label)
        if not entry.id:
            raise InputError(f"{entry.where}: the id is empty.")
        if first := by_id.get(entry.id):
            raise InputError(f"{entry.where}: duplicate id '{entry.id}', first at {first.where}.")
        if not any(map(tidy_reference, entry.references)):
            raise InputError(f"{entry.where}: topic '{entry.id}' has no references.")
        by_id[entry.id] = entry
    if not by_id:
        raise InputError(f"{label} holds no topics.")
    return list(by_id.values())


def _topic(entry: Entry, options: ReadOptions, notices: Notices) -> Topic:
    where = entry.where
    language = language_of(entry.language, options.language, where)
    documents = split_documents(
        entry.documents, language, options.sentence_per_line, where, notices
    )
    if not documents:
        raise InputError(f"{where}: topic '{entry.id}' is empty: it has no document with text.")
    references = list(map(tidy_reference, entry.references))
    warn_of_debris(" ".join(references), where, notices)
    if not all(references):
        notices.add(where, "An empty reference was left out.")
    if min(len(text) for text in references if text) > size_of([*documents]):
        notices.add(where, "The references are longer than the documents. Are the two swapped?")
    return Topic(entry.id, documents, list(filter(None, references)), language)
