"""The one process that hands out a run's work, and stores what comes back.

Quick systems and scorers share a task, and with it a topic's text analysis. Each slow one then has
a turn of its own: on the pool's workers, or on this process's threads if it waits for an endpoint
or holds a model. A fault that ends one's turn leaves the others to finish.

Where all else is light, this process does it between an endpoint's calls, and no worker starts.
"""

import queue
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from store.connection import Database, writing
from store.corpora import get_corpus
from store.filling import save_results
from store.records import CANCELLING, RUNNING, Results, Run
from store.runs import get_run, set_status
from sumcurve.backends.component import QUICK, Component, Workspace
from sumcurve.backends.functions.process import PickledFunction
from sumcurve.engine.backlog import Backlog
from sumcurve.engine.components import Components
from sumcurve.engine.plan import PlannedScorer, PlannedSystem, plan_of
from sumcurve.engine.pools import Pool
from sumcurve.engine.stored_answers import CostLimit, CostLimitReached, StoredAnswers
from sumcurve.engine.supplies import Supplies
from sumcurve.engine.task import Task, WorkerContext
from sumcurve.engine.threads import Threads
from sumcurve.errors import Halt, stored_message
from sumcurve.home import Home
from summarizers.built_in import USUAL_COST
from summarizers.registry import SYSTEMS

if TYPE_CHECKING:
    from sumcurve.engine.stages import Stages, ToSummarize

_POLL_SECONDS = 0.2
_LOOK_SECONDS = 0.05
# Answers that come faster than this are saved and scored together, which takes far less time.
_SAVING_SECONDS = 0.1
_TOPICS_AT_HAND = 25
_TASKS_A_WORKER = 3
# Conditions in one task share the topic's analysis; small tasks are saved sooner.
_CONDITIONS_A_TASK = 8
_CELLS_A_TRANSACTION = 5000
_SECONDS_FOR_LAST_ANSWERS = 10


class Cancelled(Exception):
    pass


