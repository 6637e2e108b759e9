"""What a metric says of one summary besides its values. Pages draw it for any metric."""

from collections.abc import Sequence
from typing import Any, NamedTuple


class Mark(NamedTuple):
    """The characters `start:end` of one of the summary's sentences."""

    sentence: int
    start: int
    end: int
    note: str = ""


class Detail(NamedTuple):
    marks: Sequence[Mark] = ()
    meaning: str = ""
    """What its marks mean, in the few words of a legend."""
    reason: str = ""

    @classmethod
    def read(cls, stored: Any) -> "Detail":
        stored = stored or {}
        marks = [Mark(*mark) for mark in stored.get("marks", ())]
        return cls(marks, stored.get("meaning", ""), stored.get("reason", ""))

    def stored(self) -> dict[str, Any] | None:
        """As `Values.detail`."""
        marked = {"marks": list(map(list, self.marks)), "meaning": self.meaning}
        reasoned = {"reason": self.reason} if self.reason else {}
        return (marked if self.marks else {}) | reasoned or None
