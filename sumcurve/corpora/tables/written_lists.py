"""Lists that were written into a cell, by JSON, Python, NumPy, R or PostgreSQL."""

import ast
import json
import re
from contextlib import suppress
from typing import Any

_WRAPPER = r"(?:array|list|np\.str_)\("
_LOOKS_LIKE_ONE = re.compile(
    rf"""\[\s*\]|(?:c\(|(?:\[\s*|{_WRAPPER})+[{{(]?)["'].*(?:["'}}\]),]|\.\.\.|object)\s*[\])]""",
    re.DOTALL,
)
_STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
_TUPLE = re.compile(rf"\((?:(?:{_STRING}), ?)+(?:{_STRING})?\)", re.DOTALL)
_BRACED = re.compile(rf"\{{(?:(?:{_STRING}), ?)*(?:{_STRING})\}}", re.DOTALL)
_BYTES = re.compile(rf"b(?:{_STRING})")
_TOKEN = re.compile(
    rf"""(?P<value>{_STRING}|-?\d[\d.e+-]*|None|True|False|nan)"""
    rf"""|(?P<open>[\[{{(]|{_WRAPPER})|(?P<close>[\]}})])|(?P<colon>:)"""
    r"""|dtype=(?:object|'[^']*')|[\s,]+|(?P<other>.)""",
    re.DOTALL,
)
_LONGEST = 5_000_000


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


def written_value(text: str) -> Any:
    """The list or object that the text spells out, or else the text."""
    is_spelled = text.lstrip().startswith(("{", "["))
    items = written_list(f"[{text}]") if is_spelled else None
    return items[0] if items and len(items) == 1 else text


def written_list(text: str) -> list[Any] | None:
    """None if it cannot be read, as when NumPy has left out its middle."""
    text = f"[{text[1:-1]}]" if text.startswith("{") else text
    with suppress(ValueError, RecursionError):
        return json.loads(text, strict=False)
    if len(text) > _LONGEST:
        return None
    # NumPy writes no commas, and Python would join ['a' 'b'] into one text.
    source = []
    for token in _TOKEN.finditer(re.sub(r"(?s)^c?\((.*)\)$", r"[\1]", text)):
        match token.lastgroup:
            case "other":
                return None
            case "value":
                source += ["None" if token[0] == "nan" else token[0].replace("\n", "\\n"), ","]
            case "open":
                source.append(token[0][-1])
            case "close":
                source[-1:] = [] if source[-1] == "," else source[-1:]
                source += [token[0], ","]
            case "colon":
                source[-1] = ":"
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        if isinstance(items := ast.literal_eval("".join(source[:-1])), list):
            return items
    return None
