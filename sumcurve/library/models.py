"""Naming, renaming and deleting trained models."""

import shutil
import tempfile
from pathlib import Path

from store.connection import Database
from store.records import Run
from sumcurve.engine.plan import Planned, plan_of
from sumcurve.engine.status import observed_runs
from sumcurve.home import Home
from sumcurve.systems.trained import MODEL_NAME, find_model, model_names
from summarizers.errors import InputError, unknown
from summarizers.registry import OTHER_TOPICS

_RESERVED = (OTHER_TOPICS, "none", "built-in")


def new_model_folder(home: Home, name: str) -> Path:
    if not MODEL_NAME.fullmatch(name) or name.lower() in _RESERVED:
        raise InputError(
            f"'{name}' cannot name a model. Use up to 64 letters, digits, dots and dashes, "
            f"and none of: {', '.join(_RESERVED)}."
        )
    if (home.models / name).exists():
        raise InputError(f"A model named '{name}' exists. Choose another name, or delete it.")
    return home.models / name


def rename_model(home: Home, new_name: str, name: str) -> None:
    """Runs know a model by its fingerprint, so they can still be resumed and extended."""
    with home.open() as db:
        for run in _runs_that_use(home, db, name):
            if run.is_active:
                raise InputError(f"Run {run.id} is using '{name}'. Rename it when that has ended.")
    (home.models / name).rename(new_model_folder(home, new_name))
    shutil.rmtree(home.cache / "first-pairs" / name, ignore_errors=True)


def delete_model(home: Home, db: Database, name: str) -> None:
    """Finished runs hold all that they show, so only an unfinished one can still need it."""
    for run in _runs_that_use(home, db, name):
        if run.done < run.total:
            raise InputError(f"Run {run.id} needs '{name}' to finish. Resume or delete it first.")
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=home.models) as scratch:
        (home.models / name).rename(Path(scratch, name))
    shutil.rmtree(home.cache / "first-pairs" / name, ignore_errors=True)


def _runs_that_use(home: Home, db: Database, name: str) -> list[Run]:
    if name not in model_names(home):
        raise unknown("model", name, model_names(home))
    return [
        run
        for run in observed_runs(home, db)
        if not run.bundle
        and any(name in present_names(home, each).values() for each in plan_of(run).components)
    ]


def present_names(home: Home, planned: Planned) -> dict[str, str]:
    """By parameter, what its trained models are called today. One that is gone keeps its name."""
    return {
        parameter: find_model(home, name, planned.resolved.get(parameter)) or name
        for parameter, name in planned.models.items()
    }
