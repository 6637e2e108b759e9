"""`compare`: any sides against each other. The scorecard, the gate and the rest are its views.

Each two sides are a `Pair`, which tests them. Values are read and tested when they are first asked
for, so keep the database open.
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from store.connection import Database
from sumcurve.analysis import figures
from sumcurve.analysis.faults import Fault, fault_sizes
from sumcurve.analysis.frames import CLEAN, Level
from sumcurve.analysis.gaps import Gap, tested_gaps
from sumcurve.analysis.pair import Pair, Row, Scores
from sumcurve.analysis.sides import Side, find_metrics, side_names
from sumcurve.analysis.statistics import Estimates, estimate
from sumcurve.metrics.metric import Metric
from summarizers.errors import InputError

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
        self.names, self.statistic = side_names(sides), statistic
        self.statistics = {name: m.statistic_or_main(statistic) for name, m in metrics.items()}
        self._scores = Scores(db)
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
        return self._scores.figure(side, name, levels)

    def fault_sizes(self, side: Side, fault: Fault, levels: Sequence[Level]) -> np.ndarray:
        return fault_sizes(self._scores, side, fault, levels)

    def sample_spread(self, side: Side, metric: str, level: Level) -> float | None:
        """The standard deviation between the side's samples of one input, if it has several."""
        statistic = self.statistics[metric]
        read = partial(side.study.sample_variance, self.db, metric, statistic)
        variances = self._scores.mean(side, ("variance", metric, statistic), read, [level])
        return None if np.isnan(variances).all() else float(np.sqrt(np.nanmean(variances)))

    def means(self, side: Side, metric: str, levels: Sequence[Level]) -> Estimates:
        """The points of a curve: for each level, the mean over the side's own topics."""
        return estimate(np.array([self.values(side, metric, level) for level in levels]))

    def pair(self, a: Side, b: Side) -> Pair:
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
        ours, theirs = (pair.shared(s, self.figure(s, name, *pair.levels)) for s in (a, b))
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
        if metric not in pair.metrics:
            return {}
        noisy, lost = pair.levels[1:], []
        for side in (a, b):
            values = pair.matrix(side, metric, statistic, pair.levels)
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
        if not self.order:
            return []
        best, *others = self.order
        comparison = self.comparison
        test = comparison.metrics[self.metric], comparison.statistics[self.metric], self.levels
        return [best, *(s for s in others if not comparison.pair(best, s).is_significant(*test))]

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
        return ~np.isnan(np.sum(list(self._ranked.values()), axis=0))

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
        # A run that planned fewer topics has not failed on the others.
        wanted = {side: RANKED_SHARE * min(most, len(side.study.topics)) for side in rows}
        kept = [side for side, count in topics.items() if count and count >= wanted[side]]
        while kept and np.all([present[s] for s in kept], axis=0).sum() < _LEAST_SHARED * most:
            kept.remove(min(reversed(kept), key=topics.__getitem__))
        return {side: rows[side] for side in kept}
