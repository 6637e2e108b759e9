"""Starting Python processes of our own, and making sure that none is left behind."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

import sumcurve

_WATCH_SECONDS = 0.5


def python_command(module: str, *arguments: str) -> list[str]:
    # -P keeps a stray `store.py` in the current folder from replacing ours.
    return [sys.executable, "-P", "-m", module, *arguments]


def python_environment() -> dict[str, str]:
    """Lets a child find this package in a checkout that was never installed."""
    root = Path(sumcurve.__file__).parents[1]
    checkout = [str(root)] if (root / "pyproject.toml").exists() else []
    path = os.pathsep.join(filter(None, [*checkout, os.environ.get("PYTHONPATH")]))
    return {**os.environ, "PYTHONPATH": path}


def start_detached(home: Path, log_file: Path, module: str, *arguments: str) -> None:
    """The process outlives a click, a closed tab and the server itself."""
    log_file.parent.mkdir(parents=True, exist_ok=True)
    with log_file.open("wb") as log:
        process = subprocess.Popen(
            python_command(module, *arguments),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env=python_environment() | {"SUMCURVE_HOME": str(home)},
            start_new_session=True,
            creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
        )
    threading.Thread(target=process.wait, daemon=True).start()


def when_parent_ends(parent: int, act: Callable[[], object]) -> None:
    """A parent that is killed outright cannot stop its children, so they watch it."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            watched = psutil.Process(parent)
            while watched.is_running() and watched.status() != psutil.STATUS_ZOMBIE:
                time.sleep(_WATCH_SECONDS)
        act()

    threading.Thread(target=watch, daemon=True).start()


def end_process_group(leader: int) -> None:
    """Kill a process that began a session, and every process that it started."""
    with suppress(ProcessLookupError, PermissionError, psutil.NoSuchProcess):
        if sys.platform == "win32":
            process = psutil.Process(leader)
            for each in [*process.children(recursive=True), process]:
                each.kill()
        else:
            os.killpg(leader, signal.SIGKILL)
