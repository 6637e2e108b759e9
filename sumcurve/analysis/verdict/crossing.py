"""Whether the order of systems changes under noise, and where."""

from itertools import combinations

from sumcurve.analysis import figures
from sumcurve.analysis.standing import paired
from sumcurve.analysis.statistics import TIE
from sumcurve.analysis.table import Column, ResultsTable
from sumcurve.analysis.verdict.finding import Finding, Mention, mention
from sumcurve.library.results.study import Study


def crossing(study: Study, table: ResultsTable) -> Finding | None:
    """Curves cross for sure only where each system is significantly ahead at one end."""
    before, after = table.original.standing, table.worst.standing
    both = [system for system in before.ranking if system in after.means]
    leads = {
        pair: (_lead(table, table.original, *pair), _lead(table, table.worst, *pair))
        for pair in combinations(both, 2)
    }
    if not any(start > TIE for start, _ in leads.values()):
        return None
    swapped = [pair for pair, (start, end) in leads.items() if start > TIE and end < -TIE]
    if not swapped:
        if all((start > TIE) == (abs(end) > TIE) for start, end in leads.values()):
            return Finding(["The systems end in the order in which they began"])
        return Finding(["No system that began behind another ends ahead of it"])
    sure = {pair: before.differs(*pair) + after.differs(*pair) for pair in swapped}
    falling, rising = min(
        swapped,
        key=lambda pair: (-sure[pair], both.index(pair[0]), after.ranking.index(pair[1])),
    )
    if not sure[falling, rising]:
        return Finding(["Only systems that we cannot tell apart end in another order"])
    start, end = _stretch(table, falling, rising)
    claim: list[str | Mention] = [mention(study, rising), " overtakes ", mention(study, falling)]
    earlier = "the original" if start is table.original else start.title
    claim.append(f" between {earlier} and {end.title}" if len(table.levels) > 1 else " under noise")
    if sure[falling, rising] == 1:
        noisy = "under noise" if len(table.levels) > 1 else "there"
        unsure = noisy if before.differs(falling, rising) else "on the original"
        claim.append(f", but we cannot tell them apart {unsure}")
    gain = end.standing.gaps(rising, falling) - start.standing.gaps(rising, falling)
    row = paired(gain[None]).iloc[0]
    spread = f"({figures.interval(row, table.places)})" if row["topics"] > 1 else "on one topic"
    evidence = f"the gap moves by {figures.signed(row['value'], table.places)} {spread}"
    return Finding(claim, evidence if row["topics"] else "")


def _lead(table: ResultsTable, column: Column, a: str, b: str) -> float:
    means = column.standing.means
    return table.metric.direction * (means[a] - means[b])


def _stretch(table: ResultsTable, falling: str, rising: str) -> tuple[Column, Column]:
    """The last level at which `rising` is not yet ahead, and the next at which both are ranked."""
    columns = [
        column
        for column in (table.original, *(table.levels or [table.worst]))
        if {falling, rising} <= column.standing.means.keys()
    ]
    last = max(n for n, each in enumerate(columns) if _lead(table, each, rising, falling) <= TIE)
    return columns[last], columns[last + 1]
