"""What a system answered, and the summary that metrics read in it."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from store.records import StoredSummary, pack, storable, unpack

_IN_DETAIL = ("indices", "seen")


class Outcome(StrEnum):
    ANSWERED = "answered"
    EMPTY = "empty"
    REFUSED = "refused"
    CUT_OFF = "cut off"
    """It ended at a token limit. What was written until then is its summary."""
    MALFORMED = "malformed"
    FAILED = "failed"
    """No answer came. Resuming the run asks again."""


@dataclass(frozen=True)
class Summary:
    sentences: list[str]
    """One line each. An empty, refused or malformed answer has no sentences."""
    indices: list[int] | None = None
    """Each sentence's position in the input, where the system chose them and wrote none."""
    warnings: list[str] = field(default_factory=list)
    """Worded alike for every topic, so that a run can count them."""
    seen: float | None = None
    """The share of the input that a model saw."""
    seconds: float | None = None
    """The time that it took to make."""
    detail: dict[str, Any] = field(default_factory=dict)
    """JSON for the Topic page, such as the reasons for each choice."""
    answer: str | None = None
    """The returned text, to the character. None where the system chose sentences."""
    outcome: Outcome = Outcome.ANSWERED
    input_tokens: int | None = None
    output_tokens: int | None = None
    """Reasoning included."""
    cost: float | None = None
    """In US dollars. None if it is unknown."""

    @property
    def tokens(self) -> int | None:
        """All that a model read and wrote for it."""
        if self.input_tokens is None and self.output_tokens is None:
            return None
        return (self.input_tokens or 0) + (self.output_tokens or 0)

    @property
    def text(self) -> str:
        return "\n".join(self.sentences)

    @classmethod
    def read(cls, stored: StoredSummary) -> "Summary":
        detail = unpack(stored.detail) if stored.detail else {}
        indices, seen = detail.pop("indices", None), detail.pop("seen", None)
        return cls(
            sentences=[line for line in stored.text.split("\n") if line.strip()],
            indices=indices,
            warnings=list(stored.warnings),
            seen=seen,
            seconds=stored.seconds,
            detail=detail,
            answer=stored.answer,
            outcome=Outcome(stored.outcome),
            input_tokens=stored.input_tokens,
            output_tokens=stored.output_tokens,
            cost=stored.cost,
        )

    def stored(self, key: str | None) -> StoredSummary:
        own = {name: value for name in _IN_DETAIL if (value := getattr(self, name)) is not None}
        return StoredSummary(
            key,
            text=storable(self.text),
            seconds=self.seconds,
            warnings=self.warnings,
            detail=pack(self.detail | own) if self.detail or own else None,
            answer=self.answer and storable(self.answer),
            outcome=self.outcome.value,
            input_tokens=self.input_tokens,
            output_tokens=self.output_tokens,
            cost=self.cost,
        )
