"""A run's stored figures as frames: a row for each system, noise and level; a column a topic."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from store import tallies
from store.connection import Database
from store.corpora import topic_infos, topic_names
from store.records import OUTCOMES, Condition, Run, TopicInfo
from store.results import count_shared_summaries, get_values
from sumcurve.engine.execution import metric_query, variance_query
from sumcurve.engine.plan import Plan, PlannedSystem, plan_of
from sumcurve.library.results.rows import Remark, remarks_of
from sumcurve.metrics.metric import RESTORED
from sumcurve.noise.registry import ORIGINAL
from summarizers.filters import FILTERS
from summarizers.registry import OTHER_TOPICS

T = TypeVar("T")
_NOT_IN_LABELS = ("concurrency", "batch", "price_in", "price_out")
"""They change no summary."""
_TRAITS = "traits"
_KEYS = ["system", "noise", "level"]


@lru_cache(maxsize=32)
def _index(keys: tuple[tuple, ...], names: tuple[str, ...]) -> pd.MultiIndex:
    """Most of a run's frames have the same rows, and making an index is slower than reading one."""
    return pd.MultiIndex.from_tuples(keys, names=names)


@lru_cache(maxsize=8)
def _memory(study: "Study") -> dict[Hashable, Any]:
    """Only the studies in use have one, since a large run's frames take 100 MB."""
    return {}


