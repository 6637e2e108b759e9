"""`compare`: any sides against each other. The scorecard, the gate and the rest are its views.

Two sides are tested on the topics that those two share, and their p-values are corrected over one
family: every credit and error metric, in every condition, that the two have in common. Nothing in
that depends on what else is compared or shown, so a gap has the same figures everywhere.

Values are read and tested when they are first asked for, so keep the database open.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from store.connection import Database
from sumcurve.analysis import figures
from sumcurve.analysis.differences import unlike_budgets, unlike_metrics
from sumcurve.analysis.frames import Level, rows_by_key
from sumcurve.analysis.gaps import Gap, corrected, raw_p_values, tested_gaps
from sumcurve.analysis.sides import Side, find_metrics, partners, side_names
from sumcurve.analysis.statistics import ALPHA, Estimates, estimate, fewest_topics
from sumcurve.library.results.study import Study
from sumcurve.metrics.metric import Metric
from sumcurve.noise.registry import ORIGINAL
from summarizers.errors import InputError

CLEAN: Level = (ORIGINAL, 0.0)
RANKED_SHARE = 0.9
_LEAST_SHARED = 0.5
_COLUMNS = "noise level metric field topics a b difference low high p".split()  # noqa: SIM905


def compare(
    db: Database,
    sides: Sequence[Side],
    conditions: Sequence[Level] | None = None,
    metrics: Sequence[str] = (),
    statistic: str | None = None,
) -> "Comparison":
    """By default in every condition and metric that any side has.

    `statistic`, such as recall, stands in for the main one in each metric that has it. These three
    choose what is shown, and change no figure.
    """
    studies = [side.study for side in sides]
    known: dict[str, Metric] = {}
    for study in studies:
        known |= {name: each for name, each in study.plan.metrics.items() if name not in known}
    chosen = {metric.name: metric for metric in find_metrics(known, metrics, statistic)}
    levels = {level for study in studies for level in study.levels}
    noises = list(dict.fromkeys(noise for study in studies for noise, _ in study.levels))
    in_order = sorted(levels, key=lambda level: (noises.index(level[0]), level[1]))
    shown = [level for level in in_order if conditions is None or level in conditions]
    return Comparison(db, list(dict.fromkeys(sides)), shown, chosen, statistic)


class Row(NamedTuple):
    metric: Metric
    statistic: str
    level: Level
    gap: Gap

    @property
    def title(self) -> str:
        return self.metric.title(self.statistic)


class Preference(NamedTuple):
    """Its gap is between 1 and 0 on a topic where A was preferred, and 0 and 1 where B was."""

    by: str
    level: Level
    gap: Gap


class Comparison:
    """A metric is given by its name. Given several levels, a method works on their mean."""

    def __init__(
        self,
        db: Database,
        sides: list[Side],
        conditions: list[Level],
        metrics: dict[str, Metric],
        statistic: str | None,
    ) -> None:
        self.db, self.sides, self.conditions, self.metrics = db, sides, conditions, metrics
        self.names = side_names(sides)
        self.statistics = {name: m.statistic_or_main(statistic) for name, m in metrics.items()}
        self._scores = _Scores(db)
        self._pairs: dict[frozenset[Side], Pair] = {}
        self._places: dict[str, int] = {}

    def only(self, sides: Sequence[Side]) -> "Comparison":
        """Some of its sides. What was read and tested so far is kept."""
        narrowed = copy(self)
        narrowed.sides = list(dict.fromkeys(sides))
        narrowed.names = side_names(narrowed.sides)
        narrowed.conditions = [
            level for level in self.conditions if any(level in s.study.levels for s in sides)
        ]
        return narrowed

    def title(self, metric: str) -> str:
        return self.metrics[metric].title(self.statistics[metric])

    def places(self, metric: str) -> int:
        """The decimals that its numbers are written with."""
        if metric not in self._places:
            values = np.concatenate([self.values(side, metric, CLEAN) for side in self.sides])
            self._places[metric] = figures.places_for(self.metrics[metric], values)
        return self._places[metric]

    def condition_label(self, level: Level) -> str:
        owner = next(side.study for side in self.sides if level in side.study.levels)
        return owner.plan.condition_label(*level)

    def values(self, side: Side, metric: str, *levels: Level) -> np.ndarray:
        """For each of the side's own topics, its value or NaN."""
        return self._scores.values(side, metric, self.statistics[metric], levels)

    def scored(self, side: Side, metric: str, level: Level) -> np.ndarray:
        """For each of the side's own topics, how many of its answers the metric has dealt with."""
        read = partial(side.study.scored, self.db, metric)
        return np.nan_to_num(self._scores.mean(side, ("scored", metric), read, [level]))

    def figure(self, side: Side, name: str, *levels: Level) -> np.ndarray:
        """As `values`, for one of `Study.cell_figures`, which every run has."""

        def read() -> pd.DataFrame:
            return side.study.cell_figures(self.db, name)[name]

        return self._scores.mean(side, ("figure", name), read, levels)

    def sample_spread(self, side: Side, metric: str, level: Level) -> float | None:
        """The standard deviation between the side's samples of one input, if it has several."""
        statistic = self.statistics[metric]
        read = partial(side.study.sample_variance, self.db, metric, statistic)
        variances = self._scores.mean(side, ("variance", metric, statistic), read, [level])
        return None if np.isnan(variances).all() else float(np.sqrt(np.nanmean(variances)))

    def means(self, side: Side, metric: str, levels: Sequence[Level]) -> Estimates:
        """The points of a curve: for each level, the mean over the side's own topics."""
        return estimate(np.array([self.values(side, metric, level) for level in levels]))

    def pair(self, a: Side, b: Side) -> "Pair":
        if a == b:
            raise InputError("A and B are the same. Choose another system, or another run, for B.")
        if (key := frozenset((a, b))) not in self._pairs:
            self._pairs[key] = Pair(self._scores, a, b)
        return self._pairs[key]

    def gap(self, a: Side, b: Side, metric: str, *levels: Level) -> Gap:
        """It has no topics where the two cannot be compared."""
        return self.pair(a, b).gap(a, self.metrics[metric], self.statistics[metric], levels)

    def figure_gap(self, a: Side, b: Side, name: str) -> Gap:
        """In `figure`, over all their conditions. Less is better, as with words and seconds."""
        pair = self.pair(a, b)
        ours, theirs = (self.figure(s, name, *pair.levels)[pair.positions[s]] for s in (a, b))
        return Gap(ours, theirs, -1, *pair.corrected_with_family((ours - theirs)[None]))

    def rows(self, a: Side, b: Side) -> list[Row]:
        """Every gap of these two that has a topic, in the metrics and conditions asked for."""
        rows = (
            Row(metric, self.statistics[name], level, self.gap(a, b, name, level))
            for name, metric in self.metrics.items()
            for level in self.conditions
        )
        return [row for row in rows if row.gap.topics]

    def frame(self, a: Side, b: Side) -> pd.DataFrame:
        """The rows as `sumcurve compare --format json` and `run.compare` give them."""
        if obstacle := self.pair(a, b).obstacle:
            raise InputError(obstacle)
        rows = []
        for metric, statistic, level, gap in self.rows(a, b):
            numbers = gap.topics, gap.mean_a, gap.mean_b, gap.difference, gap.low, gap.high, gap.p
            rows.append((*level, metric.name, statistic, *numbers))
        return pd.DataFrame(rows, columns=_COLUMNS)

    def losses(self, side: Side, metric: str) -> dict[Level, Gap]:
        """The side under each noise (A) against itself on the original (B), as one family."""
        noisy = side.study.levels[1:]
        values = np.array([self.values(side, metric, level) for level in (CLEAN, *noisy)])
        clean = np.broadcast_to(values[0], values[1:].shape)
        gaps = tested_gaps(values[1:], clean, self.metrics[metric].direction)
        return dict(zip(noisy, gaps, strict=True))

    def loss_gaps(self, a: Side, b: Side, metric: str) -> dict[Level, Gap]:
        """What A loses to each noise against what B loses. Better is losing less."""
        pair, statistic = self.pair(a, b), self.statistics[metric]
        noisy, lost = pair.levels[1:], []
        for side in (a, b):
            values = np.array([pair.values(side, metric, statistic, [at]) for at in pair.levels])
            lost.append(self.metrics[metric].direction * (values[:1] - values[1:]))
        p_values = pair.corrected_with_family(lost[0] - lost[1])
        gaps = (Gap(ours, theirs, -1, p) for ours, theirs, p in zip(*lost, p_values, strict=True))
        return dict(zip(noisy, gaps, strict=True))

    def ranking(self, metric: str, *levels: Level) -> "Ranking":
        return Ranking(self, metric, levels)

    def aligned_values(self, side: Side, metric: str, *levels: Level) -> np.ndarray:
        """`values`, for the topics of the largest run. All NaN if the runs are unlike."""
        largest = max(self.sides, key=lambda each: len(each.study.topics))
        values = self.values(side, metric, *levels)
        if side.study is largest.study:
            return values
        pair, aligned = self.pair(largest, side), np.full(len(largest.study.topics), np.nan)
        if metric in pair.metrics:
            aligned[pair.positions[largest]] = values[pair.positions[side]]
        return aligned


