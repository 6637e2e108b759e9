"""A user's own system, in a process of its own, where a crash or a hang costs one cell."""

import json
import queue
import subprocess
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self

from sumcurve.backends.processes import python_command, python_environment
from summarizers.budget import Budget
from summarizers.built_in import DEDUPE
from summarizers.errors import InputError

DEFAULT_TIMEOUT = 60.0
# Loading a neural model may take far longer than using it.
_LEAST_IMPORT_SECONDS = 120


class Plugin:
    def __init__(self, function: str, folder: Path, timeout: float) -> None:
        self._arguments, self._timeout = [function, str(folder)], timeout
        self._process: subprocess.Popen[bytes] | None = None
        self._answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.fingerprint = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def check(self, settings: Mapping[str, str]) -> str | None:
        """Why the function cannot be loaded, or called with these settings."""
        try:
            self._ask({"settings": _keywords(settings)})
        except InputError as error:
            return str(error)
        return None

    def choose(
        self, documents: list[list[str]], budget: Budget, settings: Mapping[str, str]
    ) -> list[int]:
        limits = {"words": budget.words, "sentences": budget.sentences}
        question = {"documents": documents, "budget": limits, "settings": _keywords(settings)}
        return self._ask(question)["indices"]

    def stop(self) -> None:
        process, self._process = self._process, None
        if process and process.stdin:
            process.kill()
            process.wait()
            with suppress(OSError):
                process.stdin.close()

    def _ask(self, question: dict[str, Any]) -> dict[str, Any]:
        if self._process is None:
            self._start()
        assert self._process and self._process.stdin
        # If the process has died, the missing answer says so.
        with suppress(OSError):
            self._process.stdin.write(json.dumps(question).encode() + b"\n")
            self._process.stdin.flush()
        return self._answer(self._timeout)

    def _start(self) -> None:
        self._process = subprocess.Popen(
            python_command("sumcurve.backends.function_host", *self._arguments),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=python_environment(),
        )
        self._answers = queue.SimpleQueue()
        streams = (self._process.stdout, self._answers)
        threading.Thread(target=_relay, args=streams, daemon=True).start()
        try:
            self.fingerprint = self._answer(max(self._timeout, _LEAST_IMPORT_SECONDS))["code"]
        except InputError:
            self.stop()
            raise

    def _answer(self, seconds: float) -> dict[str, Any]:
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


def _keywords(settings: Mapping[str, str]) -> dict[str, Any]:
    """Numbers, `true` and `false` arrive as such; anything else as text."""
    keywords: dict[str, Any] = {key: text for key, text in settings.items() if key != DEDUPE.name}
    for key, text in keywords.items():
        with suppress(ValueError):
            keywords[key] = json.loads(text)
    return keywords
