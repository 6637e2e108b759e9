"""Overview: who is best, on everything, and what does noise do? The scorecard and the curves."""

from collections.abc import Iterator

import numpy as np

from sumcurve.analysis.rivals import earlier_baseline
from sumcurve.analysis.sides import Side
from sumcurve.analysis.slices import FEWEST_TOPICS
from sumcurve.library.library import Library
from sumcurve.library.results.study import Study
from sumcurve.pages import run_facts
from sumcurve.pages.blocks import Block, Caption, Sentence, Slot
from sumcurve.pages.compare.scorecard import run_scorecard
from sumcurve.pages.compare.slices import filter_notice, loss_slices
from sumcurve.pages.overview.curves import curve_section
from sumcurve.pages.overview.query import Query
from sumcurve.pages.overview.results import Results, choose_results
from sumcurve.pages.overview.sweeps import sweep_section
from sumcurve.pages.overview.table import results_block
from sumcurve.pages.selection import Selection, choose_selection, scope_of
from sumcurve.pages.view import Choices, Missing, View

__all__ = ["Query", "build"]


def build(library: Library, query: Query) -> View[Query]:
    choices = Choices(query)
    results = choose_results(library, choices, choose_selection(library, choices))
    study = results.study
    baseline = _choose_baseline(library, choices, study)
    title = f"Overview of {study.run.name}, {results.chosen.title}"
    studies = [study, baseline] if baseline else [study]
    blocks = _blocks(results, choices, baseline)
    return choices.view(title, blocks, scope_of(studies), runs=[each.run.id for each in studies])


def _choose_baseline(library: Library, choices: Choices[Query], study: Study) -> Study | None:
    """A pin keeps the baseline of its day, and shows the rest if that one is gone."""
    run_id = choices.query.baseline
    if run_id is None and (run := earlier_baseline(library.db, study)):
        run_id = run.id
    if run_id is not None and run_id not in library.runs:
        choices.missing.append(Missing("baseline", is_replaced=False))
        run_id = None
    choices.settle(baseline=run_id)
    return library.study(run_id) if run_id and run_id != study.run.id else None


def _blocks(results: Results, choices: Choices[Query], baseline: Study | None) -> Iterator[Block]:
    library, study, chosen = results.library, results.study, results.chosen
    yield from filter_notice(study)
    where = choices.query.where
    yield from run_scorecard(library, results.comparison, results.level, baseline, where)
    if chosen.scores.empty:
        yield run_facts.no_scores(chosen)
    elif (value := _bound_throughout(chosen)) is not None:
        title = chosen.metric.title(chosen.statistic)
        yield Sentence(f"{title} is {value:g} throughout.", is_minor=True)
        yield Caption(run_facts.about_metric(chosen))
    else:
        yield from curve_section(results, choices)
        yield from sweep_section(results, choices)
        yield results.cached("table", lambda: results_block(results.query, results.table))
        yield from _slices(results, choices)
    yield from run_facts.remarks(library, study, errors_only=True)
    yield run_facts.footer(library, study)
    yield Caption(f"Signature: {study.plan.signature}")


def _bound_throughout(chosen: Selection) -> float | None:
    """The metric's lowest or highest value, if every summary has it. No chart is needed then."""
    values = chosen.scores.to_numpy()
    low, high = np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)
    return low if low == high and low in (chosen.metric.lowest, chosen.metric.highest) else None


def _slices(results: Results, choices: Choices[Query]) -> Iterator[Block]:
    study = results.study
    if len(study.topics) < 2 * FEWEST_TOPICS:
        return
    ranked = [system for system in results.ranked if system not in study.oracles]
    system = choices.one("system", study.labels, next(iter(ranked), None))

    def make() -> list[Block]:
        side, metric = Side(study, system), results.chosen.metric.name
        return list(loss_slices(results.comparison, side, metric, results.level))

    if blocks := results.cached(("slices", system), make):
        yield from (Slot("system"), *blocks)
