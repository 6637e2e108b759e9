"""What a run is doing. Its coordinator holds a file lock, which is freed if it is killed."""

from dataclasses import replace
from datetime import UTC, datetime

from filelock import BaseFileLock, FileLock, Timeout

from store.connection import Database
from store.records import CANCELLED, CANCELLING, INTERRUPTED, STARTING, Run
from store.runs import get_run, list_runs
from sumcurve.home import Home
from summarizers.errors import InputError

_SECONDS_TO_START = 20


def run_lock(home: Home, run_id: int) -> BaseFileLock:
    return FileLock(home.jobs / f"run-{run_id}.lock")


def observed(home: Home, db: Database, run: Run) -> Run:
    """The run with its true status, which a killed coordinator had no chance to store."""
    if not run.is_active:
        return run
    age = datetime.now(UTC) - datetime.fromisoformat(run.updated)
    if run.status == STARTING and age.total_seconds() < _SECONDS_TO_START:
        return run
    try:
        # Observers take turns, or one would take another's glance at the lock for its own.
        with FileLock(home.jobs / "observers.lock"), run_lock(home, run.id).acquire(blocking=False):
            # It may have finished since it was read.
            run = get_run(db, run.id)
    except Timeout:
        return run
    except OSError:
        pass  # Nothing can be running in a folder that cannot be written.
    if not run.is_active:
        return run
    return replace(run, status=CANCELLED if run.status == CANCELLING else INTERRUPTED, message="")


def observed_runs(home: Home, db: Database) -> list[Run]:
    return [observed(home, db, run) for run in list_runs(db)]


def find_run(home: Home, db: Database, wanted: str) -> Run:
    """By id, or else by name."""
    runs = list_runs(db)
    found = [run for run in runs if str(run.id) == wanted.strip()]
    found = found or [run for run in runs if run.name == wanted.strip()]
    if not found:
        raise InputError(f"There is no run '{wanted}'; it may have been deleted.")
    if len(found) > 1:
        ids = ", ".join(str(run.id) for run in found)
        raise InputError(f"Several runs are named '{wanted}'. Give one's id: {ids}.")
    return observed(home, db, found[0])


def progress_label(run: Run) -> str:
    failed = f", {run.failed:,} failed" if run.failed else ""
    return f"{run.status.capitalize()}, {run.done:,} of {run.total:,} summaries{failed}"
