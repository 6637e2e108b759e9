"""The run in two or three sentences, from the same tests that mark the table."""

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from sumcurve.analysis import figures
from sumcurve.analysis.frames import row_means
from sumcurve.analysis.standing import paired
from sumcurve.analysis.statistics import TIE
from sumcurve.analysis.table import ALL_NOISES, MEAN, Column, ResultsTable
from sumcurve.library.study import Study


class Mention(NamedTuple):
    """A system's name within a sentence."""

    system: str
    label: str


@dataclass(frozen=True)
class Finding:
    parts: list[str | Mention]
    evidence: str = ""

    def __str__(self) -> str:
        claim = "".join(part.label if isinstance(part, Mention) else part for part in self.parts)
        return f"{claim}: {self.evidence}." if self.evidence else f"{claim}."

    @property
    def systems(self) -> list[str]:
        return [part.system for part in self.parts if isinstance(part, Mention)]


def verdict(study: Study, table: ResultsTable) -> list[Finding]:
    names = {system: Mention(system, label) for system, label in study.labels.items()}
    findings = [_leader("On the original", table, table.original, names, study.kinds)]
    if table.worst is not table.original:
        findings.append(_leader(_place(study, table), table, table.worst, names, study.kinds))
        findings.append(_crossing(table, names))
    return [finding for finding in findings if finding]


def _place(study: Study, table: ResultsTable) -> str:
    if table.noise == ALL_NOISES:
        return "Over all noises"
    label = study.plan.noise(table.noise).label
    return f"Under {label if label[:2].isupper() else label.lower()} at {table.worst.title}"


def _leader(
    place: str,
    table: ResultsTable,
    column: Column,
    names: dict[str, Mention],
    kinds: dict[str, str],
) -> Finding | None:
    standing = column.standing
    if not standing.ranking:
        return None
    first, *others = standing.ranking
    value = figures.score(row_means(standing.scores)[first], table.places)
    if not others:
        return Finding([f"{place}, ", names[first], f" scores {value}"])
    # That a system is level with its own twin is no news.
    rivals = [other for other in others if kinds[other] != kinds[first]] or others
    close = [rival for rival in rivals if not standing.differs(first, rival)]
    rival = (close or rivals)[0]
    row = standing.difference(first, rival)
    if row["ties"] == row["topics"] > 0:
        level = f" score the same on every topic, {value} on average"
        return Finding([f"{place}, ", names[first], " and ", names[rival], level])
    is_alone = all(standing.differs(first, other) for other in others)
    best = "highest" if table.metric.higher_is_better else "lowest"
    claim = f" leads with {value}," if is_alone else f" is {best} with {value},"
    claim += " but we cannot tell it from " if close else " ahead of "
    more = f" (or from {figures.counted(len(close) - 1, 'other')})" if len(close) > 1 else ""
    return Finding(
        [f"{place}, ", names[first], claim, names[rival], more],
        figures.difference(row, table.places),
    )


def _crossing(table: ResultsTable, names: dict[str, Mention]) -> Finding | None:
    """Curves cross for sure only where each system is significantly ahead at one end."""
    before, after = table.original.standing, table.worst.standing
    both = [system for system in before.ranking if system in after.ranking]
    if len(both) < 2:
        return None
    start, end = (table.metric.direction * row_means(side.scores) for side in (before, after))
    swapped = [
        (falling, rising)
        for falling, rising in combinations(both, 2)
        if start[falling] - start[rising] > TIE and end[rising] - end[falling] > TIE
    ]
    if not swapped:
        return Finding(["The systems end in the order in which they began"])
    ends = {pair: before.differs(*pair) + after.differs(*pair) for pair in swapped}
    falling, rising = min(swapped, key=lambda pair: (-ends[pair], -start[pair[0]], -end[pair[1]]))
    if not ends[falling, rising]:
        return Finding(["Curves cross only between systems that we cannot tell apart"])
    gain = after.gaps(rising, falling) - before.gaps(rising, falling)
    row = paired(gain[None]).iloc[0]
    spread = f"({figures.interval(row, table.places)})" if row["topics"] > 1 else "on one topic"
    moved = figures.signed(row["value"], table.places)
    evidence = f"the gap moves by {moved} {spread}" if row["topics"] else ""
    claim: list[str | Mention] = [names[rising], " overtakes ", names[falling]]
    claim.append(_where(table, falling, rising))
    if ends[falling, rising] == 2:
        return Finding(claim, evidence)
    unsure = "under noise" if before.differs(falling, rising) else "on the original"
    return Finding([*claim, f", but we cannot tell them apart {unsure}"], evidence)


def _where(table: ResultsTable, falling: str, rising: str) -> str:
    if table.noise == ALL_NOISES:
        return " under noise"

    def is_ahead(column: Column) -> bool:
        means = table.metric.direction * column.estimates.value
        return bool(means[table.systems.index(rising)] > means[table.systems.index(falling)])

    columns = [column for column in table.columns if column.title != MEAN]
    last_behind = int(np.flatnonzero([not is_ahead(column) for column in columns])[-1])
    earlier = columns[last_behind].title if last_behind else "the original"
    return f" between {earlier} and {columns[last_behind + 1].title}"
