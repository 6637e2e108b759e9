"""JSON and JSON Lines."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

from sumcurve.corpora import limits
from sumcurve.corpora.disk.decoding import read_lines, read_text
from sumcurve.corpora.disk.nodes import Node
from sumcurve.corpora.tables.row import Row, column_key, is_known
from summarizers.errors import InputError

_SPACE = re.compile(r"\s*")
_WRAPPERS = {"data", "rows", "records", "items", "topics", "examples"}


def json_lines_rows(file: Node, keys: Collection[str]) -> Iterator[Row]:
    started = False
    for number, line in enumerate(read_lines(file), 1):
        line = line.strip()
        if not started and (line == "{" or line.startswith("[")):
            yield from json_rows(file, keys)
            return
        for _, value in _values(line, file.label, number):
            started = True
            yield _row(value, f"{file.label}, line {number}")


def json_rows(file: Node, keys: Collection[str]) -> Iterator[Row]:
    values = list(_values(read_text(file), file.label, 1))
    if len(values) == 1:
        yield from _records(values[0][1], file, keys)
    else:
        yield from (_row(value, f"{file.label}, line {line}") for line, value in values)


def _records(value: Any, file: Node, keys: Collection[str]) -> Iterator[Row]:
    if isinstance(value, dict):
        value = _listed(value, file, keys)
    for number, record in enumerate(value if isinstance(value, list) else [value], 1):
        yield _row(record, f"{file.label}, record {number}")


def _listed(top: dict[str, Any], file: Node, keys: Collection[str]) -> list[Any]:
    """The records in an object: wrapped, keyed by id, stored by column, or the object itself."""
    values = list(top.values())
    known = [name for name in top if is_known(name, keys)]
    lists = [name for name, value in top.items() if _is_records(value)]
    if len(lists) == 1 and (len(known) < 2 or column_key(lists[0]) in _WRAPPERS):
        return list(top[lists[0]])
    if values and all(isinstance(value, dict) for value in values):
        if any(is_known(name, keys) for name in values[0]):
            return [{"id": name} | record for name, record in top.items()]
        index = dict.fromkeys(key for column in values for key in column)
        return [{name: column.get(key) for name, column in top.items()} for key in index]
    lengths = {len(value) if isinstance(value, list) else 0 for value in values}
    if len(lengths) == 1 and lengths.pop() > 1 and "documents" not in map(column_key, top):
        raise InputError(
            f"{file.label}: its lists could be columns or the parts of one record. "
            "Write a list of records, [{...}, {...}]."
        )
    return [top]


def _is_records(value: object) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _row(value: object, where: str) -> Row:
    if not isinstance(value, dict):
        raise InputError(f"{where}: expected a JSON object, {{...}}.")
    return Row(where, value)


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
