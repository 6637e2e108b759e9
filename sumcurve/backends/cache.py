"""What models have answered, so that no question is paid for twice."""

import threading
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple
from weakref import WeakValueDictionary


class Usage(NamedTuple):
    """What an endpoint charges for."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None
    """In US dollars. None if the price is unknown."""


def total_usage(usages: Iterable[Usage]) -> Usage:
    """The cost of the whole is unknown if that of any call is."""
    paid = [usage for usage in usages if usage.calls]
    costs = [usage.cost for usage in paid if usage.cost is not None]
    return Usage(
        sum(usage.calls for usage in paid),
        sum(usage.input_tokens for usage in paid),
        sum(usage.output_tokens for usage in paid),
        sum(costs) if len(costs) == len(paid) else None,
    )


class CacheEntry(NamedTuple):
    body: Any
    """JSON."""
    usage: Usage = Usage()
    """What it took to get it."""


class AnswerCache:
    """Kept in memory. A run's coordinator has a subclass that keeps its entries in the store."""

    def __init__(self) -> None:
        self._entries: dict[str, CacheEntry] = {}
        self._locks: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._guard = threading.Lock()

    def get(self, key: str) -> CacheEntry | None:
        return self._entries.get(key)

    def put(self, key: str, entry: CacheEntry) -> None:
        self._entries[key] = entry

    def once(self, key: str, ask: Callable[[], CacheEntry]) -> CacheEntry:
        """Threads with the same question wait for the first one's answer."""
        with self._guard:
            lock = self._locks.setdefault(key, threading.Lock())
        with lock:
            if (entry := self.get(key)) is None:
                self.put(key, entry := ask())
            return entry
