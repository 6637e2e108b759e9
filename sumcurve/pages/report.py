"""A run's report: the blocks of its pages, then its prompts, its judges' reasons and its notes."""

import json
from collections.abc import Iterable, Iterator

from sumcurve.analysis import figures
from sumcurve.backends.prompts import prompt_text
from sumcurve.engine.plan import Planned, PlannedScorer
from sumcurve.library.library import Library
from sumcurve.library.results.case import corpus_credit
from sumcurve.library.results.reasons import lowest_with_reasons
from sumcurve.library.results.study import Study
from sumcurve.pages import diagnostics, overview
from sumcurve.pages.blocks import (
    Block,
    Caption,
    Code,
    Heading,
    Notice,
    Section,
    Sentence,
    Table,
    Text,
    plain,
    walk,
)
from sumcurve.pages.charts.palette import named
from sumcurve.pages.notes import minutes
from sumcurve.pages.overview import Query
from sumcurve.pages.overview.table import results_tables
from sumcurve.pages.selection import scope_of
from sumcurve.pages.view import View

_REASONS_SHOWN = 5


def build(library: Library, query: Query) -> View[Query]:
    """`query` names a run. Without a metric, the report has a section for each."""
    study = library.study(query.run or 0, query.where)
    sections = [
        *_without_repeats(_pages(library, study, query)),
        Section("Prompts", list(_prompts(study))),
        Section("The judges' reasons", list(_reasons(library, study))),
        Section("Decisions and notes", minutes(library, study.run.id)),
    ]
    credit = Caption(corpus_credit(library.db, study))
    blocks: list[Block] = [*(section for section in sections if section.blocks), credit]
    return View(query, study.run.name, blocks, scope_of([study]))


def tables(library: Library, query: Query) -> View[Query]:
    """The Overview's table, for each metric and noise."""
    study = library.study(query.run or 0, query.where)
    found: list[Table] = []
    for metric, statistic in _statistics(study, query).items():
        found += results_tables(library, study, metric, statistic)
    return View(query, study.run.name, found, scope_of([study]))


def _statistics(study: Study, query: Query) -> dict[str, str]:
    """By metric. One that lacks the query's statistic has its main one."""
    asked = query.statistic or ""
    return {
        name: asked if asked in metric.statistics else metric.main_statistic
        for name, metric in study.plan.metrics.items()
        if query.metric in (None, name)
    }


def _pages(library: Library, study: Study, query: Query) -> Iterator[Section]:
    """The Overview of each metric, and the first one's Diagnostics under each noise."""
    statistics = _statistics(study, query)
    for metric, statistic in statistics.items():
        view = overview.build(library, query.replace(metric=metric, statistic=statistic))
        every_noise = results_tables(library, study, metric, statistic)
        yield Section(study.plan.metrics[metric].title(statistic), [*view.blocks, *every_noise])
    metric, statistic = next(iter(statistics.items()))
    asked = diagnostics.Query(run=query.run, metric=metric, field=statistic, where=query.where)
    for noise in study.plan.noises:
        causes = diagnostics.build(library, asked.replace(noise=noise.name))
        yield Section(f"Diagnostics: {noise.label}", causes.blocks)
    if not study.plan.noises:
        yield Section("Diagnostics", diagnostics.build(library, asked).blocks)


def _without_repeats(sections: Iterable[Section]) -> Iterator[Section]:
    """Every page has the run's failures and footer, and every Overview has the scorecard."""
    seen: set[str] = set()
    for section in sections:
        kept = []
        for block in section.blocks:
            words = _words(block)
            if words not in seen:
                kept.append(block)
            if words:
                seen.add(words)
        yield Section(section.title, kept)


def _words(block: Block) -> str:
    """What a block says, whatever it links to. Empty for one that is never left out."""
    parts: list[Text] = []
    for each in walk([block]):
        match each:
            case Sentence() | Caption() | Notice():
                parts.append(each.text)
            case Table(header, rows, title):
                parts += [title, *header, *(plain(cell) for row in rows for cell in row)]
            case Heading():
                return ""
    return plain(parts)


def _prompts(study: Study) -> Iterator[Block]:
    for system in study.plan.systems:
        if prompt := system.resolved.get("prompt"):
            yield Heading(named(study, system.spec), is_minor=True)
            yield from (Code(prompt_text(prompt)), _options(system))
    for judge in _judges(study):
        if rubric := judge.resolved.get("rubric"):
            yield Heading(f"The rubric of {judge.spec}", is_minor=True)
            yield from (Code(rubric), _options(judge))


def _options(planned: Planned) -> Caption:
    options = planned.resolved.get("options")
    return Caption(f"Options: {json.dumps(options, ensure_ascii=False)}" if options else "")


def _judges(study: Study) -> list[PlannedScorer]:
    return [scorer for scorer in study.plan.scorers if scorer.name == "judge"]


def _reasons(library: Library, study: Study) -> Iterator[Block]:
    for judge in _judges(study):
        rows: list[list[Text]] = [
            [
                named(study, each.system),
                each.topic,
                study.plan.condition_label(*each.level),
                f"{each.score:g}",
                each.reason,
            ]
            for each in lowest_with_reasons(library.db, study, judge, _REASONS_SHOWN)
        ]
        if rows:
            most = figures.counted(_REASONS_SHOWN, "lowest score")
            caption = f"Each system's {most}. The Topic page has the reason for every score."
            header = ["System", "Topic", "Condition", "Score", "Reason"]
            yield Table(header, rows, judge.spec, caption, is_prose=True)