class Coordinator:
    def __init__(
        self,
        home: Home,
        db: Database,
        run: Run,
        watch: Callable[[Run], object] | None,
        pickled_functions: Mapping[str, PickledFunction],
        max_cost: float | None = None,
    ) -> None:
        """Without `watch` it leaves the run's status alone, as an import into a busy run must."""
        self._db, self._run_id, self._watch = db, run.id, watch
        self._plan = plan = plan_of(run)
        self.answers = StoredAnswers(home, run.id)
        self._cost_limit = None if max_cost is None else CostLimit(max_cost)
        workspace = Workspace(home, Path(), plan.timeout, self.answers, pickled_functions)
        self._components = Components(workspace)
        context = WorkerContext(uuid.uuid4().hex, home, plan, pickled_functions)
        supplies = Supplies(home, db, get_corpus(db, run.corpus_id), self._check_in)
        self._backlog = Backlog(db, run.id, context, supplies, self._components)
        self._pending: set[Future[Results]] = set()
        self._arrived: queue.SimpleQueue[Results] = queue.SimpleQueue()
        self._awaited: Counter[int] = Counter()
        """By topic, the summaries that the threads have yet to deliver."""
        self._stage, self._next_look, self._next_saving = "", 0.0, 0.0
        built_in = [each for each in plan.scorers if each.typed and not each.is_users_function]
        self.outdated = [each for each in built_in if self._components.has_changed(each)]
        current = [each for each in plan.scorers if each.typed and each not in self.outdated]
        self._quick_scorers = [scorer for scorer in current if scorer.pace == QUICK]
        self._slow_scorers = [scorer for scorer in current if scorer.pace != QUICK]
        self._between_calls: list[PlannedSystem] = []
        """The quick systems that run in this process, as each topic's answers arrive."""
        self.computed = self.reused = 0
        self.faults: list[str] = []
        """Why a system or a scorer could not finish."""
        self.left_work_undone = False

    def summarize(self, pool: Pool) -> None:
        self._stage = "Looking for stored results"
        self._for_each_topic(self._reuse)
        self._stage = ""
        quick = [system for system in self._plan.systems if system.pace == QUICK]
        tasks = self._tasks(_CONDITIONS_A_TASK, self._quick_scorers, quick, with_inputs=True)
        calls_come_first = self._can_work_between_calls()
        if calls_come_first:
            self._between_calls = quick
        else:
            self._on_pool(pool, tasks)
        for system in self._plan.systems:
            if system.pace != QUICK:
                try:
                    self._summarize_with(system, pool)
                except Halt as fault:
                    self._record(system.spec, fault, leaves_work_undone=True)
        if calls_come_first:
            self._on_pool(pool, tasks)

    def score(self, pool: Pool) -> None:
        self._stage = "Scoring"
        self._for_each_topic(partial(self._backlog.reuse_values, scorers=self._quick_scorers))
        self._on_pool(pool, self._tasks(_CONDITIONS_A_TASK, self._quick_scorers))
        for scorer in self._slow_scorers:
            try:
                self._score_with(scorer, pool)
            except CostLimitReached as fault:
                self._record(scorer.spec, fault, leaves_work_undone=True)
            except Halt as fault:
                # The summaries are all there, so the run is finished, with values that failed.
                self._record(scorer.spec, fault, leaves_work_undone=False)
                error = stored_message(fault)
                self._for_each_topic(partial(self._backlog.fail_values, scorer=scorer, error=error))

    def score_quickly(self, positions: Sequence[int]) -> None:
        """In this process, with the scorers that take no time."""
        scorers, systems = self._quick_scorers, self._between_calls
        for start in range(0, len(positions), _TOPICS_AT_HAND):
            group = positions[start : start + _TOPICS_AT_HAND]
            tasks = [
                task
                for position in group
                for task in self._backlog.tasks(position, _CONDITIONS_A_TASK, scorers, systems)
            ]
            scored = [self._stages(task).complete() for task in tasks]
            with writing(self._db):
                for results in scored:
                    self._save(results)
                for position in group:
                    self._backlog.score_failures(position)

    def _can_work_between_calls(self) -> bool:
        """Then the first call need not wait, and all systems share one analysis of each topic."""
        noises = [noise.component for noise in self._plan.noises if noise.component]
        others = [system for system in self._plan.systems if not system.pace.threads]
        return (
            len(others) < len(self._plan.systems)
            and all(map(_is_light, others))
            and all(noise.pace == QUICK for noise in noises)
        )

    def _reuse(self, position: int) -> None:
        self.reused += self._backlog.reuse_summaries(position)
        self._backlog.reuse_values(position, self._quick_scorers)

    def _summarize_with(self, planned: PlannedSystem, pool: Pool) -> None:
        if sum(system.identity == planned.identity for system in self._plan.systems) > 1:
            self._for_each_topic(self._reuse)  # It may have had its turn under another name.
        if not planned.pace.threads:
            tasks = self._tasks(planned.pace.batch, self._quick_scorers, [planned])
            return self._on_pool(pool, tasks)
        from sumcurve.engine.stages import summarize

        make = partial(self._components.system, planned)
        try:
            self._on_threads(planned, self._to_summarize(planned), make, summarize)
        finally:
            self.score_quickly(sorted(self._awaited))
            self._awaited.clear()

    def _to_summarize(self, planned: PlannedSystem) -> Iterator["ToSummarize"]:
        for task in self._tasks(_CONDITIONS_A_TASK, [], [planned]):
            stages = self._stages(task)
            items = stages.to_summarize(planned)
            self._save(stages.results)  # Any inputs that it had to make.
            self._awaited[task.position] += len(items)
            yield from items

    def _score_with(self, planned: PlannedScorer, pool: Pool) -> None:
        from sumcurve.engine.stages import score

        # Summaries that the scorer cannot tell apart are scored once, and the others are linked to
        # that value. A second pass takes those whose twin failed.
        for sent_keys in (set[str](), None):
            self._stage = f"Scoring with {planned.spec}"
            self._for_each_topic(partial(self._backlog.reuse_values, scorers=[planned]))
            size = _CONDITIONS_A_TASK if planned.pace.threads else planned.pace.batch
            tasks = self._tasks(size, [planned], sent_keys=sent_keys)
            if planned.pace.threads:
                items = (item for task in tasks for item in self._stages(task).to_score(planned))
                make = partial(self._components.scorer, planned)
                self._on_threads(planned, items, make, partial(score, planned))
            else:
                self._on_pool(pool, tasks)

    def _record(self, spec: str, fault: Halt, leaves_work_undone: bool) -> None:
        self.faults.append(f"{spec} stopped. {fault}")
        self.left_work_undone |= leaves_work_undone

    def _for_each_topic(self, write: Callable[[int], None]) -> None:
        """In transactions that are short enough for another run to get its turn."""
        topics = self._plan.topics
        step = max(1, _CELLS_A_TRANSACTION * topics // max(self._plan.cells, 1))
        for start in range(0, topics, step):
            self._check_in()
            with writing(self._db):
                for position in range(start, min(start + step, topics)):
                    write(position)

    def _tasks(
        self,
        size: int,
        scorers: Sequence[PlannedScorer],
        systems: Sequence[PlannedSystem] = (),
        with_inputs: bool = False,
        sent_keys: set[str] | None = None,
    ) -> Iterator[Task]:
        stage, topics = self._stage, self._plan.topics
        for count, position in enumerate(self._backlog.positions(), 1):
            for task in self._backlog.tasks(
                position, size, scorers, systems, with_inputs, sent_keys
            ):
                self._stage = f"{stage}: topic {count:,} of {topics:,}" if stage else ""
                yield task

    def _on_pool(self, pool: Pool, tasks: Iterator[Task]) -> None:
        with self._saving_the_rest_after_a_halt():
            for task in tasks:
                self._pending.add(pool.submit(task))
                self._wait_until_pending(_TASKS_A_WORKER * pool.workers - 1)
            self._wait_until_pending(0)

    def _on_threads(
        self,
        planned: PlannedSystem | PlannedScorer,
        items: Iterator[Any],
        make: Callable[[], Component],
        work: Callable[[Any, Sequence[Any]], Iterator[Results]],
    ) -> None:
        """Calls `work(make(), batch)` for each batch of items. With none, nothing is made."""
        threads = Threads(planned.pace.threads, self._arrived.put)
        component = None
        try:
            with self._saving_the_rest_after_a_halt():
                while batch := list(islice(items, planned.pace.batch or 1)):
                    if component is None:
                        component = make()
                        self.answers.limit = self._cost_limit if component.destination else None
                    self._pending.add(threads.submit(partial(work, component, batch)))
                    self._wait_until_pending(2 * planned.pace.threads - 1)
                self._wait_until_pending(0)
            self._save_arrivals()
        except Halt:
            self._save_arrivals()
            raise
        except BaseException:
            # The whole run ends here, but the calls that are under way have been paid for.
            threads.close()
            self.answers.refuses_questions = True
            with suppress(KeyboardInterrupt):
                wait(self._pending, _SECONDS_FOR_LAST_ANSWERS)
            self._save_arrivals()
            raise
        finally:
            threads.close()
            self._components.release(planned)

    @contextmanager
    def _saving_the_rest_after_a_halt(self) -> Iterator[None]:
        try:
            yield
        except Halt:
            while self._pending:
                with suppress(Halt):
                    self._wait_until_pending(0)
            raise

    def _stages(self, task: Task) -> "Stages":
        # Imported here, so that a run of built-in systems starts without SciPy.
        from sumcurve.engine.stages import Stages

        return Stages(task, self._components)

    def _wait_until_pending(self, at_most: int) -> None:
        while len(self._pending) > at_most:
            wait(self._pending, _POLL_SECONDS, FIRST_COMPLETED)
            self._check_in()

    def _check_in(self, message: str = "") -> None:
        """Save what has finished, say what is going on, and hear whether to stop."""
        finished = [future for future in self._pending if future.done()]
        if time.monotonic() >= self._next_saving:
            self._save_arrivals()
        # Those that succeeded are saved before one that failed raises its exception.
        for future in sorted(finished, key=lambda future: future.exception() is not None):
            self._pending.remove(future)
            self._save(future.result())
        if not self._watch or time.monotonic() < self._next_look:
            return
        self._next_look = time.monotonic() + _LOOK_SECONDS
        run, message = get_run(self._db, self._run_id), message or self._stage
        if run.status == CANCELLING:
            raise Cancelled
        if (run.status, run.message) != (RUNNING, message):
            set_status(self._db, run.id, RUNNING, message, only_from=[run.status])
        self._watch(run)

    def _save_arrivals(self) -> None:
        """What the threads have finished. A topic is scored once all its summaries are there."""
        if self._arrived.empty():
            return
        with writing(self._db):
            while not self._arrived.empty():
                self._save(results := self._arrived.get())
                self._awaited.subtract(place.topic for place in results.summaries)
        complete = [position for position, count in self._awaited.items() if count <= 0]
        for position in complete:
            del self._awaited[position]
        self.score_quickly(complete)
        self._next_saving = time.monotonic() + _SAVING_SECONDS

    def _save(self, results: Results) -> None:
        if results != Results():
            save_results(self._db, self._run_id, results)
            failed = [place for place, each in results.summaries.items() if each.error is not None]
            self.computed += len(results.summaries) - len(failed)
            for position in {place.topic for place in failed}:
                self._backlog.score_failures(position)


def _is_light(system: PlannedSystem) -> bool:
    entry = SYSTEMS.get(system.name)
    return entry is not None and entry.cost <= USUAL_COST and not (system.models or entry.is_oracle)
