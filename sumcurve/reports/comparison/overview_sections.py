"""The Overview's first and last sections: the run against its baseline, and slice by slice."""

from collections.abc import Iterator

import pandas as pd

from store.connection import Database
from sumcurve.analysis.comparison import Side
from sumcurve.analysis.comparison.several_runs import SeveralRuns
from sumcurve.analysis.frames import Level
from sumcurve.library.results.slices import slices_of
from sumcurve.library.results.study import Study
from sumcurve.metrics.metric import Metric
from sumcurve.reports.comparison.passages import Heading, Remark, as_html
from sumcurve.reports.comparison.progress import progress
from sumcurve.reports.comparison.slice_tables import loss_table, slice_notice
from sumcurve.reports.markup import Html, tag
from sumcurve.reports.pin import Block, Gone, Pin


def baseline_html(db: Database, study: Study, base: Study, metric: Metric, field: str) -> Html:
    title = f"Against the baseline, run {base.run.id} · {base.run.name}"
    if metric.name not in base.plan.metrics:
        return as_html([Remark(f"The baseline, run {base.run.id}, has no {metric.name}.", "info")])
    runs = SeveralRuns.of(db, [study, base], metric, field)
    others = (
        SeveralRuns.of(db, [study, base], other, other.main_statistic)
        for name, other in study.plan.metrics.items()
        if name != metric.name and name in base.plan.metrics
    )
    found = progress(runs, study, base, runs.changes(study, base), others)
    return tag("div.sc-baseline", as_html([Heading(title), *found]))


def slices_title(side: Side, level: Level) -> str:
    is_original = level == side.study.levels[0]
    return f"Where does {side.label} {'score worst' if is_original else 'lose most'}?"


def slices_html(
    db: Database, side: Side, scores: pd.DataFrame, metric: Metric, level: Level
) -> Html:
    table = loss_table(side, scores, metric, slices_of(db, side.study), level)
    return as_html([Heading(slices_title(side, level)), *table])


def opening_pin(pin: Pin) -> Iterator[Block]:
    yield as_html(slice_notice(pin.study))
    try:
        for base in pin.studies("baseline"):
            yield baseline_html(pin.db, pin.study, base, pin.metric, pin.field)
    except Gone:
        yield as_html([Remark("The baseline that this view showed was deleted.", "warning")])


def slices_pin(pin: Pin) -> Iterator[Block]:
    for system in pin.systems("system"):
        yield slices_html(
            pin.db, Side(pin.study, system), pin.scores, pin.metric, pin.level("level")
        )
