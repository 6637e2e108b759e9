"""Each stage's key, made of all that affects it and nothing else."""

import hashlib
from functools import lru_cache
from typing import Any, NamedTuple

from store.records import Condition, StoredSummary, TopicInfo
from sumcurve.engine.plan import Plan, PlannedScorer, PlannedSystem
from sumcurve.metrics.scorer import Reads
from sumcurve.noise.registry import ORIGINAL
from sumcurve.topic import digest
from summarizers.budget import Budget
from summarizers.text.segmenter import segmenter_version


def input_key(plan: Plan, topic: TopicInfo, condition: Condition, borrowed: str) -> str:
    """`borrowed` stands for any other text that the noise takes."""
    noise = None if condition.noise == ORIGINAL else plan.noise(condition.noise)
    code = noise.code if noise else ""
    scope = plan.scope_of(noise.component) if noise and noise.component else ()
    text = topic.name, topic.documents_hash, _language(topic)
    return _join(text, plan.original, code, condition, borrowed, *scope)


class TopicKeys(NamedTuple):
    """What the keys of one topic's summaries and values are made of."""

    topic: TopicInfo
    budget: Budget
    cut: int | None
    source: str
    """The key of its original input."""

    def summary(
        self,
        plan: Plan,
        system: PlannedSystem,
        input_key: str,
        sample: int,
        topic_fields: dict[str, Any],
    ) -> str:
        """`topic_fields` is what the system reads of the topic's id and fields."""
        rouge = plan.scoring.flags, plan.scoring.tokens, self.cut
        parts = [
            input_key,
            system.identity,
            self.budget,
            system.is_oracle and (self.topic.references_hash, rouge),
            system.learns_from_corpus and plan.corpus_hash,
            *plan.scope_of(system),
        ]
        if sample or topic_fields:
            parts.append(digest(sample, topic_fields))
        return _join(*parts)

    def values(
        self,
        plan: Plan,
        scorer: PlannedScorer,
        summary: StoredSummary,
        input_key: str,
        clean: StoredSummary | None,
    ) -> str | None:
        if not scorer.identity:
            return None
        usage = summary.seconds, summary.input_tokens, summary.output_tokens, summary.cost
        read = {
            Reads.REFERENCES: self.topic.references_hash,
            Reads.SOURCE: self.source,
            Reads.INPUT: (input_key, _fingerprint(summary.detail)),
            Reads.CLEAN_SUMMARY: clean and (self.source, clean.text, _fingerprint(clean.detail)),
            Reads.BUDGET: (self.budget, self.cut),
            Reads.ANSWER: (summary.answer, str(summary.outcome)),
            Reads.TOPIC: (self.topic.name, self.topic.fields),
            Reads.FACTS: self.topic.facts,
            Reads.USAGE: usage,
        }
        parts = [*(read[each] for each in scorer.reads), *plan.scope_of(scorer)]
        return _join(scorer.identity, summary.text, _language(self.topic), *parts)


def _language(topic: TopicInfo) -> tuple[str, str | None]:
    return topic.language, segmenter_version(topic.language)


@lru_cache(maxsize=256)
def _fingerprint(detail: bytes | None) -> str:
    """Every scorer's key takes it, and a system's reasons can be long."""
    return hashlib.blake2b(detail or b"", digest_size=16).hexdigest()


def _join(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=16).hexdigest()
