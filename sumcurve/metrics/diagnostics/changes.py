"""What the noise cost a summary: the words that the clean summary lacks, by where they are from."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any

from sumcurve.attribution import ATTRIBUTION_VERSION, Support, attribute
from sumcurve.backends.component import text_versions
from sumcurve.metrics.diagnostics.tracing import Attributed, overlaps
from sumcurve.metrics.injected import injected_shares
from sumcurve.metrics.metric import Metric
from sumcurve.metrics.scorer import Reads, Scorer, Subject, Values
from sumcurve.noise.model import COPY, KEPT, Sentence
from summarizers.text.words import word_count

CHANGED = "changed"
PARTS = ("shuffled", "repeated", "injected", "other")
"""They add up to `CHANGED`."""


class Changes(Scorer):
    reads = frozenset({Reads.INPUT, Reads.SOURCE, Reads.CLEAN_SUMMARY})
    needs_summary = False

    @property
    def metrics(self) -> list[Metric]:
        about = "The share of a summary's words that the same system's clean summary lacks."
        statistics = (CHANGED, *PARTS)
        return [Metric(self.spec.key, about, "", statistics, CHANGED, False, is_diagnostic=True)]

    def versions(self) -> list[Any]:
        return [*super().versions(), ATTRIBUTION_VERSION, text_versions()]

    def score(self, subject: Subject) -> Values:
        if subject.clean_summary is None:
            return Values({})
        parts = dict.fromkeys(PARTS, 0.0)
        if subject.summary.sentences != subject.clean_summary.sentences:
            parts |= _parts(subject)
        return Values({self.spec.key: {CHANGED: sum(parts.values()), **parts}})


def _parts(subject: Subject) -> dict[str, float]:
    assert subject.clean_summary
    language, passages = subject.language, subject.input.sentences
    texts = tuple(text for document in subject.source for text in document)
    noisy = Attributed(subject.summary.sentences, subject.supports, passages)
    # Attribution is dear, and the clean summary's counts only beside an extract.
    supports: list[list[Support]] = [[] for _ in subject.clean_summary.sentences]
    if all(noisy.quoted(n, language) is not None for n in range(len(noisy.sentences))):
        supports = attribute(subject.clean_summary, _untouched(texts), language)
    clean = Attributed(subject.clean_summary.sentences, supports, _untouched(texts))
    lengths = [word_count(text, language) for text in noisy.sentences]
    parts, foreign = dict.fromkeys(PARTS, 0.0), injected_shares(subject)
    for number, overlap in enumerate(overlaps(clean, noisy, language)[1]):
        size = lengths[number] / max(sum(lengths), 1)
        if overlap.repeats >= max(overlap.repeats_there, 1):
            parts["repeated"] += size
        elif lacking := 1 - overlap.shared / overlap.words:
            own = noisy.supports[number]
            injected = min(lacking, foreign[number])
            is_shuffled = own and _is_shuffled_to_the_front(subject, own[0].position)
            parts["injected"] += size * injected
            parts["shuffled" if is_shuffled else "other"] += size * (lacking - injected)
    return parts


def _is_shuffled_to_the_front(subject: Subject, position: int) -> bool:
    """The summary uses all that stands before it in its document, and the order there is new."""
    # Imported here, so that planning a run does without SciPy.
    from summarizers.selection import MEAD_MIN_WORDS

    passages = subject.input.sentences
    bounds = list(accumulate(map(len, subject.input.documents), initial=0))
    start, end = bounds[bisect_right(bounds, position) - 1 :][:2]
    used = {passages[support.position].text for each in subject.supports for support in each}
    dropped = {row[0] for row in subject.summary.detail.get("dropped", ())}
    # Lead passes over short sentences.
    is_in_front = all(
        passages[at].text in used
        or at in dropped
        or word_count(passages[at].text, subject.language) < MEAD_MIN_WORDS
        for at in range(start, position)
    )
    return is_in_front and _is_out_of_order(passages[position], passages[position + 1 : end])


def _is_out_of_order(passage: Sentence, following: Sequence[Sentence]) -> bool:
    """An edited passage's source is too unsure to tell. A copy has no position of its own."""
    own = [each.source for each in following if each.origin != COPY and each.source is not None]
    if passage.origin == COPY:
        return own != sorted(own)
    return passage.origin == KEPT and any(source < (passage.source or 0) for source in own)


@lru_cache(maxsize=1)
def _untouched(texts: tuple[str, ...]) -> list[Sentence]:
    return [Sentence(text, KEPT, position) for position, text in enumerate(texts)]
