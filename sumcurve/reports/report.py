"""One HTML file that needs nothing else: no script, no font, no network."""

from collections.abc import Iterator, Sequence

from store.connection import Database
from store.corpora import get_corpus
from sumcurve.analysis.table import main_noise, results_table, table_noises
from sumcurve.library.notes import list_notes
from sumcurve.library.results.study import Study
from sumcurve.metrics.metric import Metric
from sumcurve.noise.registry import ORIGINAL
from sumcurve.reports import markup, run_facts
from sumcurve.reports.diagnostics.page import Diagnostics
from sumcurve.reports.markup import Html, join, tag
from sumcurve.reports.overview import Lines, Overview
from sumcurve.reports.pinned import block_html, note_html
from sumcurve.reports.tables import noise_phrase, table_html, table_latex

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def run_report(db: Database, study: Study, metrics: Sequence[str], asked: str) -> str:
    notes = [note for note in list_notes(db) if note.run_id == study.run.id]
    credit = get_corpus(db, study.run.corpus_id).credit
    return _document(
        study.run.name,
        *(
            part
            for each in _readings(study, metrics, asked)
            for part in _metric_section(db, study, *each)
        ),
        *_diagnostics(Diagnostics.of(db, study)),
        *([tag("h2", "Notes"), *(note_html(db, note) for note in notes)] if notes else []),
        run_facts.signature(study),
        markup.caption(credit),
    )


def minutes(db: Database) -> str:
    return _document("Minutes", *(note_html(db, note) for note in list_notes(db)))


def run_latex(db: Database, study: Study, metrics: Sequence[str], asked: str) -> str:
    """A table for each metric and noise."""
    tables = []
    for metric, field in _readings(study, metrics, asked):
        scores = study.scores(db, metric.name, field)
        for noise in table_noises(study):
            tables.append(table_latex(study, results_table(study, scores, noise, metric, field)))
    return "\n".join(tables)


def _readings(study: Study, names: Sequence[str], field: str) -> list[tuple[Metric, str]]:
    metrics = [study.plan.metrics[name] for name in names]
    return [(metric, metric.statistic_or_main(field)) for metric in metrics]


def _metric_section(db: Database, study: Study, metric: Metric, field: str) -> Iterator[Html]:
    scores = study.scores(db, metric.name, field)
    yield tag("h2", metric.title(field))
    if scores.empty:
        yield run_facts.no_scores(study, metric)
        return
    tables = {n: results_table(study, scores, n, metric, field) for n in table_noises(study)}
    overview = Overview.of(db, study, tables[main_noise(study, scores, metric)])
    lines = Lines(overview.first_lines, published=len(overview.published) > 0)
    ends = [(ORIGINAL, 0.0), *((noise.name, noise.levels[-1]) for noise in study.plan.noises)]
    yield from map(block_html, overview.blocks(lines, ends))
    for noise, table in tables.items():
        yield join([tag("h3", table.title, noise_phrase(study, noise)), table_html(study, table)])


def _diagnostics(found: Diagnostics) -> Iterator[Html]:
    """Each noise at its last level."""
    study = found.study
    yield tag("h2", "Diagnostics")
    for level in [(n.name, n.levels[-1]) for n in study.plan.noises] or study.levels:
        yield from (found.answer(level), found.causes(level), found.hits(level))
        yield from (found.noise(level[0]), found.systems(level))
    yield found.failures()


def _document(title: str, *body: Html) -> str:
    head = Html(
        f'<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
    )
    page = tag(
        "html",
        tag("head", head, tag("title", title), markup.stylesheet()),
        tag("body.sc-report", tag("h1", title), join(body, "\n")),
        lang="en",
    )
    return f"<!doctype html>\n{page}\n"
