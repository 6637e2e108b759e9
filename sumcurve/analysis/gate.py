"""The gate: whether A may replace B. It passes only where it could have failed."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import stdtrit

from sumcurve.analysis.compare import Comparison, Preference
from sumcurve.analysis.faults import (
    BLOAT,
    FAR_LESS,
    INVENTION,
    FaultCount,
    fault_count,
    fault_counts,
)
from sumcurve.analysis.frames import CLEAN, Level
from sumcurve.analysis.gaps import Gap, Verdict, raw_p_values
from sumcurve.analysis.pair import COVERAGE, FACTS, STABILITY, Pair, Row, content_metrics
from sumcurve.analysis.sides import Side
from sumcurve.analysis.statistics import ALPHA, POWER, TIE, fewest_topics
from sumcurve.metrics.metric import Metric
from summarizers.errors import InputError

# A system does best in these by ignoring its input.
_REWARD_SAYING_NOTHING = (STABILITY, "unsupported", "injected")
EXCUSABLE = COVERAGE, *_REWARD_SAYING_NOTHING


@dataclass(frozen=True)
class Gate:
    comparison: Comparison
    a: Side
    b: Side
    margin: float = 0.0
    """A loss to accept, in each metric's own units."""
    has_named_metrics: bool = False
    """The user asked for them. Then costs count too, and none is left out or excused."""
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
        is_worse = self.regressions or self.faults or self.lost_votes
        return bool(is_worse or self.lacking or self.without_values)

    @property
    def is_too_small(self) -> bool:
        """On so few topics, even a loss on every one would not be significant."""
        return self.topics < self.fewest_topics

    @property
    def fewest_topics(self) -> int:
        return fewest_topics(max(self.tests, 1))

    @cached_property
    def tests(self) -> int:
        """How many a p is corrected for. A cost or another field joins the pair's family."""
        joining = [0]
        for name in self.metrics:
            metric, statistic = self.comparison.metrics[name], self.comparison.statistics[name]
            if metric.role == "cost" or statistic != metric.main_statistic:
                gaps = (self.pair.gap(self.a, metric, statistic, [at]) for at in self.pair.levels)
                joining.append(sum(gap.ties < gap.topics for gap in gaps))
        return self.pair.tests + max(joining)

    @property
    def passes(self) -> bool:
        return not (self.fails or self.is_too_small or self.changed_metrics)

    @property
    def topics(self) -> int:
        return max((row.gap.topics for row in self.rows), default=0)

    @property
    def changed_metrics(self) -> list[str]:
        """They cannot be tested, and a pass without them would hide a loss in them."""
        shown = self.comparison.metrics
        return [n for n in self.pair.changed_metrics if n in shown and shown[n].role != "cost"]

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
        rows = [row for row in self.rows if is_regression(row.gap, self.margin, self.tests)]
        return rows if self.has_named_metrics else unexcused(self.pair, self.a, rows)

    @cached_property
    def excused(self) -> list[Row]:
        """A is worse in these, but B is the poorer summary."""
        worse = [row for row in self.rows if row.gap.verdict is Verdict.WORSE]
        counted = worse if self.has_named_metrics else unexcused(self.pair, self.a, worse)
        return [row for row in worse if row not in counted]

    @cached_property
    def fault_counts(self) -> list[FaultCount]:
        counts = fault_counts(self.pair, self.a, self.levels)
        return [c for c in counts if c.fault.metric in self.metrics or not self.has_named_metrics]

    @property
    def faults(self) -> list[FaultCount]:
        """Those that A has in clearly more topics than B."""
        return [
            count
            for count in self.fault_counts
            if count.verdict is Verdict.WORSE and not self._is_accepted(count.fault.metric)
        ]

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
        found = [name for name in self.metrics if self._is_silent(name)]
        return [*found, self.failed_judge] if self.failed_judge else found

    @cached_property
    def missable(self) -> dict[str, float]:
        """For each metric, the loss that could have been missed where the test is least sensitive.

        It is NaN where the two differ by the same on every topic, since that shows no spread.
        """
        losses: dict[str, float] = {}
        for row in self.rows:
            loss = self.margin + missable_loss(row.gap, self.tests)
            losses[row.metric.name] = float(np.fmax(losses.get(row.metric.name, math.nan), loss))
        return losses

    def _is_accepted(self, metric: str) -> bool:
        """Whether the margin covers the metric's mean loss in every condition."""
        losses = [-row.gap.gains.mean() for row in self.rows if row.metric.name == metric]
        return bool(self.margin and losses and max(losses) <= self.margin)

    def _lacking(self, metric: str) -> dict[Level, int]:
        db, found = self.comparison.db, {}
        for level in self.levels:
            ours, theirs = (self._scored(side, metric, level) for side in (self.a, self.b))
            planned = self.a.answers_at(level)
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

    def _is_silent(self, metric: str) -> bool:
        """Not if it merely does not apply: to these conditions, or to a side with no summary."""
        topics = max((row.gap.topics for row in self.rows if row.metric.name == metric), default=0)
        if topics and topics >= min(self.fewest_topics, self.topics):
            return False
        sides = self.a, self.b
        if any(self._has_failed_values(side, metric) for side in sides):
            return True
        if topics:
            return False
        return self.has_named_metrics or any(self._is_unmeasured(side, metric) for side in sides)

    def _has_failed_values(self, side: Side, metric: str) -> bool:
        comparison = self.comparison
        return any(
            (comparison.scored(side, metric, at) < comparison.figure(side, "scored", at)).any()
            for at in self.levels
        )

    def _is_unmeasured(self, side: Side, metric: str) -> bool:
        """It wrote summaries, and the metric has a value for none of them."""
        levels = side.study.levels
        has_written = all((self.comparison.figure(side, "words", at) > 0).any() for at in levels)
        values = [self.comparison.values(side, metric, at) for at in levels]
        return has_written and bool(np.isnan(values).all())

    def _scored(self, side: Side, metric: str, level: Level) -> np.ndarray:
        return self.pair.shared(side, self.comparison.scored(side, metric, level))


