"""A run's rows as CSV or JSON Lines, and its options as a config file."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TextIO

from store.connection import Database
from store.records import Run
from sumcurve.library.planning.config import config_text
from sumcurve.library.results import rows
from sumcurve.library.results.rows import Row
from sumcurve.library.results.study import Study
from sumcurve.library.voting.preferences import VOTE_COLUMNS, vote_rows
from sumcurve.metrics.metric import RECALL_PRECISION_F1
from sumcurve.render.spreadsheets import write_csv
from sumcurve.sharing import shareable

CSV, TSV, JSON_LINES = ".csv", ".tsv", ".jsonl"
# Some readers take these for line ends, though JSON does not.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


class Export(NamedTuple):
    columns: Sequence[str]
    rows: Callable[[Database, Run], Iterable[Row]]
    suffix: str
    """Of its usual form."""


EXPORTS = {
    "values": Export(rows.VALUE_COLUMNS, rows.values, CSV),
    "scores": Export(rows.SCORE_COLUMNS, rows.scores, CSV),
    "restored-scores": Export(rows.SCORE_COLUMNS, partial(rows.scores, restored=True), CSV),
    "summaries": Export(rows.SUMMARY_COLUMNS, rows.summaries, JSON_LINES),
    "inputs": Export(rows.INPUT_COLUMNS, rows.inputs, JSON_LINES),
    "votes": Export(VOTE_COLUMNS, vote_rows, CSV),
}


def write_rows(file: TextIO, db: Database, study: Study, kind: str, suffix: str = "") -> None:
    """Those of the study's topics, in the form that the file's suffix names, or the usual one."""
    columns, read, usual = EXPORTS[kind]
    found = read(db, study.run)
    if study.where:
        topics, position = set(study.topics), columns.index("topic")
        found = (row for row in found if row[position] in topics)
    form = suffix if suffix in (CSV, TSV, JSON_LINES) else usual
    if form == JSON_LINES:
        records = (dict(zip(columns, row, strict=True)) for row in found)
        file.writelines(_json(record).translate(_LINE_BREAKS) + "\n" for record in records)
    else:
        write_csv(file, columns, _flat(columns, found), "\t" if form == TSV else ",")


def config_file(db: Database, run: Run) -> str:
    return shareable(config_text(db, run))


def _flat(columns: Sequence[str], found: Iterable[Row]) -> Iterator[Sequence[object]]:
    """ROUGE's figures have its five places, and a list is JSON."""
    writers: dict[int, Callable[..., str]] = {
        position: _json if name == "documents" else "{:.5f}".format
        for position, name in enumerate(columns)
        if name in ("documents", *RECALL_PRECISION_F1)
    }
    for row in found:
        cells = list(row)
        for position, write in writers.items():
            cells[position] = write(cells[position])
        yield cells


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
