"""What Diagnostics says of a summary: its length, its flags, and what it is made of."""

from functools import lru_cache
from typing import Any

from sumcurve.attribution import ATTRIBUTION_VERSION
from sumcurve.backends.component import text_versions
from sumcurve.metrics.metric import Metric
from sumcurve.metrics.scorer import Reads, Scorer, Subject, Values
from sumcurve.noise.model import INJECTED
from summarizers.budget import Budget
from summarizers.text.words import word_count

TRAITS = (
    "words", "scored_words", "injected_share", "is_short", "has_repeat", "is_lead",
    "seen", "tokens",
)  # fmt: skip
_SHORT_SHARE = 0.9


class Traits(Scorer):
    reads = frozenset({Reads.INPUT, Reads.BUDGET})

    @property
    def metrics(self) -> list[Metric]:
        return [
            Metric(self.spec.key, "", statistics=TRAITS, main_statistic="words", is_diagnostic=True)
        ]

    def versions(self) -> list[Any]:
        return [*super().versions(), ATTRIBUTION_VERSION, text_versions()]

    def score(self, subject: Subject) -> Values:
        summary, budget = subject.summary, subject.budget
        lengths = [word_count(sentence, subject.language) for sentence in summary.sentences]
        words = sum(lengths)
        size, wanted = (
            (words, _SHORT_SHARE * budget.words)
            if budget.words
            else (len(lengths), budget.sentences or 0)
        )
        found = {
            "words": words,
            "scored_words": min(words, subject.cut or words),
            "is_short": size < wanted,
            "has_repeat": len(set(summary.sentences)) < len(lengths),
            "seen": summary.seen,
            "tokens": summary.tokens,
            "injected_share": _injected_share(subject, lengths),
        }
        if summary.indices is not None:
            documents = tuple(map(tuple, subject.input.texts))
            found["is_lead"] = summary.sentences == _lead(documents, subject.language, budget)
        return Values({self.spec.key: {k: v for k, v in found.items() if v is not None}})


def _injected_share(subject: Subject, lengths: list[int]) -> float:
    """Of the words that ROUGE sees, those from foreign sentences that the noise added."""
    injected, total, given = 0.0, 0, subject.input.sentences
    for length, supports in zip(lengths, subject.supports, strict=True):
        if subject.cut:
            length = min(length, subject.cut - total)
        total += length
        injected += length * sum(s.share for s in supports if given[s.place].origin == INJECTED)
    return injected / max(total, 1)


@lru_cache(maxsize=1)
def _lead(documents: tuple[tuple[str, ...], ...], language: str, budget: Budget) -> list[str]:
    from summarizers.baselines import lead
    from summarizers.text.source import Source

    source = Source(documents, language)
    return [source.sentences[index] for index in lead(source, budget).indices]
