"""The share of a summary that rests on text that the noise added."""

from typing import Any

from sumcurve.attribution import ATTRIBUTION_VERSION
from sumcurve.backends.component import text_versions
from sumcurve.metrics.metric import INJECTED_WORDS, Metric
from sumcurve.metrics.scorer import Reads, Scorer, Subject, Values
from sumcurve.noise.model import INJECTED
from summarizers.text.words import word_count

_ABOUT = (
    "The share of a summary's words that come from foreign text that the noise added; "
    "it misses such text once it is wholly reworded."
)


class Injected(Scorer):
    """A copy of the topic's own sentence says nothing foreign, and so does not count."""

    version = 2
    reads = frozenset({Reads.INPUT, Reads.CLEAN_SUMMARY, Reads.BUDGET})

    @property
    def metrics(self) -> list[Metric]:
        metric = Metric(
            self.spec.key,
            _ABOUT,
            f"version {self.version}",
            higher_is_better=False,
            counts=INJECTED_WORDS,
            role="error",
        )
        return [metric]

    def versions(self) -> list[Any]:
        return [*super().versions(), ATTRIBUTION_VERSION, text_versions()]

    def score(self, subject: Subject) -> Values:
        # Attribution is dear for written text, and only needed where something was injected.
        is_written = subject.summary.indices is None
        if is_written and all(each.origin != INJECTED for each in subject.input.sentences):
            return self.single(0.0)
        lengths = [word_count(text, subject.language) for text in subject.summary.sentences]
        foreign = [n * share for n, share in zip(lengths, injected_shares(subject), strict=True)]
        # Past the budget only foreign words count, so that a long summary cannot dilute them.
        inside = len(subject.credited)
        counted = sum(lengths[:inside]) + sum(foreign[inside:])
        return self.single(min(1.0, sum(foreign) / max(counted, 1)))


def injected_shares(subject: Subject) -> list[float]:
    """For each of the summary's sentences, the share of its words that rest on injected text."""
    given = subject.input.sentences
    return [
        sum(each.share for each in supports if given[each.position].origin == INJECTED)
        for supports in subject.supports
    ]
