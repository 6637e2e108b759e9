"""The process that calls a user's function: a JSON line in, a JSON line out."""

import inspect
import json
import os
import pkgutil
import reprlib
import signal
import sys
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from numbers import Integral
from pathlib import Path
from typing import Any

from sumcurve.backends.processes import end_with_parent
from sumcurve.topic import digest
from summarizers.budget import Budget
from summarizers.errors import InputError


def main(target: str, folder: str) -> None:
    end_with_parent(os.getppid())
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The function may print or read as it likes without disturbing the exchange.
    questions, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    loaded: list[Callable[..., Any]] = []

    def reply(work: Callable[..., dict[str, Any]], *arguments: Any) -> None:
        try:
            answer = work(*arguments)
        except InputError as error:
            answer = {"error": str(error)}
        except BaseException as error:
            answer = {"error": f"{type(error).__name__}: {error}"}
        print(json.dumps(answer), file=answers, flush=True)

    reply(_load, target, folder, loaded)
    for line in questions:
        reply(_call, loaded[0], json.loads(line))


def _load(target: str, folder: str, loaded: list[Callable[..., Any]]) -> dict[str, Any]:
    if Path(folder).is_dir():
        os.chdir(folder)
        sys.path.insert(0, folder)
    # Cached bytecode can outlive an edit made within the same second.
    sys.dont_write_bytecode = True
    known = set(sys.modules)
    loaded.append(function := pkgutil.resolve_name(target))
    package = target.partition(":")[0].partition(".")[0]
    sources = {
        name: digest(Path(file).read_bytes().hex())
        for name, module in list(sys.modules.items())
        if name not in known
        and (file := getattr(module, "__file__", None))
        and Path(file).is_file()
        if name.partition(".")[0] == package or not file.startswith((sys.prefix, sys.base_prefix))
    }
    return {"code": digest(sources, str(getattr(function, "version", "")))}


def _call(function: Callable[..., Any], question: dict[str, Any]) -> dict[str, Any]:
    if "documents" not in question:
        inspect.signature(function).bind([], None, **question["settings"])
        return {}
    size = sum(map(len, question["documents"]))
    answer = function(question["documents"], Budget(**question["budget"]), **question["settings"])
    is_sequence = isinstance(answer, Iterable) and not isinstance(answer, str | bytes | Mapping)
    indices = list(islice(answer, size + 1)) if is_sequence else []
    are_whole = all(isinstance(n, Integral) and not isinstance(n, bool) for n in indices)
    if not indices or not are_whole:
        raise InputError(f"It returned {reprlib.repr(answer)}, not a list of sentence indices.")
    if not all(0 <= index < size for index in indices):
        raise InputError("It returned an index that is not that of a sentence.")
    if len(set(indices)) < len(indices):
        raise InputError("It returned the same index twice.")
    return {"indices": list(map(int, indices))}


if __name__ == "__main__":
    main(*sys.argv[1:])
