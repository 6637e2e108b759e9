"""The one reader of answers, for endpoints, local models, functions and imports."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from sumcurve.backends.remarks import is_refusal, without_remarks
from sumcurve.summary import Outcome, Summary
from summarizers.errors import InputError
from summarizers.text.written import (
    MARK,
    split_prompt,
    split_reasoning,
    without_reasoning,
    written_sentences,
)

READER_VERSION = 1
"""Raise it when an answer would give another summary, so that stored ones are not reused."""
LONGEST_ANSWER = 2_000_000
"""In characters. Scoring a runaway answer would take all the memory."""
REASONING_NOTICE = "A model's reasoning, such as a <think> block, was left out of the summary."
PROMPT_NOTICE = "The prompt, which stood before the model's answer, was left out of the summary."
WARNINGS = {
    Outcome.EMPTY: "The answer was empty.",
    Outcome.REFUSED: "The model refused to answer.",
    Outcome.CUT_OFF: "The answer ended at the token limit. A higher max_tokens gives it more room.",
    Outcome.MALFORMED: "The answer began as JSON, but was not valid JSON.",
    Outcome.FAILED: "The provider sent an error in place of an answer.",
}
_FINISH_REASONS = {
    **dict.fromkeys(["length", "max_tokens", "max_output_tokens", "model_length"], Outcome.CUT_OFF),
    **dict.fromkeys(["refusal", "content_filter", "safety", "recitation"], Outcome.REFUSED),
    **dict.fromkeys(["error", "abort", "insufficient_system_resource"], Outcome.FAILED),
}

_FENCE = re.compile(r"^[ \t]*```(?:[a-z]+[ \t]*$|json)?|```[ \t]*$", re.MULTILINE | re.IGNORECASE)
_LEADING_MARKS = re.compile(rf"\A(?:\s*(?:{MARK.pattern}))+", re.IGNORECASE)
# At the start of a line or after a colon: an object, or a list of texts or of objects.
_JSON_STARTS = re.compile(
    r"""(?:^[ \t]*|(?<=: ))(?=\{\s*(?:["'}]|\w+:|\Z)|\[\s*(?:\{|"[^"]*(?:"\s*[,\]]|\Z))|\[\]\Z)""",
    re.MULTILINE,
)
_NO_TEXT = re.compile(r"[\W_]*(?:null|none|n/a|nan)?[\W_]*", re.IGNORECASE)
_REASONING_KEYS = {"reasoning", "thinking", "thought", "thoughts", "chain of thought", "scratchpad"}
_NUMBER_ABOUT_ANSWER = re.compile(
    r"(?:summary |num |total )?(?:words?|sentences?|tokens?|length|confidence)(?: count| score)?"
    r"|(?:\w+ )?(?:id|index|rank)"
)
# A longer key is a statement, and no label.
_LONGEST_LABEL = 4


class _NoSummary(Exception):
    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


class _Number(str):
    """A JSON number, as it was written."""


def read_answer(
    text: str, language: str = "en", finish_reason: str = "", source: str = ""
) -> Summary:
    """The summary in what a system returned, with the answer itself and its outcome.

    `finish_reason` is the provider's own word for why the answer ended, such as "length".
    `source` is the input. A lead-in may name its subject, and a sentence of it is no refusal.

    >>> read_answer('<think>Hm.</think>{"summary": "Rain fell.", "inches": 9}').sentences
    ['Rain fell.', 'inches: 9']
    """
    if len(text) > LONGEST_ANSWER:
        raise InputError(f"The answer has {len(text):,} characters, which is no summary.")
    outcome = finish_outcome(finish_reason)
    prompt, written = split_prompt(text)
    reasoning, written = split_reasoning(written)
    sentences: list[str] = []
    if outcome in (Outcome.ANSWERED, Outcome.CUT_OFF):
        try:
            sentences = _sentences(written, language, source, outcome == Outcome.CUT_OFF)
        except _NoSummary as lack:
            outcome = lack.outcome
    if outcome == Outcome.ANSWERED and not sentences:
        outcome = Outcome.EMPTY
    warnings = [prompt and PROMPT_NOTICE, reasoning and REASONING_NOTICE, WARNINGS.get(outcome)]
    return Summary(sentences, warnings=list(filter(None, warnings)), answer=text, outcome=outcome)


def finish_outcome(finish_reason: str) -> Outcome:
    """What a provider's word for the end of an answer says of it."""
    return _FINISH_REASONS.get(finish_reason.lower(), Outcome.ANSWERED)


def content_text(content: Any) -> str:
    """Of a chat message's content, which is text, a list of parts, or null."""
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type", "").endswith("text"))
    if not isinstance(content, str | None):
        raise TypeError("A message's content is text or a list of parts.")
    return content or ""


def json_objects(text: str) -> list[dict[str, Any]]:
    """The outermost JSON objects anywhere in an answer, with their keys in lower case."""
    text, found, end = without_reasoning(text), [], 0
    for brace in re.finditer(r'\{\s*"', text):
        if brace.start() >= end:
            with suppress(ValueError, RecursionError):
                body, end = json.JSONDecoder(strict=False).raw_decode(text, brace.start())
                found.append({key.lower(): value for key, value in body.items()})
    return found


def _sentences(written: str, language: str, source: str, is_cut_off: bool) -> list[str]:
    text = without_remarks(_unpacked(written, is_cut_off), source)
    if _NO_TEXT.fullmatch(text):
        return []
    sentences = written_sentences(text, language)
    if is_refusal(sentences, source):
        raise _NoSummary(Outcome.REFUSED)
    return sentences


def _unpacked(written: str, is_cut_off: bool) -> str:
    """Without code fences and marks, and with each JSON value's texts in its place."""
    text = _FENCE.sub("", _LEADING_MARKS.sub("", written)).strip()
    pieces, position = [], 0
    while start := _JSON_STARTS.search(text, position):
        pieces.append(text[position : start.start()])
        value, position = _json_at(text, start.end(), is_cut_off)
        pieces += _json_texts(value, is_cut_off)
    text = "\n\n".join([*pieces, text[position:]])
    return "\n".join(filter(str.strip, MARK.split(text)))


def _json_at(text: str, start: int, is_cut_off: bool) -> tuple[Any, int]:
    """The value and where it ends. Of one that was cut off, all that was written."""
    decoder = json.JSONDecoder(
        parse_int=_Number, parse_float=_Number, object_pairs_hook=_keeping_repeats
    )
    with suppress(ValueError, RecursionError):
        return decoder.raw_decode(text, start)
    if not is_cut_off:
        raise _NoSummary(Outcome.MALFORMED)
    from pydantic_core import from_json

    try:
        return from_json(text[start:], allow_partial="trailing-strings"), len(text)
    except ValueError:
        raise _NoSummary(Outcome.CUT_OFF) from None


def _keeping_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in pairs:
        values[key] = [values[key], value] if key in values else value
    return values


def _json_texts(value: Any, is_cut_off: bool) -> list[str]:
    """What a provider wraps around an answer is no part of it."""
    match value:
        case {"choices": [{"message": dict(message), **choice}, *_]}:
            outcome = finish_outcome(str(choice.get("finish_reason")))
            if outcome in (Outcome.REFUSED, Outcome.FAILED):
                raise _NoSummary(outcome)
            return _json_texts(message, is_cut_off)
        case [{"role": _}, *_, {"role": "assistant", "content": _} as message]:
            return _json_texts(message, is_cut_off)
        case [{"role": "assistant", "content": _} as message]:
            return _json_texts(message, is_cut_off)
        case {"role": "assistant", "refusal": str(refusal)} if refusal:
            raise _NoSummary(Outcome.REFUSED)
        case {"role": "assistant", "content": content}:
            with suppress(TypeError, KeyError, AttributeError):
                return [_unpacked(without_reasoning(content_text(content)), is_cut_off)]
        case {"error": {"message": str()}}:
            raise _NoSummary(Outcome.FAILED)
        case {"error": str(error), **others} if error and not list(_texts(others)):
            raise _NoSummary(Outcome.REFUSED)
    return list(_texts(value))


def _texts(value: Any, label: str = "") -> Iterator[str]:
    """Every text, and every number with its label, since a number can be invented too."""
    match value:
        case dict():
            for key, inner in value.items():
                name = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", key)))
                if len(key.split()) > _LONGEST_LABEL:
                    yield key
                if name.lower() not in _REASONING_KEYS:
                    yield from _texts(inner, name.lower())
        case list():
            for inner in value:
                yield from _texts(inner, label)
        case bool() | None:
            pass
        case _Number() | int() | float():
            if not _NUMBER_ABOUT_ANSWER.fullmatch(label):
                yield f"{label}: {value}" if label else str(value)
        case str():
            yield value
