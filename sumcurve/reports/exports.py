"""A run as CSV, JSON Lines or a config file."""

import json
from collections.abc import Iterable, Sequence
from typing import TextIO

from store.connection import Database
from store.records import Run
from sumcurve.library.planning.config import config_text
from sumcurve.library.results import rows
from sumcurve.reports.spreadsheets import five_places, write_csv
from sumcurve.sharing import shareable


def write_values(file: TextIO, db: Database, run: Run) -> None:
    write_csv(file, rows.VALUE_COLUMNS, rows.values(db, run))


def write_scores(file: TextIO, db: Database, run: Run, restored: bool = False) -> None:
    found = rows.scores(db, run, restored)
    written = ((*row[:-5], *map(five_places, row[-5:-2]), *row[-2:]) for row in found)
    write_csv(file, rows.SCORE_COLUMNS, written)


def write_restored_scores(file: TextIO, db: Database, run: Run) -> None:
    write_scores(file, db, run, restored=True)


def write_summaries(file: TextIO, db: Database, run: Run) -> None:
    _write_lines(file, rows.SUMMARY_COLUMNS, rows.summaries(db, run))


def write_inputs(file: TextIO, db: Database, run: Run) -> None:
    _write_lines(file, rows.INPUT_COLUMNS, rows.inputs(db, run))


def write_config(file: TextIO, db: Database, run: Run) -> None:
    file.write(shareable(config_text(db, run)))


WRITERS = {
    "values": write_values,
    "scores": write_scores,
    "restored-scores": write_restored_scores,
    "summaries": write_summaries,
    "inputs": write_inputs,
    "config": write_config,
}


def _write_lines(file: TextIO, columns: Sequence[str], found: Iterable[rows.Row]) -> None:
    # Some readers take these for line ends, though JSON does not.
    breaks = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
    lines = (json.dumps(dict(zip(columns, row, strict=True)), ensure_ascii=False) for row in found)
    file.writelines(line.translate(breaks) + "\n" for line in lines)
