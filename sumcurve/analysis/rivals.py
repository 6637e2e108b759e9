"""Which sides to compare, and in which condition, when nobody has said."""

from collections.abc import Sequence
from typing import NamedTuple

from store.connection import Database
from store.records import Run
from sumcurve.analysis.advice import leader, main_ranking
from sumcurve.analysis.compare import Comparison, compare
from sumcurve.analysis.frames import CLEAN, Level
from sumcurve.analysis.gate import Gate
from sumcurve.analysis.sides import Side, sides_of
from sumcurve.analysis.table import last_level, main_noise
from sumcurve.library.library import Library
from sumcurve.library.results.study import Study
from sumcurve.library.runs import baseline_of
from summarizers.registry import SYSTEMS

_RUNS_SEARCHED = 30
_VERSIONS_SHOWN = 6


class Trial(NamedTuple):
    """The side that might be shipped, and the one that it would replace."""

    side: Side
    against: Side


def is_earlier(run: Run, other: Run) -> bool:
    return (run.created, run.id) < (other.created, other.id)


def main_level(comparison: Comparison) -> Level:
    """The last level of the first side's main noise, or else one that all the sides have."""
    study, metric = comparison.sides[0].study, next(iter(comparison.metrics.values()))
    scores = study.scores(comparison.db, metric.name, metric.main_statistic)
    level = last_level(study, main_noise(study, scores, metric))
    shared = [
        at for at in comparison.conditions if all(at in s.study.levels for s in comparison.sides)
    ]
    return level if level in shared else (shared or comparison.conditions)[-1]


def earlier_baseline(db: Database, study: Study) -> Run | None:
    """A run is not held against a baseline that was made after it."""
    baseline = None if study.run.is_active else baseline_of(db, study.run)
    return baseline if baseline and is_earlier(baseline, study.run) else None


def is_own(side: Side) -> bool:
    """The team's, not built in."""
    return side.planned is None or side.planned.name not in SYSTEMS


def opening_sides(library: Library, study: Study) -> list[Side]:
    """The system that changed since the baseline or the run before, with its earlier versions.

    Where the run before has no news, it is two of the run's own systems.
    """
    alike, baseline = _alike_runs(library, study), earlier_baseline(library.db, study)
    earlier = library.study(baseline.id) if baseline else next(iter(alike), None)
    sides = sides_of(study)
    both = compare(library.db, [*sides, *sides_of(earlier)] if earlier else sides)
    own = both.only(sides)
    level = main_level(own)
    within = trial_within(own, level)
    if earlier and not both.pair(sides[0], both.sides[-1]).obstacle:
        side, against = trials_across(both, study, earlier)[0]
        is_version = side.system == against.system
        is_news = both.pair(side, against).tests > 0 if is_version else baseline is not None
        has_no_rival = len(sides) == 1 or (is_own(side) and not within)
        if is_news or has_no_rival:
            versions = [Side(each, side.system) for each in alike if side.system in each.labels]
            return list(dict.fromkeys([side, against, *versions]))[:_VERSIONS_SHOWN]
    return list(within or _best_two(own, level))


def trials_across(comparison: Comparison, study: Study, earlier: Study) -> list[Trial]:
    """Each system against its earlier self, the most pressing first.

    If none has changed, a system that is new is held against the one whose place it takes.
    """
    both = [
        Trial(side, Side(earlier, side.system))
        for side in sides_of(study)
        if side.system in earlier.labels and not side.is_oracle
    ]

    def has_changed(trial: Trial) -> bool:
        return comparison.pair(*trial).tests > 0 or Gate(comparison, *trial).fails

    def urgency(trial: Trial) -> tuple[bool, ...]:
        identities = {side.planned.identity if side.planned else "" for side in trial}
        fails = Gate(comparison, *trial).fails
        return fails, has_changed(trial), len(identities) > 1, is_own(trial.side)

    both = sorted(both, key=urgency, reverse=True)
    added = [side for side in sides_of(study) if side.system not in earlier.labels and is_own(side)]
    if (added or not both) and not any(has_changed(t) for t in both if is_own(t.side)):
        rivals = sides_of(earlier)
        dropped = [side for side in rivals if side.system not in study.labels]
        against = next(filter(is_own, [*dropped, *rivals]), None) or _top(comparison, rivals)
        side = added[-1] if added else _top(comparison, sides_of(study))
        return [Trial(side, against), *both]
    return both


def trial_within(comparison: Comparison, level: Level) -> Trial | None:
    """Of two systems of the team's, the later against the earlier; of one, it against the best."""
    own = [side for side in comparison.sides if is_own(side)]
    others = [side for side in comparison.sides if not is_own(side) and not side.is_oracle]
    if len(own) == 2:
        return Trial(own[1], own[0])
    if len(own) == 1 and others:
        return Trial(own[0], _top(comparison, others, level))
    return None


def _best_two(comparison: Comparison, level: Level) -> list[Side]:
    """The best side and the next of another kind: that a twin is close to it is no news."""
    found = leader(comparison, level)
    best = found.side if found else comparison.sides[0]
    others = [side for side in comparison.sides if side != best]
    unlike = [s for s in others if s.study.kinds[s.system] != best.study.kinds[best.system]]
    return [best, _top(comparison, unlike or others, level)] if others else [best]


def _alike_runs(library: Library, study: Study) -> list[Study]:
    """The finished, earlier runs that can be tested against it on most topics, latest first."""
    runs = [run for run in library.runs.values() if run.is_finished and is_earlier(run, study.run)]
    runs.sort(key=lambda run: (run.created, run.id), reverse=True)
    first, alike = sides_of(study)[0], []
    for other in (library.study(run.id) for run in runs[:_RUNS_SEARCHED]):
        if other.labels.keys() & study.labels.keys() or len(study.labels) == 1:
            pair = compare(library.db, [first]).pair(first, sides_of(other)[0])
            if not pair.obstacle and 2 * pair.topics >= len(study.topics):
                alike.append(other)
    return alike


def _top(comparison: Comparison, sides: Sequence[Side], level: Level = CLEAN) -> Side:
    """The one that scores most."""
    ranking = main_ranking(comparison.only(sides), level)
    return ranking.order[0] if ranking else sides[0]
