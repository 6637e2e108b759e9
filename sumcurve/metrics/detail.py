"""What a metric says of one summary besides its values. Pages draw it for any metric."""

from collections.abc import Sequence
from typing import Any, NamedTuple


class Mark(NamedTuple):
    """The characters `start:end` of one of the summary's sentences."""

    sentence: int
    start: int
    end: int
    note: str = ""
    statistic: str = ""
    """The statistic that counts it, where a metric has several kinds of mark."""


class Detail(NamedTuple):
    marks: Sequence[Mark] = ()
    meaning: str = ""
    """What its marks mean, in the few words of a legend."""
    reason: str = ""
    ticks: Sequence[bool] = ()
    """For each of the topic's facts, whether the summary has it."""

    @classmethod
    def read(cls, stored: Any) -> "Detail":
        detail = cls(**stored or {})
        return detail._replace(marks=[Mark(*mark) for mark in detail.marks])

    def stored(self) -> dict[str, Any] | None:
        """As `Values.detail`."""
        parts: dict[str, Any] = {}
        if self.marks:
            parts |= {"marks": list(map(list, self.marks)), "meaning": self.meaning}
        if self.reason:
            parts["reason"] = self.reason
        if self.ticks:
            parts["ticks"] = list(self.ticks)
        return parts or None
