"""Corpora as the store keeps them."""

from collections.abc import Sequence

from store import corpora as stored
from store.connection import Database, writing
from store.records import Corpus, StoredTopic
from sumcurve.corpora import builtin
from sumcurve.topic import Topic, digest
from summarizers.errors import InputError, unknown

DEFAULT_WORDS = 100
MAX_NAME_LENGTH = 200
_PARTS = ("documents", "sentences", "references")


def check_new_name(db: Database, name: str) -> str:
    name = name.strip()
    if not name or not name.isprintable() or len(name) > MAX_NAME_LENGTH:
        raise InputError(f"A corpus needs a name of 1 to {MAX_NAME_LENGTH} printable characters.")
    if name in corpus_names(db):
        raise InputError(f"A corpus named '{name}' exists. Choose another name.")
    return name


def save_corpus(
    db: Database, name: str, topics: Sequence[Topic], words: int = DEFAULT_WORDS, credit: str = ""
) -> Corpus:
    rows = [
        StoredTopic(
            position,
            topic.id,
            digest(topic.id, topic.language, topic.documents, topic.references),
            topic.language,
            topic.documents,
            topic.references,
        )
        for position, topic in enumerate(topics)
    ]
    return stored.add_corpus(
        db, name, digest(sorted(row.hash for row in rows)), rows, words, credit
    )


def corpus_names(db: Database) -> list[str]:
    names = [corpus.name or "" for corpus in stored.list_corpora(db)]
    return list(dict.fromkeys([builtin.NAME, *names]))


def require_corpus(db: Database, name: str) -> Corpus:
    """The built-in corpus is stored on first use."""
    if corpus := stored.find_corpus(db, name):
        return corpus
    if name != builtin.NAME:
        raise unknown("corpus", name, corpus_names(db))
    with writing(db):
        return stored.find_corpus(db, name) or save_corpus(
            db, name, builtin.aclsum_topics(), builtin.WORDS, builtin.CREDIT
        )


def delete_corpus(db: Database, name: str) -> None:
    if name == builtin.NAME:
        raise InputError(f"{name} is built in and cannot be deleted.")
    stored.delete_corpus(db, require_corpus(db, name).id)


def as_topic(row: StoredTopic) -> Topic:
    return Topic(row.name, row.documents, row.references, row.language)


def training_pairs(topic: StoredTopic) -> list[tuple[str, str]]:
    """All its documents as one text, once for each reference."""
    text = "\n\n".join("\n".join(document) for document in topic.documents)
    return [(text, reference) for reference in topic.references]


def all_corpora(db: Database) -> list[Corpus]:
    """The built-in one first. Listing it does not store it, so a read-only store will do."""
    listed = sorted(stored.list_corpora(db), key=lambda corpus: corpus.name != builtin.NAME)
    if listed and listed[0].name == builtin.NAME:
        return listed
    topics = builtin.aclsum_topics()
    sizes = (sum(len(getattr(topic, part)) for topic in topics) for part in _PARTS)
    documents, sentences, references = sizes
    unsaved = Corpus(
        0, builtin.NAME, "", ["en"], len(topics), documents, sentences, references,
        builtin.WORDS, builtin.CREDIT, "",
    )  # fmt: skip
    return [unsaved, *listed]
