"""Excel workbooks: every visible sheet that has the expected columns."""

import re
import warnings
import zipfile
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

from sumcurve.corpora import limits
from sumcurve.corpora.disk.nodes import Node
from sumcurve.corpora.tables.grid import HEADER_SEARCH_ROWS, Cells, grid_rows, known_names
from sumcurve.corpora.tables.row import Expected, Row
from summarizers.errors import InputError

_FULL_CELL = 32_767
# Excel escapes carriage returns, and openpyxl leaves the escape in place.
_RETURN = re.compile(r"(?:_x000D_|\r)\n?")


def excel_rows(file: Node, expected: Expected) -> Iterator[Row]:
    import openpyxl

    keys = expected.keys
    file.check_file()
    try:
        with zipfile.ZipFile(file.path) as packed:
            unpacked = sum(member.file_size for member in packed.infolist())
        limits.FILE_BYTES.check(unpacked, f"{file.label}, unpacked")
        with file.path.open("rb") as stream:
            # openpyxl warns of styles and extensions that have no bearing on the text.
            with warnings.catch_warnings(action="ignore"):
                workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            for sheet in _sheets(workbook.worksheets, file, keys):
                yield from grid_rows(_grid(sheet, file), file, keys)
    except InputError:
        raise
    # A damaged workbook fails in openpyxl with whatever the zip or XML layer raises.
    except Exception as error:
        raise InputError(f"{file.label} cannot be read as an Excel workbook: {error}.") from error


def _sheets(sheets: list[Any], file: Node, keys: Collection[str]) -> list[Any]:
    tops = {sheet: list(islice(_filled(sheet), HEADER_SEARCH_ROWS)) for sheet in sheets}
    filled = [sheet for sheet in sheets if tops[sheet]]
    visible = [sheet for sheet in filled if sheet.sheet_state == "visible"]
    chosen = [
        sheet for sheet in visible if any(known_names(cells, keys) > 1 for _, cells in tops[sheet])
    ] or visible[:1]
    for sheet in filled:
        where = f"{file.label}, sheet '{sheet.title}'"
        if sheet not in chosen:
            file.owner.account.warn(where, "Not read: hidden, or without the expected columns.")
        elif len(chosen) > 1:
            file.owner.account.warn(where, "These sheets were read as one table.")
    return chosen


def _filled(sheet: Any) -> Iterator[tuple[int, Cells]]:
    # Some programs record a size that is too small, which would hide rows.
    sheet.reset_dimensions()
    for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
        if any(cell is not None for cell in cells):
            yield number, cells


def _grid(sheet: Any, file: Node) -> Iterator[tuple[str, Cells]]:
    for number, cells in _filled(sheet):
        where = f"{file.label}, sheet '{sheet.title}', row {number}"
        if any(isinstance(cell, str) and len(cell) == _FULL_CELL for cell in cells):
            file.owner.account.warn(where, "A cell is full, so Excel has probably cut its text.")
        yield where, [_RETURN.sub("\n", c) if isinstance(c, str) else c for c in cells]
