"""Training and downloads that the Data page starts, in a process that outlives the page."""

import json
import shutil
import sys
import time
import uuid
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from sumcurve.backends.processes import start_detached
from sumcurve.corpora.download import DOWNLOADS
from sumcurve.corpora.options import ReadOptions, for_page
from sumcurve.errors import MENDABLE, explain
from sumcurve.home import Home
from sumcurve.library.models import BACKGROUND, EXTRACTOR

DOWNLOAD, UPLOADS = "download", "uploads"
WORKING, DONE, FAILED = "working", "done", "failed"
_SECONDS_TO_START = 20
_STATE = "state.json"


@dataclass(frozen=True)
class Chore:
    folder: str
    kind: str
    name: str
    source: str
    options: dict[str, Any]
    state: str = WORKING
    message: str = "Starting"
    share: float | None = None


def new_chore_folder(home: Home) -> Path:
    """It also holds the chore's uploads."""
    return home.jobs / f"data-{uuid.uuid4().hex}"


def start_chore(home: Home, chore: Chore) -> None:
    for earlier in list_chores(home):
        if (earlier.name, earlier.state) == (chore.name, FAILED):
            dismiss(earlier)
    _save(chore)
    start_detached(home.folder, Path(chore.folder, "log"), "sumcurve.library.chores", chore.folder)


def list_chores(home: Home) -> list[Chore]:
    return [_observed(path) for path in sorted(home.jobs.glob(f"data-*/{_STATE}"))]


def dismiss(chore: Chore) -> None:
    shutil.rmtree(chore.folder, ignore_errors=True)


def _load(path: Path) -> Chore:
    return Chore(**json.loads(path.read_bytes()) | {"folder": str(path.parent)})


def _observed(path: Path) -> Chore:
    chore = _load(path)
    if chore.state != WORKING or time.time() - path.stat().st_mtime < _SECONDS_TO_START:
        return chore
    try:
        with FileLock(path.with_name("lock")).acquire(blocking=False):
            # It may have ended since it was read.
            if (chore := _load(path)).state != WORKING:
                return chore
            return replace(chore, state=FAILED, message="It was interrupted; nothing was saved.")
    except Timeout:
        return chore


def _save(chore: Chore) -> None:
    staged = Path(chore.folder, f"{_STATE}.new")
    staged.parent.mkdir(parents=True, exist_ok=True)
    staged.write_text(json.dumps(asdict(chore), default=str), encoding="utf-8")
    staged.replace(staged.with_name(_STATE))


def _work(chore: Chore) -> str:
    from pydantic import TypeAdapter

    from sumcurve.library import training

    def progress(stage: str, done: int, total: int | None) -> None:
        message = f"{stage}: {done:,}" if done and not total else stage
        _save(replace(chore, message=message, share=done / total if total else None))

    trainers = {BACKGROUND: training.train_background, EXTRACTOR: training.train_keyphrases}
    if chore.kind == DOWNLOAD:
        outcome = training.install_download(Home.current(), DOWNLOADS[chore.name], progress)
    else:
        options = TypeAdapter(ReadOptions).validate_python(chore.options)
        outcome = trainers[chore.kind](Home.current(), chore.name, chore.source, options, progress)
    return " ".join([outcome.message, *outcome.warnings])


def main(folder: Path) -> None:
    with FileLock(folder / "lock"):
        chore = _load(folder / _STATE)
        try:
            _save(replace(chore, state=DONE, message=for_page(_work(chore), {}, folder / UPLOADS)))
        except MENDABLE as error:
            _save(
                replace(chore, state=FAILED, message=for_page(explain(error), {}, folder / UPLOADS))
            )
        # Whatever went wrong, the page must not go on showing work under way.
        except Exception as error:
            _save(replace(chore, state=FAILED, message=f"It failed: {error!r}"))
            raise
        finally:
            shutil.rmtree(folder / UPLOADS, ignore_errors=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
