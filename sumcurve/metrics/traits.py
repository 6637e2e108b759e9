"""What Diagnostics says of a summary: its length, its flags, and what it is made of."""

from functools import lru_cache
from typing import Any

from sumcurve.attribution import ATTRIBUTION_VERSION
from sumcurve.backends.component import text_versions
from sumcurve.metrics.metric import Metric
from sumcurve.metrics.scorer import Reads, Scorer, Subject, Values
from sumcurve.noise.model import COPY, INJECTED
from summarizers.budget import Budget
from summarizers.text.words import word_count

TRAITS = (
    "words", "scored_words", "copy_share", "injected_share", "is_short", "has_repeat", "is_lead",
    "seen", "tokens",
)  # fmt: skip
_SHORT_SHARE = 0.9


class Traits(Scorer):
    reads = frozenset({Reads.INPUT, Reads.BUDGET})

    @property
    def metrics(self) -> list[Metric]:
        return [Metric(self.spec.key, "", fields=TRAITS, main_field="words", is_diagnostic=True)]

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
            **_noise_shares(subject, lengths),
        }
        if summary.indices is not None:
            documents = tuple(map(tuple, subject.input.texts))
            found["is_lead"] = summary.sentences == _lead(documents, subject.language, budget)
        return Values({self.spec.key: {k: v for k, v in found.items() if v is not None}})


def _noise_shares(subject: Subject, lengths: list[int]) -> dict[str, float]:
    """Of the words that ROUGE sees, those from sentences that the noise added."""
    words = {COPY: 0.0, INJECTED: 0.0}
    total = 0
    for length, supports in zip(lengths, subject.supports, strict=True):
        if subject.cut:
            length = min(length, subject.cut - total)
        total += length
        for place, share in supports:
            if (origin := subject.input.sentences[place].origin) in words:
                words[origin] += length * share
    return {f"{origin}_share": count / max(total, 1) for origin, count in words.items()}


@lru_cache(maxsize=1)
def _lead(documents: tuple[tuple[str, ...], ...], language: str, budget: Budget) -> list[str]:
    from summarizers.baselines import lead
    from summarizers.text.source import Source

    source = Source(documents, language)
    return [source.sentences[index] for index in lead(source, budget).indices]
