"""What a run still lacks, cut into tasks. One topic is in memory at a time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from store import filling, results
from store.connection import Database
from store.corpora import get_topic
from store.records import Condition, Place, Results, StoredSummary, StoredValues
from sumcurve.engine.components import Components
from sumcurve.engine.keys import PlanKeys, TopicKeys
from sumcurve.engine.plan import ORIGINAL_CONDITION, PlannedScorer, PlannedSystem, original_of
from sumcurve.engine.supplies import Supplies
from sumcurve.engine.task import Task, WorkerContext
from sumcurve.metrics.scorer import Reads
from sumcurve.noise.registry import ORIGINAL
from sumcurve.topic import as_topic

Lacking = list[tuple[Place, PlannedScorer]]
"""Summaries, each with a scorer that has not scored it."""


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
        self._plan_keys = PlanKeys(db, supplies.corpus.id, context.plan, components)

    def positions(self) -> list[int]:
        """Fold by fold, if a system learns from other topics: results then begin after one."""
        positions = list(range(self._plan.topics))
        if any(system.learns_from_corpus for system in self._plan.systems):
            positions.sort(key=self._supplies.folds.__getitem__)
        return positions

    def reuse_summaries(self, position: int) -> int:
        """Link the inputs and summaries that other runs have stored. Returns how many summaries."""
        filling.link_inputs(self._db, self._run_id, position, self._plan_keys.inputs(position))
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
        systems: Sequence[PlannedSystem] = (),
        with_inputs: bool = False,
        sent_keys: set[str] | None = None,
    ) -> Iterator[Task]:
        """Of `size` conditions each: what `systems` have not summarized, and `scorers` not scored.

        `with_inputs` also makes the inputs that none of these systems lacks a summary of.
        With `sent_keys`, values are asked for only under keys that are not in it yet.
        """
        lacking, summaries = self._unscored(position, scorers)
        if not lacking and not systems and not with_inputs:
            return
        if sent_keys is not None:
            lacking = self._unsent(position, lacking, summaries, sent_keys)
        inputs, keys = self._keys(position)
        to_summarize = self._unsummarized(position, systems, inputs, keys)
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

    def _unsent(
        self, position: int, lacking: Lacking, summaries: dict[Place, StoredSummary], sent: set[str]
    ) -> Lacking:
        keys, unsent = self._value_keys(position, lacking, summaries), []
        for place, scorer in lacking:
            if (key := keys[place, scorer.spec]) not in sent:
                unsent.append((place, scorer))
                if key:
                    sent.add(key)
        return unsent

    def _keys(self, position: int) -> tuple[dict[Condition, str], TopicKeys]:
        """An input that is stored keeps the key that it was stored under."""
        stored = results.input_keys(self._db, self._run_id, position)
        conditions = self._plan.conditions_of(position)
        planned = {} if stored.keys() >= set(conditions) else self._plan_keys.inputs(position)
        inputs = {each: stored.get(each) or planned[each] for each in conditions}
        return inputs, self._plan_keys.of_topic(position, inputs)

    def _unsummarized(
        self,
        position: int,
        systems: Sequence[PlannedSystem],
        inputs: dict[Condition, str],
        keys: TopicKeys,
    ) -> dict[Place, str]:
        filled = results.filled_places(self._db, self._run_id, position) if systems else set()
        return {
            place: self._plan_keys.summary(keys, system, key, place.sample)
            for condition, key in inputs.items()
            for system in systems
            for place in self._plan.places(position, system.spec, condition)
            if place not in filled
        }

    def _unscored(
        self, position: int, scorers: Sequence[PlannedScorer]
    ) -> tuple[Lacking, dict[Place, StoredSummary]]:
        """What can be scored now, and the summaries that this reads."""
        lacking = [
            (place, scorer)
            for scorer in scorers
            for place in results.unscored_places(self._db, self._run_id, position, scorer.spec)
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
                position, _ = self._plan_keys.in_variant(noise.variant, topic.id)
                task.variants[name] = as_topic(get_topic(self._db, noise.variant, position))
        return task
