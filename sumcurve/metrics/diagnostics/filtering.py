"""How well `denoise` found what the noise added, by the noise's own record."""

from collections import Counter

from sumcurve.metrics.metric import Metric
from sumcurve.metrics.scorer import Reads, Scorer, Subject, Values
from sumcurve.noise.model import COPY, INJECTED

COUNTS = ("sentences", "added", "dropped", "rightly")


class Filtering(Scorer):
    reads = frozenset({Reads.INPUT})
    needs_summary = False

    @property
    def metrics(self) -> list[Metric]:
        about = "Sentences in the input, added by the noise, dropped, and dropped rightly."
        return [Metric(self.spec.key, about, "", COUNTS, "rightly", is_diagnostic=True)]

    def score(self, subject: Subject) -> Values:
        """Of a sentence and its copies, keeping any one is right."""
        if (rows := subject.summary.detail.get("dropped")) is None:
            return Values({})
        passages = subject.input.sentences
        dropped = [passages[row[0]] for row in rows]
        copies = Counter(passage.source for passage in passages if passage.origin == COPY)
        of_sets = Counter(passage.source for passage in dropped if passage.origin != INJECTED)
        added = copies.total() + sum(passage.origin == INJECTED for passage in passages)
        rightly = (copies & of_sets).total() + len(dropped) - of_sets.total()
        counts = len(passages), added, len(dropped), rightly
        return Values({self.spec.key: dict(zip(COUNTS, counts, strict=True))})
