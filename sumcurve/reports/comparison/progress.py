"""What got better since another run, what got worse, and what cannot be told."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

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
    runs: SeveralRuns,
    study: Study,
    base: Study,
    changes: Sequence[Change],
    other_metrics: Iterable[SeveralRuns] = (),
) -> Iterator[Passage]:
    """`changes` are `runs.changes(study, base)`. Of other metrics, only further losses are told."""
    if runs.obstacle:
        yield Remark(f"These runs are not tested against each other. {runs.obstacle}", "warning")
        return

    def name(system: str) -> list[str | Name]:
        return [Name(runs.labels[system], look(system).colour)]

    def told(on: SeveralRuns, grouped: dict[str, list[Change]], outcome: str) -> list[str | Name]:
        changed = [
            [*name(system), _where(on, own, outcome)]
            for system, own in grouped.items()
            if any(each.outcome == outcome for each in own)
        ]
        return _listed(changed, "; ", len(changed)) if changed else []

    by_system = _by_system(changes)
    outcomes = {system: {each.outcome for each in own} for system, own in by_system.items()}
    if worse := told(runs, by_system, WORSE):
        yield Sentence(["Worse: ", *worse])
    for other in other_metrics:
        news = [c for c in other.changes(study, base) if WORSE not in outcomes.get(c.system, ())]
        if worse := told(other, _by_system(news), WORSE):
            yield Sentence([f"Worse on {other.metric.title(other.field)}: ", *worse])
    if better := told(runs, by_system, BETTER):
        yield Sentence(["Better: ", *better])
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
    method = " Paired permutation tests, Holm-corrected over all systems and levels of a metric."
    yield Remark(shared_topics(runs.pairing) + method * bool(changes))
    tests = [each.topics for each in changes if each.outcome != SAME]
    yield from warnings(runs.pairing, {each.level[0] for each in changes}, outcomes, tests)


def _by_system(changes: Sequence[Change]) -> dict[str, list[Change]]:
    """The largest first."""
    grouped: dict[str, list[Change]] = defaultdict(list)
    for change in sorted(changes, key=lambda change: -abs(change.size)):
        grouped[change.system].append(change)
    return grouped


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
