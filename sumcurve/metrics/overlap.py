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
    version = 2
    reads = frozenset({Reads.SOURCE, Reads.BUDGET})

    @property
    def metrics(self) -> list[Metric]:
        return [Metric(self.spec.key, _ABOUT, f"version {self.version}", role="error")]

    def versions(self) -> list[Any]:
        return [*super().versions(), text_versions()]

    def score(self, subject: Subject) -> Values:
        sentences, inside = subject.summary.sentences, len(subject.credited)
        source = clean_source(subject.source, subject.language)
        share = overlap(sentences[:inside], source, overrun=sentences[inside:])
        return Values({}) if share is None else self.single(share)


def overlap(
    sentences: Sequence[str], source: CleanSource, overrun: Sequence[str] = ()
) -> float | None:
    """The mean of two shares: of stemmed words, and of their pairs. None without a word.

    Of the sentences past the budget, only what the source lacks is counted.
    """
    shares = []
    for inside, beyond in zip(_found(sentences, source), _found(overrun, source), strict=True):
        if counted := len(inside) + beyond.count(False):
            shares.append(sum(inside) / counted)
    return fmean(shares) if shares else None


def _found(sentences: Sequence[str], source: CleanSource) -> tuple[list[bool], list[bool]]:
    """For each word, and for each pair, whether the source has it."""
    terms = list(map(source.language.terms, sentences))
    words = [term in source.terms for each in terms for term in each]
    pairs = [pair in source.pairs for each in terms for pair in pairwise(each)]
    return words, pairs
