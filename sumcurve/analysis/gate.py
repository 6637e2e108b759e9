"""The gate: whether A may replace B. It passes only where it could have failed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import stdtrit

from sumcurve.analysis.compare import Comparison, Pair, Preference, Row
from sumcurve.analysis.frames import Level
from sumcurve.analysis.gaps import Gap, Verdict, raw_p_values
from sumcurve.analysis.sides import Side
from sumcurve.analysis.statistics import ALPHA, POWER, TIE
from summarizers.errors import InputError


@dataclass(frozen=True)
class Gate:
    comparison: Comparison
    a: Side
    b: Side
    margin: float = 0.0
    """A loss to accept, in each metric's own units."""
    has_named_metrics: bool = False
    """The user asked for them. Then costs count too, and none may be left out."""
    preferences: Sequence[Preference] = ()
    failed_judge: str = ""
    """A judge that was asked to vote, and did not do so on every topic."""

    def __post_init__(self) -> None:
        if not 0 <= self.margin < math.inf:
            raise InputError(
                f"The margin is a loss that you accept, from 0 up, not {self.margin:g}."
            )
        if self.pair.obstacle:
            raise InputError(self.pair.obstacle)
        for name, reason in self.pair.unlike.items():
            if self.has_named_metrics and name in self.comparison.metrics:
                raise InputError(f"These runs are not tested against each other. {reason}")
        if not self.levels:
            raise InputError("These runs do not both have the levels that were asked for.")

    @property
    def pair(self) -> Pair:
        return self.comparison.pair(self.a, self.b)

    @property
    def fails(self) -> bool:
        return bool(self.regressions or self.lost_votes or self.lacking or self.without_values)

    @property
    def is_too_small(self) -> bool:
        """On so few topics, even a loss on every one would not be significant."""
        return self.topics < self.pair.fewest_topics

    @property
    def passes(self) -> bool:
        return not self.fails and not self.is_too_small

    @property
    def topics(self) -> int:
        return max((row.gap.topics for row in self.rows), default=0)

    @cached_property
    def metrics(self) -> list[str]:
        return [
            name
            for name, metric in self.comparison.metrics.items()
            if name in self.pair.metrics and (metric.role != "cost" or self.has_named_metrics)
        ]

    @cached_property
    def levels(self) -> list[Level]:
        """A level that one of the runs never planned is not compared, and is no fault."""
        return [level for level in self.comparison.conditions if level in self.pair.levels]

    @cached_property
    def rows(self) -> list[Row]:
        rows = self.comparison.rows(self.a, self.b)
        return [row for row in rows if row.metric.name in self.metrics]

    @cached_property
    def regressions(self) -> list[Row]:
        tests = max(self.pair.tests, len(self.levels))
        return [row for row in self.rows if is_regression(row.gap, self.margin, tests)]

    @property
    def lost_votes(self) -> list[Preference]:
        return [each for each in self.preferences if each.gap.verdict is Verdict.WORSE]

    @cached_property
    def lacking(self) -> dict[str, dict[Level, int]]:
        """For each metric and level, how many results A should have, B has, and A has not."""
        found = {name: self._lacking(name) for name in self.metrics}
        return {name: levels for name, levels in found.items() if levels}

    @cached_property
    def without_values(self) -> list[str]:
        """The metrics that could not have failed A: they have no value, or failed too often."""
        found = []
        for name in self.metrics:
            topics = max((r.gap.topics for r in self.rows if r.metric.name == name), default=0)
            is_thin = topics < min(self.pair.fewest_topics, self.topics)
            if not topics or (is_thin and self._has_failed_values(name)):
                found.append(name)
        return [*found, self.failed_judge] if self.failed_judge else found

    @cached_property
    def missable(self) -> dict[str, float]:
        """For each metric, the loss that could have been missed where the test is least sensitive.

        It is NaN where the two differ by the same on every topic, since that shows no spread.
        """
        losses: dict[str, float] = {}
        for row in self.rows:
            loss = self.margin + missable_loss(row.gap, self.pair.tests, self.pair.fewest_topics)
            losses[row.metric.name] = float(np.fmax(losses.get(row.metric.name, math.nan), loss))
        return losses

    def _lacking(self, metric: str) -> dict[Level, int]:
        db, found = self.comparison.db, {}
        for level in self.levels:
            ours, theirs = (self._scored(side, metric, level) for side in (self.a, self.b))
            planned = self._planned(level)
            count = int(np.minimum(theirs, planned)[ours == 0].sum())
            # Where A has only some of its seeds, their number does not say whether they are B's.
            for topic in np.flatnonzero((ours > 0) & (ours < planned)).tolist():
                own, wanted = (
                    side.study.scored_cells(
                        db, metric, side.system, level, int(self.pair.positions[side][topic])
                    )
                    for side in (self.a, self.b)
                )
                count += min(len(wanted - own), planned - len(own))
            if count:
                found[level] = count
        return found

    def _has_failed_values(self, metric: str) -> bool:
        for level in self.levels:
            made = self.comparison.figure(self.a, "scored", level)
            if (self.comparison.scored(self.a, metric, level) < made).any():
                return True
        return False

    def _planned(self, level: Level) -> int:
        plan = self.a.study.plan
        return plan.seeds_of(level[0]) * plan.samples_of(self.a.system)

    def _scored(self, side: Side, metric: str, level: Level) -> np.ndarray:
        return self.comparison.scored(side, metric, level)[self.pair.positions[side]]


def is_regression(gap: Gap, margin: float, tests: int) -> bool:
    """Worse, and with a margin still significantly worse once that is added to every topic."""
    if gap.verdict is not Verdict.WORSE or not margin:
        return gap.verdict is Verdict.WORSE
    gains = gap.gains + margin
    return bool(gains.sum() < 0 and raw_p_values(gains[None])[0] * tests < ALPHA)


def missable_loss(gap: Gap, tests: int, fewest_topics: int) -> float:
    """The mean loss that is caught with the chance `POWER`, by Student's t.

    It is infinite on fewer than `fewest_topics`, and NaN where the topics show no spread.
    """
    if gap.topics < fewest_topics:
        return math.inf
    error, freedom = gap.gains.std(ddof=1) / math.sqrt(gap.topics), gap.topics - 1
    deviations = stdtrit(freedom, 1 - ALPHA / max(tests, 1) / 2) + stdtrit(freedom, POWER)
    return float(deviations * error) if error > TIE else math.nan
