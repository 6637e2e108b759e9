"""CSV and TSV, with any of the usual separators."""

import csv
import re
from collections.abc import Collection, Iterator
from itertools import islice

from sumcurve.corpora import limits
from sumcurve.corpora.disk.nodes import Node
from sumcurve.corpora.tables.grid import HEADER_SEARCH_ROWS, grid_rows, known_names
from sumcurve.corpora.tables.row import Expected, Row, is_known
from summarizers.errors import InputError

_SEPARATORS = ",;\t|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
# Around a table that was copied from a chat.
_FENCE = re.compile(r"```\w*\s*")
_LONGEST_HEADER = 10_000


def csv_rows(file: Node, expected: Expected) -> Iterator[Row]:
    keys = expected.keys
    csv.field_size_limit(limits.LINE_CHARACTERS.most)
    separator = _separator(file, keys)
    quoted = separator != "\t" or _has_valid_quoting(file)
    if not quoted:
        file.warn("Its quotation marks do not enclose cells, so they were kept as text.")
    return grid_rows(_grid(file, separator, quoted), file, keys)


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
    # Spreadsheets quote the cells of a TSV; scripts that join with tabs do not.
    reader = csv.reader(file.lines(), delimiter="\t", skipinitialspace=True, strict=True)
    try:
        return not any(map(_swallows_rows, reader))
    except csv.Error:
        return False


def _swallows_rows(cells: list[str]) -> bool:
    """True if a quote that opens in one row and a quote that closes in another made them one."""
    if not any("\n" in cell and "\t" in cell for cell in cells):
        return False
    tabs = {line.count("\t") for line in "\t".join(cells).split("\n") if line.strip()}
    return len(tabs) == 1


def _grid(file: Node, separator: str, quoted: bool) -> Iterator[tuple[str, list[str]]]:
    reader = csv.reader(
        file.lines(),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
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
