"""Which reader takes which file."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from sumcurve.corpora.disk.decoding import read_lines
from sumcurve.corpora.disk.nodes import Node
from sumcurve.corpora.tables.csv_rows import csv_rows
from sumcurve.corpora.tables.excel_rows import excel_rows
from sumcurve.corpora.tables.json_rows import json_lines_rows, json_rows
from sumcurve.corpora.tables.parquet_rows import parquet_rows
from sumcurve.corpora.tables.row import Row
from summarizers.errors import InputError


@dataclass(frozen=True)
class TableFormat:
    name: str
    rows: Callable[[Node, Collection[str]], Iterator[Row]]


TABLE_FORMATS = {
    ".jsonl": TableFormat("JSON Lines", json_lines_rows),
    ".ndjson": TableFormat("JSON Lines", json_lines_rows),
    ".json": TableFormat("JSON", json_rows),
    ".csv": TableFormat("CSV", csv_rows),
    ".tsv": TableFormat("TSV", csv_rows),
    ".xlsx": TableFormat("Excel", excel_rows),
    ".xlsm": TableFormat("Excel", excel_rows),
    ".parquet": TableFormat("Parquet", parquet_rows),
}
# Not the bracket of a transcript, as in [Music] or [09:15].
_JSON_START = re.compile(r"\{|\[\s*(?:[{\[\"]|\]?$)")
_OTHER_SPREADSHEETS = {".xls", ".xlsb", ".ods", ".numbers"}


def table_format(file: Node) -> TableFormat:
    """By the file's suffix or, for one such as Excel's "Unicode text" .txt, by how it starts."""
    file.check_file(streamed=True)
    if file.suffix in TABLE_FORMATS:
        return TABLE_FORMATS[file.suffix]
    if file.suffix in _OTHER_SPREADSHEETS:
        raise InputError(f"{file.label}: {file.suffix} is not read. Save it as .xlsx or CSV.")
    start = next((line.lstrip() for line in read_lines(file) if line.strip()), "")
    return TABLE_FORMATS[".jsonl" if _JSON_START.match(start) else ".csv"]


def read_rows(file: Node, keys: Collection[str]) -> Iterator[Row]:
    """The file's rows, at least one. `keys` are the expected columns, which mark the header."""
    empty = True
    kind, account = table_format(file), file.owner.account
    account.format = account.format or kind.name
    for row in kind.rows(file, keys):
        if row.fields and all(value is None for value in row.fields.values()):
            # An empty row of a spreadsheet, as pandas passes it on to JSON or Parquet.
            file.owner.notices.add(row.where, "Every field is null, so the row was not read.")
        else:
            empty = False
            yield row
    if empty:
        raise InputError(f"{file.label} holds no rows.")
