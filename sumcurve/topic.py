"""The unit of every experiment: documents to summarize, and references to score against."""

import hashlib
import json
from dataclasses import dataclass, field

from store.records import StoredTopic


@dataclass(frozen=True)
class Topic:
    id: str
    documents: list[list[str]]
    """Each document is a list of sentences, none of them empty or holding a line break."""
    references: list[str]
    """In a reference, a line break ends a sentence."""
    language: str = "en"
    fields: dict[str, str] = field(default_factory=dict)
    """The corpus's other columns, such as a title or a source."""
    facts: list[str] = field(default_factory=list)
    """What a summary must mention."""

    @property
    def sentences(self) -> list[str]:
        return [sentence for document in self.documents for sentence in document]


def as_topic(row: StoredTopic) -> Topic:
    return Topic(row.name, row.documents, row.references, row.language, row.fields, row.facts)


def training_pairs(topic: StoredTopic) -> list[tuple[str, str]]:
    """All its documents as one text, once for each reference."""
    text = "\n\n".join("\n".join(document) for document in topic.documents)
    return [(text, reference) for reference in topic.references]


def digest(*parts: object) -> str:
    """A fingerprint of JSON values that is the same in every process and on every machine."""
    text = json.dumps(parts, sort_keys=True)
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()
