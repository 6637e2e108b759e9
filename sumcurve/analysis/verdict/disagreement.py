"""Where another metric tells another story about the best systems."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from sumcurve.analysis import figures
from sumcurve.analysis.statistics import ALPHA, TIE
from sumcurve.analysis.table import Column, ResultsTable
from sumcurve.analysis.verdict.finding import Finding, Mention, mention, place
from sumcurve.library.results.study import Study

_CONTENDERS = 4
_MOST_SAID = 2
_LEAST_RATIO = 1.5


class _Dissent(NamedTuple):
    """By the `other` table, `worse` is behind `better`. By the one shown, it is not."""

    other: ResultsTable
    end: int
    worse: str
    better: str
    is_reversal: bool


def disagreements(
    study: Study, table: ResultsTable, others: Sequence[ResultsTable]
) -> list[Finding]:
    """`others` are the same table for the run's other metrics."""
    # Each further metric and end is one more chance of a fluke.
    threshold = ALPHA / max(1, len(others) * len(table.ends))
    firsts = (
        min(_dissents(table, other, threshold), key=lambda d: not d.is_reversal, default=None)
        for other in others
    )
    found = sorted(filter(None, firsts), key=lambda dissent: not dissent.is_reversal)
    return [_said(study, table, dissent) for dissent in found[:_MOST_SAID]]


def _dissents(table: ResultsTable, other: ResultsTable, threshold: float) -> Iterator[_Dissent]:
    """Under noise first, and the best pair first."""
    # That ROUGE-2 can tell what ROUGE-1 cannot is no disagreement.
    is_akin = table.metric.signature != "" and table.metric.signature == other.metric.signature
    for end in reversed(range(len(table.ends))):
        ours, theirs = table.ends[end].standing, other.ends[end].standing
        for first, second in combinations(ours.ranking[:_CONTENDERS], 2):
            if theirs.p(first, second) >= threshold:
                continue
            better, worse = sorted((first, second), key=theirs.ranking.index)
            is_sure = ours.differs(first, second)
            if worse == first if is_sure else not is_akin:
                yield _Dissent(other, end, worse, better, is_sure)


def _said(study: Study, table: ResultsTable, dissent: _Dissent) -> Finding:
    other, end, *pair, is_reversal = dissent
    worse, better = (mention(study, system) for system in pair)
    opening = place(study, table, table.ends[end])
    parts: list[str | Mention]
    if is_reversal:
        parts = [f"{opening}, ", worse, " is ahead of ", better, f" on {table.metric.name}, but "]
    else:
        parts = [f"{opening}, {table.metric.name} cannot tell ", worse, " from ", better]
        parts += [", but ", worse, " "]
    standing = other.ends[end].standing
    values = " against ".join(figures.score(standing.means[each], other.places) for each in pair)
    evidence = f"{other.title} {values} ({figures.holm_p(standing.p(*pair))})"
    return Finding([*parts, _shortfall(other, other.ends[end], *pair)], evidence)


def _shortfall(table: ResultsTable, column: Column, worse: str, better: str) -> str:
    metric, means = table.metric, column.standing.means
    if not metric.counts or metric.higher_is_better:
        return f"is behind on {metric.name}"
    if means[better] < TIE or (ratio := means[worse] / means[better]) < _LEAST_RATIO:
        return f"has a larger share of {metric.counts}"
    return f"has {ratio:.{int(ratio < 10)}f} times the share of {metric.counts}"
