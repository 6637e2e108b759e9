"""A run's stored figures as frames: a row for each system, noise and level; a column a topic."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from store import tallies
from store.connection import Database
from store.corpora import topic_names
from store.records import Run
from sumcurve.engine.plan import Plan, PlannedSystem
from sumcurve.noise.registry import ORIGINAL
from summarizers.registry import OTHER_TOPICS

_KEYS = ["system", "noise", "level"]


@dataclass(frozen=True)
class Study:
    """A run, with the names that pages and reports need."""

    run: Run
    topics: list[str]

    @classmethod
    def load(cls, db: Database, run: Run) -> "Study":
        return cls(run, topic_names(db, run.corpus_id)[: run.settings["topics"]])

    @cached_property
    def plan(self) -> Plan:
        return Plan.from_settings(self.run.settings)

    @cached_property
    def labels(self) -> dict[str, str]:
        """Every system's spec to a short label that no other has."""
        labels = {system.spec: self._label(system) for system in self.plan.systems}
        typed = list(labels.values())
        labels = {spec: spec if typed.count(text) > 1 else text for spec, text in labels.items()}
        taken = set(labels.values())
        return labels | {
            name: f"{name} (imported)" if name in taken else name for name in self.run.imported
        }

    @cached_property
    def kinds(self) -> dict[str, str]:
        """Every spec to its system's name, which its twins and the rest of its sweep share."""
        return {spec: spec for spec in self.labels} | {s.spec: s.name for s in self.plan.systems}

    @cached_property
    def oracles(self) -> set[str]:
        return {system.spec for system in self.plan.systems if system.is_oracle}

    @property
    def levels(self) -> list[tuple[str, float]]:
        noisy = [(noise.name, level) for noise in self.plan.noises for level in noise.levels]
        return [(ORIGINAL, 0.0), *noisy]

    def scores(self, db: Database, metric: str, field: str, restored: bool = False) -> pd.DataFrame:
        column = self.plan.metrics[metric].fields.index(field)
        return self._frames(db, metric + tallies.RESTORED * restored, [column])[0]

    def cell_figures(self, db: Database, *names: str) -> dict[str, pd.DataFrame]:
        """A frame for each of these `tallies.CELL_COLUMNS`."""
        frames = self._frames(db, tallies.CELLS, list(map(tallies.CELL_COLUMNS.index, names)))
        return dict(zip(names, frames, strict=True))

    def achieved(self, db: Database) -> pd.DataFrame:
        """What the noise did, with a measure's name in a system's place."""
        return self._frames(db, tallies.ACHIEVED, [0])[0]

    def remarks(self, db: Database) -> pd.DataFrame:
        """Errors and warnings, with the number of cells that have each."""
        keys, (counts,) = tallies.get_tally(db, self.run.id, tallies.REMARKS, len(self.topics))
        frame = pd.DataFrame(keys, columns=["system", "kind", "text"])
        return frame.assign(cells=counts.ravel().astype(int)).sort_values("cells", ascending=False)

    def _frames(self, db: Database, name: str, columns: list[int]) -> list[pd.DataFrame]:
        keys, numbers = tallies.get_tally(db, self.run.id, name, len(self.topics), columns)
        index = pd.MultiIndex.from_tuples(keys, names=_KEYS)
        return [pd.DataFrame(values, index, self._columns, copy=False) for values in numbers]

    @cached_property
    def _columns(self) -> pd.Index:
        return pd.Index(self.topics, dtype=object)

    @cached_property
    def _models_in_use(self) -> dict[tuple[str, str], set[str | None]]:
        used = defaultdict(set)
        for system in self.plan.systems:
            for parameter in ("background", "extractor"):
                used[system.name, parameter].add(system.models.get(parameter))
        return used

    def _label(self, system: PlannedSystem) -> str:
        parts = [system.label]
        for key, value in system.settings.items():
            if key in system.models and len(self._models_in_use[system.name, key]) == 1:
                continue
            is_switch = key == "dedupe" and value.lower() == "true"
            is_model = key in system.models and value != OTHER_TOPICS
            parts.append(
                "+ dedupe" if is_switch else f"({value})" if is_model else f"{key}={value}"
            )
        return " ".join(parts)
