"""A user's function in a process of its own, where a crash or a hang costs one cell."""

import base64
import json
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from sumcurve.backends.processes import end_process_group, python_command, python_environment
from summarizers.errors import InputError

# Loading a neural model may take far longer than using it.
_LEAST_IMPORT_SECONDS = 120
PickledFunction = dict[str, Any]
"""A function from a script or a notebook, which no other process could import."""


def pickle_function(function: Callable[..., Any]) -> PickledFunction:
    import cloudpickle

    try:
        pickled = cloudpickle.dumps(function)
    except Exception as error:
        raise InputError(
            f"{function!r} cannot be sent to a worker: {error}. "
            "Make clients, files and locks inside the function."
        ) from error
    path = [str(Path(folder).absolute()) for folder in sys.path]
    return {"pickle": base64.b64encode(pickled).decode(), "path": path}


class FunctionProcess:
    """It starts on the first question, and again after a crash."""

    def __init__(
        self, target: str, folder: Path, timeout: float, pickled: PickledFunction | None
    ) -> None:
        self._loading, self._timeout = ["load", target, str(folder), pickled], timeout
        self._process: subprocess.Popen[bytes] | None = None
        self._answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._description: dict[str, Any] = {}

    def describe(self) -> dict[str, Any]:
        """The function as it is loaded: a digest of its code, its parameters, and more."""
        if self._process is None:
            self._start()
        return self._description

    def ask(self, *question: object) -> dict[str, Any]:
        self.describe()
        return self._exchange(question, self._timeout)

    def stop(self) -> None:
        process, self._process = self._process, None
        if process and process.stdin:
            end_process_group(process.pid)
            process.wait()
            with suppress(OSError):
                process.stdin.close()

    def _start(self) -> None:
        self._process = subprocess.Popen(
            python_command("sumcurve.backends.functions.host", str(os.getpid())),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=python_environment(),
            # So that the processes which it starts can be ended with it.
            start_new_session=True,
        )
        self._answers = queue.SimpleQueue()
        streams = (self._process.stdout, self._answers)
        threading.Thread(target=_relay, args=streams, daemon=True).start()
        try:
            self._description = self._exchange(
                self._loading, max(self._timeout, _LEAST_IMPORT_SECONDS)
            )
        except BaseException:
            self.stop()
            raise

    def _exchange(self, question: object, seconds: float) -> dict[str, Any]:
        assert self._process and self._process.stdin
        # If the process has died, the missing answer says so.
        with suppress(OSError):
            self._process.stdin.write(json.dumps(question).encode() + b"\n")
            self._process.stdin.flush()
        try:
            line = self._answers.get(timeout=seconds)
        except queue.Empty:
            self.stop()
            raise InputError(f"It gave no answer within {seconds:g} seconds.") from None
        if not line:
            self.stop()
            raise InputError("Its process ended without an answer.")
        answer = json.loads(line)
        if "error" in answer:
            raise InputError(answer["error"])
        return answer


def _relay(stream: IO[bytes], answers: "queue.SimpleQueue[bytes]") -> None:
    with stream:
        for line in stream:
            answers.put(line)
    answers.put(b"")
