"""What a comparison comes to: whether to ship a side, and which of several is best.

Passing the gate is not enough to be shipped. A side must also be shown to be better, and it cannot
get there by saying less, by saying more, or by failing where the work is hard.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from sumcurve.analysis.compare import Comparison, Preference, Ranking
from sumcurve.analysis.faults import BLOAT, INVENTION, NO_SUMMARY, FaultCount, fault_counts
from sumcurve.analysis.frames import CLEAN, Level
from sumcurve.analysis.gaps import Gap, Verdict
from sumcurve.analysis.gate import EXCUSABLE, Gate, unexcused
from sumcurve.analysis.pair import (
    ANSWERED,
    COVERAGE,
    FACTS,
    STABILITY,
    Pair,
    Row,
    content_metrics,
    measures_content,
)
from sumcurve.analysis.sides import Side
from sumcurve.analysis.statistics import topics_to_show
from sumcurve.metrics.budget import TOO_LONG

# A side keeps as much as another if a loss of this share of the other's credit is ruled out.
_AS_MUCH = 0.05
# Such as three topics against none: too few to fail the gate, and too many to ship.
_DOUBTFUL_FAULTS = 3

Finding = Row | FaultCount | Preference


class Reason(Enum):
    WORSE = auto()
    LACKS_RESULTS = auto()
    UNCHECKED = auto()
    TOO_LONG = auto()
    BETTER = auto()
    FEWER_ERRORS = auto()
    CHANGED_METRICS = auto()
    NO_RESULTS = auto()
    TOO_FEW_TOPICS = auto()
    MAY_BE_WORSE = auto()
    CANNOT_TELL = auto()
    SAME = auto()


@dataclass(frozen=True)
class Advice:
    reason: Reason
    finding: Finding | None = None
    """The one that says most about it."""
    more_topics: int | None = None
    """About how many would settle it, where that can be estimated."""
    overrun: float = 0.0

    @property
    def decision(self) -> str:
        if self.reason in (Reason.WORSE, Reason.LACKS_RESULTS, Reason.UNCHECKED, Reason.TOO_LONG):
            return "do not ship"
        if self.reason in (Reason.BETTER, Reason.FEWER_ERRORS):
            return "ship"
        return "no difference" if self.reason is Reason.SAME else "more topics"


def advise(gate: Gate) -> Advice:
    """On every credit and error metric in every condition, whatever the gate was narrowed to."""
    worse: list[Finding] = [*shortfalls(gate.pair, gate.a), *gate.lost_votes]
    if worse := worse or [*gate.faults, *gate.regressions]:
        return Advice(Reason.WORSE, min(worse, key=_importance))
    if gate.fails:
        return Advice(Reason.LACKS_RESULTS if gate.lacking else Reason.UNCHECKED)
    overrun = budget_overrun(gate.comparison, gate.a)
    if _is_too_long(overrun, budget_overrun(gate.comparison, gate.b)):
        return Advice(Reason.TOO_LONG, overrun=overrun)

    rows, faults = gate.pair.family(gate.a), fault_counts(gate.pair, gate.a)
    content = [row for row in rows if measures_content(row.metric)]
    credit: list[Row | Preference] = [*_deciding(content), *gate.preferences]
    if gate.changed_metrics:
        return Advice(Reason.CHANGED_METRICS)
    if not rows:
        return Advice(Reason.NO_RESULTS)
    if gate.is_too_small:
        return _unsettled(gate, Reason.TOO_FEW_TOPICS, credit)
    if doubts := [each for each in faults if each.excess >= _DOUBTFUL_FAULTS]:
        return _unsettled(gate, Reason.MAY_BE_WORSE, doubts)
    if better := [each for each in credit if each.gap.verdict is Verdict.BETTER]:
        return Advice(Reason.BETTER, min(better, key=_importance))

    errors = [row for row in rows if row.metric.role == "error" or row.metric.name == ANSWERED]
    fewer: list[Finding] = [each for each in faults if each.verdict is Verdict.BETTER]
    fewer += [row for row in errors if row.gap.verdict is Verdict.BETTER]
    if fewer and content and all(_keeps_as_much(row.gap) for row in content):
        return Advice(Reason.FEWER_ERRORS, min(fewer, key=_importance))
    if not gate.pair.tests and all(each.gap.verdict is Verdict.SAME for each in credit):
        return Advice(Reason.SAME)
    return _unsettled(gate, Reason.CANNOT_TELL, credit)


def shortfalls(pair: Pair, side: Side) -> list[Row | FaultCount]:
    """All in which the side is surely worse than the other, and that counts against it."""

    def find() -> list[Row | FaultCount]:
        faults = [each for each in fault_counts(pair, side) if each.verdict is Verdict.WORSE]
        return [*faults, *unexcused(pair, side, list(pair.worse(side)))]

    return pair.remembered(("shortfalls", side.system), find)


def _falls_short(pair: Pair, side: Side) -> bool:
    """Whether it has any shortfall, which is seen sooner than what they all are."""
    is_plain = any(row.metric.name not in EXCUSABLE for row in pair.worse(side))
    return is_plain or bool(shortfalls(pair, side))


class Leader(NamedTuple):
    """The best of several sides in the first metric that measures content."""

    side: Side
    metric: str
    tied: list[Side]
    """The others that cannot be told from it in that metric, and that it does not beat."""
    weakness: tuple[Side, Row | FaultCount] | None
    """A rival that is surely better in some way, and in what."""
    passed_over: dict[Side, Row | FaultCount | None]
    """Those that score as much, each with its shortfall against it; None if it is too long."""


def main_ranking(comparison: Comparison, level: Level) -> Ranking | None:
    """By the first metric that measures content and has values."""
    content = [metric.name for metric in content_metrics(comparison.metrics)]
    rankings = (comparison.ranking(name, level) for name in content or comparison.metrics)
    return next((each for each in rankings if each.order), None)


def leader(comparison: Comparison, level: Level) -> Leader | None:
    """A side is passed over if a rival is surely better in some way, and in none surely worse."""
    if (ranking := main_ranking(comparison, level)) is None:
        return None
    overruns = {side: budget_overrun(comparison, side) for side in ranking.order}
    sides = [s for s in ranking.order if not _is_too_long(overruns[s], min(overruns.values()))]

    def worse(side: Side, rival: Side) -> list[Row | FaultCount]:
        return shortfalls(comparison.pair(side, rival), side)

    def is_beaten(side: Side, rivals: Sequence[Side]) -> bool:
        pairs = (comparison.pair(side, rival) for rival in rivals if rival != side)
        return any(_falls_short(p, side) and not _falls_short(p, p.other(side)) for p in pairs)

    best = next((side for side in sides if not is_beaten(side, sides)), sides[0])
    rivals = [side for side in ranking.order if side != best]
    close = [side for side in rivals if ranking.gap(best, side).verdict is not Verdict.BETTER]
    tied, passed_over = [], dict[Side, Row | FaultCount | None]()
    for side in close:
        if side not in sides:
            passed_over[side] = None
        elif is_beaten(side, [best]):
            passed_over[side] = min(worse(side, best), key=_importance)
        elif not ranking.gap(best, side).is_significant:
            tied.append(side)
    weaknesses = [(s, finding) for s in rivals if s in sides for finding in worse(best, s)]
    weakness = min(weaknesses, key=lambda each: _importance(each[1]), default=None)
    return Leader(best, ranking.metric, tied, weakness, passed_over)


def budget_overrun(comparison: Comparison, side: Side) -> float:
    """The words that the side wrote on the original, as a multiple of those inside the budget."""
    written, inside = (
        np.nansum(comparison.figure(side, name, CLEAN)) for name in ("words", "scored_words")
    )
    return float(written / inside) if inside else 1.0


def _is_too_long(overrun: float, rivals_overrun: float) -> bool:
    return overrun > max(TOO_LONG, 1.5 * rivals_overrun)


def _deciding(content: list[Row]) -> list[Row]:
    """A gain in `coverage` is no reason to ship a side that has fewer of the listed facts."""
    facts_first = sorted(content, key=lambda row: row.metric.name != FACTS)
    if sum(row.gap.gains.sum() for row in content if row.metric.name == FACTS) < 0:
        return [row for row in facts_first if row.metric.name != COVERAGE]
    return facts_first


def _keeps_as_much(gap: Gap) -> bool:
    worst_case = gap.low if gap.direction > 0 else -gap.high
    return worst_case >= -_AS_MUCH * abs(gap.mean_b)


def _importance(finding: Finding) -> tuple[int, bool, bool]:
    """Least for the finding that a meeting should hear first. Among equals, the first one wins."""
    if isinstance(finding, FaultCount):
        return 0 if finding.fault in (NO_SUMMARY, INVENTION, BLOAT) else 2, False, False
    if isinstance(finding, Preference):
        return 3, finding.level != CLEAN, False
    rank = 4 if finding.metric.name == STABILITY else 1
    return rank, finding.level != CLEAN, measures_content(finding.metric)


def _unsettled(gate: Gate, reason: Reason, findings: Sequence[Finding]) -> Advice:
    """By the finding that more topics would settle soonest."""
    needs = [(_topics_needed(gate.pair, each) or math.inf, each) for each in findings]
    needed, finding = min(needs, key=lambda each: each[0], default=(math.inf, None))
    shortage = gate.fewest_topics - gate.topics
    if needed == math.inf:
        return Advice(reason, None, shortage if shortage > 0 else None)
    # These topics did not show it, so at least half as many again are needed.
    more = max(needed - gate.topics, gate.topics / 2, 1)
    return Advice(reason, finding, max(int(float(f"{more:.1g}")), shortage))


def _topics_needed(pair: Pair, finding: Finding) -> int | None:
    if isinstance(finding, FaultCount):
        return topics_to_show(finding.differences, 1)
    return topics_to_show(finding.gap.gains, max(pair.tests, 1) if isinstance(finding, Row) else 1)
