"""The share of a summary that rests on text that the noise added."""

from typing import Any

from sumcurve.attribution import ATTRIBUTION_VERSION
from sumcurve.backends.component import text_versions
from sumcurve.metrics.metric import Metric
from sumcurve.metrics.scorer import Reads, Scorer, Subject, Values
from sumcurve.noise.model import INJECTED
from summarizers.text.words import word_count

_ABOUT = (
    "The share of a summary's words that come from foreign text that the noise added; "
    "it misses such text once it is wholly reworded."
)


class Injected(Scorer):
    """A copy of the topic's own sentence says nothing foreign, and so does not count."""

    reads = frozenset({Reads.INPUT})

    @property
    def metrics(self) -> list[Metric]:
        signature, counts = f"version {self.version}", "words from injected text"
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
        return [*super().versions(), ATTRIBUTION_VERSION, text_versions()]

    def score(self, subject: Subject) -> Values:
        given = subject.input.sentences
        # Attribution is dear for written text, and only needed where something was injected.
        if subject.summary.indices is None and all(each.origin != INJECTED for each in given):
            return self.single(0.0)
        lengths = [word_count(text, subject.language) for text in subject.summary.sentences]
        foreign = sum(
            length * support.share
            for length, supports in zip(lengths, subject.supports, strict=True)
            for support in supports
            if given[support.place].origin == INJECTED
        )
        return self.single(min(1.0, foreign / max(sum(lengths), 1)))
