"""The unit of every experiment: documents to summarize, and references to score against."""

import hashlib
import json
from dataclasses import dataclass, field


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

    @property
    def sentences(self) -> list[str]:
        return [sentence for document in self.documents for sentence in document]


def digest(*parts: object) -> str:
    """A fingerprint of JSON values that is the same in every process and on every machine."""
    text = json.dumps(parts, sort_keys=True)
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()
