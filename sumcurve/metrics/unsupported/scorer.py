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
        return [
            Metric(
                self.spec.key,
                _ABOUT,
                signature,
                higher_is_better=False,
                counts=counts,
                role="error",
            )
        ]

    def versions(self) -> list[Any]:
        return [*super().versions(), text_versions()]

    def score(self, subject: Subject) -> Values:
        source = clean_source(subject.source, subject.language)
        sentences = subject.summary.sentences
        written = {n: text for n, text in enumerate(sentences) if not source.has_stretch(text)}
        if not written:
            return self.single(0.0)
        # Runs in which every sentence is copied need not import the rest.
        from sumcurve.metrics.unsupported.facts import facts_of

        check = facts_of(source).check
        marks = [
            Mark(place, fact.start, fact.end, f"The clean source does not have this {fact.kind}.")
            for place, text in written.items()
            for fact in check(text)
            if not fact.is_supported
        ]
        share = len(marks) / sum(len(check(text)) for text in sentences) if marks else 0.0
        return self.single(share, Detail(marks, "not in the clean source").stored())
