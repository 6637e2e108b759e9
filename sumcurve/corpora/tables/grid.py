"""Finding the header in a grid of cells, as CSV files and spreadsheets hold them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest

from sumcurve.corpora.disk.nodes import Node
from sumcurve.corpora.tables.row import Row, is_known
from summarizers.errors import InputError

Cells = Sequence[object]
HEADER_SEARCH_ROWS = 30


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
    if repeated := [name for name in names if names.count(name) > 1 and is_known(name, keys)]:
        raise InputError(f"{header_place}: two columns are named '{repeated[0]}'. Rename one.")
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
    widths = [sum(map(is_filled, cells)) for cells in top]
    for index, cells in enumerate(top):
        if known_names(cells, keys) >= 2:
            return index
    # With no usual names to go by, only a lone cell passes for a title.
    return next((index for index, width in enumerate(widths) if width > 1), 0)


def _names(header: Cells) -> list[str]:
    last = max(index for index, cell in enumerate(header) if is_filled(cell))
    return [
        " ".join(str(cell).split()) if is_filled(cell) else f"column {number}"
        for number, cell in enumerate(header[: last + 1], 1)
    ]
