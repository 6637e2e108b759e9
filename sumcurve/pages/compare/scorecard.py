"""The scorecard: one sentence that says what to do, above one table of everything measured."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sumcurve.analysis.advice import Leader, advise, leader
from sumcurve.analysis.compare import Comparison, Preference, compare, tested_preferences
from sumcurve.analysis.frames import Level
from sumcurve.analysis.gate import Gate
from sumcurve.analysis.rivals import Trial, main_level, trial_within, trials_across
from sumcurve.analysis.sides import Side, filtered_like, sides_of
from sumcurve.library.library import Library
from sumcurve.library.results.study import Study
from sumcurve.library.voting import preferences as votes
from sumcurve.pages.blocks import Block, Details, Notice
from sumcurve.pages.compare.changes import caveats
from sumcurve.pages.compare.sentences import (
    advice_sentence,
    leader_sentence,
    passed_over,
    trade_offs,
)
from sumcurve.pages.compare.table import Scorecard
from sumcurve.pages.compare.wording import Wording

# Of sentences and rows together. More would push the curves off the first screen.
_LINES_SHOWN = 9
_FEWEST_ROWS = 4
_FURTHER_TRIALS = 2


def run_scorecard(
    library: Library, own: Comparison, level: Level, baseline: Study | None, where: Sequence[str]
) -> list[Block]:
    """A run's systems: against the baseline, against the team's other system, or else the best."""
    db, sides, study = library.db, own.sides, own.sides[0].study

    def make() -> list[Block]:
        notices = []
        if baseline:
            earlier = filtered_like(db, baseline, study)
            both = compare(db, [*sides, *sides_of(earlier)], statistic=own.statistic)
            if not (obstacle := both.pair(sides[0], both.sides[-1]).obstacle):
                trials = trials_across(both, study, earlier)
                words = Wording(both.only([*sides, *(each.against for each in trials)]), where)
                return list(scorecard(words, [*sides, trials[0].against], level, trials))
            notices.append(Notice(f"The baseline is {baseline.run.name}. {obstacle}", "warning"))
        trial = trial_within(own, level)
        return [*notices, *scorecard(Wording(own, where), sides, level, [trial] if trial else [])]

    key = "scorecard", level, own.statistic, votes.version(db)
    return library.cached([study, *filter(None, [baseline])], key, make)


def decision_blocks(library: Library, a: Side, b: Side) -> list[Block]:
    comparison = compare(library.db, [a, b])
    words, level = Wording(comparison), main_level(comparison)
    return list(scorecard(words, [a, b], level, [Trial(a, b)], is_clickable=False))


def scorecard(
    words: Wording,
    sides: Sequence[Side],
    level: Level,
    trials: Sequence[Trial],
    is_clickable: bool = True,
) -> Iterator[Block]:
    """The first trial has the sentence. Without one, the sentence says who is best."""
    comparison, sides = words.comparison, list(dict.fromkeys(sides))
    best = leader(comparison.only(sides), level) if len(sides) > 2 or not trials else None
    trial: Side | None
    if trials:
        (trial, against), head = trials[0], list(_advice(words, trials))
    elif best:
        trial, against = None, best.side
        head = [leader_sentence(words, best, level), *passed_over(words, best)]
    else:
        return
    yield from head

    ranked = comparison.only(sides).ranking(best.metric, level).order if best else []
    in_order = list(dict.fromkeys([*filter(None, [trial]), against, *ranked, *sides]))
    preferences = {side: stored_preferences(comparison, side, against) for side in sides}
    # Above a trial, no sentence says in what the best is best.
    measure = f" in {comparison.title(best.metric)}" if best and trials else ""
    tags = _tags(sides, against, best, measure)
    table = Scorecard(
        words, in_order, against, level, trial, tags, preferences, is_clickable
    ).table()
    shown = max(_LINES_SHOWN - len(head), _FEWEST_ROWS)
    if len(table.rows) <= shown:
        yield table
    else:
        # The way to the rest takes the room of two rows.
        yield replace(table, rows=table.rows[: max(shown - 2, _FEWEST_ROWS)], name="")
        yield Details(f"All {len(table.rows)} systems", [replace(table, caption="")])


def _tags(
    sides: Sequence[Side], against: Side, best: Leader | None, measure: str
) -> dict[Side, list[str]]:
    tags = {side: ["ceiling"] if side.is_oracle else [] for side in sides}
    if against.study.run.is_baseline and any(s.study.run.id != against.study.run.id for s in sides):
        tags[against].append("baseline")
    if best and len(best.tied) + 1 < len(sides):
        tag = "tied for best" if best.tied else "scores most" if best.weakness else "best"
        for side in (best.side, *best.tied):
            tags[side].append(tag + measure)
    return tags


def gate_of(comparison: Comparison, trial: Trial, margin: float = 0.0) -> Gate:
    return Gate(comparison, *trial, margin, preferences=stored_preferences(comparison, *trial))


def stored_preferences(comparison: Comparison, a: Side, b: Side) -> list[Preference]:
    """Of closed ballots and of judges, on the topics and in the conditions that are compared."""
    keys = ((side.study.run.id, side.system) for side in (a, b))
    if a == b or not (polls := votes.polls(comparison.db, *keys)):
        return []
    choices = votes.winners_frame(polls)
    topics = [name for name in comparison.pair(a, b).topic_names(a) if name in choices.columns]
    found = tested_preferences(choices[topics])
    return [preference for preference in found if preference.level in comparison.conditions]


def _advice(words: Wording, trials: Sequence[Trial]) -> Iterator[Block]:
    comparison, first = words.comparison, trials[0]
    if obstacle := comparison.pair(*first).obstacle:
        yield Notice(obstacle, "warning")
        return
    gate = gate_of(comparison, first)
    advice = advise(gate)
    yield advice_sentence(words, gate, advice)
    yield from trade_offs(words, gate, advice)
    changed = [trial for trial in trials[1:] if comparison.pair(*trial).tests]
    further = ((each := gate_of(comparison, trial), advise(each)) for trial in changed)
    settled = [(each, its) for each, its in further if its.decision in ("ship", "do not ship")]
    for each, its in settled[:_FURTHER_TRIALS]:
        yield advice_sentence(words, each, its, is_minor=True)
    yield from caveats(comparison, *first)
