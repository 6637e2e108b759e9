"""Finding, carrying out, stopping and deleting runs."""

from collections.abc import Sequence
from contextlib import closing

from store import runs
from store.answers import usage_of
from store.connection import Database, writing
from store.corpora import topic_infos
from store.records import CANCELLING, RUNNING, STARTING, Run
from store.runs import get_run, list_runs
from sumcurve.backends.cache import Usage
from sumcurve.engine.execution import execute
from sumcurve.engine.plan import plan_of
from sumcurve.engine.pools import LocalPool, Pool
from sumcurve.engine.status import find_run, observed, observed_runs, progress_label
from sumcurve.engine.supplies import forget_deleted_corpora
from sumcurve.home import Home
from sumcurve.library import jobs
from sumcurve.library.planning.bill import Charge
from sumcurve.library.planning.presets import FIRST_RUN
from sumcurve.library.planning.proposal import create_run, propose
from summarizers.errors import InputError

__all__ = [
    "execute",
    "find_run",
    "get_run",
    "list_runs",
    "observed_runs",
    "plan_of",
    "progress_label",
]
_JOB_KIND = "run"


def open_pool(workers: int | None = None, scheduler: str | None = None) -> Pool:
    if not scheduler:
        return LocalPool(workers)
    try:
        from sumcurve.engine.cluster import ClusterPool
    except ModuleNotFoundError as error:
        raise InputError('--scheduler needs Dask: pip install ".[cluster]" in a clone.') from error
    return ClusterPool(scheduler)


def start_detached_run(
    home: Home, run_id: int, summarize: bool = True, max_cost: float | None = None
) -> None:
    arguments = {"run_id": run_id, "summarize": summarize, "max_cost": max_cost}
    jobs.start_job(home, _run_as_job, str(run_id), _JOB_KIND, None, **arguments)


def _run_as_job(
    home: Home, run_id: int, summarize: bool, max_cost: float | None, progress: object
) -> None:
    """A run keeps its own progress and faults, in the store."""
    with closing(open_pool()) as pool:
        execute(home, run_id, pool, summarize=summarize, max_cost=max_cost)


def start_first_run(home: Home, db: Database) -> None:
    """Once in a store's life, however many tabs open at the same moment."""
    if runs.has_had_runs(db):
        return
    with writing(db):
        if runs.has_had_runs(db):
            return
        run_id = create_run(db, propose(home, db, FIRST_RUN))
    start_detached_run(home, run_id)


def require_prices(charges: Sequence[Charge]) -> None:
    """A limit on the cost can hold only where every price is known."""
    for charge in charges:
        if charge.usage.calls and charge.usage.cost is None:
            raise InputError(
                f"--max-cost cannot be kept, since the price of {charge.spec} is unknown. Add "
                "price_in and price_out to it, in US dollars for a million tokens."
            )


def used_by(db: Database, run: Run) -> Usage:
    """What endpoints have charged this run for."""
    return Usage(*usage_of(db, run.id))


def cancel(db: Database, run_id: int) -> None:
    runs.set_status(db, run_id, CANCELLING, only_from=[STARTING, RUNNING])


def rename(db: Database, run_id: int, name: str) -> None:
    if not name.strip():
        raise InputError("A run needs a name.")
    with writing(db):
        runs.rename_run(db, get_run(db, run_id).id, name.strip())


def mark_baseline(db: Database, run_id: int, is_baseline: bool = True) -> None:
    """A corpus has one baseline, so an earlier one gives way."""
    with writing(db):
        run = get_run(db, run_id)
        for other in list_runs(db) if is_baseline else []:
            if other.is_baseline and _has_same_corpus(run, other):
                runs.set_baseline(db, other.id, False)
        runs.set_baseline(db, run_id, is_baseline)


def baseline_of(db: Database, run: Run) -> Run | None:
    """Its corpus's baseline or, for a corpus that grew, the latest one that shares a topic."""
    marked = [other for other in list_runs(db) if other.is_baseline]
    if run.is_baseline or not marked:
        return None

    def contents(each: Run) -> set[tuple[str, str]]:
        topics = topic_infos(db, each.corpus_id)[: each.settings["topics"]]
        return {(topic.documents_hash, topic.references_hash) for topic in topics}

    own = contents(run)
    ranked = sorted(marked, key=lambda other: not _has_same_corpus(run, other))
    return next((other for other in ranked if own & contents(other)), None)


def delete(home: Home, db: Database, run_id: int) -> None:
    with writing(db):
        if observed(home, db, get_run(db, run_id)).is_active:
            raise InputError(f"Run {run_id} is running. Cancel it first.")
        runs.delete_run(db, run_id)
    forget_deleted_corpora(home, db)
    for job in jobs.list_jobs(home, _JOB_KIND):
        if job.name == str(run_id):
            jobs.dismiss(job)


def _has_same_corpus(run: Run, other: Run) -> bool:
    return any(run.settings[name] == other.settings[name] for name in ("corpus", "corpus_hash"))