def unexcused(pair: Pair, a: Side, worse: Sequence[Row]) -> list[Row]:
    """Of the rows in which `a` is worse, those that count against it.

    A system that says nothing never changes and never mishears, and must not keep a real one out.
    Nor must `coverage` keep out one that has more of the facts that the team listed.
    """
    if not any(row.metric.name in EXCUSABLE for row in worse):
        return list(worse)
    content = content_metrics(pair.metrics)

    def gains(metrics: Sequence[Metric], level: Level) -> Iterator[Gap]:
        gaps = (pair.gap(a, metric, metric.main_statistic, [level]) for metric in metrics)
        return (gap for gap in gaps if gap.verdict is Verdict.BETTER)

    rival_is_no_summary = fault_count(pair, a, BLOAT, [CLEAN]).verdict is Verdict.BETTER or any(
        0 <= gap.mean_b < FAR_LESS * gap.mean_a for gap in gains(content[:1], CLEAN)
    )

    def is_excused(row: Row) -> bool:
        if row.metric.name == COVERAGE:
            facts = [metric for metric in content if metric.name == FACTS]
            return any(gains(facts, row.level)) or any(gains(facts, CLEAN))
        if row.metric.name == STABILITY:
            return rival_is_no_summary or any(gains(content, row.level))
        if row.metric.name == INVENTION.metric:
            # Only what came from the input is excused. In an old run the two are not told apart.
            invented = pair.gap(a, row.metric, INVENTION.statistic, [row.level])
            is_misheard = invented.topics > 0 and invented.verdict is not Verdict.WORSE
            return rival_is_no_summary and is_misheard
        return rival_is_no_summary and row.metric.name in _REWARD_SAYING_NOTHING

    return [row for row in worse if not is_excused(row)]


def is_regression(gap: Gap, margin: float, tests: int) -> bool:
    """Worse, and with a margin still significantly worse once that is added to every topic."""
    if gap.verdict is not Verdict.WORSE or not margin:
        return gap.verdict is Verdict.WORSE
    gains = gap.gains + margin
    return bool(gains.sum() < 0 and raw_p_values(gains[None])[0] * tests < ALPHA)


def missable_loss(gap: Gap, tests: int) -> float:
    """The mean loss that Student's t catches with the chance `POWER`.

    On a dozen topics the permutation test catches it less often, so no page promises that chance.
    It is infinite where the topics are too few for the test, and NaN where they show no spread.
    """
    if gap.topics < fewest_topics(max(tests, 1)):
        return math.inf
    error, freedom = gap.gains.std(ddof=1) / math.sqrt(gap.topics), gap.topics - 1
    deviations = stdtrit(freedom, 1 - ALPHA / max(tests, 1) / 2) + stdtrit(freedom, POWER)
    return float(deviations * error) if error > TIE else math.nan
