"""What a model wrote, and what was wrong with it."""

import re
from typing import NamedTuple

from summarizers.text.written import without_reasoning

REFUSED = "The model refused to answer."
EMPTY = "The model's answer was empty."
AT_LIMIT = "The model's answer ended at the token limit. A higher max_tokens gives it more room."

_REFUSAL = re.compile(
    r"(?:(?:I['’]m |I am )?sorry|I apologi[sz]e|unfortunately|as an AI[^,.]*)?[,. ]*(?:but )?"
    r"I(?: can['’]?t| cannot| can not| won['’]t|(?:['’]m| am) (?:unable|not able) to) "
    r"(?:help|assist|comply|fulfil|provide|summari[sz]e|create|do that)",
    re.IGNORECASE,
)


class Reply(NamedTuple):
    text: str
    """Without reasoning."""
    flaws: list[str]
    """Warnings, worded alike for every reply."""
    input_tokens: int
    output_tokens: int

    @classmethod
    def of(
        cls, written: str, tokens: tuple[int, int], *, at_limit: bool, refused: bool = False
    ) -> "Reply":
        text = without_reasoning(written).strip()
        refused = refused or bool(_REFUSAL.match(text))
        found = {REFUSED: refused, EMPTY: not text and not refused, AT_LIMIT: at_limit}
        return cls(text, [flaw for flaw, is_there in found.items() if is_there], *tokens)
