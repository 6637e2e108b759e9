"""The three stages of one task: input, summary and values. Nothing here touches the store."""

import json
import math
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from store.records import (
    Condition,
    Input,
    Place,
    Results,
    StoredSummary,
    StoredValues,
    pack,
    storable,
)
from sumcurve.engine.components import Components
from sumcurve.engine.plan import ORIGINAL_CONDITION, PlannedScorer, PlannedSystem, original_of
from sumcurve.engine.task import Supply, Task
from sumcurve.errors import Halt
from sumcurve.metrics.rouge.gauge import RecallGauge
from sumcurve.metrics.scorer import Reads, Scorer, Subject, Values
from sumcurve.noise.alignment import aligned_variant
from sumcurve.noise.model import Donors, NoisyTopic
from sumcurve.noise.noise import NoiseInputs
from sumcurve.noise.packing import pack_input, unpack_input
from sumcurve.noise.registry import ORIGINAL, perturb
from sumcurve.summary import Summary
from sumcurve.systems.running import summaries_of
from sumcurve.systems.system import Assignment, System
from sumcurve.topic import Topic, digest
from summarizers.errors import InputError
from summarizers.model_files import read_manifest
from summarizers.text.source import Source

_LONGEST_ERROR = 2000


class SummaryJob(NamedTuple):
    place: Place
    key: str
    assignment: Assignment


class ValuesJob(NamedTuple):
    places: list[Place]
    """Summaries that a scorer cannot tell apart are scored once."""
    key: str | None
    subject: Subject


class Stages:
    def __init__(self, task: Task, components: Components) -> None:
        self._task, self._plan, self._components = task, task.context.plan, components
        self._inputs: dict[Condition, NoisyTopic | None] = {}
        self._sources: dict[Condition, Source] = {}
        self._read: dict[Place, Summary] = {}
        self.results = Results()

    def complete(self) -> Results:
        """Condition by condition, so that all systems share each one's text analysis."""
        for condition in self._task.conditions:
            self._input(condition)
            for system in self._plan.systems:
                if jobs := self.summary_jobs(system, [condition]):
                    for results in summarize(self._components.system(system), jobs):
                        self.results.summaries |= results.summaries
            for scorer in self._plan.scorers:
                if values_jobs := self.values_jobs(scorer, [condition]):
                    for results in score(self._components.scorer(scorer), scorer, values_jobs):
                        self.results.values |= results.values
        return self.results

    def summary_jobs(self, system: PlannedSystem, conditions: list[Condition]) -> list[SummaryJob]:
        task, jobs = self._task, []
        for condition in conditions:
            for place in self._plan.places(task.position, system.spec, condition):
                if place in task.to_summarize and (noisy := self._input(condition)):
                    assignment = self._assignment(system, place, noisy)
                    jobs.append(SummaryJob(place, task.to_summarize[place], assignment))
        return jobs

    def _assignment(self, system: PlannedSystem, place: Place, noisy: NoisyTopic) -> Assignment:
        task, topic, condition = self._task, self._task.topic, place.condition
        if condition not in self._sources:
            seed = int(digest(topic.id, *condition), 16)
            self._sources[condition] = Source(noisy.texts, topic.language, seed)
        return Assignment(
            self._sources[condition],
            task.keys.budget,
            models={name: supply.locate() for name, supply in task.models[system.spec].items()},
            gauge=self._gauge if system.is_oracle else None,
            topic_id=topic.id,
            fields=topic.fields,
            sample=place.sample,
        )

    def values_jobs(self, scorer: PlannedScorer, conditions: list[Condition]) -> list[ValuesJob]:
        task = self._task
        jobs: dict[object, ValuesJob] = {}
        for place in (p for c in conditions for p in task.to_score.get((c, scorer.spec), ())):
            first = original_of(place)
            summary, clean = self._stored(place), self._stored(first)
            if not summary or (not clean and Reads.CLEAN_SUMMARY in scorer.reads):
                continue
            noisy, source = self._input(place.condition), self._input(ORIGINAL_CONDITION)
            if not noisy or not source:
                continue
            key = task.keys.values(
                self._plan, scorer, summary, task.input_keys[place.condition], clean
            )
            subject = Subject(
                self._summary(place, summary),
                task.topic.language,
                task.topic.references,
                source.texts,
                noisy,
                clean and self._summary(first, clean),
                task.keys.budget,
                task.keys.cut,
                topic_id=task.topic.id,
                fields=task.topic.fields,
                facts=task.topic.facts,
            )
            jobs.setdefault(key or place, ValuesJob([], key, subject)).places.append(place)
        return list(jobs.values())

    def _stored(self, place: Place) -> StoredSummary | None:
        summary = self._task.summaries.get(place) or self.results.summaries.get(place)
        return summary if summary and summary.error is None else None

    def _summary(self, place: Place, stored: StoredSummary) -> Summary:
        if place not in self._read:
            self._read[place] = Summary.read(stored)
        return self._read[place]

    def _input(self, condition: Condition) -> NoisyTopic | None:
        """None if the noise fails, and then so does each system's cell."""
        task = self._task
        if condition in self._inputs:
            return self._inputs[condition]
        noisy = None
        if stored := task.inputs.get(condition):
            noisy = NoisyTopic(
                unpack_input(stored.body, task.topic.sentences).documents, stored.achieved
            )
        else:
            try:
                noisy = self._perturbed(condition)
                body = pack_input(noisy, task.topic.sentences)
                made = Input(task.input_keys[condition], noisy.achieved, body)
                self.results.inputs[task.position, condition] = made
            except Halt:
                raise
            except Exception as error:
                for system in self._plan.systems:
                    for place in self._plan.places(task.position, system.spec, condition):
                        self.results.summaries[place] = StoredSummary(None, error=_message(error))
        return self._inputs.setdefault(condition, noisy)

    def _perturbed(self, condition: Condition) -> NoisyTopic:
        task = self._task
        if condition.noise == ORIGINAL:
            return perturb(task.topic, *condition)
        noise = self._plan.noise(condition.noise)
        if noise.component is None:
            return aligned_variant(task.topic, task.variants[noise.name].documents)
        models = {name: supply.locate() for name, supply in task.noise_models[noise.name].items()}
        inputs = NoiseInputs(_donors(task.donors) if task.donors else (), models)
        component = self._components.noise(noise.component)
        return component.perturb(task.topic, condition.level, condition.seed, inputs)

    @cached_property
    def _gauge(self) -> RecallGauge:
        topic = self._task.topic
        _, settings = self._plan.scoring.for_topic(topic.references, topic.language)
        return RecallGauge(topic.references, settings, topic.language)


