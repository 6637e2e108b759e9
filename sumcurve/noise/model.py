"""A noisy topic, and where each of its sentences came from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from sumcurve.topic import Topic

KEPT, COPY, INJECTED, EDITED = "kept", "copy", "injected", "edited"


class Sentence(NamedTuple):
    text: str
    origin: str
    source: int | None
    """The index of the original sentence that it is, or takes most of its words from."""
    restored: str | None = None
    """For a sentence with wrong words or letters, the same stretch without them."""


@dataclass(frozen=True)
class NoisyTopic:
    documents: list[list[Sentence]]
    achieved: dict[str, float] = field(default_factory=dict)
    """What the noise did, measured on the result."""

    @cached_property
    def sentences(self) -> list[Sentence]:
        return [sentence for document in self.documents for sentence in document]

    @cached_property
    def texts(self) -> list[list[str]]:
        return [[sentence.text for sentence in document] for document in self.documents]

    @cached_property
    def flat_texts(self) -> list[str]:
        return [sentence.text for sentence in self.sentences]


Donors = Sequence[Topic]
"""Topics of the corpus, without their references, that may lend text to another."""


def untouched(topic: Topic) -> list[list[Sentence]]:
    indices = iter(range(len(topic.sentences)))
    return [
        [Sentence(text, KEPT, next(indices)) for text in document] for document in topic.documents
    ]
