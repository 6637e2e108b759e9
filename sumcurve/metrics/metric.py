"""All that pages, tests and exports know of a metric. A run's plan keeps it."""

from dataclasses import dataclass
from typing import Literal

VALUE = "value"
RECALL_PRECISION_F1 = ("recall", "precision", "f1")
_STATISTICS_ABOUT = {
    "recall": "Recall is how much of the references a summary covers.",
    "precision": "Precision is how much of a summary the references cover.",
    "f1": "F1 balances covering the references against saying more than they do.",
    "invented": "Invented names and numbers are in neither the clean source nor the input.",
    "misheard": "Misheard names and numbers came from the noisy input.",
}
UNSUPPORTED_MENTIONS = "unsupported names and numbers"
INJECTED_WORDS = "words from injected text"
_FINDINGS = {
    (UNSUPPORTED_MENTIONS, VALUE): "an unsupported name or number",
    (UNSUPPORTED_MENTIONS, "invented"): "an invented name or number",
    (UNSUPPORTED_MENTIONS, "misheard"): "a misheard name or number",
    (INJECTED_WORDS, VALUE): "injected text",
}
RESTORED = " restored"
"""Ends the name of a metric's twin, which scores chosen sentences without their word errors."""

Role = Literal["credit", "error", "cost"]


@dataclass(frozen=True)
class Metric:
    name: str
    about: str
    """One plain sentence: what it measures, and what it misses."""
    signature: str = ""
    """Two runs' values mean the same if the metric's name and signature are the same."""
    statistics: tuple[str, ...] = (VALUE,)
    """The numbers that it gives for each summary. Users know them as fields."""
    main_statistic: str = VALUE
    higher_is_better: bool = True
    lowest: float | None = 0
    highest: float | None = 1
    """None where there is no bound, or none is known."""
    counts: str = ""
    """Where a ratio of two values makes sense, what it is of: 'unsupported names and numbers'."""
    length_bias: tuple[str, str] | None = None
    """A statistic that favours longer summaries, and one that does so less."""
    is_diagnostic: bool = False
    """It explains results on Diagnostics, and is in no verdict, list of metrics or export."""
    role: Role = "credit"
    """An answer with no summary earns the worst credit, and has no value for errors.

    A cost fails the gate only when it is asked for.
    """

    @property
    def direction(self) -> int:
        """Multiply by it, and higher is better."""
        return 1 if self.higher_is_better else -1

    @property
    def worst(self) -> float | None:
        return self.lowest if self.higher_is_better else self.highest

    def statistic_or_main(self, statistic: str | None) -> str:
        return statistic if statistic and statistic in self.statistics else self.main_statistic

    def statistic_label(self, statistic: str) -> str:
        return statistic.upper() if statistic == "f1" else statistic

    def statistic_about(self, statistic: str) -> str:
        return _STATISTICS_ABOUT.get(statistic, "")

    def finding(self, statistic: str) -> str:
        """What a topic has if its value is above 0, as in '… in 9 of 20 topics'. Often ''."""
        return _FINDINGS.get((self.counts, statistic), "")

    def title(self, statistic: str) -> str:
        if len(self.statistics) == 1 or statistic == VALUE:
            return self.name
        return f"{self.name} {self.statistic_label(statistic)}"
