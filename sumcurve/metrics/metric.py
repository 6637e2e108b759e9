"""All that pages, tests and exports know of a metric. A run's plan keeps it."""

from dataclasses import dataclass

VALUE = "value"
THREE_FIELDS = ("recall", "precision", "f1")
_FIELDS_ABOUT = {
    "recall": "Recall is how much of the references a summary covers.",
    "precision": "Precision is how much of a summary the references cover.",
    "f1": "F1 balances covering the references against saying more than they do.",
}
RESTORED = " restored"
"""Ends the name of a metric's twin, which scores chosen sentences without their word errors."""


@dataclass(frozen=True)
class Metric:
    name: str
    about: str
    """One plain sentence: what it measures, and what it misses."""
    signature: str = ""
    """Two runs' values mean the same if the metric's name and signature are the same."""
    fields: tuple[str, ...] = (VALUE,)
    main_field: str = VALUE
    higher_is_better: bool = True
    lowest: float | None = 0
    highest: float | None = 1
    """None where there is no bound, or none is known."""
    counts: str = ""
    """Where a ratio of two values makes sense, what it is of: 'unsupported names and numbers'."""
    length_bias: tuple[str, str] | None = None
    """A field that favours longer summaries, and one that does so less."""
    is_diagnostic: bool = False
    """It explains results on Diagnostics, and is in no verdict, list of metrics or export."""

    @property
    def direction(self) -> int:
        """Multiply by it, and higher is better."""
        return 1 if self.higher_is_better else -1

    def field_or_main(self, field: str | None) -> str:
        return field if field and field in self.fields else self.main_field

    def field_label(self, field: str) -> str:
        return field.upper() if field == "f1" else field

    def field_about(self, field: str) -> str:
        return _FIELDS_ABOUT.get(field, "")

    def title(self, field: str) -> str:
        return self.name if len(self.fields) == 1 else f"{self.name} {self.field_label(field)}"
