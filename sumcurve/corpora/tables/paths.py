"""Paths into JSON, such as `choices.0.message.content`. They name columns and rows alike."""

import re
from collections.abc import Iterator
from typing import Any

from sumcurve.corpora.tables.written_lists import written_value

_POSITION = re.compile(r"-?[0-9]{1,9}")
_ROLES = {
    "human": "user", "gpt": "assistant", "model": "assistant", "ai": "assistant",
    "developer": "system",
}  # fmt: skip


def follow(value: Any, path: str) -> Any:
    """What lies at `path`, or a LookupError.

    In a list, a number is a position, a role is its last message, and a key is that of every item.

    >>> follow({"a": [{"b": 1}, {"b": 2}]}, "a.b")
    [1, 2]
    """
    if not path or value is None:
        return value
    if isinstance(value, str):
        value = written_value(value)
    if isinstance(value, dict):
        # A key may itself hold dots.
        for key in filter(lambda key: is_below(path, str(key)), value):
            return follow(value[key], path[len(str(key)) + 1 :])
    if not isinstance(value, list):
        raise LookupError(path)
    step, _, rest = path.partition(".")
    if _POSITION.fullmatch(step):
        return follow(value[int(step)], rest)
    if said := messages_by_role(value).get(step):
        return follow(said[-1], rest)
    parts = [follow(item, path) for item in value]
    return parts[0] if len(parts) == 1 else parts


def is_below(path: str, parent: str) -> bool:
    """True for `parent` itself too."""
    return f"{path}.".startswith(f"{parent}.")


def messages_by_role(value: object) -> dict[str, list[Any]]:
    """What the system, the user and the assistant said, if this is a chat with a model."""
    said: dict[str, list[Any]] = {}
    for message in value if isinstance(value, list) else []:
        if not isinstance(message, dict) or not (role := message.get("role", message.get("from"))):
            return {}
        content = next((message[k] for k in ("content", "value", "parts") if k in message), None)
        if isinstance(content, list):
            parts = (part.get("text") if isinstance(part, dict) else part for part in content)
            content = "\n\n".join(part for part in parts if isinstance(part, str))
        role = str(role).lower()
        said.setdefault(_ROLES.get(role, role), []).append(content)
    return said


def leaves(value: object, path: str = "") -> Iterator[tuple[str, Any]]:
    """Each single value within objects and lists, with its path."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from leaves(inner, f"{path}.{key}" if path else str(key))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from leaves(item, path)
    else:
        yield path, value


def text_paths(value: object, path: str = "") -> list[str]:
    """The paths that lead to running text, the one with the most first."""
    lengths: dict[str, int] = {}
    for found, text in leaves(value, path):
        if isinstance(text, str) and " " in text:
            lengths[found] = lengths.get(found, 0) + len(text)
    return sorted(lengths, key=lambda found: -lengths[found])
