"""What a run still lacks, cut into tasks. One topic is in memory at a time."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from store import filling, results
from store.connection import Database
from store.corpora import get_topic, topic_infos
from store.records import Condition, Place, Results, StoredSummary, StoredValues, TopicInfo
from sumcurve.engine.components import Components
from sumcurve.engine.keys import TopicKeys, input_key
from sumcurve.engine.plan import ORIGINAL_CONDITION, Plan, PlannedScorer, PlannedSystem, original_of
from sumcurve.engine.supplies import Supplies
from sumcurve.engine.task import Task, WorkerContext
from sumcurve.metrics.scorer import Reads
from sumcurve.noise.registry import ORIGINAL
from sumcurve.topic import as_topic, digest

Lacking = list[tuple[Place, PlannedScorer]]
"""Summaries, each with a scorer that has not scored it."""


class Keyring:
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


class Backlog:
    def __init__(
        self,
        db: Database,
        run_id: int,
        context: WorkerContext,
        supplies: Supplies,
        components: Components,
    ) -> None:
        self._db, self._run_id, self._context, self._supplies = db, run_id, context, supplies
        self._plan = context.plan
        self._keyring = Keyring(db, supplies.corpus.id, context.plan, components)

    def reuse_summaries(self, position: int) -> int:
        """Link the inputs and summaries that other runs have stored. Returns how many summaries."""
        filling.link_inputs(self._db, self._run_id, position, self._keyring.inputs(position))
        inputs, keys = self._keys(position)
        wanted = self._unsummarized(position, self._plan.systems, inputs, keys)
        return filling.link_summaries(self._db, self._run_id, wanted)

    def reuse_values(self, position: int, scorers: Sequence[PlannedScorer]) -> None:
        self.score_failures(position)
        lacking, summaries = self._unscored(position, scorers)
        if lacking:
            keys = self._value_keys(position, lacking, summaries)
            wanted = {cell: key for cell, key in keys.items() if key}
            filling.link_values(self._db, self._run_id, wanted)

    def score_failures(self, position: int) -> None:
        """A failed cell counts as not answered, so that failing is never a way to look better."""
        for scorer in self._plan.scorers:
            if scorer.counts_failures:
                failed = results.unscored_places(
                    self._db, self._run_id, position, scorer.spec, failed=True
                )
                self._save_values(failed, scorer, StoredValues(None, [0.0]))

    def fail_values(self, position: int, scorer: PlannedScorer, error: str) -> None:
        """Mark all that the scorer has not scored as failed, for `resume` to try again."""
        places = results.unscored_places(self._db, self._run_id, position, scorer.spec)
        self._save_values(places, scorer, StoredValues(None, error=error))

    def tasks(
        self,
        position: int,
        size: int,
        scorers: Sequence[PlannedScorer],
        systems: Sequence[PlannedSystem] | None = None,
        with_inputs: bool = False,
        skips_twins: bool = False,
    ) -> Iterator[Task]:
        """Of `size` conditions each. Without `systems`, every stored summary is to be scored.

        `with_inputs` also makes the inputs that none of these systems lacks a summary of.
        `skips_twins` leaves out a summary whose values would have the same key as another's.
        """
        only = None if systems is None else {system.spec for system in systems}
        lacking, summaries = self._unscored(position, scorers, only)
        if not lacking and not systems and not with_inputs:
            return
        if skips_twins:
            lacking = self._without_twins(position, lacking, summaries)
        inputs, keys = self._keys(position)
        to_summarize = self._unsummarized(position, systems or [], inputs, keys)
        lacking += [(place, scorer) for place in to_summarize for scorer in scorers]
        needed = {place.condition for place in (*to_summarize, *(place for place, _ in lacking))}
        if with_inputs:
            needed |= inputs.keys() - results.input_keys(self._db, self._run_id, position).keys()
        conditions = [condition for condition in inputs if condition in needed]
        if not conditions:
            return
        topic = as_topic(get_topic(self._db, self._supplies.corpus.id, position))
        for start in range(0, len(conditions), size):
            own = conditions[start : start + size]
            read = {ORIGINAL_CONDITION, *own}
            stored = {c: results.get_input(self._db, self._run_id, position, c) for c in read}
            to_score = defaultdict(list)
            for place, scorer in lacking:
                if place.condition in own:
                    to_score[scorer.spec].append(place)
            task = Task(
                self._context,
                position,
                topic,
                keys,
                own,
                input_keys={condition: inputs[condition] for condition in read},
                inputs={condition: item for condition, item in stored.items() if item},
                summaries={p: summary for p, summary in summaries.items() if p.condition in read},
                to_summarize={p: key for p, key in to_summarize.items() if p.condition in own},
                to_score=dict(to_score),
            )
            yield self._supplied(task)

    def _save_values(
        self, places: list[Place], scorer: PlannedScorer, values: StoredValues
    ) -> None:
        if places:
            found = Results(values={(place, scorer.spec): values for place in places})
            filling.save_results(self._db, self._run_id, found)

    def _value_keys(
        self, position: int, lacking: Lacking, summaries: dict[Place, StoredSummary]
    ) -> dict[tuple[Place, str], str | None]:
        inputs, keys = self._keys(position)
        return {
            (place, scorer.spec): keys.values(
                self._plan,
                scorer,
                summaries[place],
                inputs[place.condition],
                summaries.get(original_of(place)),
            )
            for place, scorer in lacking
        }

    def _without_twins(
        self, position: int, lacking: Lacking, summaries: dict[Place, StoredSummary]
    ) -> Lacking:
        keys = self._value_keys(position, lacking, summaries)
        by_key = {keys[place, scorer.spec] or place: (place, scorer) for place, scorer in lacking}
        return list(by_key.values())

    def _keys(self, position: int) -> tuple[dict[Condition, str], TopicKeys]:
        """An input that is stored keeps the key that it was stored under."""
        stored = results.input_keys(self._db, self._run_id, position)
        conditions = self._plan.conditions_of(position)
        planned = {} if stored.keys() >= set(conditions) else self._keyring.inputs(position)
        inputs = {each: stored.get(each) or planned[each] for each in conditions}
        return inputs, self._keyring.of_topic(position, inputs)

    def _unsummarized(
        self,
        position: int,
        systems: Sequence[PlannedSystem],
        inputs: dict[Condition, str],
        keys: TopicKeys,
    ) -> dict[Place, str]:
        filled = results.filled_places(self._db, self._run_id, position) if systems else set()
        return {
            place: self._keyring.summary(keys, system, key, place.sample)
            for condition, key in inputs.items()
            for system in systems
            for place in self._plan.places(position, system.spec, condition)
            if place not in filled
        }

    def _unscored(
        self, position: int, scorers: Sequence[PlannedScorer], only: Collection[str] | None = None
    ) -> tuple[Lacking, dict[Place, StoredSummary]]:
        """What can be scored now, and the summaries that this reads."""
        lacking = [
            (place, scorer)
            for scorer in scorers
            for place in results.unscored_places(self._db, self._run_id, position, scorer.spec)
            if only is None or place.system in only
        ]
        places = {each for place, _ in lacking for each in (place, original_of(place))}
        found = {place: results.get_summary(self._db, self._run_id, place) for place in places}
        summaries = {p: each for p, each in found.items() if each and each.error is None}
        ready = [
            (place, scorer)
            for place, scorer in lacking
            if Reads.CLEAN_SUMMARY not in scorer.reads or original_of(place) in summaries
        ]
        return ready, summaries

    def _supplied(self, task: Task) -> Task:
        specs, topic = {place.system for place in task.to_summarize}, task.topic
        for system in self._plan.systems:
            if system.spec in specs:
                task.models[system.spec] = self._supplies.models(
                    system, task.position, topic.language
                )
        unmade = {each.noise for each in task.conditions if each not in task.inputs}
        for name in unmade - {ORIGINAL}:
            noise = self._plan.noise(name)
            if noise.component:
                task.noise_models[name] = self._supplies.noise_models(noise.component)
            if noise.borrows:
                task.donors = self._supplies.donors()
            if noise.variant:
                position, _ = self._keyring.in_variant(noise.variant, topic.id)
                task.variants[name] = as_topic(get_topic(self._db, noise.variant, position))
        return task
