"""What got better since another run, what got worse, and what cannot be told."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import pandas as pd

from sumcurve.analysis import figures
from sumcurve.analysis.comparison.rows import BETTER, SAME, UNSURE, WORSE
from sumcurve.analysis.comparison.several_runs import SeveralRuns
from sumcurve.library.study import Study
from sumcurve.noise.registry import ORIGINAL
from sumcurve.reports.comparison.passages import Name, Passage, Remark, Sentence
from sumcurve.reports.comparison.sentences import shared_topics, warnings
from sumcurve.reports.palette import look

_MOST_NAMED = 4


def progress(runs: SeveralRuns, study: Study, base: Study, rows: pd.DataFrame) -> Iterator[Passage]:
    """`rows` are `runs.changes(study, base)`."""
    if runs.obstacle:
        yield Remark(f"These runs are not tested against each other. {runs.obstacle}", "warning")
        return

    def name(system: str) -> list[str | Name]:
        return [Name(runs.labels[system], look(system).colour)]

    outcomes = {system: set(each) for system, each in rows.groupby("system", sort=False)["outcome"]}
    for outcome in (WORSE, BETTER):
        sure = rows[rows["outcome"] == outcome].sort_values("value", key=abs, ascending=False)
        changed = [
            [*name(system), _where(runs, own, (rows["system"] == system).sum())]
            for system, own in sure.groupby("system", sort=False)
        ]
        if changed:
            yield Sentence([f"{outcome.capitalize()}: ", *_listed(changed, "; ", len(changed))])
    if failed := runs.failures(study, base):
        yield Sentence(
            [f"Lacks scores that run {base.run.id} has: ", *_listed(list(map(name, failed)))]
        )
    groups: dict[str, list[str]] = defaultdict(list)
    for system, seen in outcomes.items():
        if seen - {SAME} == {UNSURE}:
            groups[_unsure_title(study, rows[rows["system"] == system])].append(system)
    groups |= {
        "The same on every topic": [s for s, seen in outcomes.items() if seen == {SAME}],
        f"Not in run {base.run.id}": [s for s in study.labels if s not in base.labels],
        f"Only in run {base.run.id}": [s for s in base.labels if s not in study.labels],
    }
    rest = [
        [f"{title}: ", *_listed(list(map(name, each)))] for title, each in groups.items() if each
    ]
    if rest:
        yield Sentence(_listed(rest, ". ", len(rest)))
    method = " Paired permutation tests, Holm-corrected over all systems and levels."
    yield Remark(shared_topics(runs.pairing) + method * bool(len(rows)))
    yield from warnings(runs.pairing, rows, outcomes)


def _unsure_title(study: Study, rows: pd.DataFrame) -> str:
    """A system that did not change may differ under one noise, whose inputs did."""
    noise, *others = set(rows["noise"][rows["outcome"] == UNSURE])
    if others or noise == ORIGINAL or (rows["noise"] == noise).all():
        return "Cannot tell"
    return f"Cannot tell under {study.plan.noise(noise).label}, and the same elsewhere"


def _where(runs: SeveralRuns, sure: pd.DataFrame, levels: int) -> str:
    most = sure.iloc[0]
    place = runs.place((most["noise"], most["level"]))
    size = f"{place} ({figures.signed(most['value'], runs.places)})"
    return (
        f" at {size}" if len(sure) == 1 else f" at {len(sure)} of {levels} levels, most at {size}"
    )


def _listed(
    items: Sequence[list[str | Name]], separator: str = ", ", most: int = _MOST_NAMED
) -> list[str | Name]:
    # "And 1 other" would be no shorter than the name.
    named = items if len(items) <= most + 1 else items[:most]
    parts = [part for item in named for part in (separator, *item)][1:]
    rest = len(items) - len(named)
    return [*parts, f" and {rest} others" * bool(rest)]
