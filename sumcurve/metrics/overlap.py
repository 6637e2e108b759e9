"""The words and word pairs that a summary shares with its source: faithfulness's baseline."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean
from typing import Any

from sumcurve.backends.component import text_versions
from sumcurve.metrics.clean_source import CleanSource, clean_source
from sumcurve.metrics.metric import Metric
from sumcurve.metrics.scorer import Reads, Scorer, Subject, Values

_ABOUT = (
    "The share of a summary's words and word pairs that the clean source has; it rewards "
    "copying, and misses false statements that are made of the source's words."
)


class WordOverlap(Scorer):
    reads = frozenset({Reads.SOURCE})

    @property
    def metrics(self) -> list[Metric]:
        return [Metric(self.spec.key, _ABOUT, f"version {self.version}", role="error")]

    def versions(self) -> list[Any]:
        return [*super().versions(), text_versions()]

    def score(self, subject: Subject) -> Values:
        share = overlap(subject.summary.sentences, clean_source(subject.source, subject.language))
        return Values({}) if share is None else self.single(share)


def overlap(sentences: Sequence[str], source: CleanSource) -> float | None:
    """The mean of two shares: of stemmed words, and of their pairs. None without a word."""
    terms = list(map(source.language.terms, sentences))
    words = [term in source.terms for each in terms for term in each]
    pairs = [pair in source.pairs for each in terms for pair in pairwise(each)]
    return fmean(fmean(found) for found in (words, pairs) if found) if words else None
