"""What a coordinator sends to a worker, and what comes back. It holds the topic's own text."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from store.records import Cell, Condition, Input, Place
from sumcurve.engine.plan import PlannedSystem, Scoring
from sumcurve.topic import Topic

RECEIVED: dict[str, Path] = {}
"""On a cluster's worker: where the folders that were sent to it lie, by key."""


class Supply(NamedTuple):
    """A folder that tasks read: a model, or the sentences that `off-topic` draws on."""

    key: str
    folder: str

    def locate(self) -> Path:
        return RECEIVED.get(self.key) or Path(self.folder)


class Work(NamedTuple):
    condition: Condition
    input_key: str
    cell_keys: dict[str, str]
    """By spec."""


@dataclass(frozen=True)
class Task:
    position: int
    topic: Topic
    work: list[Work]
    systems: dict[str, PlannedSystem]
    models: dict[str, dict[str, Supply]]
    """By spec, then by parameter."""
    donors: Supply | None
    scoring: Scoring
    version: str
    plugin_folder: str
    plugin_timeout: float


class Outcome(NamedTuple):
    position: int
    inputs: dict[Condition, Input]
    cells: list[tuple[Place, Cell]]
