"""Lists and objects in a cell: as programs write them, and paths into them.

A path such as `choices.0.message.content` names columns and rows alike.
"""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

_POSITION = re.compile(r"-?[0-9]{1,9}")
_ROLES = {
    "human": "user", "gpt": "assistant", "model": "assistant", "ai": "assistant",
    "developer": "system",
}  # fmt: skip
_WRAPPER = r"(?:array|list|np\.str_)\("
_LOOKS_LIKE_ONE = re.compile(
    rf"""\[\s*\]|(?:c\(|(?:\[\s*|{_WRAPPER})+[{{(]?)["'].*(?:["'}}\]),]|\.\.\.|object)\s*[\])]""",
    re.DOTALL,
)
STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
_TUPLE = re.compile(rf"\((?:(?:{STRING}), ?)+(?:{STRING})?\)", re.DOTALL)
_BRACED = re.compile(rf"\{{(?:(?:{STRING}), ?)*(?:{STRING})\}}", re.DOTALL)
_BYTES = re.compile(rf"b(?:{STRING})")
# What NumPy and pandas print that Python cannot read. NumPy writes no commas, for one.
_NOT_PYTHON = re.compile(
    rf"""(?P<text>{STRING})|(?P<wrapper>array|list|np\.str_|,\s*dtype=(?:object|'[^']*'))"""
    r"""|(?P<nan>nan)|(?P<gap>(?<=[\w'"\]})])\s+(?=[\w'"\[{(]))""",
    re.DOTALL,
)
_IN_PYTHON = {"wrapper": "", "nan": "None", "gap": ","}
_LONGEST = 5_000_000


def follow(value: Any, path: str) -> Any:
    """What lies at `path`, or a LookupError.

    In a list, a number is a position, a role is its last message, and a key is that of every item.

    >>> follow({"a": [{"b": 1}, {"b": 2}]}, "a.b")
    [1, 2]
    """
    if not path or value is None:
        return value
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
        role = str(role).strip().lower()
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
        if isinstance(text, str) and text.count(" ") > 1:
            lengths[found] = lengths.get(found, 0) + len(text)
    return sorted(lengths, key=lambda found: -lengths[found])


def looks_like_list(text: str) -> bool:
    if text.startswith(("(", "{")):
        return bool(_TUPLE.fullmatch(text) or _BRACED.fullmatch(text))
    return bool(_LOOKS_LIKE_ONE.fullmatch(text)) and (text[0] != "[" or text[-1] == "]")


def written_bytes(text: str) -> str:
    """The text that Python printed as b'…', as exports of TensorFlow's data sets hold it."""
    if _BYTES.fullmatch(text):
        with suppress(ValueError, SyntaxError):
            return str(ast.literal_eval(text).decode())
    return text


def written_value(cell: object) -> Any:
    """The list or object that a text spells out, or else the cell as it is."""
    is_spelled = isinstance(cell, str) and cell.lstrip().startswith(("{", "["))
    items = written_list(f"[{cell}]") if is_spelled else None
    return items[0] if items and len(items) == 1 else cell


def written_list(text: str) -> list[Any] | None:
    """None if it cannot be read, as when NumPy has left out its middle."""
    text = re.sub(r"(?s)^(?:c?\(|\{)(.*).$", r"[\1]", text)
    with suppress(ValueError, RecursionError):
        return json.loads(text, strict=False)
    if len(text) > _LONGEST:
        return None
    source = _NOT_PYTHON.sub(
        lambda token: _IN_PYTHON.get(str(token.lastgroup), token[0].replace("\n", "\\n")), text
    )
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        if isinstance(items := ast.literal_eval(source), list) and ... not in items:
            return items
    return None
