"""Whether a system gave a whole summary at all. The engine gives a failed cell its 0."""

from sumcurve.metrics.metric import Metric
from sumcurve.metrics.scorer import Reads, Scorer, Subject, Values
from sumcurve.summary import Outcome

_ABOUT = (
    "1 if the system gave a whole summary, and 0 if its answer was empty, refused, cut off, "
    "malformed or failed; it says nothing of how good the summary is."
)


class Answered(Scorer):
    reads = frozenset({Reads.ANSWER})
    needs_summary = False

    @property
    def metrics(self) -> list[Metric]:
        return [Metric(self.spec.key, _ABOUT, f"version {self.version}")]

    def score(self, subject: Subject) -> Values:
        summary = subject.summary
        return self.single(float(summary.outcome == Outcome.ANSWERED and bool(summary.sentences)))
