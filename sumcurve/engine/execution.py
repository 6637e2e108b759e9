"""One stretch of work on a run: its lock, its status, and what it did."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from typing import NamedTuple

from filelock import Timeout

from store import tallies
from store.connection import Database
from store.records import CANCELLED, FINISHED, STOPPED, Run
from store.runs import get_run, set_status
from sumcurve.backends.cache import Usage
from sumcurve.backends.functions.process import PickledFunction
from sumcurve.engine.coordinator import Cancelled, Coordinator
from sumcurve.engine.plan import Plan, plan_of
from sumcurve.engine.pools import Pool
from sumcurve.engine.status import run_lock
from sumcurve.errors import MENDABLE, explain
from sumcurve.home import Home
from sumcurve.sharing import redacted
from summarizers.errors import InputError

_LOCK_SECONDS = 2
_WORKER_DIED = "A worker process died, perhaps for lack of memory. Resume with fewer jobs."


class RunResult(NamedTuple):
    run: Run
    was_cancelled: bool
    computed: int
    reused: int
    """Both count summaries."""
    usage: Usage
    warnings: list[str]
    faults: list[str]
    """Why a system or a metric could not finish. The others did."""


def execute(
    home: Home,
    run_id: int,
    pool: Pool,
    watch: Callable[[Run], object] = lambda _: None,
    *,
    summarize: bool = True,
    max_cost: float | None = None,
    pickled_functions: Mapping[str, PickledFunction] | None = None,
) -> RunResult:
    """Fill in what the run lacks. Without `summarize`, no system is called."""
    with _holding(home, run_id), _recording_failure(home, run_id), home.open() as db:
        run, was_cancelled = get_run(db, run_id), False
        stopped_because = "" if summarize else run.message
        coordinator = Coordinator(home, db, run, watch, pickled_functions or {}, max_cost)
        try:
            if summarize:
                coordinator.summarize(pool)
            coordinator.score(pool)
        except (Cancelled, KeyboardInterrupt):
            was_cancelled = True
        finally:
            coordinator.answers.close()
        keep_tallies(db, run := get_run(db, run_id))
        if coordinator.left_work_undone and not was_cancelled:
            set_status(db, run_id, STOPPED, redacted(" ".join(coordinator.faults)))
        elif stopped_because and run.done < run.total and not was_cancelled:
            set_status(db, run_id, STOPPED, stopped_because)
        else:
            set_status(db, run_id, CANCELLED if was_cancelled or run.done < run.total else FINISHED)
        return RunResult(
            get_run(db, run_id),
            was_cancelled,
            coordinator.computed,
            coordinator.reused,
            coordinator.answers.used,
            outdated(coordinator),
            coordinator.faults,
        )


def outdated(coordinator: Coordinator) -> list[str]:
    return [
        f"{metric.name} has changed since it joined this run, so it gets no further values. To "
        "have today's version, remove the metric from the run and add it again."
        for scorer in coordinator.outdated
        for metric in scorer.metrics
        if not metric.is_diagnostic
    ]


def metric_query(plan: Plan, name: str) -> tallies.Query:
    return tallies.metric_query(name, *_stored_at(plan, name))


def variance_query(plan: Plan, name: str) -> tallies.Query:
    return tallies.variance_query(name, *_stored_at(plan, name))


def _stored_at(plan: Plan, name: str) -> tuple[tuple[str, ...], str, int]:
    """A metric's statistics, its scorer, and where they start among that scorer's numbers."""
    statistics, scorer = plan.all_metrics[name].statistics, plan.scorer_of(name)
    return statistics, scorer.spec, scorer.layout.index((name, statistics[0]))


def keep_tallies(db: Database, run: Run) -> None:
    plan = plan_of(run)
    queries = [metric_query(plan, name) for name in plan.all_metrics]
    shown = dict.fromkeys(plan.scorer_of(name).spec for name in plan.metrics)
    queries += map(tallies.scored_query, shown)
    if plan.samples > 1:
        queries += [variance_query(plan, name) for name in plan.metrics]
    tallies.keep_tallies(db, run.id, queries, plan.topics)


@contextmanager
def _holding(home: Home, run_id: int) -> Iterator[None]:
    try:
        held = run_lock(home, run_id).acquire(timeout=_LOCK_SECONDS)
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
            set_status(db, run_id, STOPPED, redacted(explain(error) or repr(error)))
        raise
