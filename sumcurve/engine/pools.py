"""Where tasks run: any pool of workers, and the one on this machine's cores."""

import gc
import os
import signal
from concurrent.futures import Future
from typing import Any, Protocol

from store.records import Results
from sumcurve.backends.processes import python_environment, when_parent_ends
from sumcurve.engine.task import Task
from sumcurve.engine.worker import run_task
from summarizers.errors import InputError

_BLAS_THREADS = ("OMP", "OPENBLAS", "MKL", "NUMEXPR")
# Otherwise Linux takes back the memory of each short-lived array, and has to clear it again.
_KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(64 << 20)}


class Pool(Protocol):
    @property
    def workers(self) -> int: ...

    def submit(self, task: Task) -> "Future[Results]": ...

    def close(self) -> None: ...


class LocalPool:
    """Even one job gets a process of its own, so that Cancel works in the middle of a cell."""

    def __init__(self, jobs: int | None) -> None:
        if jobs is not None and jobs < 1 and jobs != -1:
            raise InputError(f"--jobs must be at least 1, or -1 for all cores, not {jobs}.")
        self._jobs = jobs if jobs != -1 else None
        self._executor: Any = None
        self.workers = 1

    def submit(self, task: Task) -> "Future[Results]":
        if self._executor is None:
            self._start()
        return self._executor.submit(run_task, task)

    def close(self) -> None:
        if self._executor:
            self._executor.shutdown(kill_workers=True)

    def _start(self) -> None:
        from joblib import cpu_count
        from joblib.externals.loky import ProcessPoolExecutor

        self.workers = min(self._jobs or cpu_count(), 4 * cpu_count())
        environment = {f"{library}_NUM_THREADS": "1" for library in _BLAS_THREADS} | _KEEP_MEMORY
        environment["PYTHONPATH"] = python_environment()["PYTHONPATH"]
        self._executor = ProcessPoolExecutor(
            self.workers, initializer=_start_worker, initargs=(os.getpid(),), env=environment
        )


def _start_worker(coordinator: int) -> None:
    # At the default threshold, a twentieth of the time goes to collecting among word lists.
    gc.set_threshold(100_000)
    # Ctrl-C reaches the whole process group, and it is the coordinator that answers it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    when_parent_ends(coordinator, lambda: os._exit(1))
    # The integer solver sometimes prints, and standard output is for results.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
