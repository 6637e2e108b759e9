"""Rows as they go in and come out. Workers import this, so it imports nothing heavy."""

import hashlib
import json
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Condition(NamedTuple):
    noise: str
    level: float
    seed: int


class Place(NamedTuple):
    """A cell's place in its run. `topic` is the topic's position in the corpus."""

    topic: int
    system: str
    noise: str
    level: float
    seed: int
    sample: int = 0

    @property
    def condition(self) -> Condition:
        return Condition(self.noise, self.level, self.seed)


OUTCOMES = ("answered", "empty", "refused", "cut off", "malformed", "failed")


class StoredSummary(NamedTuple):
    key: str | None
    """Failed and imported summaries have none, and so are never reused."""
    text: str = ""
    error: str | None = None
    seconds: float | None = None
    warnings: Sequence[str] = ()
    detail: bytes | None = None
    """Packed: where each sentence came from, and why it was chosen."""
    answer: str | None = None
    """As the system returned it. None for chosen sentences, whose answer is their text."""
    outcome: str = "answered"
    """One of `OUTCOMES`. A summary with an `error` is always stored as failed."""
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None


class StoredValues(NamedTuple):
    """All that one scorer says of one summary."""

    key: str | None
    numbers: Sequence[float | None] = ()
    """Each statistic of each of the scorer's metrics, in the order in which the plan lists them."""
    error: str | None = None
    detail: bytes | None = None


@dataclass
class Results:
    """Some of a run's three stages, as they come from a worker."""

    inputs: dict[tuple[int, Condition], "Input"] = field(default_factory=dict)
    summaries: dict[Place, StoredSummary] = field(default_factory=dict)
    values: dict[tuple[Place, str], StoredValues] = field(default_factory=dict)
    """By place and scorer."""


@dataclass(frozen=True)
class Input:
    """A noisy topic."""

    key: str
    achieved: dict[str, float]
    body: bytes


@dataclass(frozen=True)
class Corpus:
    id: int
    name: str | None
    """None once it is deleted and only runs still need its text."""
    hash: str
    languages: list[str]
    topics: int
    documents: int
    sentences: int
    references: int
    words: int
    """The default budget."""
    credit: str
    created: str
    facts: int = 0


@dataclass(frozen=True)
class StoredTopic:
    position: int
    name: str
    hash: str
    language: str
    documents: list[list[str]]
    references: list[str]
    fields: dict[str, str] = field(default_factory=dict)
    facts: list[str] = field(default_factory=list)


class TopicInfo(NamedTuple):
    """What keys and pages need of a topic, without its text."""

    name: str
    language: str
    documents_hash: str
    references_hash: str
    words: int
    fields: dict[str, str]
    facts: Sequence[str] = ()


STARTING, RUNNING, CANCELLING = "starting", "running", "cancelling"
FINISHED, CANCELLED, INTERRUPTED, STOPPED = "finished", "cancelled", "interrupted", "stopped"


@dataclass(frozen=True)
class Run:
    id: int
    name: str
    corpus_id: int
    settings: dict[str, Any]
    imported: list[str]
    """Systems whose summaries were made elsewhere."""
    status: str
    message: str
    """What the worker is preparing, or why it stopped."""
    total: int
    done: int
    failed: int
    revision: int
    """Rises with every change to the run's cells."""
    created: str
    updated: str
    is_baseline: bool = False
    bundle: str = ""
    """The fingerprint of the bundle that it was loaded from."""

    @property
    def is_active(self) -> bool:
        return self.status in (STARTING, RUNNING, CANCELLING)

    @property
    def is_finished(self) -> bool:
        return self.status == FINISHED

    @property
    def has_stopped(self) -> bool:
        """Because of a fault, which `message` names."""
        return self.status == STOPPED


@dataclass(frozen=True)
class Note:
    id: int
    run_id: int | None
    page: str
    view: dict[str, list[str]]
    """The page's URL parameters."""
    title: str
    text: str
    created: str


def text_hash(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


def hashes_and_length(documents: str, references: str) -> tuple[str, str, int]:
    """The hashes and the length in `TopicInfo`, from a topic's JSON as it is stored."""
    words = sum(len(text.split()) for document in json.loads(documents) for text in document)
    return text_hash(documents), text_hash(references), words


def storable(text: str) -> str:
    """A model can write half of a surrogate pair, which SQLite refuses. It becomes U+FFFD."""
    return text if text.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", text)


def pack(value: Any) -> bytes:
    return zlib.compress(json.dumps(value, separators=(",", ":")).encode(), 3)


def unpack(body: bytes) -> Any:
    return json.loads(zlib.decompress(body))
