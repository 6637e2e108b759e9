"""The share of a summary's names, numbers and dates that the clean source does not have."""

from typing import Any

from sumcurve.backends.component import text_versions
from sumcurve.metrics.clean_source import clean_source
from sumcurve.metrics.detail import Detail, Mark
from sumcurve.metrics.metric import Metric
from sumcurve.metrics.scorer import Reads, Scorer, Subject, Values

_ABOUT = (
    "The share of a summary's names, numbers and dates that the clean source does not have; "
    "it misses one that the source has in another role, and every other kind of error."
)


class Unsupported(Scorer):
    reads = frozenset({Reads.SOURCE})
    libraries = ("text2num", "textblob")

    @property
    def metrics(self) -> list[Metric]:
        signature, counts = f"version {self.version}", "unsupported names and numbers"
        return [Metric(self.spec.key, _ABOUT, signature, higher_is_better=False, counts=counts)]

    def versions(self) -> list[Any]:
        return [*super().versions(), text_versions()]

    def score(self, subject: Subject) -> Values:
        source, sentences = (
            clean_source(subject.source, subject.language),
            subject.summary.sentences,
        )
        is_copied = list(map(source.has_stretch, sentences))
        if all(is_copied):
            return self.single(0.0)
        # A run of built-in systems seldom gets here, and need not import the rest.
        from sumcurve.metrics.unsupported.facts import facts_of

        facts = list(map(facts_of(source).check, sentences))
        marks = [
            Mark(place, fact.start, fact.end, f"The clean source does not have this {fact.kind}.")
            for place, found in enumerate(facts)
            for fact in found
            if not fact.is_supported and not is_copied[place]
        ]
        share = len(marks) / max(sum(map(len, facts)), 1)
        return self.single(share, Detail(marks, "not in the clean source").stored())
