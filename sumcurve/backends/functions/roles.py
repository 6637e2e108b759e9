"""How a user's function is called as a system, a metric or a noise, and what it may return."""

import json
import math
import random
import reprlib
import time
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from numbers import Integral
from typing import Any

from summarizers.budget import Budget
from summarizers.errors import InputError

Function = Callable[..., Any]


def system(
    function: Function,
    settings: dict[str, Any],
    documents: list[list[str]],
    budget: dict[str, Any],
    **topic: Any,
) -> tuple[str | list[int], float]:
    """Its answer, and the seconds that it took."""
    size, started = sum(map(len, documents)), time.perf_counter()
    answer = function(documents, Budget(**budget), **topic, **settings)
    # A generator does its work only now, and may never end.
    items = list(islice(answer, size + 1)) if _is_sequence(answer) else None
    seconds = time.perf_counter() - started
    if isinstance(answer, str):
        return answer, seconds
    if isinstance(answer, dict):
        return json.dumps(answer, ensure_ascii=False), seconds
    if isinstance(answer, list | tuple) and all(isinstance(text, str) for text in answer):
        return "\n".join(answer), seconds
    if items is None or not all(isinstance(n, Integral) and not isinstance(n, bool) for n in items):
        raise _returned(answer, "text or a list of sentence indices")
    return _checked_indices(items, size) or "", seconds


def _checked_indices(indices: list[int], size: int) -> list[int]:
    if not all(0 <= index < size for index in indices):
        raise InputError("It returned an index that is not that of a sentence.")
    if len(set(indices)) < len(indices):
        raise InputError("It returned the same index twice.")
    return list(map(int, indices))


def metric(function: Function, settings: dict[str, Any], **given: Any) -> float:
    answer = function(**given, **settings)
    if not hasattr(answer, "__float__") or not math.isfinite(answer):
        raise _returned(answer, "a finite number")
    return float(answer)


def noise(
    function: Function,
    settings: dict[str, Any],
    documents: list[list[str]],
    level: float,
    seed: str,
) -> list[str | list[str]]:
    answer = function(documents, level, random.Random(seed), **settings)
    if _is_sequence(answer):
        noisy = [list(each) if _is_sequence(each) else each for each in answer]
        texts = (text for each in noisy for text in (each if isinstance(each, list) else [each]))
        if all(isinstance(text, str) for text in texts):
            return noisy
    raise _returned(answer, "a list of documents, each a list of sentences")


ROLES: dict[str, Function] = {role.__name__: role for role in (system, metric, noise)}


def _is_sequence(answer: object) -> bool:
    return isinstance(answer, Iterable) and not isinstance(answer, str | bytes | Mapping)


def _returned(answer: object, expected: str) -> InputError:
    return InputError(f"It returned {reprlib.repr(answer)}, not {expected}.")
