"""Each stage's key, made of all that affects it and nothing else."""

import hashlib
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from store.connection import Database
from store.corpora import get_topic, topic_infos
from store.records import Condition, StoredSummary, TopicInfo
from sumcurve.engine.components import Components
from sumcurve.engine.plan import ORIGINAL_CONDITION, Plan, PlannedScorer, PlannedSystem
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


class PlanKeys:
    """The keys of a plan's topics. It needs no stored run, so a bill can be made from it."""

    def __init__(self, db: Database, corpus_id: int, plan: Plan, components: Components) -> None:
        self._db, self._corpus_id, self._plan = db, corpus_id, plan
        self._components = components
        self.topics = topic_infos(db, corpus_id)
        self._variants: dict[int, dict[str, tuple[int, TopicInfo]]] = {}

    def inputs(self, position: int) -> dict[Condition, str]:
        topic = self.topics[position]
        return {
            condition: input_key(self._plan, topic, condition, self._borrowed(topic, condition))
            for condition in self._plan.conditions_of(position)
        }

    def of_topic(self, position: int, inputs: dict[Condition, str]) -> TopicKeys:
        scoring, topic = self._plan.scoring, self.topics[position]
        is_fixed = scoring.words or scoring.sentences
        references = [] if is_fixed else get_topic(self._db, self._corpus_id, position).references
        budget, rouge = scoring.for_topic(references, topic.language)
        return TopicKeys(topic, budget, rouge.word_limit or None, inputs[ORIGINAL_CONDITION])

    def summary(self, keys: TopicKeys, system: PlannedSystem, input_key: str, sample: int) -> str:
        read = self._components.system(system).topic_fields(keys.topic.name, keys.topic.fields)
        return keys.summary(self._plan, system, input_key, sample, read)

    def in_variant(self, corpus_id: int, name: str) -> tuple[int, TopicInfo]:
        if corpus_id not in self._variants:
            found = enumerate(topic_infos(self._db, corpus_id))
            self._variants[corpus_id] = {info.name: (position, info) for position, info in found}
        return self._variants[corpus_id][name]

    def _borrowed(self, topic: TopicInfo, condition: Condition) -> str:
        noise = None if condition.noise == ORIGINAL else self._plan.noise(condition.noise)
        if noise and noise.variant:
            return self.in_variant(noise.variant, topic.name)[1].documents_hash
        return self._all_documents if noise and noise.borrows else ""

    @cached_property
    def _all_documents(self) -> str:
        return digest(
            sorted((each.name, each.language, each.documents_hash) for each in self.topics)
        )


def _language(topic: TopicInfo) -> tuple[str, str | None]:
    return topic.language, segmenter_version(topic.language)


@lru_cache(maxsize=256)
def _fingerprint(detail: bytes | None) -> str:
    """Every scorer's key takes it, and a system's reasons can be long."""
    return hashlib.blake2b(detail or b"", digest_size=16).hexdigest()


def _join(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=16).hexdigest()
