"""From a summary to a cell: its scores, and what Diagnostics says of it."""

from collections.abc import Sequence
from functools import cache

from store.records import Scores
from sumcurve.engine.plan import Scoring
from sumcurve.metrics.rouge.scorer import RougeScorer
from sumcurve.noise.model import COPY, INJECTED, Sentence
from sumcurve.topic import Topic
from summarizers.text.words import word_count

_SHORT_SHARE = 0.9


class TopicScoring:
    def __init__(self, topic: Topic, scoring: Scoring) -> None:
        self.budget, self.rouge = scoring.for_topic(topic.references)
        scorer = RougeScorer(topic.references, self.rouge, topic.language)
        self._score = cache(scorer.score)

    def scores(self, summary: str) -> Scores:
        return dict(self._score(summary))

    def text_measures(self, sentences: Sequence[str]) -> dict[str, float | None]:
        words = sum(map(word_count, sentences))
        if self.budget.words:
            is_short = words < _SHORT_SHARE * self.budget.words
        else:
            is_short = len(sentences) < (self.budget.sentences or 0)
        return {
            "words": words,
            "scored_words": min(words, self.rouge.word_limit or words),
            "is_short": is_short,
            "has_repeat": len(set(sentences)) < len(sentences),
        }

    def noise_shares(self, chosen: Sequence[Sentence]) -> dict[str, float | None]:
        """Of the words that ROUGE sees, those from sentences that the noise added."""
        words = {COPY: 0, INJECTED: 0}
        total = 0
        for sentence in chosen:
            length = word_count(sentence.text)
            if self.rouge.word_limit:
                length = min(length, self.rouge.word_limit - total)
            total += length
            if sentence.origin in words:
                words[sentence.origin] += length
        return {f"{origin}_share": count / max(total, 1) for origin, count in words.items()}
