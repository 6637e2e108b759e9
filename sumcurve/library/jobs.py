"""Work that a page starts in a process of its own, which outlives the page and the server.

A job is a call of one of our functions. Its folder holds its state, its log and any uploads.
"""

import gc
import json
import shutil
import sys
import time
import uuid
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, get_type_hints

from filelock import FileLock, Timeout
from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from sumcurve.backends.processes import start_detached
from sumcurve.corpora.options import for_page
from sumcurve.errors import MENDABLE, explain
from sumcurve.home import Home

UPLOADS = "uploads"
WORKING, DONE, FAILED = "working", "done", "failed"
_SECONDS_TO_START = 20
_STATE = "state.json"


@dataclass(frozen=True)
class Job:
    folder: str
    kind: str
    """Says which page lists it."""
    name: str
    function: str
    """As `module:function`."""
    arguments: dict[str, Any]
    state: str = WORKING
    message: str = "Starting"
    share: float | None = None
    """Of the present stage, where that is known."""


def new_job_folder(home: Home) -> Path:
    """For a job whose uploads must be saved before it starts."""
    return home.jobs / f"job-{uuid.uuid4().hex}"


def start_job(
    home: Home,
    work: Callable[..., Any],
    name: str,
    /,
    kind: str = "data",
    folder: Path | None = None,
    **arguments: Any,
) -> None:
    """Calls `work(home, progress=..., **arguments)`, which must be a module's own function.

    The arguments travel as JSON, and are rebuilt from its annotations. It returns a message, or
    something with a `message` and `warnings`. If it returns None, the job leaves no record.
    """
    for earlier in list_jobs(home, kind):
        if (earlier.name, earlier.state) == (name, FAILED):
            dismiss(earlier)
    folder = folder or new_job_folder(home)
    function = f"{work.__module__}:{work.__name__}"
    _save(Job(str(folder), kind, name, function, to_jsonable_python(arguments)))
    start_detached(home.folder, folder / "log", "sumcurve.library.jobs", str(folder))


def list_jobs(home: Home, kind: str = "data") -> list[Job]:
    found = []
    for path in sorted(home.jobs.glob(f"job-*/{_STATE}")):
        try:
            found.append(_observed(path))
        except FileNotFoundError:
            continue  # It was dismissed just now.
    return [job for job in found if job.kind == kind]


def dismiss(job: Job) -> None:
    shutil.rmtree(job.folder, ignore_errors=True)


def _load(path: Path) -> Job:
    return Job(**json.loads(path.read_bytes()) | {"folder": str(path.parent)})


def _observed(path: Path) -> Job:
    """The job with its true state, which a killed process had no chance to save."""
    job = _load(path)
    if job.state != WORKING or time.time() - path.stat().st_mtime < _SECONDS_TO_START:
        return job
    try:
        with FileLock(path.with_name("lock")).acquire(blocking=False):
            # It may have ended since it was read.
            if (job := _load(path)).state != WORKING:
                return job
            return replace(job, state=FAILED, message="It was interrupted. Start it again.")
    except Timeout:
        return job


def _save(job: Job) -> None:
    staged = Path(job.folder, f"{_STATE}.new")
    staged.parent.mkdir(parents=True, exist_ok=True)
    staged.write_text(json.dumps(asdict(job)), encoding="utf-8")
    staged.replace(staged.with_name(_STATE))


def _call(job: Job) -> str | None:
    def progress(stage: str, done: int, total: int | None) -> None:
        message = f"{stage}: {done:,}" if done and not total else stage
        _save(replace(job, message=message, share=done / total if total else None))

    work = resolve_name(job.function)
    types = get_type_hints(work)
    arguments = {
        name: TypeAdapter(types[name]).validate_python(value)
        for name, value in job.arguments.items()
    }
    result = work(Home.current(), progress=progress, **arguments)
    if result is None or isinstance(result, str):
        return result
    return " ".join([result.message, *result.warnings])


def _carry_out(folder: Path) -> None:
    uploads = folder / UPLOADS
    with FileLock(folder / "lock"):
        job = _load(folder / _STATE)
        try:
            message = _call(job)
            _save(replace(job, state=DONE, message=for_page(message or "", {}, uploads)))
        except MENDABLE as error:
            return _save(replace(job, state=FAILED, message=for_page(explain(error), {}, uploads)))
        # Whatever went wrong, the page must not go on showing work under way.
        except Exception as error:
            _save(replace(job, state=FAILED, message=f"It failed: {error!r}"))
            raise
        finally:
            shutil.rmtree(uploads, ignore_errors=True)
    if message is None:
        dismiss(job)


if __name__ == "__main__":
    gc.set_threshold(100_000)  # As the command does, to start sooner.
    _carry_out(Path(sys.argv[1]))
