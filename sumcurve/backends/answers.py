"""What a model has answered, so that no question is paid for twice."""

import threading
from collections.abc import Callable
from typing import Any, NamedTuple
from weakref import WeakValueDictionary


class Usage(NamedTuple):
    """What an endpoint charges for."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


class Answer(NamedTuple):
    body: Any
    """JSON."""
    usage: Usage = Usage()


class Answers:
    """Kept in memory. A run's coordinator has a subclass that keeps them in the store."""

    def __init__(self) -> None:
        self._kept: dict[str, Answer] = {}
        self._turns: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._guard = threading.Lock()

    def get(self, key: str) -> Answer | None:
        return self._kept.get(key)

    def put(self, key: str, answer: Answer) -> None:
        self._kept[key] = answer

    def once(self, key: str, ask: Callable[[], Answer]) -> Answer:
        """Threads with the same question wait for the first one's answer."""
        with self._guard:
            turn = self._turns.setdefault(key, threading.Lock())
        with turn:
            if (answer := self.get(key)) is None:
                self.put(key, answer := ask())
            return answer
