"""CSV, TSV and Excel: grids of cells, in which the header has to be found."""

import csv
import re
import warnings
import zipfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice, zip_longest
from typing import Any

from sumcurve.corpora import limits
from sumcurve.corpora.disk.nodes import Node
from sumcurve.corpora.tables.row import Expected, Row, is_known, refuse_repeats
from summarizers.errors import InputError

_SEPARATORS = ",;\t|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
# Around a table that was copied from a chat.
_FENCE = re.compile(r"```\w*\s*")
_LONGEST_HEADER = 10_000
_FULL_CELL = 32_767
# Excel escapes carriage returns, and openpyxl leaves the escape in place.
_RETURN = re.compile(r"(?:_x000D_|\r)\n?")
_reader = partial(csv.reader, skipinitialspace=True, strict=True)
Cells = Sequence[object]
HEADER_SEARCH_ROWS = 30


def csv_rows(file: Node, expected: Expected) -> Iterator[Row]:
    keys = expected.keys
    csv.field_size_limit(limits.LINE_CHARACTERS.most)
    separator = _separator(file, keys)
    quoted = separator != "\t" or _has_valid_quoting(file)
    if not quoted:
        file.warn("Its quotation marks do not enclose cells, so they were kept as text.")
    return grid_rows(_csv_grid(file, separator, quoted), file, keys)


def _separator(file: Node, keys: Collection[str]) -> str:
    """The separator that yields a header. Counting them in running text would favour commas."""
    lines = (line[:_LONGEST_HEADER] for line in file.lines() if line.strip())
    top = list(islice(lines, HEADER_SEARCH_ROWS))
    if top and (hint := _EXCEL_HINT.fullmatch(top[0])) and hint[1] in _SEPARATORS:
        return hint[1]
    names = [known_names(re.split(f"[{_SEPARATORS}]", line), keys) for line in top]
    if top and is_known(top[0], keys) and max(names) == 1 and not set(top[0]) & set(_SEPARATORS):
        # The table has one column.
        return "\t" if file.suffix == ".tsv" else ","

    def fit(separator: str) -> tuple[int, int, int]:
        rows = [next(csv.reader([line], delimiter=separator)) for line in top]
        names = max((known_names(cells, keys) for cells in rows), default=0)
        # With no usual names, the header is the first line to split, which a title seldom does.
        wide = ((-index, len(cells)) for index, cells in enumerate(rows) if len(cells) > 1)
        return names if names > 1 else 0, *next(wide, (-len(rows), 0))

    return max("\t" + _SEPARATORS if file.suffix == ".tsv" else _SEPARATORS, key=fit)


def _has_valid_quoting(file: Node) -> bool:
    """Spreadsheets quote the cells of a TSV; scripts that join with tabs do not."""
    try:
        for cells in _reader(file.lines(), delimiter="\t"):
            # A quote that opens in one row and a quote that closes in another make them one.
            if any("\n" in cell and "\t" in cell for cell in cells):
                lines = filter(str.strip, "\t".join(cells).split("\n"))
                if len({line.count("\t") for line in lines}) == 1:
                    return False
    except csv.Error:
        return False
    return True


def _csv_grid(file: Node, separator: str, quoted: bool) -> Iterator[tuple[str, list[str]]]:
    reader = _reader(file.lines(), delimiter=separator, quotechar='"' if quoted else None)
    line = 1
    try:
        for cells in reader:
            is_hint = line == 1 and _EXCEL_HINT.fullmatch(separator.join(cells))
            if not (is_hint or (len(cells) == 1 and _FENCE.fullmatch(cells[0]))):
                yield f"{file.label}, line {line}", cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{file.label}, line {line}: not valid CSV ({error}). "
            'A quoted cell ends with ", and a " inside it is doubled.'
        ) from error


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
                yield from grid_rows(_sheet_grid(sheet, file), file, keys)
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


def _sheet_grid(sheet: Any, file: Node) -> Iterator[tuple[str, Cells]]:
    for number, cells in _filled(sheet):
        where = f"{file.label}, sheet '{sheet.title}', row {number}"
        if any(isinstance(cell, str) and len(cell) == _FULL_CELL for cell in cells):
            file.owner.account.warn(where, "A cell is full, so Excel has probably cut its text.")
        yield where, [_RETURN.sub("\n", c) if isinstance(c, str) else c for c in cells]


def is_filled(cell: object) -> bool:
    return cell is not None and not (isinstance(cell, str) and not cell.strip())


def known_names(cells: Cells, keys: Collection[str]) -> int:
    return sum(is_known(cell, keys) for cell in cells)


def grid_rows(
    grid: Iterable[tuple[str, Cells]], file: Node, keys: Collection[str]
) -> Iterator[Row]:
    """The rows below the header. `grid` gives each row's place and cells."""
    filled = ((where, cells) for where, cells in grid if any(map(is_filled, cells)))
    top = list(islice(filled, HEADER_SEARCH_ROWS))
    if not top:
        return
    start = _header_index([cells for _, cells in top], keys)
    for where, _ in top[:start]:
        file.owner.account.warn(where, "Taken as a title above the header, and not read.")
    header_place, header = top[start]
    names = _names(header)
    refuse_repeats([name for name in names if is_known(name, keys)], header_place)
    for where, cells in chain(top[start + 1 :], filled):
        if cells == header:
            file.owner.account.warn(where, "Repeats the header, and was not read.")
        elif any(map(is_filled, cells[len(names) :])):
            raise InputError(
                f"{where}: more cells than the header's {len(names)}. "
                "Name every column, and put quotes around text that holds the separator."
            )
        else:
            yield Row(where, dict(zip_longest(names, cells[: len(names)])), flat=True)


def _header_index(top: list[Cells], keys: Collection[str]) -> int:
    named = (index for index, cells in enumerate(top) if known_names(cells, keys) > 1)
    # With no usual names to go by, only a lone cell passes for a title.
    wide = (index for index, cells in enumerate(top) if sum(map(is_filled, cells)) > 1)
    return next(chain(named, wide), 0)


def _names(header: Cells) -> list[str]:
    last = max(index for index, cell in enumerate(header) if is_filled(cell))
    return [
        " ".join(str(cell).split()) if is_filled(cell) else f"column {number}"
        for number, cell in enumerate(header[: last + 1], 1)
    ]
