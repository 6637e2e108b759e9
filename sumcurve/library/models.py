"""Naming, renaming and deleting trained models."""

import shutil
import tempfile
from pathlib import Path

from store.connection import Database
from store.runs import list_runs
from sumcurve.engine.plan import plan_of
from sumcurve.home import Home
from sumcurve.systems.trained import (
    BACKGROUND,
    EXTRACTOR,
    MODEL_NAME,
    Model,
    list_models,
    model_names,
    require_model,
)
from summarizers.errors import InputError, unknown
from summarizers.registry import OTHER_TOPICS

__all__ = ["BACKGROUND", "EXTRACTOR", "Model", "list_models", "model_names", "require_model"]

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
    """Stored summaries are still reused, since their keys hold its fingerprint and not its name."""
    with home.open() as db:
        _require_unneeded(home, db, name)
    (home.models / name).rename(new_model_folder(home, new_name))
    shutil.rmtree(home.cache / "first-pairs" / name, ignore_errors=True)


def delete_model(home: Home, db: Database, name: str) -> None:
    _require_unneeded(home, db, name)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=home.models) as scratch:
        (home.models / name).rename(Path(scratch, name))
    shutil.rmtree(home.cache / "first-pairs" / name, ignore_errors=True)


def _require_unneeded(home: Home, db: Database, name: str) -> None:
    """Finished runs hold all that they show, so only an unfinished one can still need it."""
    if name not in model_names(home):
        raise unknown("model", name, model_names(home))
    for run in list_runs(db):
        systems = [] if run.bundle else plan_of(run).systems
        if run.done < run.total and any(name in system.models.values() for system in systems):
            raise InputError(f"Run {run.id} needs '{name}' to finish. Resume or delete it first.")
