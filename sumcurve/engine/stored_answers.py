"""A run's cache of models' answers, and its limit on what they may cost."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress

from filelock import FileLock

from store.answers import find_answer, save_answer
from store.connection import Database, explaining_faults, open_store
from sumcurve.backends.cache import AnswerCache, CacheEntry, Usage, total_usage
from sumcurve.errors import Halt
from sumcurve.home import Home

_MARGIN = 10
"""Calls run at once only if they would fit at this many times the dearest cost yet."""


class CostLimitReached(Halt):
    pass


class CostLimit:
    """A call begins only if it would fit, were it as dear as the dearest yet.

    The first call goes alone, to learn what one costs. So do those near the limit, since a longer
    input may make each of them far dearer.
    """

    def __init__(self, dollars: float) -> None:
        self._dollars, self._spent = dollars, 0.0
        self._dearest: float | None = None
        self._under_way = 0
        self._changed = threading.Condition()

    @contextmanager
    def one_call(self) -> Iterator[None]:
        with self._changed:
            self._changed.wait_for(lambda: self._has_room() or not self._under_way)
            if not self._has_room():
                raise CostLimitReached(f"Another call could exceed --max-cost {self._dollars:g}.")
            self._under_way += 1
        try:
            yield
        finally:
            with self._changed:
                self._under_way -= 1
                self._changed.notify_all()

    def spend(self, usage: Usage) -> None:
        if usage.calls:
            cost = math.inf if usage.cost is None else usage.cost
            with self._changed:
                self._spent += cost
                self._dearest = max(self._dearest or 0, cost)

    def _has_room(self) -> bool:
        if self._dearest is None:
            return not self._under_way and self._dollars > 0
        calls = _MARGIN * (self._under_way + 1) if self._under_way else 1
        return self._spent + calls * self._dearest <= self._dollars


class StoredAnswers(AnswerCache):
    """Each answer is in the store before it is used, so it survives whatever happens next."""

    def __init__(self, home: Home, run_id: int) -> None:
        super().__init__()
        self._home, self._run_id = home, run_id
        self._db: Database | None = None
        self._db_lock, self._cleanup = threading.Lock(), ExitStack()
        self.used = Usage()
        self.limit: CostLimit | None = None
        self.refuses_questions = False

    def once(self, key: str, ask: Callable[[], CacheEntry]) -> CacheEntry:
        """Any thread of any run that has the same question waits for the first one's answer."""
        lock_file = self._home.jobs / f"question-{key}.lock"
        try:
            with FileLock(lock_file):
                if (entry := self.get(key)) is None:
                    with self.limit.one_call() if self.limit else nullcontext():
                        self.put(key, entry := ask())
                return entry
        finally:
            with suppress(OSError):
                lock_file.unlink()

    def get(self, key: str) -> CacheEntry | None:
        if self.refuses_questions:
            raise Halt("The run has stopped.")
        with self._database() as db:
            body = find_answer(db, self._run_id, key)
        return None if body is None else CacheEntry(body)

    def put(self, key: str, entry: CacheEntry) -> None:
        if self.limit:
            self.limit.spend(entry.usage)
        with self._database() as db:
            self.used = total_usage([self.used, entry.usage])
            save_answer(db, self._run_id, key, entry.body, entry.usage)

    def close(self) -> None:
        with self._db_lock:
            self._cleanup.close()
            self._db = None

    @contextmanager
    def _database(self) -> Iterator[Database]:
        """The threads take turns at one connection, since opening one costs more than a query."""
        with self._db_lock, explaining_faults(self._home.database):
            if self._db is None:
                opening = open_store(self._home.database, for_any_thread=True)
                self._db = self._cleanup.enter_context(opening)
            yield self._db
