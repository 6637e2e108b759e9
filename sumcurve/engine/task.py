"""What a coordinator sends to a worker. It holds the topic's own text."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from store.records import Condition, Input, Place, StoredSummary
from sumcurve.backends.functions.process import PickledFunction
from sumcurve.engine.keys import TopicKeys
from sumcurve.engine.plan import Plan
from sumcurve.home import Home
from sumcurve.topic import Topic

RECEIVED: dict[str, Path] = {}
"""On a cluster's worker: where the folders that were sent to it lie, by key."""


class Supply(NamedTuple):
    """A folder that tasks read: a trained model, or the topics that a noise draws on."""

    key: str
    folder: str

    def locate(self) -> Path:
        return RECEIVED.get(self.key) or Path(self.folder)


class WorkerContext(NamedTuple):
    """One stretch of work on a run, from its start or a resumption."""

    token: str
    home: Home
    plan: Plan
    pickled_functions: Mapping[str, PickledFunction]


@dataclass
class Task:
    """Some conditions of one topic: what each stage has of them, and what it lacks."""

    context: WorkerContext
    position: int
    topic: Topic
    keys: TopicKeys
    conditions: list[Condition]
    input_keys: dict[Condition, str]
    inputs: dict[Condition, Input]
    summaries: dict[Place, StoredSummary]
    to_summarize: dict[Place, str]
    """With the keys."""
    to_score: dict[str, list[Place]]
    """By scorer."""
    models: dict[str, dict[str, Supply]] = field(default_factory=dict)
    """By system, then by parameter."""
    noise_models: dict[str, dict[str, Supply]] = field(default_factory=dict)
    donors: Supply | None = None
    variants: dict[str, Topic] = field(default_factory=dict)
