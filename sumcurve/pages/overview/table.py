"""The results table, and on DUC 2004 our figures beside the first paper's."""

import math
from collections.abc import Iterator

import pandas as pd

from sumcurve.analysis import figures, published
from sumcurve.analysis.compare import compare
from sumcurve.analysis.frames import CLEAN
from sumcurve.analysis.sides import Side, sides_of
from sumcurve.analysis.statistics import TIE, Estimates
from sumcurve.analysis.table import (
    ALL_NOISES,
    ResultsColumn,
    ResultsTable,
    results_table,
    table_noises,
)  # fmt: skip
from sumcurve.library.library import Library
from sumcurve.library.results.study import Study
from sumcurve.noise.registry import ORIGINAL
from sumcurve.pages.blocks import Cell, Mark, Table, Text, joined
from sumcurve.pages.charts.palette import named
from sumcurve.pages.query import RunQuery
from sumcurve.pages.run_facts import topics_link

_CSV_MARKS = {Mark.BEST: "leads", Mark.TIED: "level", None: ""}


def results_tables(library: Library, study: Study, metric: str, statistic: str) -> list[Table]:
    """One for each noise, as a report has them."""
    comparison = compare(library.db, sides_of(study), statistic=statistic)
    query = RunQuery(run=study.run.id, metric=metric, field=statistic)
    return [results_block(query, results_table(comparison, metric, n)) for n in table_noises(study)]


def results_block(query: RunQuery, table: ResultsTable) -> Table:
    study, rows = table.study, list[list[Cell | Text]]()
    for row, side in enumerate(table.sides):
        cells = [_cell(query, table, column, row) for column in table.columns]
        if table.retained:
            cells.append(_retained_cell(table.retained, row))
        rows.append([named(study, side.system), *cells])
    header = ["System", *(column.title for column in table.columns)]
    return Table(
        [*header, "Retained"] if table.retained else header,
        rows,
        title=_title(table),
        caption=" ".join(_key(table)),
        name=f"table-{table.metric.name}-{table.noise}",
        records=list(_records(table)),
    )


def beside_published(study: Study, points: pd.DataFrame, theirs: pd.DataFrame) -> Table:
    """The first paper's Table 2."""
    ours = points.set_index(["system", "noise", "level"])["value"]
    rows: list[list[Cell | Text]] = []
    for system, printed in theirs.groupby("system", sort=False):
        cells = []
        for each in printed.itertuples():
            value = ours.get((system, each.noise, each.level), math.nan)
            note = f"published {figures.score(each.value)}"
            cells.append(Cell(figures.score(value), value, note=note))
        rows.append([named(study, str(system)), *cells])
    titles = [study.plan.level_label(*n) for n in published.LEVELS if n in study.levels]
    return Table([f"Ours, and {published.SOURCE}", *titles], rows, name="published")


def _title(table: ResultsTable) -> str:
    if table.noise == ORIGINAL:
        return table.title
    noise = "all noises" if table.noise == ALL_NOISES else table.study.plan.noise(table.noise).label
    return f"{table.title}, {noise}"


def _mark(column: ResultsColumn, side: Side) -> Mark | None:
    ranking = column.ranking
    if side not in ranking.means or len(ranking.means) == 1:
        return None
    if abs(ranking.means[side] - ranking.means[ranking.order[0]]) <= TIE:
        return Mark.BEST
    return Mark.TIED if side in ranking.tied else None


def _cell(query: RunQuery, table: ResultsTable, column: ResultsColumn, row: int) -> Cell:
    side, planned = table.sides[row], table.study.plan.topics
    value, low, high, topics = (numbers[row] for numbers in column.estimates)
    notes: list[Text] = []
    if 0 < topics < planned:
        notes.append(f"{topics:,} of {planned:,}")
    if _is_ranked_on_fewer(column, side, topics):
        shared = figures.score(column.ranking.means[side], table.places)
        notes.append(f"{shared} on the {column.ranking.topics:,} shared")
    hover = "" if math.isnan(low) else f"95% interval {figures.span(low, high, table.places)}"
    link = None
    if topics and len(column.levels) == 1:
        link = topics_link(query, side.system, CLEAN, *column.levels)
    text = figures.score(value, table.places)
    return Cell(text, float(value), _mark(column, side), joined(notes, "; "), hover, link)


def _is_ranked_on_fewer(column: ResultsColumn, side: Side, topics: int) -> bool:
    return side in column.ranking.means and topics != column.ranking.topics


def _retained_cell(retained: Estimates, row: int) -> Cell:
    value, low, high, _ = (numbers[row] for numbers in retained)
    interval = f"95% interval {figures.percent(low)}–{figures.percent(high)}"
    return Cell(figures.percent(value), float(value), hover="" if math.isnan(low) else interval)


def _key(table: ResultsTable) -> Iterator[str]:
    yield "Bold is best; † cannot be told from it (paired permutation test at 5%, Holm)."
    if oracles := [side.label for side in table.sides if side.is_oracle]:
        verb = "is an oracle: it sees" if len(oracles) == 1 else "are oracles: they see"
        yield f"{', '.join(oracles)} {verb} the references, to show a ceiling without a rank."
    cells = [
        (column, side, topics)
        for column in table.columns
        for side, topics in zip(table.sides, column.estimates.topics, strict=True)
    ]
    if any(topics and side in column.ranking.unranked for column, side, topics in cells):
        yield "A system that lacks many of the others' topics is not ranked."
    if any(_is_ranked_on_fewer(*cell) for cell in cells):
        yield "Marks go by the mean on the topics that all ranked systems share."
    if table.noise == ALL_NOISES:
        yield "A noise's score is the mean over its levels."
    elif table.mean:
        yield "Mean is over the noisy levels."
    if table.retained:
        yield f"Retained is the score at {table.worst.title} ÷ the original score."


def _records(table: ResultsTable) -> Iterator[dict[str, object]]:
    """The rows of the CSV, with the intervals that the page shows only on request."""
    study, places = table.study, max(5, table.places + 2)
    scope = {"run": study.run.id, "run_name": study.run.name, "metric": table.metric.name}
    scope |= {"field": table.statistic, "noise": table.noise, "where": study.where}

    def record(row: int, title: str, estimates: Estimates, mark: Mark | None) -> dict[str, object]:
        *values, topics = (numbers[row] for numbers in estimates)
        rounded = ["" if math.isnan(value) else round(float(value), places) for value in values]
        own: dict[str, object] = {"system": table.sides[row].system, "column": title}
        own |= zip(("mean", "low", "high"), rounded, strict=True)
        return own | {"topics": int(topics), "mark": _CSV_MARKS[mark]} | scope

    for row, side in enumerate(table.sides):
        for column in table.columns:
            yield record(row, column.title, column.estimates, _mark(column, side))
    if table.retained:
        yield from (
            record(row, "Retained", table.retained, None) for row in range(len(table.sides))
        )