def tested_preferences(choices: pd.DataFrame) -> list[Preference]:
    """`choices` has a row for each (by, noise, level) and a column a topic: 1 for A, -1 for B.

    Each voter, the room or a judge, is a family of its own. So a vote changes no other p-value.
    """
    found = []
    for by in dict.fromkeys(by for by, _, _ in choices.index):
        own = choices[choices.index.get_level_values(0) == by]
        values = own.to_numpy(dtype=float)
        gaps = tested_gaps(values.clip(min=0), (-values).clip(min=0))
        found += [Preference(by, key[1:], gap) for key, gap in zip(own.index, gaps, strict=True)]
    return [preference for preference in found if preference.gap.topics]


class Pair:
    """What two sides have in common, and their family of tests. Their order does not matter."""

    def __init__(self, scores: "_Scores", a: Side, b: Side) -> None:
        # Resampling depends on the topics' order, so that must not depend on which side is A.
        self.sides = newer, older = sorted((a, b), key=lambda side: side.age_order, reverse=True)
        self._scores, self._p_values = scores, cache(self._p_values_of)
        theirs = scores.partners(newer.study, older.study)
        self.positions = {newer: np.flatnonzero(theirs >= 0), older: theirs[theirs >= 0]}
        """Where each side's study has the shared topics."""
        self.topics = len(self.positions[newer])
        self.levels = [level for level in newer.study.levels if level in older.study.levels]
        self.unlike = unlike_metrics(older.study, newer.study)
        """The metrics that cannot be compared, each with the reason."""
        self.obstacle = self._obstacle()
        """Why nothing can be compared, if that is so."""
        alike = {n: m for n, m in newer.study.plan.metrics.items() if n not in self.unlike}
        self.metrics = {} if self.obstacle else alike

    def topic_names(self, side: Side) -> list[str]:
        """The side's ids for the shared topics, in the order of a gap's values."""
        return [side.study.topics[position] for position in self.positions[side].tolist()]

    def values(
        self, side: Side, metric: str, statistic: str, levels: Sequence[Level]
    ) -> np.ndarray:
        if metric not in self.metrics:
            return np.full(self.topics, np.nan)
        return self._scores.values(side, metric, statistic, levels)[self.positions[side]]

    def gap(self, a: Side, metric: Metric, statistic: str, levels: Sequence[Level]) -> Gap:
        """Of `a` against the other side."""
        name, b = metric.name, self.sides[1] if a == self.sides[0] else self.sides[0]
        ours, theirs = (self.values(side, name, statistic, levels) for side in (a, b))
        if name not in self.metrics or not set(levels) <= set(self.levels):
            p = 1.0
        elif len(levels) > 1:
            (p,) = self.corrected_with_family((ours - theirs)[None])
        else:
            p = self._p_values(name, statistic)[self.levels.index(levels[0])]
        return Gap(ours, theirs, metric.direction, p)

    def family(self, a: Side) -> list[Row]:
        """Every credit and error metric in every condition, for `a` against the other side."""
        rows = (
            Row(metric, statistic, level, self.gap(a, metric, statistic, [level]))
            for metric, statistic in ((self.metrics[name], each) for name, each in self._family)
            for level in self.levels
        )
        return [row for row in rows if row.gap.topics]

    def worse(self, a: Side) -> list[Row]:
        """The rows of the family in which `a` is significantly worse."""
        sign = 1 if a == self.sides[0] else -1
        p_values = corrected(self._family_p_values.ravel()).reshape(self._family_p_values.shape)
        rows = []
        for number, column in np.argwhere((p_values < ALPHA) & (sign * self._family_gains < 0)):
            (name, statistic), level = self._family[number], self.levels[column]
            gap = self.gap(a, self.metrics[name], statistic, [level])
            rows.append(Row(self.metrics[name], statistic, level, gap))
        return rows

    def corrected_with_family(self, differences: np.ndarray) -> list[float]:
        """The p-values of rows that are not in the family, corrected as if they had joined it."""
        together = np.append(self._family_p_values, raw_p_values(differences))
        return corrected(together)[self._family_p_values.size :].tolist()

    @property
    def tests(self) -> int:
        """The size of the family, which counts only the rows in which some topic differs."""
        return int((~np.isnan(self._family_p_values)).sum())

    @property
    def fewest_topics(self) -> int:
        """On fewer, even a loss on every topic would not be significant."""
        return fewest_topics(max(self.tests, 1))

    @cached_property
    def _family(self) -> list[tuple[str, str]]:
        return [(n, m.main_statistic) for n, m in self.metrics.items() if m.role != "cost"]

    @property
    def _family_p_values(self) -> np.ndarray:
        """Not yet corrected. A row for each metric of the family, and a column a level."""
        return self._family_tests[0]

    @property
    def _family_gains(self) -> np.ndarray:
        """In the same shape: by how much the newer side is better, summed over the topics."""
        return self._family_tests[1]

    @cached_property
    def _family_tests(self) -> tuple[np.ndarray, np.ndarray]:
        shape = len(self._family), len(self.levels)
        gains = np.empty((*shape, self.topics))
        for rows, (name, statistic) in zip(gains, self._family, strict=True):
            for row, level in zip(rows, self.levels, strict=True):
                row[:] = self.metrics[name].direction * self._differences(name, statistic, [level])
        p_values = raw_p_values(gains.reshape(shape[0] * shape[1], self.topics))
        return p_values.reshape(shape), np.nansum(gains, axis=2)

    def _p_values_of(self, metric: str, statistic: str) -> list[float]:
        """For each level."""
        if (metric, statistic) not in self._family:
            rows = [self._differences(metric, statistic, [level]) for level in self.levels]
            return self.corrected_with_family(np.array(rows))
        family = corrected(self._family_p_values.ravel()).reshape(self._family_p_values.shape)
        return family[self._family.index((metric, statistic))].tolist()

    def _differences(self, metric: str, statistic: str, levels: Sequence[Level]) -> np.ndarray:
        ours, theirs = (self.values(side, metric, statistic, levels) for side in self.sides)
        return ours - theirs

    def _obstacle(self) -> str | None:
        newer, older = (side.study for side in self.sides)
        reason = unlike_budgets(older, newer)
        if not reason and not self.topics:
            reason = "They have no topic with the same documents and references."
        if not reason and self.unlike.keys() >= newer.plan.metrics.keys():
            reason = " ".join(["They have no metric in common.", *self.unlike.values()])
        return f"These runs are not tested against each other. {reason}" if reason else None


