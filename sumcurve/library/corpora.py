"""Corpora as the store keeps them."""

from collections.abc import Sequence
from statistics import median

from store import corpora as stored
from store.connection import Database, writing
from store.records import Corpus, StoredTopic
from store.runs import list_runs, set_settings
from sumcurve.corpora import builtin
from sumcurve.engine.supplies import forget_deleted_corpora
from sumcurve.home import Home
from sumcurve.topic import Topic, as_topic, digest
from summarizers.errors import InputError, unknown
from summarizers.text.words import word_count

DEFAULT_WORDS = 100
MAX_NAME_LENGTH = 200
_TOPICS_TO_SAMPLE = 100
_FAR = 5 / 3
_PARTS = ("documents", "sentences", "references")


def check_new_name(db: Database, name: str) -> str:
    name = name.strip()
    if not name or not name.isprintable() or len(name) > MAX_NAME_LENGTH:
        raise InputError(f"A corpus needs a name of 1 to {MAX_NAME_LENGTH} printable characters.")
    if name in corpus_names(db):
        raise InputError(f"A corpus named '{name}' exists. Choose another name.")
    return name


def save_corpus(
    db: Database,
    name: str | None,
    topics: Sequence[Topic],
    words: int | None = None,
    credit: str = "",
) -> Corpus:
    """Without `words`, its budget is the usual length of its references."""
    rows = [
        StoredTopic(
            position,
            topic.id,
            _topic_hash(topic),
            topic.language,
            topic.documents,
            topic.references,
            topic.fields,
            facts=topic.facts,
        )
        for position, topic in enumerate(topics)
    ]
    corpus_hash = digest(sorted(row.hash for row in rows))
    return stored.add_corpus(db, name, corpus_hash, rows, words or default_budget(topics), credit)


def is_stored_as(db: Database, name: str, topics: Sequence[Topic], words: int | None) -> bool:
    """True if the corpus of this name is the same in every part."""
    corpus = stored.find_corpus(db, name)
    if not corpus or corpus.words != (words or default_budget(topics)):
        return False
    held = map(as_topic, stored.iter_topics(db, corpus))
    ours, theirs = ([(_topic_hash(t), t.fields) for t in each] for each in (held, topics))
    return ours == theirs


def _topic_hash(topic: Topic) -> str:
    parts = topic.id, topic.language, topic.documents, topic.references
    return digest(*parts, topic.facts) if topic.facts else digest(*parts)


def default_budget(topics: Sequence[Topic]) -> int:
    """With a budget far above the references' length, copying would beat summarizing."""
    return usual_length(topics) or DEFAULT_WORDS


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


def reference_words(db: Database, corpus: Corpus) -> int | None:
    positions = range(0, corpus.topics, max(1, corpus.topics // _TOPICS_TO_SAMPLE))
    return usual_length([as_topic(stored.get_topic(db, corpus.id, n)) for n in positions])


def usual_length(topics: Sequence[Topic]) -> int | None:
    """The median length of their references, to two digits. None if they have none."""
    sample = topics[:: max(1, len(topics) // _TOPICS_TO_SAMPLE)]
    lengths = [word_count(text, topic.language) for topic in sample for text in topic.references]
    return max(1, round(float(f"{median(lengths):.2g}"))) if lengths else None


def budget_warning(words: int | None, usual: int | None) -> str | None:
    """`usual` is the references' length."""
    if not words or not usual or 1 / _FAR < words / usual < _FAR:
        return None
    return (
        f"The budget is {words:,} words, and the references have about {usual:,}. "
        f"For summaries of their length, set --words to {usual}."
    )


def rename_corpus(home: Home, new_name: str, name: str) -> None:
    """Its runs go by the new name too."""
    if name == builtin.NAME:
        raise InputError(f"{name} is built in and cannot be renamed.")
    with home.open() as db, writing(db):
        corpus, new_name = require_corpus(db, name), check_new_name(db, new_name)
        stored.rename_corpus(db, corpus.id, new_name)
        for run in list_runs(db):
            noises = [
                noise | {"variant_name": new_name} if noise.get("variant") == corpus.id else noise
                for noise in run.settings["noises"]
            ]
            own = {"corpus": new_name} if run.corpus_id == corpus.id else {}
            if (settings := run.settings | own | {"noises": noises}) != run.settings:
                set_settings(db, run.id, settings, run.total, keeps_tallies=True)


def delete_corpus(home: Home, db: Database, name: str) -> None:
    if name == builtin.NAME:
        raise InputError(f"{name} is built in and cannot be deleted.")
    stored.delete_corpus(db, require_corpus(db, name).id)
    forget_deleted_corpora(home, db)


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
