"""How alike a system's summaries of the clean and the noisy text are."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

from sumcurve.backends.component import text_versions
from sumcurve.metrics.budget import within_budget
from sumcurve.metrics.metric import Metric
from sumcurve.metrics.scorer import Reads, Scorer, Subject, Values
from summarizers.text.language import get_language

_ABOUT = (
    "The share of words that a system's summaries of the clean and the noisy text have in common, "
    "inside the budget; a summary can be stable and poor, and a rewording counts as a loss."
)


class Stability(Scorer):
    """The F1 of the two summaries' words. Recall would reward a noisy summary for being long."""

    version = 2
    reads = frozenset({Reads.CLEAN_SUMMARY, Reads.BUDGET})

    @property
    def metrics(self) -> list[Metric]:
        return [Metric(self.spec.key, _ABOUT, f"version {self.version}")]

    def versions(self) -> list[Any]:
        return [*super().versions(), text_versions()]

    def score(self, subject: Subject) -> Values:
        if subject.clean_summary is None or not subject.clean_summary.sentences:
            return Values({})
        if subject.summary.sentences == subject.clean_summary.sentences:
            return self.single(1.0)
        language = subject.language
        credited = within_budget(subject.clean_summary.sentences, subject.budget, language)
        clean, noisy = _content(credited, language), _content(subject.credited, language)
        if not clean:
            return Values({})
        return self.single(2 * (clean & noisy).total() / (clean.total() + noisy.total()))


def _content(sentences: Sequence[str], language: str) -> Counter[str]:
    return Counter(chain.from_iterable(_terms(text, language) for text in sentences))


@lru_cache(maxsize=1024)
def _terms(sentence: str, code: str) -> list[str]:
    """Without stop words, which any two texts share."""
    language = get_language(code)
    return [term for term in language.terms(sentence) if term not in language.stop_words]
