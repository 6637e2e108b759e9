"""Finding, starting, stopping and removing runs."""

from store import runs
from store.connection import Database, writing
from store.records import Run
from store.runs import get_run, list_runs
from sumcurve.backends.processes import start_detached
from sumcurve.engine import status
from sumcurve.engine.coordinator import check_resumable
from sumcurve.engine.plan import Plan
from sumcurve.engine.status import find_run, observed, observed_runs, progress_label
from sumcurve.home import Home
from sumcurve.library.planning import create_run
from sumcurve.library.presets import FIRST_RUN
from summarizers.errors import InputError

__all__ = ["find_run", "get_run", "list_runs", "observed", "observed_runs", "progress_label"]


def start_detached_run(home: Home, run_id: int) -> None:
    start_detached(
        home.folder, home.jobs / f"run-{run_id}.log", "sumcurve.library.detached_run", str(run_id)
    )


def start_first_run(home: Home, db: Database) -> None:
    """Once in a store's life, however many tabs open at the same moment."""
    if runs.has_had_runs(db):
        return
    with writing(db):
        if runs.has_had_runs(db):
            return
        run_id, _ = create_run(home, db, FIRST_RUN)
    start_detached_run(home, run_id)


def reopen(home: Home, db: Database, run: Run) -> None:
    """Make an unfinished run ready for a worker."""
    if run.status in (status.RUNNING, status.CANCELLING):
        raise InputError(f"Run {run.id} is running already.")
    if run.status != status.FINISHED:
        check_resumable(home, Plan.from_settings(run.settings))
        runs.set_status(db, run.id, status.STARTING)


def cancel(db: Database, run_id: int) -> None:
    runs.set_status(db, run_id, status.CANCELLING, only_from=[status.STARTING, status.RUNNING])


def rename(db: Database, run_id: int, name: str) -> None:
    if not name.strip():
        raise InputError("A run needs a name.")
    runs.rename_run(db, run_id, name.strip())


def delete(home: Home, db: Database, run_id: int) -> None:
    with writing(db):
        if status.observed(home, db, runs.get_run(db, run_id)).status in status.ACTIVE:
            raise InputError(f"Run {run_id} is running. Cancel it first.")
        runs.delete_run(db, run_id)
    (home.jobs / f"run-{run_id}.log").unlink(missing_ok=True)
