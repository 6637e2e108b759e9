"""A user's own metric: a function that names what it reads, and returns a number."""

from collections.abc import Sequence
from functools import cached_property

from sumcurve.backends.users_function import UsersFunction
from sumcurve.metrics.metric import Metric
from sumcurve.metrics.scorer import Reads, Scorer, Subject, Values

_READS = {"references": Reads.REFERENCES, "documents": Reads.SOURCE, "noisy": Reads.INPUT}
_OFFERED = ("summary", *_READS)


class FunctionScorer(UsersFunction, Scorer):
    role = "metric"

    @cached_property
    def reads(self) -> frozenset[Reads]:  # type: ignore[override]
        return frozenset(_READS[name] for name in self.resolved["parameters"] if name in _READS)

    @property
    def metrics(self) -> list[Metric]:
        metric = Metric(
            self.spec.key,
            self.resolved["about"] or f"Your own function, {self.spec.name}.",
            self.identity,
            higher_is_better=self.resolved["higher_is_better"],
            lowest=None,
            highest=None,
        )
        return [metric]

    def keywords(self, accepted: Sequence[str]) -> list[str]:
        return [*self.values, *(name for name in _OFFERED if name in accepted)]

    def score(self, subject: Subject) -> Values:
        texts = subject.summary.text, subject.references, subject.source, subject.input.texts
        offered = zip(_OFFERED, texts, strict=True)
        return self.single(
            self.call(**{n: text for n, text in offered if n in self.resolved["parameters"]})
        )
