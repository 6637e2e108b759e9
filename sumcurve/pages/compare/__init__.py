"""Compare: what changed between these sides, and is it better? Any sides, from any runs."""

from collections.abc import Iterator
from functools import partial

from pydantic import Field

from sumcurve.analysis.compare import Comparison, compare
from sumcurve.analysis.frames import Level
from sumcurve.analysis.rivals import Trial, is_earlier, main_level, opening_sides
from sumcurve.analysis.sides import Side, filtered_like, run_names, sides_of
from sumcurve.library.library import Library
from sumcurve.library.results.study import Study
from sumcurve.library.voting import preferences as votes
from sumcurve.pages.blocks import Block, Button, Buttons, Columns, Notice, Slot
from sumcurve.pages.compare import charts
from sumcurve.pages.compare.changes import changes_section
from sumcurve.pages.compare.gaps import gap_details, gap_sentences
from sumcurve.pages.compare.gate import gate_blocks
from sumcurve.pages.compare.scorecard import gate_of, scorecard
from sumcurve.pages.compare.slices import filter_notice
from sumcurve.pages.compare.wording import Wording
from sumcurve.pages.query import Link, RunQuery, level_key
from sumcurve.pages.selection import choose_metric, choose_run, choose_topics, scope_of
from sumcurve.pages.view import Choices, View


class Query(RunQuery):
    page_name = "compare"
    anchors = (*RunQuery.anchors, "side", "against")

    side: tuple[str, ...] | None = None
    """The first that is not `against` is on trial."""
    against: str | None = None
    level: str | None = None
    margin: float = Field(0.0, ge=0, allow_inf_nan=False)


def build(library: Library, query: Query) -> View[Query]:
    choices = Choices(query)
    study = choose_topics(library, choices, choose_run(library, choices))
    sides = _choose_sides(library, choices, study)
    everything = compare(library.db, sides)
    metric, statistic = choose_metric(choices, list(everything.metrics.values()))
    is_main = statistic == metric.main_statistic
    comparison = everything if is_main else compare(library.db, sides, statistic=statistic)
    trial, level = _choose_trial(choices, comparison), _choose_level(choices, comparison)
    words, studies = Wording(comparison, choices.query.where), _studies(sides)

    def make() -> list[Block]:
        return [*filter_notice(study), *_blocks(words, trial, metric.name, level, query.margin)]

    key = choices.query, votes.version(library.db)
    blocks = library.cached([study, *studies], key, make)
    names = [comparison.names[side] for side in trial or sides]
    where = f", where {study.where}" if study.where else ""
    title = f"{' against '.join(names)}, {metric.title(statistic)}{where}"
    scope = scope_of(studies, list(comparison.names.values()))
    runs = dict.fromkeys([study.run.id, *(each.run.id for each in studies)])
    return choices.view(title, blocks, scope, list(runs))


def _blocks(
    words: Wording, trial: Trial | None, metric: str, level: Level, margin: float
) -> Iterator[Block]:
    comparison = words.comparison
    yield from scorecard(words, comparison.sides, level, [trial] if trial else [])
    curves = charts.curves(words, trial, metric, level)
    if trial is None:
        yield Notice("Choose another side, from this run or any other, to compare it with.")
        yield from curves
        return

    a, b = trial
    pair = comparison.pair(a, b)
    yield from gap_sentences(words, a, b, metric, level)
    if reason := pair.unlike.get(metric):
        yield Notice(f"{metric} is not tested. {reason}", "warning")
    dots = charts.topic_dots(words, trial, metric, level)
    yield Columns([column for column in (curves, dots) if column])
    yield from changes_section(comparison.sides, trial)
    if not pair.obstacle:
        decide = Button("Record a decision", Link.to("notes", side=[a.key, b.key]))
        yield Buttons([Button("Vote", words.vote_link(a, b)), decide], "The gate")
        yield from gate_blocks(gate_of(comparison, trial, margin))
        yield Slot("gate")
        yield from gap_details(words, a, b, metric, level)
    yield from charts.history(words, trial, metric, level)


def _choose_sides(library: Library, choices: Choices[Query], study: Study) -> list[Side]:
    studies = [library.study(run) for run in dict.fromkeys([study.run.id, *library.runs])]
    runs = run_names(studies)
    offered = {side.key: side for each in studies for side in sides_of(each)}
    labels = {
        key: f"{side.label} ({runs[side.study.run.id]})" if len(runs) > 1 else side.label
        for key, side in offered.items()
    }
    default = []
    if not offered.keys() & set(choices.query.side or ()):
        opening = partial(opening_sides, library, studies[0])
        default = [side.key for side in library.cached(studies, "opening sides", opening)]
        choices.settle(side=choices.query.side or None)
    sides = [offered[key] for key in choices.several("side", labels, default, noun="system")]
    # A run that has no topic under the filter keeps its own, and is then not tested.
    filtered = {each.run.id: filtered_like(library.db, each, study) for each in _studies(sides)}
    return [Side(filtered[side.study.run.id], side.system) for side in sides]


def _choose_trial(choices: Choices[Query], comparison: Comparison) -> Trial | None:
    """By default against the baseline's side, or else the second."""
    first, *others = comparison.sides
    if not others:
        choices.settle(against=None)
        return None
    of_baseline = [
        side
        for side in others
        if side.study.run.is_baseline and is_earlier(side.study.run, first.study.run)
    ]
    by_key = {side.key: side for side in comparison.sides}
    if choices.query.against not in by_key:
        # If it is gone, then so is its side, and that has been said.
        choices.settle(against=None)
    labels = {key: comparison.names[side] for key, side in by_key.items()}
    against = by_key[choices.one("against", labels, (of_baseline or others)[0].key)]
    return Trial(next(side for side in comparison.sides if side != against), against)


def _choose_level(choices: Choices[Query], comparison: Comparison) -> Level:
    by_key = {level_key(*level): level for level in comparison.conditions}
    labels = {key: comparison.condition_label(level) for key, level in by_key.items()}
    default = None if choices.query.level in by_key else level_key(*main_level(comparison))
    return by_key[choices.one("level", labels, default)]


def _studies(sides: list[Side]) -> list[Study]:
    return list({side.study.run.id: side.study for side in sides}.values())
