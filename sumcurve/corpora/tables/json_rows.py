"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator
from statistics import mode
from typing import Any

from sumcurve.corpora import limits
from sumcurve.corpora.disk.nodes import Node
from sumcurve.corpora.tables.grids import known_names
from sumcurve.corpora.tables.nested import is_below
from sumcurve.corpora.tables.row import Expected, Row, column_key
from summarizers.errors import InputError

_SPACE = re.compile(r"\s*")
_WRAPPERS = {"data", "rows", "records", "items", "topics", "examples"}


def json_lines_rows(file: Node, expected: Expected) -> Iterator[Row]:
    started = False
    for number, line in enumerate(map(str.strip, file.lines()), 1):
        if not started and (line == "{" or line.startswith("[")):
            yield from json_rows(file, expected)
            return
        for _, value in _values(line, file.label, number):
            started = True
            yield from _rows(value, f"{file.label}, line {number}", expected.rows, expected)


def json_rows(file: Node, expected: Expected) -> Iterator[Row]:
    values = list(_values(file.text(), file.label, 1))
    if len(values) != 1:
        for line, value in values:
            yield from _rows(value, f"{file.label}, line {line}", expected.rows, expected)
        return
    top, path = values[0][1], expected.rows
    if isinstance(top, dict) and path is None:
        path = _rows_path(top, file.label, expected)
        top = top if path else _records(top, file.label, expected)
    if isinstance(top, list):
        for number, record in enumerate(top, 1):
            yield from _rows(record, f"{file.label}, record {number}", path, expected)
    else:
        yield from _rows(top, file.label, path, expected)


def _rows(value: object, where: str, path: str | None, expected: Expected) -> Iterator[Row]:
    """The object itself, or the records at `path` within it."""
    if not isinstance(value, dict):
        raise InputError(f"{where}: expected a JSON object, {{...}}.")
    if not path:
        yield Row(where, value)
        return
    records = Row(where, value).cell(path)
    if not isinstance(records, list | dict):
        lists = ", ".join(_lists(value)) or "none"
        raise InputError(f"{where}: there are no rows at '{path}'. Its lists are: {lists}.")
    # A column may be named by its whole path, or from its row on.
    named = [name for name in expected.named if name and is_below(name, path)]
    keys = {name[len(path) + 1 :].partition(".")[0] for name in named}
    for number, record in enumerate(records if isinstance(records, list) else [records], 1):
        (row,) = _rows(record, f"{where}, record {number}", None, expected)
        yield Row(row.where, {f"{path}.{k}" if k in keys else k: v for k, v in record.items()})


def _rows_path(top: dict[str, Any], label: str, expected: Expected) -> str | None:
    """The list that holds the rows of a file, unless the file is itself one record."""
    lists, named = _lists(top), list(filter(None, expected.named))
    is_record = known_names(list(top), expected.usual) > 1
    own = [path for path in lists if path in top]
    through = {path: [n for n in named if n.startswith(f"{path}.")] for path in lists}
    likely = [
        path
        for path, records in lists.items()
        if (own == [path] and (not is_record or column_key(path) in _WRAPPERS))
        or (not is_record and (path == "segments" or known_names([*records[0]], expected.keys) > 1))
        if all(n in through[path] or Row("", top).cell(n) is None for n in named)
    ]
    likely = [path for path in lists if len(through[path]) > 1] or likely
    if len(likely) == 1:
        return likely[0]
    doubtful = likely or [path for path in lists if through[path] and len(lists[path]) > 1]
    if doubtful and not is_record:
        raise InputError(
            f"{label}: the rows could be in {' or '.join(doubtful)}. Name their list with --rows, "
            "or give --rows '' if the whole file is one row."
        )
    return None


def _lists(value: dict[str, Any]) -> dict[str, list[Any]]:
    """The lists of records within an object and its objects, by their paths."""
    found: dict[str, list[Any]] = {}
    for key, inner in value.items():
        if isinstance(inner, dict):
            found |= {f"{key}.{path}": records for path, records in _lists(inner).items()}
        elif isinstance(inner, list) and inner and isinstance(inner[0], dict):
            found[key] = inner
    return found


def _records(top: dict[str, Any], label: str, expected: Expected) -> list[Any]:
    """The records of an object that is keyed by id or stored by column, or the object itself."""
    values = list(top.values())
    paths = [name for name in expected.named if name and name not in top]
    is_named = any(Row("", top).cell(path) is not None for path in paths)
    if values and not is_named and all(isinstance(value, dict) for value in values):
        if all(known_names(list(record), expected.keys) for record in values[:2]):
            return [{"id": name} | record for name, record in top.items()]
        if all(column.keys() == values[0].keys() for column in values):
            return [{name: column[key] for name, column in top.items()} for key in values[0]]
    lengths = {len(value) if isinstance(value, list) else 0 for value in values}
    if len(lengths) == 1 and lengths.pop() > 1 and "documents" not in map(column_key, top):
        raise InputError(
            f"{label}: its lists could be columns or the parts of one record. "
            "Write a list of records, [{...}, {...}], or give --rows '' for one record."
        )
    return [top]


def _values(text: str, label: str, line: int) -> Iterator[tuple[int, Any]]:
    """The JSON values in `text`, each with the line on which it starts."""
    position = counted = 0
    while (position := _SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        first_line = line + text.count("\n", counted, position)
        where = f"{label}, line {first_line}"
        try:
            value, end = _DECODER.raw_decode(text, position)
            depth = _depth(value)
        except json.JSONDecodeError as error:
            broken = first_line + text.count("\n", position, error.pos)
            problem = f"{error.msg.removesuffix(' at')} at column {error.colno}"
            raise InputError(f"{label}, line {broken}: not valid JSON. {problem}.") from error
        except ValueError as error:
            raise InputError(f"{where}: {error}.") from error
        except RecursionError:
            depth = limits.JSON_DEPTH.most + 1
        limits.JSON_DEPTH.check(depth, where)
        yield first_line, value
        line, counted, position = first_line, position, end


def _depth(value: object) -> int:
    items = list(value.values()) if isinstance(value, dict) else value
    return 1 + max(map(_depth, items), default=0) if isinstance(items, list) else 0


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        raise ValueError(f"the key {mode(name for name, _ in pairs)!r} occurs twice in one object")
    return fields


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats, strict=False)
