"""The process that calls a user's function: a JSON line in, a JSON line out."""

import base64
import inspect
import json
import os
import pickle
import pkgutil
import signal
import sys
from functools import cached_property
from importlib.machinery import PathFinder
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sumcurve.backends.functions.roles import ROLES
from sumcurve.backends.functions.sources import Sources
from sumcurve.backends.processes import end_process_group, when_parent_ends
from sumcurve.topic import digest
from summarizers.errors import InputError

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop


class _Host:
    def load(self, target: str, folder: str, pickled: dict[str, Any] | None) -> dict[str, Any]:
        if Path(folder).is_dir():
            _enter(folder)
        # Cached bytecode can outlive an edit made within the same second.
        sys.dont_write_bytecode = True
        known = set(sys.modules)
        if pickled:
            sys.path += pickled["path"]
            self._function = pickle.loads(base64.b64decode(pickled["pickle"]))
        else:
            self._function = pkgutil.resolve_name(target)
        self._sources = Sources(target, known)
        self._signature = inspect.signature(self._function)
        version = str(getattr(self._function, "version", ""))
        return {
            "code": digest(self._sources.by_name, version, pickled and pickled["pickle"]),
            "version": version,
            "parameters": list(self._signature.parameters),
            "about": (inspect.getdoc(self._function) or "").partition("\n")[0],
            "higher_is_better": bool(getattr(self._function, "higher_is_better", True)),
        }

    def bind(self, positional: int, keywords: list[str]) -> dict[str, Any]:
        self._signature.bind(*[None] * positional, **dict.fromkeys(keywords))
        return {}

    def call(self, role: str, arguments: dict[str, Any]) -> dict[str, Any]:
        result = ROLES[role](self._call_and_await, **arguments)
        self._sources.check()
        return {"result": result, "has_changed": self._sources.have_changed}

    def _call_and_await(self, /, *arguments: Any, **keywords: Any) -> Any:
        result = self._function(*arguments, **keywords)
        return self._loop.run_until_complete(result) if inspect.isawaitable(result) else result

    @cached_property
    def _loop(self) -> "AbstractEventLoop":
        """One for all calls, since an async client belongs to the loop in which it first ran."""
        import asyncio

        asyncio.set_event_loop(loop := asyncio.new_event_loop())
        return loop


def _enter(folder: str) -> None:
    os.chdir(folder)
    sys.path.insert(0, folder)
    # This process has all that it needs of ours, so a user's module may take the same name.
    for name in ("summarizers", "store"):
        found = PathFinder.find_spec(name, [folder])
        if found and found.origin and Path(folder) != Path(__file__).parents[3]:
            for loaded in [each for each in sys.modules if each.partition(".")[0] == name]:
                del sys.modules[loaded]


def main(parent: int) -> None:
    when_parent_ends(parent, lambda: end_process_group(os.getpid()))
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The function may print or read as it likes without disturbing the exchange.
    questions, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    host = _Host()
    for line in questions:
        step, *arguments = json.loads(line)
        try:
            answer = getattr(host, step)(*arguments)
        except InputError as error:
            answer = {"error": str(error)}
        except BaseException as error:
            answer = {"error": f"{type(error).__name__}: {error}"}
        print(json.dumps(answer), file=answers, flush=True)
    end_process_group(os.getpid())


if __name__ == "__main__":
    main(int(sys.argv[1]))
