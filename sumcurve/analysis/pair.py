"""Two sides, tested on the topics that those two share.

Their p-values are corrected over one family: every credit and error metric, in every condition,
that the two have in common. Nothing in that depends on what else is compared or shown, so a gap
has the same figures everywhere.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd

from store.connection import Database
from sumcurve.analysis.differences import unlike_budgets, unlike_metrics
from sumcurve.analysis.frames import Level, row_sums, rows_by_key
from sumcurve.analysis.gaps import Gap, corrected, raw_p_values
from sumcurve.analysis.sides import Side, partners
from sumcurve.analysis.statistics import ALPHA, fewest_topics
from sumcurve.library.results.study import Study
from sumcurve.metrics.metric import Metric

T = TypeVar("T")
ANSWERED, STABILITY, COVERAGE, FACTS = "answered", "stability", "coverage", "facts"


def measures_content(metric: Metric) -> bool:
    """A fixed sentence is always answered, perfectly stable and free of errors. These see that."""
    return metric.role == "credit" and metric.name not in (ANSWERED, STABILITY)


def content_metrics(metrics: Mapping[str, Metric]) -> list[Metric]:
    """The one to rank by comes first. `coverage` guesses at what `facts` is told, so it is last."""
    found = [metric for metric in metrics.values() if measures_content(metric)]
    return sorted(found, key=lambda metric: metric.name == COVERAGE and FACTS in metrics)


class Row(NamedTuple):
    metric: Metric
    statistic: str
    level: Level
    gap: Gap

    @property
    def title(self) -> str:
        return self.metric.title(self.statistic)


class _Tests(NamedTuple):
    """A family's: each has a row for each metric, and a column for each level."""

    raw: np.ndarray
    corrected: np.ndarray
    """The p-values, before and after the correction."""
    gains: np.ndarray
    """By how much the newer side is better, summed over the topics."""


class Scores:
    """Reads each frame of a run, and matches each two runs' topics, only once."""

    def __init__(self, db: Database) -> None:
        self.db = db
        self._frames: dict[tuple, dict[tuple, np.ndarray]] = {}
        self._partners: dict[tuple[int, int], np.ndarray] = {}
        self._matrices: dict[tuple, np.ndarray] = {}

    def partners(self, ours: Study, theirs: Study) -> np.ndarray:
        if (key := (ours.run.id, theirs.run.id)) not in self._partners:
            self._partners[key] = partners(self.db, ours, theirs)
        return self._partners[key]

    def values(
        self, side: Side, metric: str, statistic: str, levels: Sequence[Level]
    ) -> np.ndarray:
        own = side.study.plan.metrics.get(metric)
        if own is None or statistic not in own.statistics:
            return np.full(len(side.study.topics), np.nan)
        read = partial(side.study.scores, self.db, metric, statistic)
        return self.mean(side, ("scores", metric, statistic), read, levels)

    def matrix(
        self, side: Side, metric: str, statistic: str, levels: Sequence[Level]
    ) -> np.ndarray:
        """`values`, with a row for each level. It is shared, so do not change it."""
        if (key := (side, metric, statistic, *levels)) not in self._matrices:
            rows = [self.values(side, metric, statistic, [level]) for level in levels]
            self._matrices[key] = np.array(rows).reshape(len(levels), len(side.study.topics))
        return self._matrices[key]

    def figure(self, side: Side, name: str, levels: Sequence[Level]) -> np.ndarray:
        """As `values`, for one of `Study.cell_figures`, which every run has."""

        def read() -> pd.DataFrame:
            return side.study.cell_figures(self.db, name)[name]

        return self.mean(side, ("figure", name), read, levels)

    def mean(
        self, side: Side, name: tuple, read: Callable[[], pd.DataFrame], levels: Sequence[Level]
    ) -> np.ndarray:
        """The side's row of the frame, or its mean over several levels.

        Each noise weighs the same in that. A topic that lacks a level is left out, since the levels
        that it has would flatter it.
        """
        if (key := (side.study.run.id, *name)) not in self._frames:
            self._frames[key] = rows_by_key(read())
        by_noise = defaultdict(list)
        for level in levels:
            row = self._frames[key].get((side.system, *level))
            if row is None:
                return np.full(len(side.study.topics), np.nan)
            if len(levels) == 1:
                return row
            by_noise[level[0]].append(row)
        return np.asarray(sum(sum(rows) / len(rows) for rows in by_noise.values()) / len(by_noise))


