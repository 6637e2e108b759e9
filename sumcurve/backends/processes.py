"""Starting Python processes of our own, and making sure that none is left behind."""

import os
import subprocess
import sys
import threading
import time
from pathlib import Path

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
        )
    threading.Thread(target=process.wait, daemon=True).start()


def end_with_parent(parent: int) -> None:
    """A parent that is killed outright cannot stop its children, so they watch it."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_WATCH_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
