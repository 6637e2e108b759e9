"""What a worker process does with a task."""

import threading
from pathlib import Path

from store.records import Results
from sumcurve import __version__
from sumcurve.backends.component import Surroundings
from sumcurve.engine.components import Components
from sumcurve.engine.task import Shift, Task
from sumcurve.errors import Halt

_SHIFTS_KEPT = 3
_local = threading.local()


def run_task(task: Task, version: str = __version__) -> Results:
    # Imported here, so that a coordinator does without SciPy.
    from sumcurve.engine.stages import Stages

    if version != __version__:
        raise Halt(f"A worker has sumcurve {__version__}; this run needs {version}.")
    return Stages(task, _components(task.shift)).complete()


def _components(shift: Shift) -> Components:
    """Kept between tasks, with their users' functions loaded. A cluster serves several runs."""
    kept: dict[str, Components] = vars(_local).setdefault("kept", {})
    if shift.token not in kept:
        if len(kept) >= _SHIFTS_KEPT:
            kept.pop(next(iter(kept))).surroundings.close()
        surroundings = Surroundings(shift.home, Path(), shift.plan.timeout, handed=shift.handed)
        kept[shift.token] = Components(surroundings)
    return kept[shift.token]
