"""Where tasks run: on this machine's cores, or on a Dask cluster."""

import os
import signal
from concurrent.futures import Future
from typing import Any, Protocol

from sumcurve.backends.processes import end_with_parent, python_environment
from sumcurve.engine.task import Outcome, Task
from summarizers.errors import InputError

_BLAS_THREADS = ("OMP", "OPENBLAS", "MKL", "NUMEXPR")


class Executor(Protocol):
    @property
    def workers(self) -> int: ...

    def submit(self, task: Task) -> "Future[Outcome]": ...

    def close(self) -> None: ...


def open_executor(jobs: int | None, scheduler: str | None) -> Executor:
    if not scheduler:
        return LocalExecutor(jobs)
    try:
        from sumcurve.engine.cluster import ClusterExecutor
    except ModuleNotFoundError as error:
        raise InputError("--scheduler needs Dask: pip install 'sumcurve[cluster]'.") from error
    return ClusterExecutor(scheduler)


def run_task(task: Task) -> Outcome:
    # Imported here, so that the coordinator does without SciPy.
    from sumcurve.engine.worker import compute

    return compute(task)


class LocalExecutor:
    """Even one job gets a process of its own, so that Cancel works in the middle of a cell."""

    def __init__(self, jobs: int | None) -> None:
        if jobs is not None and jobs < 1 and jobs != -1:
            raise InputError(f"--jobs must be at least 1, or -1 for all cores, not {jobs}.")
        self._jobs = jobs if jobs != -1 else None
        self._pool: Any = None
        self.workers = 1

    def submit(self, task: Task) -> "Future[Outcome]":
        if self._pool is None:
            self._start()
        return self._pool.submit(run_task, task)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)

    def _start(self) -> None:
        from joblib import cpu_count
        from joblib.externals.loky import ProcessPoolExecutor

        self.workers = min(self._jobs or cpu_count(), 4 * cpu_count())
        environment = {f"{library}_NUM_THREADS": "1" for library in _BLAS_THREADS}
        environment["PYTHONPATH"] = python_environment()["PYTHONPATH"]
        self._pool = ProcessPoolExecutor(
            self.workers, initializer=_start_worker, initargs=(os.getpid(),), env=environment
        )


def _start_worker(coordinator: int) -> None:
    # Ctrl-C reaches the whole process group, and it is the coordinator that answers it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    end_with_parent(coordinator)
    # The integer solver sometimes prints, and standard output is for results.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
