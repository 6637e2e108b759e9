"""Reading a corpus, pairs to train on or bare documents, whatever the layout of the files."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from sumcurve.corpora.account import Account
from sumcurve.corpora.disk.nodes import Import
from sumcurve.corpora.entry import Entry, as_text, size_of
from sumcurve.corpora.gathering import gather
from sumcurve.corpora.layouts.finding import find_entries
from sumcurve.corpora.layouts.text_files import file_documents
from sumcurve.corpora.options import DEFAULTS, ReadOptions
from sumcurve.corpora.splitting import (
    language_of,
    not_english_warning,
    split_documents,
    split_reference,
    warn_of_markup,
)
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
    with Import(options.encoding) as source:
        root, account = source.open(path), source.account
        # Splitting is the slow part, so mistakes are found before it starts.
        entries = gather(find_entries(root, options), options, account, root.label)
    topics = []
    for entry in entries:
        topics.append(_topic(entry, options, account))
        progress(len(topics))
    unstated = (topic for topic, entry in zip(topics, entries, strict=True) if not entry.language)
    sentences = (sentence for topic in unstated for sentence in topic.sentences)
    if not options.language and (doubt := not_english_warning(sentences)):
        account.warn(root.label, doubt)
    account.counts = {
        "topics": len(topics),
        "documents": sum(len(topic.documents) for topic in topics),
        "sentences": sum(len(document) for topic in topics for document in topic.documents),
        "references": sum(len(topic.references) for topic in topics),
    }
    account.first = {
        "documents": topics[0].documents[0][:_FIRST_SENTENCES],
        "references": "".join(topics[0].references[:1]).splitlines()[:_FIRST_SENTENCES],
        "facts": topics[0].facts[:_FIRST_SENTENCES],
    }
    return Reading(topics, account, account.warnings)


def read_documents(
    paths: Sequence[Path], options: ReadOptions = DEFAULTS
) -> tuple[list[list[str]], list[str]]:
    """One topic's documents as sentences, and warnings. A folder stands for the files in it."""
    with Import(options.encoding) as source:
        roots = list(map(source.open, paths))
        files = (file for root in roots for file in root.files())
        texts = [text for file in files for text in file_documents(file, options)]
    where = ", ".join(root.label for root in roots)
    documents = _topic(Entry(where, "", texts, []), options, source.account).documents
    if not documents:
        raise InputError(f"{where}: there is no text to summarize.")
    return documents, source.account.warnings


def open_pairs(
    path: Path, options: ReadOptions = DEFAULTS, warn: Callable[[str], object] = lambda _: None
) -> Pairs:
    """Pairs to train on, as a stream. `warn` hears the warnings after the last one."""
    source = Import(options.encoding, streaming=True)

    def entries() -> Iterator[Entry]:
        with source:
            root = source.open(path)
            yield from find_entries(root, options)
        if not source.account.first:
            raise InputError(f"{root.label} holds no pairs.")
        for message in source.account.warnings:
            warn(message)

    stream = entries()
    first = next(stream)
    language = language_of(first.language, options.language, first.where)
    texts = _pairs(chain([first], stream), language, options, source.account)
    return Pairs(language, texts, source.account)


def _pairs(
    entries: Iterator[Entry], language: str, options: ReadOptions, account: Account
) -> Iterator[tuple[str, str]]:
    account.counts["pairs"] = 0
    for entry in entries:
        if not (entry.documents and entry.references):
            raise InputError(f"{entry.where}: a pair needs a document and a reference.")
        if language_of(entry.language or language, options.language, entry.where) != language:
            raise InputError(
                f"{entry.where}: the language is '{entry.language}', but training needs one "
                f"language, and began with '{language}'."
            )
        joined = "\n\n".join(map(as_text, entry.documents))
        for reference in entry.references:
            text = MARK.sub("\n", as_text(reference))
            account.counts["pairs"] += 1
            account.first = account.first or {
                "documents": joined.splitlines()[:1],
                "references": text.splitlines()[:1],
            }
            yield joined, text


def _topic(entry: Entry, options: ReadOptions, account: Account) -> Topic:
    where, by_line = entry.where, options.sentence_per_line
    language = language_of(entry.language, options.language, where)
    documents = split_documents(entry.documents, language, by_line, where, account)
    split = [split_reference(text, language, by_line) for text in entry.references]
    references = list(filter(None, split))
    warn_of_markup(" ".join(references), where, account)
    if references != split:
        account.warn(where, "An empty reference was left out.")
    if min(map(len, references), default=0) > size_of([*documents]):
        account.warn(where, "The references are longer than the documents. Are the two swapped?")
    return Topic(entry.id, documents, references, language, entry.fields, facts=entry.facts)
