"""The coordinator's own threads."""

import queue
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future

from store.records import Results

_SWITCH_SECONDS = 0.0005

Batch = Callable[[], Iterator[Results]]


class Threads:
    """For work that waits for an endpoint, or shares one model.

    Unlike an executor's threads, they do not hold up the exit with a call that never returns.
    """

    def __init__(self, count: int, arrive: Callable[[Results], object]) -> None:
        self._count, self._arrive = count, arrive
        self._waiting: queue.SimpleQueue[tuple[Batch, Future[Results]] | None] = queue.SimpleQueue()
        self._is_closed = False
        # A call gives up the interpreter some forty times, and each time must wait this long to
        # get it back while the main thread scores.
        self._usual_switch_interval = sys.getswitchinterval()
        sys.setswitchinterval(_SWITCH_SECONDS)
        for _ in range(count):
            threading.Thread(target=self._work, daemon=True).start()

    def submit(self, batch: Batch) -> "Future[Results]":
        future: Future[Results] = Future()
        self._waiting.put((batch, future))
        return future

    def close(self) -> None:
        """What is under way ends with its next result, and nothing else begins."""
        self._is_closed = True
        sys.setswitchinterval(self._usual_switch_interval)
        for _ in range(self._count):
            self._waiting.put(None)

    def _work(self) -> None:
        for batch, future in iter(self._waiting.get, None):
            try:
                for results in () if self._is_closed else batch():
                    self._arrive(results)
                    if self._is_closed:
                        break
                future.set_result(Results())
            except Exception as error:
                self._is_closed = True
                future.set_exception(error)
