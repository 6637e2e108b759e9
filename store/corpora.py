import json
from collections.abc import Iterator, Sequence
from typing import Any

from store.connection import Database, insert, now, rows, writing
from store.errors import StoreError
from store.records import Corpus, StoredTopic, TopicInfo, hashes_and_length


def add_corpus(
    db: Database,
    name: str | None,
    digest: str,
    topics: Sequence[StoredTopic],
    words: int,
    credit: str,
) -> Corpus:
    """One without a name is not listed, and is kept only for the runs that use it."""
    row = {
        "name": name,
        "hash": digest,
        "languages": json.dumps(sorted({topic.language for topic in topics})),
        "topics": len(topics),
        "documents": sum(len(topic.documents) for topic in topics),
        "sentences": sum(len(document) for topic in topics for document in topic.documents),
        "references": sum(len(topic.references) for topic in topics),
        "facts": sum(len(topic.facts) for topic in topics),
        "words": words,
        "credit": credit,
        "created": now(),
    }
    with writing(db):
        if name and find_corpus(db, name):
            raise StoreError(f"A corpus named '{name}' exists. Choose another name, or delete it.")
        corpus_id = insert(db, "corpora", row)
        for topic in topics:
            documents, references = json.dumps(topic.documents), json.dumps(topic.references)
            fields, facts = json.dumps(topic.fields), json.dumps(topic.facts)
            key = [corpus_id, topic.position]
            db.execute(
                "INSERT INTO topics VALUES (?, ?, ?, ?, ?, ?, ?)",
                [*key, topic.name, topic.hash, topic.language, references, documents],
            )
            db.execute(
                "INSERT INTO topic_infos VALUES (?, ?, ?, ?, ?, ?, ?)",
                [*key, *hashes_and_length(documents, references), fields, facts],
            )
        return get_corpus(db, corpus_id)


def list_corpora(db: Database) -> list[Corpus]:
    return _corpora(db, "name IS NOT NULL")


def find_corpus(db: Database, name: str) -> Corpus | None:
    return next(iter(_corpora(db, "name = ?", name)), None)


def get_corpus(db: Database, corpus_id: int) -> Corpus:
    return _corpora(db, "id = ?", corpus_id)[0]


def rename_corpus(db: Database, corpus_id: int, name: str) -> None:
    with writing(db):
        db.execute("UPDATE corpora SET name = ? WHERE id = ?", [name, corpus_id])


def delete_corpus(db: Database, corpus_id: int) -> None:
    """Its name is freed at once; its text stays until no run needs it."""
    with writing(db):
        db.execute("UPDATE corpora SET name = NULL WHERE id = ?", [corpus_id])
        drop_unneeded_corpora(db)


def drop_unneeded_corpora(db: Database) -> None:
    db.execute(
        "DELETE FROM corpora WHERE name IS NULL"
        " AND id NOT IN (SELECT corpus_id FROM runs UNION SELECT corpus_id FROM run_variants)"
    )


def topic_names(db: Database, corpus_id: int) -> list[str]:
    """In the corpus's order."""
    found = db.execute(
        "SELECT position, name FROM topics INDEXED BY topics_by_name WHERE corpus_id = ?",
        [corpus_id],
    )
    return [name for _, name in sorted(found)]


def topic_infos(db: Database, corpus_id: int) -> list[TopicInfo]:
    """In the corpus's order."""
    found = db.execute(
        "SELECT name, language, documents_hash, references_hash, words, fields, facts"
        " FROM topic_infos JOIN topics USING (corpus_id, position)"
        " WHERE corpus_id = ? ORDER BY position",
        [corpus_id],
    )
    return [
        TopicInfo._make([*row, _parsed(fields), _parsed(facts)]) for *row, fields, facts in found
    ]


def get_topic(db: Database, corpus_id: int, position: int) -> StoredTopic:
    name, digest, language, *written = db.execute(
        'SELECT name, hash, language, documents, "references", fields, facts'
        " FROM topics JOIN topic_infos USING (corpus_id, position)"
        " WHERE corpus_id = ? AND position = ?",
        [corpus_id, position],
    ).fetchone()
    return StoredTopic(position, name, digest, language, *map(json.loads, written))


def iter_topics(db: Database, corpus: Corpus) -> Iterator[StoredTopic]:
    return (get_topic(db, corpus.id, position) for position in range(corpus.topics))


def stored_hashes(db: Database) -> set[str]:
    """Of every corpus whose text is still there."""
    return {digest for (digest,) in db.execute("SELECT hash FROM corpora")}


def _parsed(written: str) -> Any:
    """Most topics have no fields and no facts, and a page reads thousands of them."""
    if written == "{}":
        return {}
    return [] if written == "[]" else json.loads(written)


def _corpora(db: Database, where: str, *values: object) -> list[Corpus]:
    found = rows(db, f"SELECT * FROM corpora WHERE {where} ORDER BY id", *values)
    return [Corpus(**row | {"languages": json.loads(row["languages"])}) for row in found]
