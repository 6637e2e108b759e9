"""The coordinator: the one process that hands out a run's tasks and stores their cells."""

from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import Timeout

from store.cells import save_cells, save_inputs
from store.connection import Database, writing
from store.corpora import get_corpus
from store.records import Run
from store.runs import get_run, set_status
from store.tallies import keep_tallies
from sumcurve.engine import status
from sumcurve.engine.backlog import Remaining
from sumcurve.engine.keys import Keys, plan_system
from sumcurve.engine.plan import Plan
from sumcurve.engine.pools import Executor
from sumcurve.engine.supplies import Supplies
from sumcurve.engine.task import Outcome
from sumcurve.errors import MENDABLE, explain
from sumcurve.home import Home
from sumcurve.library.planning import ENGINE
from sumcurve.noise.registry import NOISES
from summarizers.errors import InputError
from summarizers.spec import Spec

_POLL_SECONDS = 0.2
_LOCK_SECONDS = 2
_TASKS_A_WORKER = 3
_CELLS_A_TRANSACTION = 5000
_WORKER_DIED = "A worker process died, perhaps for lack of memory. Resume with fewer jobs."


class _Cancelled(Exception):
    pass


def execute(
    home: Home, run_id: int, executor: Executor, watch: Callable[[Run], object] = lambda _: None
) -> Run:
    """Fill the run's missing cells, and return it as it then stands."""
    with _holding(home, run_id), _recording_failure(home, run_id), home.open() as db:
        run = get_run(db, run_id)
        if run.status == status.FINISHED:
            return run
        plan, outcome = Plan.from_settings(run.settings), status.FINISHED
        try:
            _Coordinator(home, db, run, plan, watch).fill(executor)
        except (_Cancelled, KeyboardInterrupt):
            outcome = status.CANCELLED
        keep_tallies(db, run_id, plan.metrics, plan.topics)
        set_status(db, run_id, outcome)
        return get_run(db, run_id)


def check_resumable(home: Home, plan: Plan) -> None:
    """A run never mixes the cells of two versions of a system or a noise."""
    changed = [noise.name for noise in plan.noises if NOISES[noise.name].version != noise.version]
    if plan.engine != ENGINE:
        changed.append("the text analysis or the scorer")
    for system in plan.systems:
        spec = Spec(system.name, system.settings)
        today = plan_system(home, spec, Path(plan.plugin_folder), plan.plugin_timeout)
        if today.identity != system.identity:
            changed.append(system.spec)
    if changed:
        raise InputError(
            f"This run cannot be resumed, since {', '.join(changed)} changed after it began. "
            "Start it anew: every cell that still holds is reused."
        )


@contextmanager
def _holding(home: Home, run_id: int) -> Iterator[None]:
    try:
        held = status.run_lock(home, run_id).acquire(timeout=_LOCK_SECONDS)
    except Timeout:
        raise InputError(f"Run {run_id} is running already.") from None
    with held:
        yield


@contextmanager
def _recording_failure(home: Home, run_id: int) -> Iterator[None]:
    try:
        try:
            yield
        except BrokenExecutor as error:
            raise InputError(_WORKER_DIED) from error
    except Exception as error:
        # On a full disk even this fails, and the run shows as interrupted.
        with suppress(*MENDABLE), home.open() as db:
            set_status(db, run_id, status.STOPPED, explain(error) or repr(error))
        raise


class _Coordinator:
    def __init__(
        self, home: Home, db: Database, run: Run, plan: Plan, watch: Callable[[Run], object]
    ) -> None:
        self._db, self._run_id, self._plan, self._watch = db, run.id, plan, watch
        self._remaining = Remaining(db, run, plan, Keys(plan))
        self._supplies = Supplies(home, db, get_corpus(db, run.corpus_id), self._report)
        self._pending: set[Future[Outcome]] = set()

    def fill(self, executor: Executor) -> None:
        self._report("Looking for stored cells")
        self._reuse()
        if self._report("").done == self._plan.cells:
            return
        for task in self._remaining.tasks(self._supplies):
            self._pending.add(executor.submit(task))
            self._drain(_TASKS_A_WORKER * executor.workers - 1)
        self._drain(0)

    def _reuse(self) -> None:
        topics = self._plan.topics
        step = max(1, _CELLS_A_TRANSACTION * topics // self._plan.cells)
        for start in range(0, topics, step):
            with writing(self._db):
                for position in range(start, min(start + step, topics)):
                    self._remaining.reuse(position)
            self._report("Looking for stored cells")

    def _drain(self, most_pending: int) -> None:
        while len(self._pending) > most_pending:
            wait(self._pending, _POLL_SECONDS, FIRST_COMPLETED)
            self._report("")

    def _report(self, message: str) -> Run:
        """Save what has finished, say what is going on, and hear whether to stop."""
        for future in [future for future in self._pending if future.done()]:
            self._pending.remove(future)
            position, inputs, cells = future.result()
            with writing(self._db):
                save_inputs(self._db, self._run_id, position, inputs)
                save_cells(self._db, self._run_id, cells)
        run = get_run(self._db, self._run_id)
        if run.status == status.CANCELLING:
            raise _Cancelled
        if (run.status, run.message) != (status.RUNNING, message):
            set_status(self._db, run.id, status.RUNNING, message, only_from=[run.status])
        self._watch(run)
        return run
