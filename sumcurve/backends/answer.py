"""The one reader of answers, for endpoints, local models, functions and imports."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from store.records import storable
from sumcurve.backends.reasoning import split_prompt, split_reasoning, without_reasoning
from sumcurve.backends.refusals import is_error_message, is_refusal
from sumcurve.backends.remarks import without_remarks
from sumcurve.backends.reply import LONGEST_ANSWER, finish_outcome, message_text
from sumcurve.summary import Outcome, Summary
from summarizers.errors import InputError
from summarizers.text.written import MARK, written_sentences

READER_VERSION = 3
"""Raise it when an answer would give another summary, so that stored ones are not reused."""
REASONING_NOTICE = "A model's reasoning, such as a <think> block, was left out of the summary."
PROMPT_NOTICE = "The prompt, which stood before the model's answer, was left out of the summary."
WARNINGS = {
    Outcome.EMPTY: "The answer was empty.",
    Outcome.REFUSED: "The model refused to answer.",
    Outcome.CUT_OFF: "The answer ended at the token limit. A higher max_tokens gives it more room.",
    Outcome.MALFORMED: "The answer began as JSON, but was not valid JSON.",
    Outcome.FAILED: "The provider sent an error in place of an answer.",
}

_FENCE = re.compile(
    r"^[ \t]*(?:```+|~~~+)(?:[a-z]+[ \t\r]*$|json)?|```+[ \t\r]*$", re.MULTILINE | re.IGNORECASE
)
_LEADING_MARKS = re.compile(rf"\A(?:[\s\ufeff]*(?:{MARK.pattern}|\ufeff))+", re.IGNORECASE)
_IN_QUOTES = re.compile(r""""+([^"]+)"+|“([^“”]+)”""")
_CLOSING_TAG = re.compile(r"</([A-Za-z][\w-]*)>")
_TAG = re.compile(r"(?<!`)</?([A-Za-z][\w-]*)>")
_INLINE_TAGS = {"b", "i", "u", "em", "strong", "span", "code", "mark"}
# At the start of a line or after a colon: an object, or a list of texts or of objects.
_JSON_STARTS = re.compile(
    r"""(?:^[ \t]*|(?<=: ))(?=\{\s*(?:["'“}]|\w+:|\Z)|\[\s*(?:\{|"[^"]*(?:"\s*[,\]]|\Z))|\[\]\Z)""",
    re.MULTILINE,
)
_NO_TEXT = re.compile(
    r"[\W_]*+(?:null|none|n/a|nan|undefined|empty|summary|no (?:content|response|output))?[\W_]*+",
    re.IGNORECASE,
)
_MESSAGE_KEY = re.compile(r"content|tool_calls|refusal|reasoning|thinking|provider_specific")
_REASONING_KEY = re.compile(r"(?:chain of )?(?:reasoning|thinking|thoughts?|scratchpad)(?: \w+)?")
_NUMBER_ABOUT_ANSWER = re.compile(
    r"(?:\w+ )*(?:words?|sentences?|tokens?|characters?)(?: count| used)?|(?:summary )?length"
    r"|(?:\w+ )?(?:id|index|rank|version|priority|confidence)(?: score| level)?"
    r"|(?:(?:sentiment|relevance|importance|quality) )?score"
)
# A key that is long, or holds an amount, is a statement and no label.
_STATING_KEY = re.compile(r"(?:\S+\s+){4}\S|[$€£%]|\d{3}")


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
    reading = _Reading(source, finish_outcome(finish_reason))
    prompt, written = split_prompt(storable(text))
    reasoning, written = split_reasoning(written)
    try:
        sentences = reading.sentences(written, language)
        outcome = reading.outcome
    except _NoSummary as lack:
        sentences, outcome = [], lack.outcome
    if outcome == Outcome.ANSWERED and not sentences:
        outcome = Outcome.EMPTY
    warnings = [prompt and PROMPT_NOTICE, reasoning and REASONING_NOTICE, WARNINGS.get(outcome)]
    return Summary(sentences, warnings=list(filter(None, warnings)), answer=text, outcome=outcome)


def is_provider_error(text: str, source: str) -> bool:
    """Whether `read_answer` would find an error in place of an answer."""
    try:
        _Reading(source, Outcome.ANSWERED).text(without_reasoning(text))
    except _NoSummary as lack:
        return lack.outcome == Outcome.FAILED
    return False


def json_objects(text: str) -> list[dict[str, Any]]:
    """The outermost JSON objects anywhere in an answer, with their keys in lower case."""
    text, found, end = without_reasoning(text), [], 0
    for brace in re.finditer(r'\{\s*"', text):
        if brace.start() >= end:
            with suppress(ValueError, RecursionError):
                body, end = json.JSONDecoder(strict=False).raw_decode(text, brace.start())
                found.append({key.lower(): value for key, value in body.items()})
    return found