@dataclass(frozen=True)
class Ranking:
    """The sides in order, by one metric in one condition.

    They are ordered on the topics that all the ranked ones have, so that failing on a hard topic
    does not lift a side. Whether two of them differ is their gap's verdict, as everywhere.
    """

    comparison: Comparison
    metric: str
    levels: tuple[Level, ...]

    @cached_property
    def means(self) -> dict[Side, float]:
        """Best first. Oracles are left out, and so are sides with too few topics."""
        direction = self.comparison.metrics[self.metric].direction
        means = {side: float(row[self._shared].mean()) for side, row in self._ranked.items()}
        return dict(sorted(means.items(), key=lambda item: -direction * round(item[1], 10)))

    @property
    def order(self) -> list[Side]:
        return list(self.means)

    @property
    def best(self) -> Side | None:
        return next(iter(self.means), None)

    @property
    def topics(self) -> int:
        return int(self._shared.sum())

    @cached_property
    def tied(self) -> list[Side]:
        """The best, and every side that cannot be told from it. Alone, it beat all the others."""
        best, *others = self.order or [None]
        if best is None:
            return []
        return [best, *(side for side in others if not self.gap(best, side).is_significant)]

    @property
    def unranked(self) -> list[Side]:
        sides = self.comparison.sides
        return [side for side in sides if side not in self.means and not side.is_oracle]

    def gap(self, a: Side, b: Side) -> Gap:
        return self.comparison.gap(a, b, self.metric, *self.levels)

    @cached_property
    def _shared(self) -> np.ndarray:
        if not self._ranked:
            return np.zeros(0, dtype=bool)
        return ~np.isnan(list(self._ranked.values())).any(axis=0)

    @cached_property
    def _ranked(self) -> dict[Side, np.ndarray]:
        """The sides with nearly as many topics as the most complete one, and enough in common."""
        rows = {
            side: self.comparison.aligned_values(side, self.metric, *self.levels)
            for side in self.comparison.sides
            if not side.is_oracle
        }
        present = {side: ~np.isnan(row) for side, row in rows.items()}
        topics = {side: int(row.sum()) for side, row in present.items()}
        most = max(topics.values(), default=0)
        kept = [side for side, count in topics.items() if count and count >= RANKED_SHARE * most]
        while kept and np.all([present[s] for s in kept], axis=0).sum() < _LEAST_SHARED * most:
            kept.remove(min(reversed(kept), key=topics.__getitem__))
        return {side: rows[side] for side in kept}


class _Scores:
    """Reads each frame of a run, and matches each two runs' topics, only once."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._frames: dict[tuple, dict[tuple, np.ndarray]] = {}
        self._partners: dict[tuple[int, int], np.ndarray] = {}

    def partners(self, ours: Study, theirs: Study) -> np.ndarray:
        if (key := (ours.run.id, theirs.run.id)) not in self._partners:
            self._partners[key] = partners(self._db, ours, theirs)
        return self._partners[key]

    def values(
        self, side: Side, metric: str, statistic: str, levels: Sequence[Level]
    ) -> np.ndarray:
        own = side.study.plan.metrics.get(metric)
        if own is None or statistic not in own.statistics:
            return np.full(len(side.study.topics), np.nan)
        read = partial(side.study.scores, self._db, metric, statistic)
        return self.mean(side, ("scores", metric, statistic), read, levels)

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
        return np.mean([np.mean(rows, axis=0) for rows in by_noise.values()], axis=0)
