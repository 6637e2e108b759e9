"""A run's report, put together from the blocks of its pages."""

from collections.abc import Iterator

from store.corpora import get_corpus
from sumcurve.library.library import Library
from sumcurve.library.results.study import Study
from sumcurve.pages import diagnostics, overview
from sumcurve.pages.blocks import Block, Caption, Heading, Table
from sumcurve.pages.notes import minutes
from sumcurve.pages.overview.table import results_tables
from sumcurve.pages.query import RunQuery
from sumcurve.pages.selection import scope_of
from sumcurve.pages.view import View


def build(library: Library, query: RunQuery) -> View[RunQuery]:
    """Of the query's metric, or else of all."""
    study = library.study(query.run or 0, query.where)
    blocks = list(_blocks(library, study, query))
    return View(query, study.run.name, blocks, scope_of([study]), [study.run.id])


def tables(library: Library, query: RunQuery) -> View[RunQuery]:
    """The Overview's table, for each metric and noise."""
    study = library.study(query.run or 0, query.where)
    found: list[Table] = []
    for metric, statistic in _statistics(study, query).items():
        found += results_tables(library, study, metric, statistic)
    return View(query, study.run.name, found, scope_of([study]), [study.run.id])


def _blocks(library: Library, study: Study, query: RunQuery) -> Iterator[Block]:
    statistics = _statistics(study, query)
    queries = [dict(query) | {"metric": m, "statistic": s} for m, s in statistics.items()]
    for each in queries:
        view = overview.build(library, overview.Query(**each))
        yield from (Heading(view.title), *view.blocks)
    for noise in [noise.name for noise in study.plan.noises] or [None]:
        causes = diagnostics.build(library, diagnostics.Query(**queries[0], noise=noise))
        yield from (Heading(causes.title), *causes.blocks)
    yield from minutes(library, study.run.id)
    yield Caption(get_corpus(library.db, study.run.corpus_id).credit)


def _statistics(study: Study, query: RunQuery) -> dict[str, str]:
    """By metric. One that lacks the query's statistic has its main one."""
    return {
        name: query.statistic if query.statistic in metric.statistics else metric.main_statistic
        for name, metric in study.plan.metrics.items()
        if query.metric in (None, name)
    }
