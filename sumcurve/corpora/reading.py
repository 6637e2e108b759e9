"""Reading a corpus, pairs to train on or bare documents, whatever the layout of the files."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from sumcurve.corpora.account import Account
from sumcurve.corpora.disk.nodes import Import
from sumcurve.corpora.entry import Entry, as_text
from sumcurve.corpora.gathering import gather
from sumcurve.corpora.layouts.finding import find_entries
from sumcurve.corpora.layouts.text_files import file_documents
from sumcurve.corpora.options import DEFAULTS, ReadOptions
from sumcurve.corpora.splitting import language_of, split_entry
from sumcurve.topic import Topic
from summarizers.errors import InputError
from summarizers.text.written import MARK

_FIRST_SENTENCES = 3


@dataclass(frozen=True)
class Reading:
    topics: list[Topic]
    account: Account
    warnings: list[str]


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
        topics.append(split_entry(entry, options, account))
        progress(len(topics))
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
    documents = split_entry(Entry(where, "", texts, []), options, source.account).documents
    if not documents:
        raise InputError(f"{where}: there is no text to summarize.")
    return documents, source.account.warnings


def open_pairs(
    path: Path, options: ReadOptions = DEFAULTS, warn: Callable[[str], object] = lambda _: None
) -> Pairs:
    """Pairs to train on, as a stream. `warn` hears the warnings after the last one."""
    source = Import(options.encoding, streaming=True)
    stream = _pairs(source, path, options, warn)
    first = next(stream)
    return Pairs(first[0], (each[1:] for each in chain([first], stream)), source.account)


def _pairs(
    source: Import, path: Path, options: ReadOptions, warn: Callable[[str], object]
) -> Iterator[tuple[str, str, str]]:
    """Each after its language."""
    account, language = source.account, ""
    with source:
        for entry in find_entries(root := source.open(path), options):
            if not (entry.documents and entry.references):
                raise InputError(f"{entry.where}: a pair needs a document and a reference.")
            own = language_of(entry.language or language, options.language, entry.where)
            if own != (language := language or own):
                raise InputError(
                    f"{entry.where}: the language is '{own}', but training needs one language, "
                    f"and began with '{language}'."
                )
            text = "\n\n".join(map(as_text, entry.documents))
            for reference in (MARK.sub("\n", as_text(each)) for each in entry.references):
                account.counts["pairs"] = account.counts.get("pairs", 0) + 1
                account.first = account.first or {
                    "documents": text.splitlines()[:1],
                    "references": reference.splitlines()[:1],
                }
                yield language, text, reference
    if not language:
        raise InputError(f"{root.label} holds no pairs.")
    for message in account.warnings:
        warn(message)
