"""What a system answers."""

from dataclasses import dataclass, field
from typing import Any

from store.records import StoredSummary, pack, unpack

_IN_DETAIL = ("indices", "seen", "tokens")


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
    seconds: float | None = None
    """The time that it took to make."""
    detail: dict[str, Any] = field(default_factory=dict)
    """JSON for the Topic page, such as the reasons for each choice."""

    @property
    def text(self) -> str:
        return "\n".join(self.sentences)

    @classmethod
    def read(cls, stored: StoredSummary) -> "Summary":
        detail = unpack(stored.detail) if stored.detail else {}
        own = {name: detail.pop(name, None) for name in _IN_DETAIL}
        lines = [line for line in stored.text.split("\n") if line.strip()]
        warnings = list(stored.warnings)
        return cls(lines, warnings=warnings, seconds=stored.seconds, detail=detail, **own)

    def stored(self, key: str | None) -> StoredSummary:
        own = {name: value for name in _IN_DETAIL if (value := getattr(self, name)) is not None}
        # Half of a surrogate pair, which a model can write, is no text that SQLite takes.
        text = self.text.encode(errors="replace").decode()
        detail = pack(self.detail | own) if self.detail or own else None
        return StoredSummary(key, text, None, self.seconds, self.warnings, detail)
