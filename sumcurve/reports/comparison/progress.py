"""What got better since another run, what got worse, and what cannot be told."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sumcurve.analysis import figures
from sumcurve.analysis.comparison.rows import BETTER, SAME, UNSURE, WORSE
from sumcurve.analysis.comparison.several_runs import Change, SeveralRuns
from sumcurve.library.results.study import Study
from sumcurve.noise.registry import ORIGINAL
from sumcurve.reports.comparison.passages import Name, Passage, Remark, Sentence
from sumcurve.reports.comparison.sentences import shared_topics, warnings
from sumcurve.reports.palette import look

_MOST_NAMED = 4


def progress(
    runs: SeveralRuns, study: Study, base: Study, changes: Sequence[Change]
) -> Iterator[Passage]:
    """`changes` are `runs.changes(study, base)`."""
    if runs.obstacle:
        yield Remark(f"These runs are not tested against each other. {runs.obstacle}", "warning")
        return

    def name(system: str) -> list[str | Name]:
        return [Name(runs.labels[system], look(system).colour)]

    by_system: dict[str, list[Change]] = defaultdict(list)
    for change in sorted(changes, key=lambda change: -abs(change.size)):
        by_system[change.system].append(change)
    outcomes = {system: {each.outcome for each in own} for system, own in by_system.items()}
    for outcome in (WORSE, BETTER):
        changed = [
            [*name(system), _where(runs, own, outcome)]
            for system, own in by_system.items()
            if outcome in outcomes[system]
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
            groups[_unsure_title(study, by_system[system])].append(system)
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
    yield Remark(shared_topics(runs.pairing) + method * bool(changes))
    tests = [each.topics for each in changes if each.outcome != SAME]
    yield from warnings(runs.pairing, {each.level[0] for each in changes}, outcomes, tests)


def _unsure_title(study: Study, changes: Sequence[Change]) -> str:
    """A system that did not change may differ under one noise, whose inputs did."""
    noise, *others = {each.level[0] for each in changes if each.outcome == UNSURE}
    if others or noise == ORIGINAL or all(each.level[0] == noise for each in changes):
        return "Cannot tell"
    return f"Cannot tell under {study.plan.noise(noise).label}, and the same elsewhere"


def _where(runs: SeveralRuns, changes: Sequence[Change], outcome: str) -> str:
    """`changes` are one system's, the largest first."""
    sure = [each for each in changes if each.outcome == outcome]
    most = f"{runs.place(sure[0].level)} ({figures.signed(sure[0].size, runs.places)})"
    return f" at {len(sure)} of {len(changes)} levels, most" * (len(sure) > 1) + f" at {most}"


def _listed(
    items: Sequence[list[str | Name]], separator: str = ", ", most: int = _MOST_NAMED
) -> list[str | Name]:
    # "And 1 other" would be no shorter than the name.
    named = items if len(items) <= most + 1 else items[:most]
    parts = [part for item in named for part in (separator, *item)][1:]
    rest = len(items) - len(named)
    return [*parts, f" and {rest} others" * bool(rest)]