class Pair:
    """What two sides have in common, and their family of tests. Their order does not matter."""

    def __init__(self, scores: Scores, a: Side, b: Side) -> None:
        # Resampling depends on the topics' order, so that must not depend on which side is A.
        self.sides = newer, older = sorted((a, b), key=lambda side: side.age_order, reverse=True)
        self.scores, self._p_values = scores, cache(self._p_values_of)
        self._gaps: dict[tuple, Gap] = {}
        theirs = scores.partners(newer.study, older.study)
        self.positions = {newer: np.flatnonzero(theirs >= 0), older: theirs[theirs >= 0]}
        """Where each side's study has the shared topics."""
        self.topics = len(self.positions[newer])
        self._is_aligned = np.array_equal(theirs, np.arange(len(older.study.topics)))
        self.levels = [level for level in newer.study.levels if level in older.study.levels]
        self.unlike = unlike_metrics(older.study, newer.study)
        """The metrics that cannot be compared, each with the reason."""
        self.obstacle = self._obstacle()
        """Why nothing can be compared, if that is so."""
        alike = {n: m for n, m in newer.study.plan.metrics.items() if n not in self.unlike}
        self.metrics = {} if self.obstacle else alike

    @property
    def changed_metrics(self) -> list[str]:
        """Both runs have them, but in other versions or with other settings."""
        return [n for n in self.unlike if all(n in s.study.plan.metrics for s in self.sides)]

    def remembered(self, key: tuple, make: Callable[[], T]) -> T:
        """As `Study.remembered`, for two sides of one run."""
        newer, older = self.sides
        if newer.study is not older.study:
            return make()
        return newer.study.remembered((newer.system, older.system, *key), make)

    def other(self, side: Side) -> Side:
        return self.sides[1] if side == self.sides[0] else self.sides[0]

    def topic_names(self, side: Side) -> list[str]:
        """The side's ids for the shared topics, in the order of a gap's values."""
        return [side.study.topics[position] for position in self.positions[side].tolist()]

    def values(
        self, side: Side, metric: str, statistic: str, levels: Sequence[Level]
    ) -> np.ndarray:
        if metric not in self.metrics:
            return np.full(self.topics, np.nan)
        return self.shared(side, self.scores.values(side, metric, statistic, levels))

    def matrix(
        self, side: Side, metric: str, statistic: str, levels: Sequence[Level]
    ) -> np.ndarray:
        return self.shared(side, self.scores.matrix(side, metric, statistic, levels))

    def shared(self, side: Side, values: np.ndarray) -> np.ndarray:
        """Of values for each of the side's own topics, those for the shared ones."""
        return values if self._is_aligned else values[..., self.positions[side]]

    def more_answers(self, side: Side) -> int:
        """1 if it has more seeds and samples for a topic than the other, and -1 if fewer."""
        return int(np.sign(self._answers[side] - self._answers[self.other(side)]))

    def gap(self, a: Side, metric: Metric, statistic: str, levels: Sequence[Level]) -> Gap:
        """Of `a` against the other side."""
        if (key := (a, metric.name, statistic, *levels)) not in self._gaps:
            self._gaps[key] = self._gap(a, metric, statistic, levels)
        return self._gaps[key]

    def _gap(self, a: Side, metric: Metric, statistic: str, levels: Sequence[Level]) -> Gap:
        name, b = metric.name, self.other(a)
        ours, theirs = (self.values(side, name, statistic, levels) for side in (a, b))
        if name not in self.metrics or not set(levels) <= set(self.levels):
            p = 1.0
        elif len(levels) > 1:
            (p,) = self.corrected_with_family((ours - theirs)[None])
        else:
            p = self._p_values(name, statistic)[self.levels.index(levels[0])]
        return Gap(ours, theirs, metric.direction, p)

    def is_significant(self, metric: Metric, statistic: str, levels: Sequence[Level]) -> bool:
        """As the gap's own, but it tests the family only if that could change the answer."""
        newer, older = (self.values(side, metric.name, statistic, levels) for side in self.sides)
        (p,) = raw_p_values((newer - older)[None])
        if not p < ALPHA:
            return False
        most_tests = (len(self._family) + 1) * len(self.levels) + 1
        return (
            p * most_tests < ALPHA or self.gap(self.sides[0], metric, statistic, levels).p < ALPHA
        )

    def family(self, a: Side) -> list[Row]:
        """Every credit and error metric in every condition, for `a` against the other side."""
        rows = (
            Row(metric, statistic, level, self.gap(a, metric, statistic, [level]))
            for metric, statistic in ((self.metrics[name], each) for name, each in self._family)
            for level in self.levels
        )
        return [row for row in rows if row.gap.topics]

    def worse(self, a: Side) -> Iterator[Row]:
        """The rows of the family in which `a` is significantly worse."""
        sign, tests = 1 if a == self.sides[0] else -1, self._family_tests
        for number, column in np.argwhere((tests.corrected < ALPHA) & (sign * tests.gains < 0)):
            (name, statistic), level = self._family[number], self.levels[column]
            gap = self.gap(a, self.metrics[name], statistic, [level])
            yield Row(self.metrics[name], statistic, level, gap)

    def corrected_with_family(self, differences: np.ndarray) -> list[float]:
        """The p-values of rows that are not in the family, corrected as if they had joined it."""
        family = self._family_tests.raw
        return corrected(np.append(family, raw_p_values(differences)))[family.size :].tolist()

    @property
    def tests(self) -> int:
        """The size of the family, which counts only the rows in which some topic differs."""
        return int((~np.isnan(self._family_tests.raw)).sum())

    @property
    def fewest_topics(self) -> int:
        """On fewer, even a loss on every topic would not be significant."""
        return fewest_topics(max(self.tests, 1))

    @cached_property
    def _family(self) -> list[tuple[str, str]]:
        return [(n, m.main_statistic) for n, m in self.metrics.items() if m.role != "cost"]

    @cached_property
    def _family_tests(self) -> _Tests:
        return self.remembered(("family",), self._test_family)

    def _test_family(self) -> _Tests:
        raw, gains = np.empty((2, len(self._family), len(self.levels)))
        for number, (name, statistic) in enumerate(self._family):
            differences = self._differences(name, statistic)
            raw[number] = raw_p_values(differences)
            gains[number] = self.metrics[name].direction * row_sums(differences)
        return _Tests(raw, corrected(raw.ravel()).reshape(raw.shape), gains)

    @cached_property
    def _answers(self) -> dict[Side, int]:
        return {side: sum(map(side.answers_at, self.levels)) for side in self.sides}

    def _p_values_of(self, metric: str, statistic: str) -> list[float]:
        """For each level."""
        if (metric, statistic) not in self._family:
            return self.corrected_with_family(self._differences(metric, statistic))
        return self._family_tests.corrected[self._family.index((metric, statistic))].tolist()

    def _differences(self, metric: str, statistic: str) -> np.ndarray:
        newer, older = (self.matrix(side, metric, statistic, self.levels) for side in self.sides)
        return newer - older

    def _obstacle(self) -> str | None:
        newer, older = (side.study for side in self.sides)
        reason = unlike_budgets(older, newer)
        if not reason and not self.topics:
            reason = "They have no topic with the same documents and references."
        if not reason and self.unlike.keys() >= newer.plan.metrics.keys():
            reason = " ".join(["They have no metric in common.", *self.unlike.values()])
        return f"These runs are not tested against each other. {reason}" if reason else None
