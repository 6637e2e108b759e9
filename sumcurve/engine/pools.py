"""A pool of worker processes, and what each of them does with a task."""

import gc
import os
import signal
import sys
import threading
from concurrent.futures import Future
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol

from store.records import Results
from sumcurve import __version__
from sumcurve.backends.component import Workspace
from sumcurve.backends.processes import python_environment, when_parent_ends
from sumcurve.engine.components import Components
from sumcurve.engine.task import Task, WorkerContext
from sumcurve.errors import Halt
from summarizers.errors import InputError

_BLAS_THREADS = ("OMP", "OPENBLAS", "MKL", "NUMEXPR")
# Otherwise Linux takes back the memory of each short-lived array, and has to clear it again.
_KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(64 << 20)}
_CONTEXTS_KEPT = 3
_local = threading.local()


class Pool(Protocol):
    @property
    def workers(self) -> int: ...

    def start(self) -> None:
        """Otherwise workers start with the first task."""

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
        self.start()
        return self._executor.submit(run_task, task)

    def close(self) -> None:
        if self._executor:
            self._executor.shutdown(kill_workers=True)

    def start(self) -> None:
        if self._executor:
            return
        from loky import ProcessPoolExecutor, cpu_count

        self.workers = min(self._jobs or cpu_count(), 4 * cpu_count())
        environment = {f"{library}_NUM_THREADS": "1" for library in _BLAS_THREADS} | _KEEP_MEMORY
        environment["PYTHONPATH"] = python_environment()["PYTHONPATH"]
        self._executor = ProcessPoolExecutor(
            self.workers, initializer=_start_worker, initargs=(os.getpid(),), env=environment
        )
        self._executor.submit(int)  # The processes are made for the first call.


def _start_worker(coordinator: int) -> None:
    from loky import process_executor

    # At the default threshold, a twentieth of the time goes to collecting among word lists.
    gc.set_threshold(100_000)
    # Ctrl-C reaches the whole process group, and it is the coordinator that answers it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    when_parent_ends(coordinator, lambda: os._exit(1))
    # The integer solver sometimes prints, and standard output is for results.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    # Loky takes 300 MB of growth for a leak, and a mapped background would have it restart us.
    process_executor._MAX_MEMORY_LEAK_SIZE = sys.maxsize
    import_module("sumcurve.engine.stages")


def run_task(task: Task, version: str = __version__) -> Results:
    # Imported here, so that a coordinator does without SciPy.
    from sumcurve.engine.stages import Stages

    if version != __version__:
        raise Halt(f"A worker has sumcurve {__version__}; this run needs {version}.")
    return Stages(task, _components(task.context)).complete()


def _components(context: WorkerContext) -> Components:
    """Kept between tasks, with their users' functions loaded. A cluster serves several runs."""
    kept: dict[str, Components] = vars(_local).setdefault("kept", {})
    if context.token not in kept:
        if len(kept) >= _CONTEXTS_KEPT:
            kept.pop(next(iter(kept))).workspace.close()
        workspace = Workspace(
            context.home, Path(), context.plan.timeout, pickled_functions=context.pickled_functions
        )
        kept[context.token] = Components(workspace)
    return kept[context.token]
