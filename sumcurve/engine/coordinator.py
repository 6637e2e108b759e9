"""The one process that hands out a run's work, and stores what comes back."""

import queue
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from store.connection import Database, writing
from store.corpora import get_corpus
from store.filling import save_results
from store.records import CANCELLING, RUNNING, Results, Run
from store.runs import get_run, set_status
from sumcurve.backends.component import QUICK, Workspace
from sumcurve.backends.functions.process import PickledFunction
from sumcurve.engine.backlog import Backlog
from sumcurve.engine.components import Components
from sumcurve.engine.plan import Planned, PlannedScorer, PlannedSystem, plan_of
from sumcurve.engine.pools import Pool
from sumcurve.engine.supplies import Supplies
from sumcurve.engine.task import Task, WorkerContext
from sumcurve.engine.threads import StoredAnswers, Threads
from sumcurve.home import Home

if TYPE_CHECKING:
    from sumcurve.engine.stages import Stages

_POLL_SECONDS = 0.2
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
    ) -> None:
        """Without `watch` it leaves the run's status alone, as a guest in a run must."""
        self._db, self._run_id, self._watch = db, run.id, watch
        self._plan = plan = plan_of(run)
        self.answers = StoredAnswers(home, run.id)
        self._components = Components(
            Workspace(home, Path(), plan.timeout, self.answers, pickled_functions)
        )
        supplies = Supplies(home, db, get_corpus(db, run.corpus_id), self._report)
        self._backlog = Backlog(
            db,
            run.id,
            WorkerContext(uuid.uuid4().hex, home, plan, pickled_functions),
            supplies,
            self._components,
        )
        self._pending: set[Future[Results]] = set()
        self._arrived: queue.SimpleQueue[Results] = queue.SimpleQueue()
        self._stage = ""
        quick = [each for each in plan.scorers if each.typed and each.pace == QUICK]
        self.outdated = [each for each in quick if self._components.has_changed(each)]
        self._quick = [scorer for scorer in quick if scorer not in self.outdated]
        self.computed = self.reused = 0

    def summarize(self, pool: Pool) -> None:
        """Slow systems come last and one by one, so that they hold up no quick one."""
        self._stage = "Looking for stored results"
        self._each_topic(self._reuse)
        self._stage = ""
        systems = self._plan.systems
        quick = [system for system in systems if system.pace == QUICK]
        self._on_pool(pool, self._tasks(_CONDITIONS_A_TASK, self._quick, quick, with_inputs=True))
        for system in systems:
            if system.pace.threads:
                self._summarize_on_threads(system)
            elif system.pace != QUICK:
                self._on_pool(pool, self._tasks(system.pace.batch, self._quick, [system]))

    def score(self, pool: Pool) -> None:
        for scorers in (self._quick, *([scorer] for scorer in self._plan.slow_scorers)):
            pace = scorers[0].pace if scorers else QUICK
            self._stage = "Scoring" if pace == QUICK else f"Scoring with {scorers[0].spec}"
            self._each_topic(partial(self._backlog.reuse_values, scorers=scorers))
            if pace.threads:
                self._score_on_threads(scorers[0])
            else:
                self._on_pool(pool, self._tasks(pace.batch or _CONDITIONS_A_TASK, scorers))

    def score_quickly(self, positions: Iterable[int]) -> None:
        """In this process, with the scorers that take no time."""
        for position in positions:
            self._backlog.score_failures(position)
            for task in self._backlog.tasks(position, _CONDITIONS_A_TASK, self._quick):
                save_results(self._db, self._run_id, self._stages(task).complete())

    def _reuse(self, position: int) -> None:
        self.reused += self._backlog.reuse_summaries(position)
        self._backlog.reuse_values(position, self._quick)

    def _each_topic(self, link: Callable[[int], None]) -> None:
        topics = self._plan.topics
        step = max(1, _CELLS_A_TRANSACTION * topics // max(self._plan.cells, 1))
        for start in range(0, topics, step):
            self._report()
            with writing(self._db):
                for position in range(start, min(start + step, topics)):
                    link(position)

    def _tasks(self, size: int, *what: Any, **options: Any) -> Iterator[Task]:
        stage, topics = self._stage, self._plan.topics
        for position in range(topics):
            for task in self._backlog.tasks(position, size, *what, **options):
                self._stage = stage and f"{stage}: topic {position + 1:,} of {topics:,}"
                yield task

    def _on_pool(self, pool: Pool, tasks: Iterator[Task]) -> None:
        for task in tasks:
            self._pending.add(pool.submit(task))
            self._drain(_TASKS_A_WORKER * pool.workers - 1)
        self._drain(0)

    def _summarize_on_threads(self, system: PlannedSystem) -> None:
        from sumcurve.engine.stages import summarize

        tasks = self._tasks(_CONDITIONS_A_TASK, [], [system])
        jobs = (job for t in tasks for job in self._stages(t).summary_jobs(system, t.conditions))
        self._on_threads(system, jobs, lambda: partial(summarize, self._components.system(system)))

    def _score_on_threads(self, scorer: PlannedScorer) -> None:
        from sumcurve.engine.stages import score

        tasks = self._tasks(_CONDITIONS_A_TASK**2, [scorer])
        jobs = (job for t in tasks for job in self._stages(t).values_jobs(scorer, t.conditions))
        self._on_threads(
            scorer, jobs, lambda: partial(score, self._components.scorer(scorer), scorer)
        )

    def _on_threads(
        self,
        planned: Planned,
        jobs: Iterator[Any],
        open_work: Callable[[], Callable[[Sequence[Any]], Iterator[Results]]],
    ) -> None:
        threads = Threads(planned.pace.threads, self._arrived.put)
        try:
            while batch := list(islice(jobs, planned.pace.batch or 1)):
                self._pending.add(threads.submit(partial(open_work(), batch)))
                self._drain(2 * planned.pace.threads - 1)
            self._drain(0)
        except BaseException:
            # Calls that are under way have been paid for.
            threads.close()
            self.answers.is_closed = True
            with suppress(KeyboardInterrupt):
                wait(self._pending, _SECONDS_FOR_LAST_ANSWERS)
            self._save_arrivals()
            raise
        threads.close()
        self._components.release(planned)

    def _stages(self, task: Task) -> "Stages":
        # Imported here, so that a run of built-in systems starts without SciPy.
        from sumcurve.engine.stages import Stages

        return Stages(task, self._components)

    def _drain(self, most_pending: int) -> None:
        while len(self._pending) > most_pending:
            wait(self._pending, _POLL_SECONDS, FIRST_COMPLETED)
            self._report()

    def _save_arrivals(self) -> None:
        positions = set()
        with writing(self._db):
            while not self._arrived.empty():
                self._save(results := self._arrived.get())
                positions |= {place.topic for place in results.summaries}
        self.score_quickly(sorted(positions))

    def _save(self, results: Results) -> None:
        if results != Results():
            save_results(self._db, self._run_id, results)
            failed = [place for place, each in results.summaries.items() if each.error is not None]
            self.computed += len(results.summaries) - len(failed)
            for position in {place.topic for place in failed}:
                self._backlog.score_failures(position)

    def _report(self, message: str = "") -> None:
        """Save what has finished, say what is going on, and hear whether to stop."""
        finished = [future for future in self._pending if future.done()]
        if not self._arrived.empty():
            self._save_arrivals()
        for future in sorted(finished, key=lambda future: future.exception() is not None):
            self._pending.remove(future)
            self._save(future.result())
        if not self._watch:
            return
        run, message = get_run(self._db, self._run_id), message or self._stage
        if run.status == CANCELLING:
            raise Cancelled
        if (run.status, run.message) != (RUNNING, message):
            set_status(self._db, run.id, RUNNING, message, only_from=[run.status])
        self._watch(run)
