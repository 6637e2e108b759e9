"""A worker's job: noise, system and ROUGE for one task. It never touches the store."""

import json
import time
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path

from store.records import Cell, Condition, Input, Place, pack
from sumcurve import __version__
from sumcurve.engine.calling import run_built_in, run_plugin
from sumcurve.engine.plan import PlannedSystem
from sumcurve.engine.scoring import TopicScoring
from sumcurve.engine.task import Outcome, Supply, Task, Work
from sumcurve.metrics.rouge.gauge import RecallGauge
from sumcurve.noise.model import Donors, NoisyTopic, Sentence
from sumcurve.noise.packing import pack_input
from sumcurve.noise.registry import NOISES, perturb
from sumcurve.topic import Topic, digest
from summarizers.baselines import lead
from summarizers.errors import InputError
from summarizers.extract import Extract
from summarizers.model_files import read_manifest
from summarizers.registry import SYSTEMS
from summarizers.text.source import Source

_GARBLING = ("word error rate", "character error rate")


def compute(task: Task) -> Outcome:
    if task.version != __version__:
        raise InputError(f"A worker has sumcurve {__version__}; this run needs {task.version}.")
    bench, outcome = _Bench(task), Outcome(task.position, {}, [])
    for work in task.work:
        for spec, cell in bench.cells(work, outcome.inputs).items():
            outcome.cells.append((Place(task.position, spec, *work.condition), cell))
    return outcome


class _Bench:
    """What the cells of one topic share."""

    def __init__(self, task: Task) -> None:
        self._task, self._topic = task, task.topic
        self._scoring = TopicScoring(task.topic, task.scoring)
        self._by_content: dict[tuple[str, tuple[str, ...]], tuple[Extract, list[int], float]] = {}

    def cells(self, work: Work, inputs: dict[Condition, Input]) -> dict[str, Cell]:
        topic, condition = self._topic, work.condition
        needs_donors = condition.noise in NOISES and NOISES[condition.noise].needs_donors
        donors = _donors(self._task.donors) if needs_donors else ()
        try:
            noisy = perturb(topic, *condition, donors)
        except Exception as error:
            return dict.fromkeys(work.cell_keys, _failure(error))
        inputs[condition] = Input(
            work.input_key, noisy.achieved, pack_input(noisy, topic.sentences)
        )
        source = Source(noisy.texts, topic.language, int(digest(topic.id, *condition), 16))
        leading = [source.sentences[i] for i in lead(source, self._scoring.budget).indices]
        cells = {}
        for spec, key in work.cell_keys.items():
            try:
                cells[spec] = self._cell(self._task.systems[spec], key, noisy, source, leading)
            except Exception as error:
                cells[spec] = _failure(error)
        return cells

    def _cell(
        self, system: PlannedSystem, key: str, noisy: NoisyTopic, source: Source, leading: list[str]
    ) -> Cell:
        summary, seconds = self._summarize(system, source)
        chosen = [noisy.sentences[index] for index in summary.indices]
        texts, scoring = [sentence.text for sentence in chosen], self._scoring
        measures = scoring.text_measures(texts) | scoring.noise_shares(chosen)
        detail = {name: value for name, value in vars(summary).items() if name != "warnings"}
        detail["importance"] = list(map(vars, summary.importance))
        is_garbled = any(name in noisy.achieved for name in _GARBLING)
        return Cell(
            key=key,
            summary="\n".join(texts),
            seconds=seconds,
            scores=scoring.scores("\n".join(texts)),
            restored_scores=scoring.scores(_restored(chosen)) if is_garbled else {},
            measures=measures | {"is_lead": texts == leading and system.name != "lead"},
            warnings=summary.warnings,
            detail=pack(detail),
        )

    def _summarize(self, system: PlannedSystem, source: Source) -> tuple[Extract, float]:
        """A system that sees only the set of sentences runs once for all orders and copies."""
        content = (system.spec, source.distinct.texts)
        if content in self._by_content:
            summary, rows, seconds = self._by_content[content]
            return replace(summary, indices=source.indices_of(rows)), seconds
        started = time.perf_counter()
        summary = self._run(system, source)
        seconds = time.perf_counter() - started
        if not system.function and SYSTEMS[system.name].content_only:
            self._by_content[content] = (summary, source.rows[summary.indices].tolist(), seconds)
        return summary, seconds

    def _run(self, system: PlannedSystem, source: Source) -> Extract:
        task, budget = self._task, self._scoring.budget
        if system.function:
            return run_plugin(system, source, budget, Path(task.plugin_folder), task.plugin_timeout)
        models = {name: supply.locate() for name, supply in task.models[system.spec].items()}
        given = {"gauge": self._gauge} if system.is_oracle else {}
        return run_built_in(system, source, budget, models, **given)

    @cached_property
    def _gauge(self) -> RecallGauge:
        return RecallGauge(self._topic.references, self._scoring.rouge, self._topic.language)


def _restored(chosen: list[Sentence]) -> str:
    return "\n".join(sentence.restored or sentence.text for sentence in chosen)


def _failure(error: Exception) -> Cell:
    message = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return Cell(key=None, error=message.encode(errors="replace").decode()[:2000])


@lru_cache(maxsize=1)
def _donors(supply: Supply) -> Donors:
    return [Topic(*row) for row in json.loads(read_manifest(supply.locate()).facts["topics"])]
