"""Diagnostics: why? What each system loses to the noise, what caused it, and what mends it."""

from collections.abc import Iterator
from dataclasses import replace

from sumcurve.library.library import Library
from sumcurve.pages import run_facts
from sumcurve.pages.blocks import Block, Caption, Details, Notice, Slot, Table
from sumcurve.pages.charts.curve_charts import first_systems
from sumcurve.pages.compare.slices import filter_notice
from sumcurve.pages.diagnostics import tables
from sumcurve.pages.diagnostics.charts import cause_charts
from sumcurve.pages.diagnostics.facts import lost_facts
from sumcurve.pages.diagnostics.losses import loss_section, score_splits
from sumcurve.pages.overview.results import Results, choose_results
from sumcurve.pages.overview.sweeps import sweep_section
from sumcurve.pages.query import RunQuery, level_key
from sumcurve.pages.selection import choose_level, choose_selection, scope_of
from sumcurve.pages.view import Choices, View

_MOST_ROWS = 12


class Query(RunQuery):
    page_name = "diagnostics"
    anchors = (*RunQuery.anchors, "noise")

    noise: str | None = None
    level: str | None = None
    """Any condition of the run. Without one, it is the last level of the noise."""
    lines: tuple[str, ...] | None = None
    sweep: str | None = None


def build(library: Library, query: Query) -> View[Query]:
    choices = Choices(query)
    chosen = choose_selection(library, choices)
    study = chosen.study
    if noise := {level_key(*level): level[0] for level in study.levels[1:]}.get(query.level or ""):
        choices.settle(noise=noise)
    results = choose_results(library, choices, chosen, offers_all=False)
    results = replace(results, level=choose_level(choices, "level", study, default=results.level))
    condition = study.plan.condition_label(*results.level)
    title = f"Diagnostics of {study.run.name}, {condition}, {results.chosen.title}"
    return choices.view(title, _blocks(results, choices), scope_of([study]), runs=[study.run.id])


def _blocks(results: Results, choices: Choices[Query]) -> Iterator[Block]:
    library, study = results.library, results.study
    yield from filter_notice(study)
    if results.figures("scored")["scored"].empty:
        yield Notice("No summary has been made yet.")
        return
    yield from results.cached("losses", lambda: list(loss_section(results)))
    yield from results.cached("answers", lambda: list(map(_folded, tables.answers(results))))
    yield from results.cached("facts", lambda: list(lost_facts(results)))
    first = first_systems(study, results.ranked, results.ranked[-1:])
    lines = choices.several("lines", study.labels, first, noun="system")
    key = "cause charts", results.noise, lines
    charts = library.cached(study, key, lambda: list(cause_charts(results, lines)))
    if charts or lines != first:
        yield from (*charts, Slot("lines"))
    yield from results.cached("tables", lambda: list(map(_folded, _tables(results))))
    yield from sweep_section(results, choices)
    yield from run_facts.remarks(library, study)
    yield Caption(run_facts.about_metric(results.chosen))
    yield run_facts.footer(library, study)


def _tables(results: Results) -> Iterator[Block]:
    yield from tables.changed_words(results)
    yield from score_splits(results)
    yield from tables.denoise_hits(results)
    yield from tables.what_the_noise_did(results)
    yield from tables.traits(results)


def _folded(block: Block) -> Block:
    """With many systems, each table would fill a screen."""
    if isinstance(block, Table) and len(block.rows) > _MOST_ROWS:
        return Details(block.title, [replace(block, title="")])
    return block
