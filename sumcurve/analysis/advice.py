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

from sumcurve.analysis.compare import CLEAN, Comparison, Preference, Row
from sumcurve.analysis.frames import Level
from sumcurve.analysis.gaps import Gap, Verdict
from sumcurve.analysis.gate import Gate
from sumcurve.analysis.sides import Side
from sumcurve.analysis.statistics import topics_to_show
from sumcurve.metrics.metric import Metric

ANSWERED, STABILITY = "answered", "stability"
# A side keeps as much as another if a loss of this share of the other's credit is ruled out.
_AS_MUCH = 0.05


class Reason(Enum):
    WORSE = auto()
    LACKS_RESULTS = auto()
    UNCHECKED = auto()
    TOO_LONG = auto()
    BETTER = auto()
    FEWER_ERRORS = auto()
    TOO_FEW_TOPICS = auto()
    MAY_BE_WORSE = auto()
    CANNOT_TELL = auto()
    SAME = auto()


@dataclass(frozen=True)
class Advice:
    reason: Reason
    finding: Row | Preference | None = None
    """The gap that says most about it."""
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
    rows = gate.pair.family(gate.a)
    findings: list[Row | Preference] = [*rows, *gate.preferences]
    if worse := _with_verdict(findings, Verdict.WORSE) or gate.regressions:
        return Advice(Reason.WORSE, min(worse, key=_importance))
    if gate.fails:
        return Advice(Reason.LACKS_RESULTS if gate.lacking else Reason.UNCHECKED)
    overrun = budget_overrun(gate.comparison, gate.a)
    if _is_too_long(overrun, budget_overrun(gate.comparison, gate.b)):
        return Advice(Reason.TOO_LONG, overrun=overrun)
    content = [each for each in findings if _is_content(each)]
    if gate.is_too_small:
        return _unsettled(gate, Reason.TOO_FEW_TOPICS, content)
    if doubts := [row for row in rows if _counts_faults(row.metric) and _best_case(row.gap) < 0]:
        return _unsettled(gate, Reason.MAY_BE_WORSE, doubts)
    if better := _with_verdict(content, Verdict.BETTER):
        return Advice(Reason.BETTER, min(better, key=_importance))
    faults = [row for row in rows if _counts_faults(row.metric)]
    credit = [row for row in rows if measures_content(row.metric)]
    fewer = _with_verdict(faults, Verdict.BETTER)
    if fewer and credit and all(_keeps_as_much(row.gap) for row in credit):
        return Advice(Reason.FEWER_ERRORS, min(fewer, key=_importance))
    if all(each.gap.verdict is Verdict.SAME for each in findings):
        return Advice(Reason.SAME)
    return _unsettled(gate, Reason.CANNOT_TELL, content)


def measures_content(metric: Metric) -> bool:
    """A fixed sentence is always answered, perfectly stable and free of errors. These see that."""
    return metric.role == "credit" and metric.name not in (ANSWERED, STABILITY)


def budget_overrun(comparison: Comparison, side: Side) -> float:
    """The words that the side wrote on the original, as a multiple of those inside the budget."""
    written, inside = (
        np.nansum(comparison.figure(side, name, CLEAN)) for name in ("words", "scored_words")
    )
    return float(written / inside) if inside else 1.0


def _is_too_long(overrun: float, rivals_overrun: float) -> bool:
    """A last sentence that runs past a small budget is no fault, so it takes twice the budget."""
    return overrun > max(2, 1.5 * rivals_overrun)


class Leader(NamedTuple):
    """The best of several sides in the first metric that measures content."""

    side: Side
    metric: str
    tied: list[Side]
    """The others that cannot be told from it in that metric, and that it does not beat."""
    weakness: tuple[Side, Row] | None
    """A rival that is surely better in some way, with the leader's gap to it."""


def leader(comparison: Comparison, level: Level) -> Leader | None:
    """A side is passed over if a rival is surely better in some way, and in none surely worse."""
    content = [name for name, metric in comparison.metrics.items() if measures_content(metric)]
    rankings = (comparison.ranking(name, level) for name in content or comparison.metrics)
    ranking = next((each for each in rankings if each.order), None)
    if ranking is None:
        return None
    overruns = {side: budget_overrun(comparison, side) for side in ranking.order}
    sides = [s for s in ranking.order if not _is_too_long(overruns[s], min(overruns.values()))]

    def worse(side: Side, rival: Side) -> list[Row]:
        return comparison.pair(side, rival).worse(side)

    def is_beaten(side: Side, rivals: Sequence[Side]) -> bool:
        return any(
            worse(side, rival) and not worse(rival, side) for rival in rivals if rival != side
        )

    best = next((side for side in sides if not is_beaten(side, sides)), sides[0])
    rivals = [side for side in sides if side != best]
    close = [side for side in rivals if not ranking.gap(best, side).is_significant]
    tied = [side for side in close if not is_beaten(side, [best])]
    # That it is less stable than a rival which says far less is no news.
    weaknesses = [
        (rival, row)
        for rival in rivals
        for row in worse(best, rival)
        if rival in close or row.metric.name != STABILITY
    ]
    weakness = min(weaknesses, key=lambda each: _importance(each[1]), default=None)
    return Leader(best, ranking.metric, tied, weakness)


def _with_verdict(findings: Sequence[Row | Preference], verdict: Verdict) -> list[Row | Preference]:
    return [each for each in findings if each.gap.verdict is verdict]


def _is_content(finding: Row | Preference) -> bool:
    return isinstance(finding, Preference) or measures_content(finding.metric)


def _counts_faults(metric: Metric) -> bool:
    return metric.role == "error" or metric.name == ANSWERED


def _best_case(gap: Gap) -> float:
    """The end of the gain's interval that favours A."""
    return gap.high if gap.direction > 0 else -gap.low


def _keeps_as_much(gap: Gap) -> bool:
    worst_case = gap.low if gap.direction > 0 else -gap.high
    return worst_case >= -_AS_MUCH * abs(gap.mean_b)


def _importance(finding: Row | Preference) -> tuple[int, bool]:
    """Least for the finding that a meeting should hear first. Among equals, the first one wins."""
    if isinstance(finding, Preference):
        kind = 3
    elif finding.metric.name == ANSWERED:
        kind = 0
    elif finding.metric.role == "error":
        kind = 1
    else:
        kind = 2 if measures_content(finding.metric) else 4
    return kind, finding.level != CLEAN


def _unsettled(gate: Gate, reason: Reason, findings: Sequence[Row | Preference]) -> Advice:
    """By the finding that more topics would make significant soonest."""
    tests, needs = max(gate.pair.tests, 1), []
    for each in findings:
        needed = topics_to_show(each.gap.gains, tests if isinstance(each, Row) else 1)
        needs.append((needed or math.inf, each))
    needed, finding = min(needs, key=lambda each: each[0], default=(math.inf, None))
    if finding is None or needed == math.inf:
        shortage = gate.pair.fewest_topics - gate.topics
        return Advice(reason, None, shortage if shortage > 0 else None)
    topics = finding.gap.topics
    # These topics did not show it, so at least half as many again are needed.
    more = max(needed - topics, gate.pair.fewest_topics - topics, math.ceil(topics / 2))
    return Advice(reason, finding, int(float(f"{more:.1g}")))