@dataclass(frozen=True, eq=False)
class Study:
    """A run at one moment, with the names that pages and reports need."""

    run: Run
    topics: list[str]
    where: str = ""
    """In words, what these topics were picked by, if they are not all."""

    @classmethod
    def load(cls, db: Database, run: Run) -> "Study":
        return cls(run, topic_names(db, run.corpus_id)[: run.settings["topics"]])

    @cached_property
    def plan(self) -> Plan:
        return plan_of(self.run)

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
        return {spec: spec for spec in self.labels} | {s.spec: s.family for s in self.plan.systems}

    @cached_property
    def oracles(self) -> set[str]:
        return {system.spec for system in self.plan.systems if system.is_oracle}

    @cached_property
    def levels(self) -> list[tuple[str, float]]:
        noisy = [(noise.name, level) for noise in self.plan.noises for level in noise.levels]
        return [(ORIGINAL, 0.0), *noisy]

    def remembered(self, key: Hashable, make: Callable[[], T]) -> T:
        """`make()`, which later clicks share. It must hold no connection, and never change."""
        memory = _memory(self)
        if key not in memory:
            memory[key] = make()
        return memory[key]

    def topic_infos(self, db: Database) -> list[TopicInfo]:
        """Each topic's hashes, length and other columns."""
        corpus, topics = self.run.corpus_id, len(self.topics)
        return self.remembered("topic infos", lambda: topic_infos(db, corpus)[:topics])

    def scores(
        self, db: Database, metric: str, statistic: str, restored: bool = False
    ) -> pd.DataFrame:
        """Of any metric, a diagnostic one too. One that the run lacks has no rows."""
        name = metric + RESTORED if restored else metric
        if name not in self.plan.all_metrics:
            return self._no_rows
        return self._frames(db, metric_query(self.plan, name), statistic)[0]

    def scored(self, db: Database, metric: str) -> pd.DataFrame:
        """How many of a topic's cells (seeds by samples) have a value, or need none."""
        return self._frames(db, tallies.scored_query(self.plan.scorer_of(metric).spec))[0]

    def sample_variance(self, db: Database, metric: str, statistic: str) -> pd.DataFrame:
        """The variance between a system's samples of one input. One sample gives no row."""
        has_samples = self.plan.samples > 1 or self.plan.imported_samples
        if not has_samples or metric not in self.plan.all_metrics:
            return self._no_rows
        return self._frames(db, variance_query(self.plan, metric), statistic)[0].clip(lower=0)

    def sample_spread(self, db: Database, metric: str, statistic: str) -> pd.Series:
        """How much a system differs from itself: the standard deviation between its samples."""
        return self.sample_variance(db, metric, statistic).mean(axis=1).dropna() ** 0.5

    def outcomes_by_topic(self, db: Database) -> dict[str, pd.DataFrame]:
        """For each outcome, how many of a topic's cells have it."""
        return dict(zip(OUTCOMES, self._frames(db, tallies.OUTCOME_COUNTS), strict=True))

    def outcomes(self, db: Database) -> pd.DataFrame:
        """Counts of cells over all topics, with a column for each outcome."""
        keys, counts = tallies.get_tally(db, self.run.id, tallies.OUTCOME_TOTALS, 1)
        index = _index(tuple(keys), tallies.OUTCOME_TOTALS.keys)
        return pd.DataFrame(np.hstack(counts).astype(int), index, list(OUTCOMES))

    def seconds(self, db: Database) -> pd.DataFrame:
        """Of each single answer, so the rows also have a seed and a sample."""
        return self._frames(db, tallies.EACH_ANSWER, "seconds")[0]

    def costs(self, db: Database) -> pd.DataFrame:
        """As `seconds`, in US dollars. An unknown cost is NaN."""
        return self._frames(db, tallies.EACH_ANSWER, "cost")[0]

    def shared_answers(self, db: Database, system: str, other: "Study", other_system: str) -> int:
        """How many of the two systems' answers are one and the same, over all topics."""
        return count_shared_summaries(db, (self.run.id, system), (other.run.id, other_system))

    def scored_cells(
        self, db: Database, metric: str, system: str, level: tuple[str, float], position: int
    ) -> set[tuple[int, int]]:
        """The seed and sample of each cell that `scored` counts, for one topic."""
        scorer, scored = self.plan.scorer_of(metric).spec, set()
        for seed in range(self.plan.seeds_of(level[0])):
            for place in self.plan.places(position, system, Condition(*level, seed)):
                values = get_values(db, self.run.id, place, scorer)
                if values and values.error is None:
                    scored.add((seed, place.sample))
        return scored

    def cell_figures(self, db: Database, *names: str) -> dict[str, pd.DataFrame]:
        """A frame for each column of `tallies.CELLS`, or trait. One that is lacking has no rows."""
        traits = metric_query(self.plan, _TRAITS)
        found = dict.fromkeys(names, self._no_rows)
        for query in (tallies.CELLS, traits):
            if own := [name for name in names if name in query.columns]:
                found |= zip(own, self._frames(db, query, *own), strict=True)
        return found

    def achieved(self, db: Database) -> pd.DataFrame:
        """What the noise did, with a quantity's name in a system's place."""
        return self._frames(db, tallies.ACHIEVED)[0]

    def remarks(self, db: Database) -> pd.DataFrame:
        """Errors and warnings, with the number of cells that have each."""
        frame = pd.DataFrame(remarks_of(db, self.run), columns=Remark._fields)
        return frame.sort_values("cells", ascending=False)

    def _frames(self, db: Database, query: tallies.Query, *columns: str) -> list[pd.DataFrame]:
        memory, columns = _memory(self), columns or query.columns
        if unread := [column for column in columns if (query, column) not in memory]:
            keys, numbers = tallies.get_tally(db, self.run.id, query, len(self.topics), *unread)
            index = _index(tuple(keys), query.keys)
            for column, values in zip(unread, numbers, strict=True):
                memory[query, column] = pd.DataFrame(values, index, self._columns, copy=False)
        return [memory[query, column] for column in columns]

    @cached_property
    def _no_rows(self) -> pd.DataFrame:
        index = pd.MultiIndex.from_tuples([], names=_KEYS)
        return pd.DataFrame(np.empty((0, len(self.topics))), index, self._columns)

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
            is_switch = key in FILTERS and value.lower() == "true"
            is_model = key in system.models
            if system.is_named and f":{key}=" not in system.spec:
                continue
            if key in _NOT_IN_LABELS or (key == "model" and system.label in value):
                continue
            if is_model and len(self._models_in_use[system.name, key]) == 1:
                continue
            is_trained = is_model and value != OTHER_TOPICS
            parts.append(
                f"+ {key}" if is_switch else f"({value})" if is_trained else f"{key}={value}"
            )
        return " ".join(parts)