class _Reading:
    """Takes one answer out of its packaging. Raises `_NoSummary` where it finds none."""

    def __init__(self, source: str, outcome: Outcome) -> None:
        self._source, self.outcome = source, outcome

    def text(self, written: str) -> str:
        self._stop_unless_written()
        if is_error_message(written, self._source):
            raise _NoSummary(Outcome.FAILED)
        text = storable(self._unpacked(written))
        if is_error_message(text, self._source):
            raise _NoSummary(Outcome.FAILED)
        return without_remarks(text, self._source)

    def sentences(self, written: str, language: str) -> list[str]:
        text = self.text(written)
        if _NO_TEXT.fullmatch(text):
            return []
        sentences = written_sentences(text, language)
        if is_refusal(sentences, self._source, language):
            raise _NoSummary(Outcome.REFUSED)
        return sentences

    def _stop_unless_written(self) -> None:
        if self.outcome in (Outcome.REFUSED, Outcome.FAILED):
            raise _NoSummary(self.outcome)

    def _unpacked(self, written: str) -> str:
        """Without fences, marks and tags, and with each JSON value's texts in its place."""
        text = _FENCE.sub("", _LEADING_MARKS.sub("", _without_tags(written))).strip()
        if text.startswith('"'):
            with suppress(ValueError):
                return self._unpacked(json.loads(text))
        if quoted := _IN_QUOTES.fullmatch(text):
            text = quoted[1] or quoted[2]
        pieces, position, searched, has_prose = [], 0, 0, False
        while start := _JSON_STARTS.search(text, searched):
            before = text[position : start.start()]
            has_prose = has_prose or bool(without_remarks(before, self._source))
            if not has_prose:
                value, position = self._json_at(text, start.end())
                pieces += [before, *self._texts_of_response(value)]
            elif before.endswith("\n"):
                # After prose, JSON that is broken or holds an error may be what the prose quotes.
                with suppress(ValueError, RecursionError):
                    value, position = _DECODER.raw_decode(text, start.end())
                    pieces += [before, *_texts(value)]
            searched = max(position, start.end() + 1)
        text = "\n\n".join([*pieces, text[position:]])
        return "\n".join(filter(str.strip, MARK.split(text)))

    def _json_at(self, text: str, start: int) -> tuple[Any, int]:
        """The value and where it ends. Of one that was cut off, all that was written."""
        with suppress(ValueError, RecursionError):
            return _DECODER.raw_decode(text, start)
        if self.outcome != Outcome.CUT_OFF:
            raise _NoSummary(Outcome.MALFORMED)
        from pydantic_core import from_json

        try:
            return from_json(text[start:], allow_partial="trailing-strings"), len(text)
        except ValueError:
            raise _NoSummary(Outcome.CUT_OFF) from None

    def _texts_of_response(self, value: Any) -> list[str]:
        """A function may return a chat message or a whole completion, of which one part counts."""
        match value:
            case {"choices": [{"message": dict(message), **choice}, *_]}:
                self._note_finish(choice.get("finish_reason"))
                return self._texts_of_response(message)
            case [{"role": _}, *_, {"role": "assistant"}] | [{"role": "assistant"}]:
                return self._texts_of_response(value[-1])
            case {"role": "assistant"} if _is_only_a_message(value):
                self._note_finish("refusal" if value.get("refusal") else value.get("stop_reason"))
                with suppress(TypeError, LookupError, AttributeError):
                    return [self._unpacked(without_reasoning(message_text(value)))]
            case [{"error": dict()} as only]:
                return self._texts_of_response(only)
            case {"error": dict(error), **others} if error and not _has_sentence(others):
                raise _NoSummary(Outcome.FAILED)
            case {"object": "error", "message": str()} | {"statusCode": _, "message": str()}:
                raise _NoSummary(Outcome.FAILED)
            case {"error": str(error), **others} if error and not _has_sentence(others):
                raise _NoSummary(Outcome.FAILED if is_error_message(error) else Outcome.REFUSED)
        return list(_texts(_without_opening_reasoning(value)))

    def _note_finish(self, reason: object) -> None:
        if (outcome := finish_outcome(str(reason))) != Outcome.ANSWERED:
            self.outcome = outcome
        self._stop_unless_written()


def _without_tags(text: str) -> str:
    """Tags that come in pairs, as in XML. A lone <name> may be a word of the text."""
    paired = set(_CLOSING_TAG.findall(text))

    def replacement(tag: re.Match[str]) -> str:
        if tag[1] not in paired:
            return tag[0]
        return "" if tag[1].lower() in _INLINE_TAGS else "<n>"

    return _TAG.sub(replacement, text)


def _keeping_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in pairs:
        values[key] = [values[key], value] if key in values else value
    return values


_DECODER = json.JSONDecoder(
    parse_int=_Number, parse_float=_Number, object_pairs_hook=_keeping_repeats
)


def _without_opening_reasoning(value: Any) -> Any:
    """A schema puts a field for reasoning first. After the summary, it is part of what is said."""
    if isinstance(value, dict) and len(value) > 1:
        first, *others = value
        if _REASONING_KEY.fullmatch(_label(first)):
            return {key: value[key] for key in others}
    return value


def _is_only_a_message(value: dict[str, Any]) -> bool:
    others = {key: inner for key, inner in value.items() if not _MESSAGE_KEY.match(key)}
    return any(map(_MESSAGE_KEY.match, value)) and not _has_sentence(others)


def _has_sentence(value: Any) -> bool:
    """As against a code or an id."""
    return any(len(text.split()) > 3 for text in _texts(value))


def _texts(value: Any, label: str = "") -> Iterator[str]:
    """Every text, and every number with its label, since a number can be invented too."""
    match value:
        case dict():
            for key, inner in value.items():
                if _STATING_KEY.search(key):
                    yield key
                    yield from _texts(inner)
                else:
                    yield from _texts(inner, _label(key))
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


def _label(key: str) -> str:
    """
    >>> _label("wordCount"), _label("word_count")
    ('word count', 'word count')
    """
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", key))).lower()
