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
)
from sumcurve.engine.components import Components
from sumcurve.engine.plan import ORIGINAL_CONDITION, PlannedScorer, PlannedSystem, original_of
from sumcurve.engine.task import Supply, Task
from sumcurve.errors import Halt, stored_message
from sumcurve.metrics.rouge.gauge import RecallGauge
from sumcurve.metrics.scorer import Reads, Scorer, Subject, Values
from sumcurve.noise.adding.donors import Donors
from sumcurve.noise.alignment import aligned_variant
from sumcurve.noise.model import NoisyTopic
from sumcurve.noise.noise import NoiseInputs
from sumcurve.noise.packing import pack_input, unpack_input
from sumcurve.noise.registry import ORIGINAL, perturb
from sumcurve.summary import Summary
from sumcurve.systems.running import summaries_of
from sumcurve.systems.system import Assignment, System
from sumcurve.topic import Topic, digest
from summarizers.model_files import read_manifest
from summarizers.text.source import Source


class ToSummarize(NamedTuple):
    place: Place
    key: str
    assignment: Assignment


class ToScore(NamedTuple):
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
        self._subjects: dict[Place, Subject] = {}
        self.results = Results()

    def complete(self) -> Results:
        """Condition by condition, so that all systems share each one's text analysis."""
        for condition in self._task.conditions:
            self._input(condition)
            for system in self._plan.systems:
                if items := self.to_summarize(system, condition):
                    for results in summarize(self._components.system(system), items):
                        self.results.summaries |= results.summaries
        for scorer in self._plan.scorers:
            if subjects := self.to_score(scorer):
                for results in score(scorer, self._components.scorer(scorer), subjects):
                    self.results.values |= results.values
        return self.results

    def to_summarize(
        self, system: PlannedSystem, only: Condition | None = None
    ) -> list[ToSummarize]:
        return [
            ToSummarize(place, key, self._assignment(system, place, noisy))
            for place, key in self._task.to_summarize.items()
            if place.system == system.spec and only in (None, place.condition)
            if (noisy := self._input(place.condition))
        ]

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

    def to_score(self, scorer: PlannedScorer) -> list[ToScore]:
        task, by_key = self._task, dict[object, ToScore]()
        for place in task.to_score.get(scorer.spec, ()):
            summary, clean = self._stored(place), self._stored(original_of(place))
            if not summary or (not clean and Reads.CLEAN_SUMMARY in scorer.reads):
                continue
            if subject := self._subject(place, summary, clean):
                input_key = task.input_keys[place.condition]
                key = task.keys.values(self._plan, scorer, summary, input_key, clean)
                by_key.setdefault(key or place, ToScore([], key, subject)).places.append(place)
        return list(by_key.values())

    def _subject(
        self, place: Place, summary: StoredSummary, clean: StoredSummary | None
    ) -> Subject | None:
        """All scorers share it, and with it the summary's attribution."""
        noisy, source = self._input(place.condition), self._input(ORIGINAL_CONDITION)
        if not noisy or not source:
            return None
        if place not in self._subjects:
            topic, keys = self._task.topic, self._task.keys
            self._subjects[place] = Subject(
                self._summary(place, summary),
                topic.language,
                topic.references,
                source.texts,
                noisy,
                self._summary(original_of(place), clean) if clean else None,
                keys.budget,
                keys.cut,
                topic_id=topic.id,
                fields=topic.fields,
                facts=topic.facts,
            )
        return self._subjects[place]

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
                        self.results.summaries[place] = StoredSummary(
                            None, error=stored_message(error)
                        )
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


def summarize(system: System, items: Sequence[ToSummarize]) -> Iterator[Results]:
    for number, result in summaries_of(system, [item.assignment for item in items]):
        if isinstance(result, Exception):
            stored = StoredSummary(None, error=stored_message(result))
        else:
            stored = result.stored(items[number].key if system.is_as_planned else None)
        yield Results(summaries={items[number].place: stored})


def score(planned: PlannedScorer, scorer: Scorer, items: Sequence[ToScore]) -> Iterator[Results]:
    for number, result in scorer.evaluate([item.subject for item in items]):
        if isinstance(result, Exception):
            stored = StoredValues(None, error=stored_message(result))
        else:
            detail = None if result.detail is None else pack(result.detail)
            key = items[number].key if scorer.is_as_planned else None
            stored = StoredValues(key, _numbers(planned, result), None, detail)
        yield Results(values={(place, planned.spec): stored for place in items[number].places})


def _numbers(scorer: PlannedScorer, values: Values) -> list[float | None]:
    found = (values.numbers.get(metric, {}).get(name) for metric, name in scorer.layout)
    numbers = [None if n is None or not math.isfinite(n) else float(n) for n in found]
    while numbers and numbers[-1] is None:
        numbers.pop()
    return numbers


@lru_cache(maxsize=1)
def _donors(supply: Supply) -> Donors:
    return Donors(Topic(*row) for row in json.loads(read_manifest(supply.locate()).facts["topics"]))
