"""Which cells a run still lacks, cut into tasks. One topic is in memory at a time."""

from collections.abc import Iterator
from typing import NamedTuple

from store import cells
from store.connection import Database
from store.corpora import get_topic, topic_hash
from store.records import Condition, Place, Run
from sumcurve import __version__
from sumcurve.engine.keys import Keys
from sumcurve.engine.plan import Plan, PlannedSystem
from sumcurve.engine.supplies import Supplies
from sumcurve.engine.task import Task, Work
from sumcurve.library.corpora import as_topic
from sumcurve.noise.registry import NOISES

# Conditions in one task share the topic's analysis; small tasks are saved sooner.
_CONDITIONS_A_TASK = 8


class Remaining(NamedTuple):
    db: Database
    run: Run
    plan: Plan
    keys: Keys

    def reuse(self, position: int) -> None:
        """Link what other runs have stored for this topic."""
        inputs = self._input_keys(position)
        stored = {
            Place(position, system.spec, *condition): self.keys.cell(key, system.spec)
            for condition, key in inputs.items()
            for system in self.plan.systems
        }
        cells.reuse(self.db, self.run.id, position, stored, inputs)

    def tasks(self, supplies: Supplies) -> Iterator[Task]:
        """Users' systems come last and a cell at a time, so that a slow one holds up no other."""
        groups = [([s for s in self.plan.systems if not s.function], _CONDITIONS_A_TASK)]
        groups += [([system], 1) for system in self.plan.systems if system.function]
        for systems, size in groups:
            for position in range(self.plan.topics if systems else 0):
                work = self._missing(position, systems)
                for start in range(0, len(work), size):
                    yield self._task(position, work[start : start + size], supplies)

    def _input_keys(self, position: int) -> dict[Condition, str]:
        digest = topic_hash(self.db, self.run.corpus_id, position)
        return {condition: self.keys.input(digest, condition) for condition in self.plan.conditions}

    def _missing(self, position: int, systems: list[PlannedSystem]) -> list[Work]:
        filled = cells.filled_places(self.db, self.run.id, position)
        work = []
        for condition, key in self._input_keys(position).items():
            specs = [s.spec for s in systems if (position, s.spec, *condition) not in filled]
            if specs:
                work.append(Work(condition, key, {s: self.keys.cell(key, s) for s in specs}))
        return work

    def _task(self, position: int, work: list[Work], supplies: Supplies) -> Task:
        plan, topic = self.plan, as_topic(get_topic(self.db, self.run.corpus_id, position))
        specs = {spec for item in work for spec in item.cell_keys}
        systems = {system.spec: system for system in plan.systems if system.spec in specs}
        noises = [NOISES[item.condition.noise] for item in work if item.condition.level]
        return Task(
            position=position,
            topic=topic,
            work=work,
            systems=systems,
            models={s: supplies.models(systems[s], position, topic.language) for s in systems},
            donors=supplies.donors() if any(noise.needs_donors for noise in noises) else None,
            scoring=plan.scoring,
            version=__version__,
            plugin_folder=plan.plugin_folder,
            plugin_timeout=plan.plugin_timeout,
        )
