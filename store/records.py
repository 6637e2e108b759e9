"""Rows as they go in and come out. Workers import this, so it imports nothing heavy."""

import json
import zlib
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


Scores = dict[str, tuple[float, float, float]]
"""Metric to recall, precision and F1."""


@dataclass(frozen=True)
class Cell:
    key: str | None
    """Covers all that affects the result. Failed and imported cells have none: never reused."""
    summary: str = ""
    error: str | None = None
    seconds: float | None = None
    scores: Scores = field(default_factory=dict)
    restored_scores: Scores = field(default_factory=dict)
    """Of the same sentences without their word errors."""
    measures: dict[str, float | None] = field(default_factory=dict)
    """Named in `CELL_MEASURES`."""
    warnings: list[str] = field(default_factory=list)
    detail: bytes | None = None
    """Packed: where each sentence came from, and why it was chosen."""


CELL_MEASURES = (
    "words", "scored_words", "copy_share", "injected_share", "is_short", "has_repeat", "is_lead",
)  # fmt: skip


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


@dataclass(frozen=True)
class StoredTopic:
    position: int
    name: str
    hash: str
    language: str
    documents: list[list[str]]
    references: list[str]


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


def pack(value: Any) -> bytes:
    return zlib.compress(json.dumps(value, separators=(",", ":")).encode(), 3)


def unpack(body: bytes) -> Any:
    return json.loads(zlib.decompress(body))
