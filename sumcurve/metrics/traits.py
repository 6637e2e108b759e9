"""What Diagnostics says of a summary: its length, and what is odd about it."""

from functools import lru_cache
from typing import Any

from sumcurve.backends.component import text_versions
from sumcurve.metrics.budget import TOO_LONG
from sumcurve.metrics.metric import Metric
from sumcurve.metrics.scorer import Reads, Scorer, Subject, Values
from summarizers.budget import Budget
from summarizers.text.language import get_language
from summarizers.text.words import word_count

TRAITS = (
    "words",
    "scored_words",
    "is_short",
    "has_repeat",
    "is_lead",
    "seen",
    "tokens",
    "is_padded",
)
_SHORT_SHARE = 0.9
# Word for word, padding adds under this share of what the text inside the budget does.
_PADDING_ADDS = 1 / 6
# Where fewer new words are to be expected, none may come by chance.
_FEWEST_TO_TELL = 10


class Traits(Scorer):
    version = 3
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
        if words > TOO_LONG * (budget.words or sum(lengths[: budget.sentences])):
            found["is_padded"] = _adds_little(subject)
        if summary.indices is not None:
            documents = tuple(map(tuple, subject.input.texts))
            found["is_lead"] = summary.sentences == _lead(documents, subject.language, budget)
        return Values({self.spec.key: {k: v for k, v in found.items() if v is not None}})


def _adds_little(subject: Subject) -> bool:
    """Past the budget, it hardly has a word of the input that it had not used before."""
    language = get_language(subject.language)
    words = language.words(subject.summary.text)
    end = len(language.words(" ".join(subject.credited)))
    source = " ".join(sentence for document in subject.input.texts for sentence in document)
    typical = language.typical_of(source, set(words) - language.stop_words)
    inside, whole = (
        len(set(map(language.term, typical.intersection(part)))) for part in (words[:end], words)
    )
    expected = inside * (len(words) - end) / max(end, 1)
    return expected >= _FEWEST_TO_TELL and whole - inside < _PADDING_ADDS * expected


@lru_cache(maxsize=1)
def _lead(documents: tuple[tuple[str, ...], ...], language: str, budget: Budget) -> list[str]:
    from summarizers.baselines import lead
    from summarizers.text.source import Source

    source = Source(documents, language)
    return [source.sentences[index] for index in lead(source, budget).indices]
