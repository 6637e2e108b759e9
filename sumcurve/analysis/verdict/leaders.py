"""Who leads in one condition, and whether there are topics enough to say."""

from sumcurve.analysis import figures
from sumcurve.analysis.relatives import families
from sumcurve.analysis.standing import Standing
from sumcurve.analysis.statistics import fewest_topics, topics_to_show
from sumcurve.analysis.table import Column, ResultsTable
from sumcurve.analysis.verdict.finding import Finding, Mention, mention, place
from sumcurve.library.results.study import Study


def leader(study: Study, table: ResultsTable, column: Column) -> Finding | None:
    standing = column.standing
    if not standing.ranking:
        return None
    first, *others = standing.ranking
    opening, name = place(study, table, column), mention(study, first)
    value = figures.score(standing.means[first], table.places)
    if standing.topics < study.plan.topics:
        opening += f" ({standing.topics:,} of {study.plan.topics:,} topics)"
    if not others:
        return Finding([f"{opening}, ", name, f" scores {value}"], _unranked(study, column))
    if not standing.tests and len(others) > 1:
        claim = f"{opening}, {len(others) + 1} systems score the same on every topic"
        return Finding([f"{claim}, {value} on average"], _unranked(study, column))
    # That a system is level with its own twin is no news.
    family = families(study)
    rivals = [other for other in others if family[other] != family[first]] or others
    close = [rival for rival in rivals if not standing.differs(first, rival)]
    rival = (close or rivals)[0]
    row = standing.difference(first, rival)
    parts: list[str | Mention] = [f"{opening}, ", name]
    if row["ties"] == row["topics"]:
        level = f" score the same on every topic, {value} on average"
        return Finding([*parts, " and ", mention(study, rival), level], _unranked(study, column))
    is_alone = all(standing.differs(first, other) for other in others)
    claim = f" leads with {value}," if is_alone else f" is {table.best} with {value},"
    claim += " but we cannot tell it from " if close else " ahead of "
    more = f" (or from {figures.counted(len(close) - 1, 'other')})" if len(close) > 1 else ""
    evidence = filter(None, [figures.difference(row, table.places), _unranked(study, column)])
    return Finding([*parts, claim, mention(study, rival), more], "; ".join(evidence))


def too_few_topics(table: ResultsTable) -> Finding | None:
    """Where 'cannot tell' was certain before any summary was written."""
    small = [column.standing for column in table.ends if column.standing.is_too_small]
    if not small:
        return None
    standing = small[-1]
    claim = (
        f"With {figures.counted(standing.topics, 'topic')}, no difference among "
        f"{len(standing.ranking)} systems can pass the test"
    )
    fewest = fewest_topics(standing.tests)
    return Finding([claim], f"that takes at least {fewest} topics{_for_the_top(standing, fewest)}")


def _for_the_top(standing: Standing, fewest: int) -> str:
    gaps = standing.gaps(*standing.ranking[:2])[standing.shared]
    needed = topics_to_show(gaps, standing.tests)
    if needed is None or needed <= fewest:
        return ""
    return f", and roughly {needed:,} for a gap like that between the best two"


def _unranked(study: Study, column: Column) -> str:
    """A leader leads only those that were ranked."""
    known = {*study.oracles, *column.standing.means}
    left_out = [label for system, label in study.labels.items() if system not in known]
    if not left_out:
        return ""
    who = f"{left_out[0]} has" if len(left_out) == 1 else f"{len(left_out)} systems have"
    return f"{who} too few topics to be ranked"
