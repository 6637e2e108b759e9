"""One call's result, from an endpoint or a local model."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sumcurve.summary import Outcome

LONGEST_ANSWER = 2_000_000
"""In characters. Scoring a runaway answer would take all the memory."""
_FINISH_REASONS = {
    Outcome.CUT_OFF: "length max_tokens max_output_tokens model_length max_length"
    " model_context_window_exceeded",
    Outcome.REFUSED: "refusal content_filter content_filtered safety recitation prohibited_content"
    " blocklist spii guardrail_intervened sensitive",
    Outcome.FAILED: "error abort insufficient_system_resource network_error",
}


class Reply(NamedTuple):
    text: str
    """To the character."""
    finish_reason: str
    input_tokens: int
    output_tokens: int
    seconds: float
    """Of the call that gave it, without retries or the wait for a turn."""
    cost: float | None = None

    @property
    def is_cut_off(self) -> bool:
        return finish_outcome(self.finish_reason) == Outcome.CUT_OFF


def finish_outcome(finish_reason: str) -> Outcome:
    """What a provider's word for the end of an answer says of it."""
    word = finish_reason.lower().partition(":")[0]
    known = (outcome for outcome, words in _FINISH_REASONS.items() if word in words.split())
    return next(known, Outcome.ANSWERED)


def message_text(message: Mapping[str, Any]) -> str:
    """A chat message's content, and the arguments of each tool that it calls."""
    calls = [call["function"]["arguments"] for call in message.get("tool_calls") or ()]
    return "\n".join(filter(None, [content_text(message.get("content")), *calls]))


def content_text(content: Any) -> str:
    """Content is text, a list of parts, or null."""
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type", "").endswith("text"))
    if not isinstance(content, str | None):
        raise TypeError("A message's content is text or a list of parts.")
    return content or ""