def summarize(system: System, jobs: Sequence[SummaryJob]) -> Iterator[Results]:
    for number, result in summaries_of(system, [job.assignment for job in jobs]):
        if isinstance(result, Exception):
            stored = StoredSummary(None, error=_message(result))
        else:
            stored = result.stored(jobs[number].key if system.is_reusable else None)
        yield Results(summaries={jobs[number].place: stored})


def score(scorer: Scorer, planned: PlannedScorer, jobs: Sequence[ValuesJob]) -> Iterator[Results]:
    for number, result in scorer.evaluate([job.subject for job in jobs]):
        if isinstance(result, Exception):
            stored = StoredValues(None, error=_message(result))
        else:
            detail = None if result.detail is None else pack(result.detail)
            key = jobs[number].key if scorer.is_reusable else None
            stored = StoredValues(key, _numbers(planned, result), None, detail)
        yield Results(values={(place, planned.spec): stored for place in jobs[number].places})


def _numbers(scorer: PlannedScorer, values: Values) -> list[float | None]:
    found = (values.numbers.get(metric, {}).get(name) for metric, name in scorer.layout)
    numbers = [None if n is None or not math.isfinite(n) else float(n) for n in found]
    while numbers and numbers[-1] is None:
        numbers.pop()
    return numbers


def _message(error: Exception) -> str:
    message = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return storable(message[:_LONGEST_ERROR])


@lru_cache(maxsize=1)
def _donors(supply: Supply) -> Donors:
    return [Topic(*row) for row in json.loads(read_manifest(supply.locate()).facts["topics"])]
