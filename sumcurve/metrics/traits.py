"""What Diagnostics says of a summary: its length, and what is odd about it."""

from functools import lru_cache
from typing import Any

from sumcurve.backends.component import text_versions
from sumcurve.metrics.metric import Metric
from sumcurve.metrics.scorer import Reads, Scorer, Subject, Values
from summarizers.budget import Budget
from summarizers.text.words import word_count

TRAITS = ("words", "scored_words", "is_short", "has_repeat", "is_lead", "seen", "tokens")
_SHORT_SHARE = 0.9


class Traits(Scorer):
    version = 2
    reads = frozenset({Reads.INPUT, Reads.BUDGET, Reads.USAGE})
    needs_summary = False

    @property
    def metrics(self) -> list[Metric]:
        return [
            Metric(self.spec.key, "", statistics=TRAITS, main_statistic="words", is_diagnostic=True)
        ]

    def versions(self) -> list[Any]:
        return [*super().versions(), text_versions()]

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
            "scored_words": min(sum(lengths[: budget.sentences]), subject.cut or words),
            "is_short": size < wanted,
            "has_repeat": len(set(summary.sentences)) < len(lengths),
            "seen": summary.seen,
            "tokens": summary.tokens,
        }
        if summary.indices is not None:
            documents = tuple(map(tuple, subject.input.texts))
            found["is_lead"] = summary.sentences == _lead(documents, subject.language, budget)
        return Values({self.spec.key: {k: v for k, v in found.items() if v is not None}})


@lru_cache(maxsize=1)
def _lead(documents: tuple[tuple[str, ...], ...], language: str, budget: Budget) -> list[str]:
    from summarizers.baselines import lead
    from summarizers.text.source import Source

    source = Source(documents, language)
    return [source.sentences[index] for index in lead(source, budget).indices]
