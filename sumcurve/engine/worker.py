"""What a worker process does with a task."""

import threading
from pathlib import Path

from store.records import Results
from sumcurve import __version__
from sumcurve.backends.component import Workspace
from sumcurve.engine.components import Components
from sumcurve.engine.task import Task, WorkerContext
from sumcurve.errors import Halt

_CONTEXTS_KEPT = 3
_local = threading.local()


def run_task(task: Task, version: str = __version__) -> Results:
    # Imported here, so that a coordinator does without SciPy.
    from sumcurve.engine.stages import Stages

    if version != __version__:
        raise Halt(f"A worker has sumcurve {__version__}; this run needs {version}.")
    return Stages(task, _components(task.context)).complete()


def _components(context: WorkerContext) -> Components:
    """Kept between tasks, with their users' functions loaded. A cluster serves several runs."""
    kept: dict[str, Components] = vars(_local).setdefault("kept", {})
    if context.token not in kept:
        if len(kept) >= _CONTEXTS_KEPT:
            kept.pop(next(iter(kept))).workspace.close()
        workspace = Workspace(
            context.home, Path(), context.plan.timeout, pickled_functions=context.pickled_functions
        )
        kept[context.token] = Components(workspace)
    return kept[context.token]
