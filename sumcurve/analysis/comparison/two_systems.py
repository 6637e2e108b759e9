"""System A against system B, from one run or two."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from store.connection import Database
from sumcurve.analysis import figures
from sumcurve.analysis.comparison.choices import Side, find_fields
from sumcurve.analysis.comparison.differences import obstacle, unlike_metrics
from sumcurve.analysis.comparison.pairing import Pairing
from sumcurve.analysis.comparison.rows import level_values, tested_rows
from sumcurve.analysis.frames import Level
from sumcurve.metrics.metric import Metric
from sumcurve.noise.registry import ORIGINAL
from summarizers.errors import InputError

COLUMNS = [
    "noise",
    "level",
    "metric",
    "field",
    "topics",
    "a",
    "b",
    "difference",
    "low",
    "high",
    "p",
]


@dataclass(frozen=True)
class Reading:
    """One field of one metric, for both systems."""

    metric: Metric
    field: str
    a: np.ndarray
    b: np.ndarray
    """Levels by shared topics."""
    places: int

    @property
    def title(self) -> str:
        return self.metric.title(self.field)


@dataclass(frozen=True)
class Comparison:
    a: Side
    b: Side
    pairing: Pairing
    levels: list[Level]
    readings: list[Reading]
    lacking: dict[str, dict[Level, int]]
    """For each metric and level, the cells of shared topics in which B has a value and A none."""
    left_out: list[str]
    """Why a metric that one of the runs has is not compared."""

    @classmethod
    def of(
        cls,
        db: Database,
        a: Side,
        b: Side,
        metrics: Sequence[str] = (),
        field: str | None = None,
        levels: Sequence[Level] | None = None,
    ) -> "Comparison":
        """By default on the main field of every metric that both have, at every level."""
        if (a.study.run.id, a.system) == (b.study.run.id, b.system):
            raise InputError("A and B are the same. Choose another system, or another run, for B.")
        pairing = Pairing.of(db, a.study, b.study)
        if reason := obstacle(pairing):
            raise InputError(f"These runs are not tested against each other. {reason}")
        unlike = unlike_metrics(a.study, b.study)
        fields = find_fields(a.study, metrics, field, unlike)
        theirs = [level for level in b.study.levels if levels is None or level in levels]
        shared = [level for level in pairing.levels if level in theirs]
        sides = list(zip((a, b), pairing.positions, strict=True))
        readings, lacking = [], {}
        for metric, name in fields:
            scores = [side.study.scores(db, metric.name, name) for side, _ in sides]
            first, second = (
                level_values(frame, side.system, shared, positions)
                for frame, (side, positions) in zip(scores, sides, strict=True)
            )
            places = figures.places_for(metric, scores[0])
            readings.append(Reading(metric, name, first, second, places))
            if lacks := _lacking(db, a, b, pairing, metric.name, theirs):
                lacking[metric.name] = lacks
        left_out = [] if metrics else list(unlike.values())
        return cls(a, b, pairing, shared, readings, lacking, left_out)

    @property
    def is_one_run(self) -> bool:
        return self.a.study.run.id == self.b.study.run.id

    @cached_property
    def rows(self) -> pd.DataFrame:
        """A against B for each metric and level, as `tested_rows`."""
        return self._tested(self.levels, [(r.a, r.b, r.metric.direction) for r in self.readings])

    @cached_property
    def losses(self) -> pd.DataFrame:
        """What A loses from the original against what B loses, at each noisy level."""
        # Without the original there is nothing to lose from.
        noisy = slice(1, None) if (ORIGINAL, 0.0) in self.levels else slice(0)

        def lost(reading: Reading, values: np.ndarray) -> np.ndarray:
            return reading.metric.direction * (values[:1] - values[noisy])

        sides = [(lost(r, r.a), lost(r, r.b), -1) for r in self.readings]
        return self._tested(self.levels[noisy], sides)

    def frame(self) -> pd.DataFrame:
        """The rows as `sumcurve compare --format json` and `run.compare` give them."""
        rows = self.rows.rename(columns={"value": "difference"})
        return rows[COLUMNS].reset_index(drop=True)

    def by_topic(self, level: Level) -> pd.DataFrame:
        """topic, a, b, in the first metric."""
        row, reading = self.levels.index(level), self.readings[0]
        values = {"topic": self.pairing.names[0], "a": reading.a[row], "b": reading.b[row]}
        return pd.DataFrame(values).dropna()

    def _tested(
        self, levels: list[Level], sides: list[tuple[np.ndarray, np.ndarray, int]]
    ) -> pd.DataFrame:
        label = self.a.study.plan.condition_label
        keys = pd.DataFrame(
            [
                (*level, label(*level), reading.metric.name, reading.field, reading.places)
                for reading in self.readings
                for level in levels
            ],
            columns=["noise", "level", "place", "metric", "field", "places"],
        )
        first, second, directions = zip(*sides, strict=True)
        return tested_rows(
            keys, np.vstack(first), np.vstack(second), np.repeat(directions, len(levels))
        )


def _lacking(
    db: Database, a: Side, b: Side, pairing: Pairing, metric: str, levels: list[Level]
) -> dict[Level, int]:
    sides = list(zip((a, b), pairing.positions, strict=True))
    ours, theirs = (
        np.nan_to_num(level_values(side.study.answered(db, metric), side.system, levels, positions))
        for side, positions in sides
    )
    counts = (theirs - ours).clip(min=0)
    planned = [a.study.plan.seeds_of(at[0]) if at in a.study.levels else 0 for at in levels]
    # Where A has only some of its seeds, their number does not say whether they are B's.
    for row, topic in np.argwhere((ours > 0) & (ours < np.reshape(planned, (-1, 1)))).tolist():
        own, wanted = (
            side.study.answered_seeds(db, metric, side.system, levels[row], int(positions[topic]))
            for side, positions in sides
        )
        counts[row, topic] = len(wanted - own)
    return {level: int(n) for level, n in zip(levels, counts.sum(axis=1), strict=True) if n}
