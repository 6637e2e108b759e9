"""A user's own metric: a function that names what it reads, and returns a number."""

from collections.abc import Sequence
from functools import cached_property

from sumcurve.backends.users_function import UsersFunction
from sumcurve.metrics.metric import Metric
from sumcurve.metrics.scorer import Reads, Scorer, Subject, Values

_READS = {
    "answer": Reads.ANSWER,
    "references": Reads.REFERENCES,
    "documents": Reads.SOURCE,
    "noisy": Reads.INPUT,
    "id": Reads.TOPIC,
    "fields": Reads.TOPIC,
}
_OFFERED = ("summary", *_READS)


class FunctionScorer(UsersFunction, Scorer):
    role = "metric"

    @cached_property
    def reads(self) -> frozenset[Reads]:  # type: ignore[override]
        return frozenset(_READS[name] for name in self.resolved["parameters"] if name in _READS)

    @property
    def needs_summary(self) -> bool:  # type: ignore[override]
        """Only the function knows its worst credit, or what it makes of a broken answer."""
        return not self.resolved["higher_is_better"] and Reads.ANSWER not in self.reads

    @property
    def metrics(self) -> list[Metric]:
        higher_is_better = self.resolved["higher_is_better"]
        metric = Metric(
            self.spec.key,
            self.resolved["about"] or f"Your own function, {self.spec.name}.",
            self.identity,
            higher_is_better=higher_is_better,
            lowest=None,
            highest=None,
            role="credit" if higher_is_better else "error",
        )
        return [metric]

    def keywords(self, accepted: Sequence[str]) -> list[str]:
        return [*self.values, *(name for name in _OFFERED if name in accepted)]

    def score(self, subject: Subject) -> Values:
        summary = subject.summary
        offered = {
            "summary": summary.text,
            "answer": summary.text if summary.answer is None else summary.answer,
            "references": subject.references,
            "documents": subject.source,
            "noisy": subject.input.texts,
            "id": subject.topic_id,
            "fields": subject.fields,
        }
        asked = {name: offered[name] for name in self.resolved["parameters"] if name in offered}
        return self.single(self.call(**asked))
