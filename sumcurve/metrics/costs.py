"""What an answer costs: the reader's words, the system's seconds, and money."""

from abc import abstractmethod
from typing import ClassVar

from sumcurve.metrics.metric import Metric
from sumcurve.metrics.scorer import Reads, Scorer, Subject, Values
from summarizers.text.words import word_count


class CostScorer(Scorer):
    about: ClassVar[str]

    @property
    def metrics(self) -> list[Metric]:
        signature = f"version {self.version}"
        metric = Metric(
            self.spec.key, self.about, signature, higher_is_better=False, highest=None, role="cost"
        )
        return [metric]

    @abstractmethod
    def amount(self, subject: Subject) -> float | None:
        """None if it is unknown."""

    def score(self, subject: Subject) -> Values:
        amount = self.amount(subject)
        return Values({}) if amount is None else self.single(amount)


class Words(CostScorer):
    """An answer without a summary has no value, or refusing would pass for being brief."""

    about = "The length of the whole summary, also past the budget; shorter may say less."

    def amount(self, subject: Subject) -> float:
        return sum(word_count(text, subject.language) for text in subject.summary.sentences)


class Seconds(CostScorer):
    about = (
        "The time that an answer took when it was first made; "
        "it depends on how busy the machine or the server was."
    )
    reads = frozenset({Reads.USAGE})
    needs_summary = False

    def amount(self, subject: Subject) -> float | None:
        return subject.summary.seconds


class Cost(CostScorer):
    about = "What an answer cost in US dollars; it has no value where the price is unknown."
    reads = frozenset({Reads.USAGE})
    needs_summary = False

    def amount(self, subject: Subject) -> float | None:
        return subject.summary.cost
