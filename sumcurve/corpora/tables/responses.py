"""A model's answer, out of the response that a service or a library wrapped it in."""

import json
import re
from dataclasses import dataclass
from typing import Any

from sumcurve.corpora.tables.cells import MISSING, read_cell
from sumcurve.corpora.tables.nested import STRING, leaves, messages_by_role, written_value
from sumcurve.corpora.tables.row import Row, column_key

# The keys that lead to the answer. The first that holds any text is followed.
_WRAPPERS = (
    "response", "result", "body", "choices", "candidates", "generations", "kwargs", "completion",
    "output", "message", "messages", "content", "parts", "generated_text", "summary_text", "text",
    "refusal", "tool_calls", "function", "arguments",
)  # fmt: skip
# JSON without one of these marks at its own level is the model's, and is read whole.
_MARK = re.compile(
    rf"(?:(?:{'|'.join(_WRAPPERS)})\.)*(?:(?:role|type)=(?:assistant|model|ai|thinking|reasoning"
    r"|expired|canceled|(?:output_)?text)$|(?:finish|stop|done)_?[rR]eason=|status_code=|error\."
    r"|generated_text|summary_text=|choices\.(?:text=|message\.)|candidates\.content\."
    r"|generations\.|promptFeedback\.)"
)
_NO_ANSWER = re.compile("prompt|input|instruction|system|reason|think|thought|error|source|value")
_SENTENCE = re.compile(r"(?:[^\W\d]\S* ){3}| [^\W\d]+[.!?]")
_FINISH_KEYS = (
    "finishreason", "stopreason", "donereason", "blockreason", "incompletedetailsreason", "refusal",
)  # fmt: skip
# A library's message as Python prints it, such as Message(content='…', role='assistant').
_PRINTED = re.compile(rf"(?:[A-Z]\w+\(.*?\b)?(?:content|text)=({STRING}),? \w+=", re.DOTALL)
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
    """True for the response of a service or a library, as an object or written as text."""
    value = written_value(cell)
    is_marked = any(_MARK.match(f"{path}={leaf}") for path, leaf in leaves(value))
    return is_marked and not _has_own_keys(value)


def _has_own_keys(value: object) -> bool:
    """True if a key that no service uses holds a sentence, which unwrapping would lose."""
    if isinstance(value, list):
        value = [item for item in value if not _is_thought(item)]
    # A pipeline's output has no other key, so this is a model's own JSON.
    if len(paths := {path for path, _ in leaves(value)}) > 1 and "summary_text" in paths:
        return True
    top = ((key, text) for key, text in leaves(value) if "." not in key and key not in _WRAPPERS)
    return any(_SENTENCE.search(str(text)) and not _NO_ANSWER.search(key) for key, text in top)


def read_response(row: Row, column: str) -> Response:
    text = _text(row, column)
    own = column if column in row.fields else column.partition(".")[0]
    wrapper = written_value(row.cell(own)) if is_wrapped(row.cell(own)) else None
    others = {name: cell for name, cell in row.fields.items() if name != own}
    # An object in another column may be another model's response, such as a judge's.
    single = {name: cell for name, cell in others.items() if not isinstance(cell, dict | list)}
    reasons = (
        "refusal" if path.endswith("refusal") else value
        for path, value in leaves([wrapper, single])
        if value and isinstance(value, str) and column_key(path).endswith(_FINISH_KEYS)
    )
    reason = next(reasons, "")
    if reason.lower() == "error" or not (text or reason):
        error = _error([wrapper, {name: written_value(cell) for name, cell in others.items()}])
        if error or reason or text is None:
            return Response(error=error or "The row holds no answer.")
    return Response(text or "", reason)


def _text(row: Row, column: str) -> str | None:
    """None if the cell is a response that holds no answer."""
    cell, listed = row.cell(column), row.value(column, strict=False)
    if is_wrapped(cell):
        return _answer(written_value(cell))
    if isinstance(listed, list) and not any(path for path, _ in leaves(listed)):
        # Under a plural name too, a list is the sentences of one summary.
        texts, _ = read_cell(Row(row.where, {"summary": listed}), "summary", "summary", None)
        if len(texts) > 1:
            raise row.error(f"'{column}' holds several summaries. Give each its own row.")
        return row.lines(column, texts[0])
    if isinstance(cell, dict | list):
        worded = {path for path, leaf in leaves(cell) if " " in str(leaf)}
        has_one_text = len(worded) < 2 and not _has_own_keys(cell)
        return (has_one_text and _answer(cell)) or _as_json(cell)
    if isinstance(cell, str) and (printed := _PRINTED.match(cell)):
        return row.lines(column, written_value(f"[{printed[1]}]"))
    return "" if row.flat and str(cell).strip() in MISSING else row.text(column, cell)


def _answer(value: Any) -> str | None:
    if isinstance(value, list):
        if said := messages_by_role(value):
            return _answer(said.get("assistant", [None])[-1])
        texts = [text for item in value if (text := _answer(item)) is not None]
        return "\n".join(texts) if texts else None
    if not isinstance(value, dict):
        return value if isinstance(value, str) else None
    if _is_thought(value) or value.get("error"):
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


def _is_thought(part: object) -> bool:
    return isinstance(part, dict) and bool(part.get("type") in _THOUGHTS or part.get("thought"))


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def _error(value: object) -> str:
    """The message under a key `error`, or whatever else stands there."""
    found = {p: v for p, v in leaves(value) if v and "error" in p.lower().split(".")}
    messages = [text for path, text in found.items() if path.lower().endswith("message")]
    return " ".join(str(next(iter([*messages, *found.values()]), "")).split())
