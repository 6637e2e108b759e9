"""One metric over any number of runs, on the topics that all of them have."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from store.connection import Database
from sumcurve.analysis import figures
from sumcurve.analysis.comparison.choices import Side
from sumcurve.analysis.comparison.differences import obstacle, unlike_metrics
from sumcurve.analysis.comparison.pairing import Pairing
from sumcurve.analysis.comparison.rows import judged, level_values
from sumcurve.analysis.frames import Level
from sumcurve.analysis.statistics import estimate
from sumcurve.library.results.study import Study
from sumcurve.metrics.metric import Metric


class Change(NamedTuple):
    system: str
    level: Level
    size: float
    topics: int
    outcome: str


@dataclass(frozen=True)
class SeveralRuns:
    pairing: Pairing
    metric: Metric
    field: str
    scores: dict[int, pd.DataFrame]
    """By run id. Every run has the metric."""

    @classmethod
    def of(
        cls, db: Database, studies: Sequence[Study], metric: Metric, field: str
    ) -> "SeveralRuns":
        scores = {study.run.id: study.scores(db, metric.name, field) for study in studies}
        return cls(Pairing.of(db, *studies), metric, field, scores)

    @property
    def studies(self) -> Sequence[Study]:
        return self.pairing.studies

    @cached_property
    def obstacle(self) -> str | None:
        """Why these runs are only drawn, and not tested."""
        return obstacle(self.pairing) or unlike_metrics(*self.studies).get(self.metric.name)

    @cached_property
    def labels(self) -> dict[str, str]:
        return {key: label for study in self.studies for key, label in study.labels.items()}

    @cached_property
    def levels(self) -> dict[Level, Study]:
        """The levels of any run, noise by noise, each with a run that has it."""
        owners = {level: study for study in self.studies for level in study.levels}
        noises = list(dict.fromkeys(noise for noise, _ in owners))
        return dict(sorted(owners.items(), key=lambda item: (noises.index(item[0][0]), item[0])))

    @cached_property
    def places(self) -> int:
        return figures.places_for(self.metric, next(iter(self.scores.values())))

    def place(self, level: Level) -> str:
        return self.levels[level].plan.condition_label(*level)

    def sides(self, system: str) -> list[Side]:
        return [Side(study, system) for study in self.studies if system in study.labels]

    def values(self, sides: Sequence[Side], levels: Sequence[Level]) -> list[np.ndarray]:
        """For each side, levels by topics. Runs that share no topic keep their own.

        A topic in which one side failed is left out for all, so that a failure on a hard topic
        does not look like progress. A side with nothing at a level costs the others nothing.
        """
        each = [
            level_values(self.scores[side.study.run.id], side.system, levels, self._positions(side))
            for side in sides
        ]
        if len(self.pairing) and each:
            gaps = np.isnan(each)
            failed = (gaps & ~gaps.all(axis=2, keepdims=True)).any(axis=0)
            each = [np.where(failed, np.nan, values) for values in each]
        return each

    def points(self, groups: Sequence[Sequence[Side]], levels: Sequence[Level]) -> pd.DataFrame:
        """run, system, noise, level, value, low, high, topics. A group is on the same topics."""
        keys = [(s.study.run.id, s.system, *at) for group in groups for s in group for at in levels]
        frame = pd.DataFrame(keys, columns=["run", "system", "noise", "level"])
        each = [values for group in groups for values in self.values(group, levels)]
        width = max((values.shape[1] for values in each), default=0)
        stacked = np.full((len(each), len(levels), width), np.nan)
        for target, values in zip(stacked, each, strict=True):
            target[:, : values.shape[1]] = values
        estimates = estimate(stacked.reshape(len(keys), width))
        return frame.assign(**estimates._asdict()).dropna(subset="value")

    def changes(self, study: Study, base: Study) -> list[Change]:
        """Each system against itself in `base`, at each level where both have a topic."""
        systems = [] if self.obstacle else [each for each in study.labels if each in base.labels]
        keys = [(system, level) for system in systems for level in self.levels]
        gaps = np.reshape(
            [self._by_run[s][study.run.id] - self._by_run[s][base.run.id] for s in systems],
            (len(keys), len(self.pairing)),
        )
        counts, totals = (~np.isnan(gaps)).sum(axis=1).tolist(), np.nansum(gaps, axis=1).tolist()
        outcomes = judged(self.metric.direction * gaps)[1].tolist()
        return [
            Change(*key, total / topics, topics, outcome)
            for key, total, topics, outcome in zip(keys, totals, counts, outcomes, strict=True)
            if topics
        ]

    def failures(self, study: Study, base: Study) -> list[str]:
        """The systems without a value for a shared topic and level where `base` has one."""
        levels = [level for level in study.levels if level in base.levels]

        def gaps(side: Side) -> np.ndarray:
            return np.isnan(self.values([side], levels)[0])

        systems = [] if self.obstacle else [each for each in study.labels if each in base.labels]
        return [s for s in systems if (gaps(Side(study, s)) & ~gaps(Side(base, s))).any()]

    @cached_property
    def _by_run(self) -> dict[str, dict[int, np.ndarray]]:
        by_run = {}
        for system in self.labels:
            runs = [side.study.run.id for side in self.sides(system)]
            values = self.values(self.sides(system), list(self.levels))
            by_run[system] = dict(zip(runs, values, strict=True))
        return by_run

    def _positions(self, side: Side) -> np.ndarray:
        if not len(self.pairing):
            return np.arange(len(side.study.topics))
        return self.pairing.positions[list(self.scores).index(side.study.run.id)]
