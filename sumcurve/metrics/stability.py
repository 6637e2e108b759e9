"""How much of a system's clean summary survives in its noisy one."""

from collections import Counter
from functools import lru_cache
from itertools import chain
from typing import Any

from sumcurve.backends.component import text_versions
from sumcurve.metrics.metric import Metric
from sumcurve.metrics.scorer import Reads, Scorer, Subject, Values
from sumcurve.summary import Summary
from summarizers.text.language import get_language

_ABOUT = (
    "The share of the words in a system's summary of the clean text that are still in its "
    "summary of the noisy text; a summary can be stable and poor, and a rewording counts as a loss."
)


class Stability(Scorer):
    reads = frozenset({Reads.CLEAN_SUMMARY})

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
        clean = _content(subject.clean_summary, subject.language)
        if not clean:
            return Values({})
        return self.single(
            (clean & _content(subject.summary, subject.language)).total() / clean.total()
        )


def _content(summary: Summary, language: str) -> Counter[str]:
    return Counter(chain.from_iterable(_terms(text, language) for text in summary.sentences))


@lru_cache(maxsize=1024)
def _terms(sentence: str, code: str) -> list[str]:
    """Without stop words, which any two texts share."""
    language = get_language(code)
    return [term for term in language.terms(sentence) if term not in language.stop_words]
