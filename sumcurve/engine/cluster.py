"""Tasks on a Dask cluster. Topics travel in the tasks, and models through the scheduler."""

import tempfile
import uuid
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from pathlib import Path

from distributed import Client, KilledWorker, Worker, WorkerPlugin
from distributed import Future as DaskFuture

from store.records import Results
from sumcurve import __version__
from sumcurve.engine.pools import run_task
from sumcurve.engine.task import RECEIVED, Supply, Task
from summarizers.errors import InputError

_CONNECT_SECONDS = 10


class FolderPlugin(WorkerPlugin):
    """The scheduler keeps it, so a worker that joins or restarts later gets the folder too."""

    def __init__(self, supply: Supply) -> None:
        self.key = supply.key
        self.files = {path.name: path.read_bytes() for path in Path(supply.folder).iterdir()}

    def setup(self, worker: Worker) -> None:
        files, self.files = self.files, {}
        if self.key in RECEIVED and RECEIVED[self.key].is_dir():
            return
        folder = Path(tempfile.mkdtemp(prefix="sumcurve-", dir=worker.local_directory))
        for name, content in files.items():
            (folder / name).write_bytes(content)
        RECEIVED[self.key] = folder


class ClusterPool:
    def __init__(self, address: str) -> None:
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"No Dask scheduler answers at {address}: {error}") from error
        self._shipped: dict[str, str] = {}
        self._running: set[DaskFuture] = set()

    @property
    def workers(self) -> int:
        return max(1, sum(self._client.nthreads().values()))

    def start(self) -> None:
        """Its workers are running already."""

    def submit(self, task: Task) -> "Future[Results]":
        named = [*task.models.values(), *task.noise_models.values()]
        supplies = [supply for models in named for supply in models.values()]
        for supply in filter(None, [*supplies, task.donors]):
            if supply.key not in self._shipped:
                self._shipped[supply.key] = f"sumcurve-{uuid.uuid4().hex}"
                self._client.register_plugin(FolderPlugin(supply), name=self._shipped[supply.key])
        results: Future[Results] = Future()

        def relay(finished: DaskFuture) -> None:
            try:
                results.set_result(finished.result())
            except (KilledWorker, CancelledError, OSError, ImportError) as error:
                results.set_exception(InputError(f"The cluster could not run a task: {error}"))
            except Exception as error:
                results.set_exception(error)
            self._running.discard(finished)

        submitted = self._client.submit(run_task, task, __version__, pure=False)
        self._running.add(submitted)
        submitted.add_done_callback(relay)
        return results

    def close(self) -> None:
        # The scheduler may be gone already.
        with suppress(Exception):
            if self._client.status == "running":
                for name in self._shipped.values():
                    self._client.unregister_worker_plugin(name)
        self._client.close()
