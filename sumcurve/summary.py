"""What a system answers."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Summary:
    sentences: list[str]
    """None is empty or holds a line break."""
    indices: list[int] | None = None
    """Each sentence's place in the input, where the system chose them and wrote none."""
    warnings: list[str] = field(default_factory=list)
    """Worded alike for every topic, so that a run can count them."""
    seen: float | None = None
    """The share of the input that a model saw."""
    tokens: int | None = None
    """What a model read and wrote for it."""
    detail: dict[str, Any] = field(default_factory=dict)
    """JSON for the Topic page, such as the reasons for each choice."""

    @property
    def text(self) -> str:
        return "\n".join(self.sentences)
