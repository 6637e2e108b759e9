"""Blocks as JSON, for a record that keeps its figures as they were."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from enum import Enum
from types import UnionType
from typing import Any, ForwardRef, Literal, Union, get_args, get_origin

from sumcurve.pages import blocks
from sumcurve.pages.blocks import Block, Chart, walk
from summarizers.errors import InputError


def to_json(shown: Sequence[Block]) -> str:
    """They may hold no chart: its spec is a program, and the JSON may come back in a bundle."""
    if any(isinstance(block, Chart) for block in walk(shown)):
        raise ValueError("A chart cannot be stored.")
    return json.dumps(list(shown), default=_tagged)


def from_json(text: str) -> list[Block]:
    try:
        return _read(json.loads(text), Sequence[Block])
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError("These stored figures are damaged.") from error


def _tagged(value: Any) -> Any:
    if not is_dataclass(value):
        return value.item()  # One of NumPy's numbers.
    own = {field.name: getattr(value, field.name) for field in fields(value)}
    return {"type": type(value).__name__, **own}


def _read(value: Any, kind: Any) -> Any:
    """`value` as the type `kind`, or TypeError."""
    if isinstance(kind, ForwardRef | str):
        kind = getattr(blocks, kind if isinstance(kind, str) else kind.__forward_arg__)
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        for each in arguments:
            try:
                return _read(value, each)
            except TypeError:
                continue
    elif origin is Sequence and isinstance(value, list):
        return [_read(each, arguments[0]) for each in value]
    elif origin is tuple and isinstance(value, list):
        return tuple(_read(*pair) for pair in zip(value, arguments, strict=True))
    elif origin is Mapping and isinstance(value, dict):
        return {name: _read(each, arguments[1]) for name, each in value.items()}
    elif kind is Any or (origin is Literal and value in arguments):
        return value
    elif isinstance(kind, type) and is_dataclass(kind) and kind is not Chart:
        if isinstance(value, dict) and value.get("type") == kind.__name__:
            own = (field for field in fields(kind) if field.name in value)
            return kind(**{field.name: _read(value[field.name], field.type) for field in own})
    elif isinstance(kind, type) and issubclass(kind, Enum) and isinstance(value, str):
        return kind(value)
    elif type(value) is kind or (kind is float and type(value) is int):
        return value
    raise TypeError(f"Not a {kind}.")
