"""A model's answer, out of the response that a service or a library wrapped it in."""

import json
from dataclasses import dataclass
from typing import Any

from sumcurve.corpora.tables.cells import MISSING, read_cell
from sumcurve.corpora.tables.paths import leaves, messages_by_role
from sumcurve.corpora.tables.row import Row, column_key
from sumcurve.corpora.tables.written_lists import written_value

# The keys that lead to the answer. The first that holds any text is followed.
_WRAPPERS = (
    "response", "result", "body", "choices", "candidates", "generations", "kwargs", "completion",
    "output", "message", "messages", "content", "parts", "generated_text", "summary_text", "text",
    "refusal", "tool_calls", "function", "arguments",
)  # fmt: skip
# JSON text without any of these is the model's own, and is read whole.
_MARKS = frozenset({
    "role", "choices", "candidates", "generations", "generated_text", "summary_text", "usage",
    "finish_reason", "stop_reason", "done_reason", "additional_kwargs", "status_code", "error",
})  # fmt: skip
_FINISH_KEYS = ("finishreason", "stopreason", "donereason", "incompletedetailsreason", "refusal")
_ALTERNATIVES = ("choices", "candidates", "generations")
_THOUGHTS = ("thinking", "redacted_thinking", "reasoning")


@dataclass(frozen=True)
class Response:
    text: str = ""
    """To the character."""
    finish_reason: str = ""
    """The service's word for why the answer ended, such as "length"."""
    error: str | None = None
    """Why no answer came."""


def is_wrapped(cell: object) -> bool:
    value = written_value(cell) if isinstance(cell, str) else cell
    return any(_MARKS.intersection(path.split(".")) for path, _ in leaves(value))


def read_response(row: Row, column: str, has_words: bool) -> Response:
    cell = row.cell(column)
    listed = row.value(column, strict=False)
    text: str | None
    if isinstance(cell, str) and is_wrapped(cell):
        text = _answer(written_value(cell))
    elif isinstance(listed, list) and not any(path for path, _ in leaves(listed)):
        texts = read_cell(row, column, "summary", False, has_words)
        if len(texts.texts) > 1:
            raise row.error(f"'{column}' holds several summaries. Give each its own row.")
        text = texts.text
    elif isinstance(cell, dict | list):
        text = _answer(cell) if is_wrapped(cell) else _answer(cell) or _as_json(cell)
    else:
        text = "" if row.flat and str(cell).strip() in MISSING else row.text(column, cell)

    # Other columns that hold objects may be another model's responses, such as a judge's.
    own = column if column in row.fields else column.partition(".")[0]
    single = {name: v for name, v in row.fields.items() if not isinstance(v, dict | list)}
    whole = row.cell(own)
    parts = [
        written_value(whole) if isinstance(whole, str) and is_wrapped(whole) else whole,
        single,
    ]
    reasons = (
        "refusal" if path.endswith("refusal") else value
        for path, value in leaves(parts)
        if value and isinstance(value, str) and column_key(path).endswith(_FINISH_KEYS)
    )
    reason = next(reasons, "")
    if reason.lower() == "error" or not (text or reason):
        error = _error([parts[0], {name: v for name, v in row.fields.items() if name != own}])
        if error or reason or text is None:
            return Response(error=error or "The request failed, and the row holds no answer.")
    return Response(text or "", reason)


def _answer(value: Any) -> str | None:
    if isinstance(value, list):
        if said := messages_by_role(value):
            return _answer(said.get("assistant", [None])[-1])
        texts = [text for item in value if (text := _answer(item)) is not None]
        return "\n".join(texts) if texts else None
    if not isinstance(value, dict):
        return value if isinstance(value, str) else None
    if value.get("type") in _THOUGHTS or value.get("thought") or value.get("error"):
        return None
    if value.get("type") == "tool_use":
        return _as_json(value.get("input"))
    inner = (
        value[key][:1] if key in _ALTERNATIVES and isinstance(value[key], list) else value[key]
        for key in _WRAPPERS
        if key in value
    )
    found = [text for text in map(_answer, inner) if text is not None]
    return next(filter(None, found), "") if found else None


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def _error(value: object) -> str:
    """The message under a key `error`, or whatever else stands there."""
    found = {p: v for p, v in leaves(value) if v and "error" in p.lower().split(".")}
    messages = [text for path, text in found.items() if path.endswith("message")]
    return " ".join(str(next(iter([*messages, *found.values()]), "")).split())
