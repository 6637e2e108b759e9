"""JSON and JSON Lines."""

import json
import re
from collections import Counter
from collections.abc import Iterator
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
    for number, record in enumerate(records if isinstance(records, list) else [records], 1):
        for row in _rows(record, f"{where}, record {number}", None, expected):
            # A column may be named by its whole path, or from its row on.
            yield Row(row.where, {_as_named(k, path, expected): v for k, v in row.fields.items()})


def _as_named(key: str, path: str, expected: Expected) -> str:
    whole = f"{path}.{key}"
    return whole if any(is_below(name or "", whole) for name in expected.named) else key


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
        or (not is_record and known_names(list(records[0]), expected.keys) > 1)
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
        except json.JSONDecodeError as error:
            broken = first_line + text.count("\n", position, error.pos)
            problem = f"{error.msg.removesuffix(' at')} at column {error.colno}"
            raise InputError(f"{label}, line {broken}: not valid JSON. {problem}.") from error
        except ValueError as error:
            raise InputError(f"{where}: {error}.") from error
        except RecursionError:
            limits.JSON_DEPTH.check(limits.JSON_DEPTH.most + 1, where)
        limits.JSON_DEPTH.check(_depth(value), where)
        yield first_line, value
        line, counted, position = first_line, position, end


def _depth(value: object) -> int:
    depth, level = 0, [value]
    while containers := [item for item in level if isinstance(item, list | dict)]:
        depth += 1
        level = [
            item
            for container in containers
            for item in (container.values() if isinstance(container, dict) else container)
        ]
    return depth


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        repeated = Counter(name for name, _ in pairs).most_common(1)[0][0]
        raise ValueError(f"the key {repeated!r} occurs twice in one object")
    return fields


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats, strict=False)
