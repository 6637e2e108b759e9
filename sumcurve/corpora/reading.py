"""Reading a corpus from the user's files, whatever their layout."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from sumcurve.corpora.account import Account
from sumcurve.corpora.disk.nodes import Import, Node
from sumcurve.corpora.entry import Entry, as_text, size_of
from sumcurve.corpora.gathering import gather
from sumcurve.corpora.languages import language_of, not_english_warning
from sumcurve.corpora.layouts.finding import find_layout
from sumcurve.corpora.notices import Notices
from sumcurve.corpora.options import DEFAULTS, ReadOptions
from sumcurve.corpora.splitting import split_documents, split_reference, warn_of_markup
from sumcurve.topic import Topic
from summarizers.errors import InputError
from summarizers.text.written import MARK

_FIRST_SENTENCES = 3


@dataclass(frozen=True)
class Reading:
    topics: list[Topic]
    account: Account
    warnings: list[str]

    @property
    def format(self) -> str:
        return self.account.format


@dataclass(frozen=True)
class Pairs:
    language: str
    texts: Iterator[tuple[str, str]]
    """(documents, reference) as unsplit text. Either may be empty; no row is left out."""
    account: Account
    """Complete after the last pair."""


def read_corpus(
    path: Path, options: ReadOptions = DEFAULTS, progress: Callable[[int], object] = lambda _: None
) -> Reading:
    """Every topic, or an InputError. `progress` hears how many topics are ready so far."""
    with Import(
        options.encoding, skips_incomplete=options.skip_incomplete or options.no_references
    ) as source:
        root = source.open(path)
        # Splitting is the slow part, so mistakes are found before it starts.
        entries = gather(_entries(root, options), options, source, root.label)
        topics = []
        for entry in entries:
            topics.append(_topic(entry, options, source.notices))
            progress(len(topics))
        unstated = (t for t, entry in zip(topics, entries, strict=True) if not entry.language)
        sentences = (sentence for topic in unstated for sentence in topic.sentences)
        if not options.language and (doubt := not_english_warning(sentences)):
            source.notices.add(root.label, doubt)
        _describe(topics, source.account)
        return Reading(topics, source.account, source.notices.messages())


def open_pairs(
    path: Path, options: ReadOptions = DEFAULTS, warn: Callable[[str], object] = lambda _: None
) -> Pairs:
    """Pairs to train on, as a stream. `warn` hears the warnings after the last one."""
    source = Import(options.encoding, streaming=True)

    def entries() -> Iterator[Entry]:
        with source:
            yield from _entries(source.open(path), options)
            source.notices.tell(warn)

    stream = entries()
    first = next(stream, None)
    if first is None:
        raise InputError(f"{path} holds no pairs.")
    language = language_of(first.language, options.language, first.where)
    return Pairs(
        language, _texts(chain([first], stream), language, options, source), source.account
    )


def _entries(root: Node, options: ReadOptions) -> Iterator[Entry]:
    layout = find_layout(root, options)
    root.owner.account.format = layout.name
    return layout.entries


def _texts(
    entries: Iterator[Entry], language: str, options: ReadOptions, source: Import
) -> Iterator[tuple[str, str]]:
    account = source.account
    account.counts["pairs"] = 0
    for entry in entries:
        if not entry.has_fields:
            raise InputError(f"{entry.where}: a pair needs a document and a reference.")
        if (
            entry.language
            and language_of(entry.language, options.language, entry.where) != language
        ):
            raise InputError(
                f"{entry.where}: the language is '{entry.language}', but training needs one "
                f"language, and began with '{language}'."
            )
        joined = "\n\n".join(map(as_text, entry.documents))
        for reference in entry.references or [""]:
            text = MARK.sub("\n", as_text(reference))
            account.counts["pairs"] += 1
            account.first = account.first or {
                "documents": joined.splitlines()[:1],
                "references": text.splitlines()[:1],
            }
            yield joined, text


def _topic(entry: Entry, options: ReadOptions, notices: Notices) -> Topic:
    where = entry.where
    language = language_of(entry.language, options.language, where)
    documents = split_documents(
        entry.documents, language, options.sentence_per_line, where, notices
    )
    references = [
        split_reference(text, language, options.sentence_per_line) for text in entry.references
    ]
    warn_of_markup(" ".join(references), where, notices)
    if not all(references):
        notices.add(where, "An empty reference was left out.")
    if min((len(text) for text in references if text), default=0) > size_of([*documents]):
        notices.add(where, "The references are longer than the documents. Are the two swapped?")
    references = list(filter(None, references))
    return Topic(entry.id, documents, references, language, entry.fields, facts=entry.facts)


def _describe(topics: list[Topic], account: Account) -> None:
    account.counts = {
        "topics": len(topics),
        "documents": sum(len(topic.documents) for topic in topics),
        "sentences": sum(len(document) for topic in topics for document in topic.documents),
        "references": sum(len(topic.references) for topic in topics),
    }
    account.first = {
        "documents": topics[0].documents[0][:_FIRST_SENTENCES],
        "references": "".join(topics[0].references[:1]).splitlines()[:_FIRST_SENTENCES],
    }
