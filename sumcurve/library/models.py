"""The trained models in the user's folder."""

import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from store.connection import Database
from store.runs import list_runs
from sumcurve.engine.plan import Plan
from sumcurve.home import Home
from summarizers.errors import InputError, unknown
from summarizers.model_files import Manifest, read_manifest
from summarizers.registry import OTHER_TOPICS

BACKGROUND, EXTRACTOR = "cpsum", "keyphrases"
_RESERVED = (OTHER_TOPICS, "none", "built-in")
# A name is both a folder and a value in a spec.
_NAME = re.compile(r"\w[\w.-]{0,63}")


@dataclass(frozen=True)
class Model:
    name: str
    kind: str
    facts: dict[str, Any]
    megabytes: float
    problem: str = ""

    @property
    def description(self) -> str:
        sizes = [f"{self.facts[n]:,} {n}" for n in ("pairs", "documents") if n in self.facts]
        language = self.facts.get("language", "")
        return self.problem or ", ".join([*sizes, language, f"{self.megabytes:,.1f} MB"])


def model_names(home: Home) -> list[str]:
    return sorted(path.name for path in home.models.glob("*/") if _NAME.fullmatch(path.name))


def list_models(home: Home) -> list[Model]:
    return [_describe(home.models / name) for name in model_names(home)]


def require_model(home: Home, name: str, kind: str) -> Manifest:
    if name not in model_names(home):
        fitting = [model.name for model in list_models(home) if model.kind == kind]
        error = unknown(f"{kind} model", name, fitting)
        raise InputError(f"{error} `sumcurve train {kind}` makes one.")
    return read_manifest(home.models / name, kind)


def new_model_folder(home: Home, name: str) -> Path:
    if not _NAME.fullmatch(name) or name.lower() in _RESERVED:
        raise InputError(
            f"'{name}' cannot name a model. Use up to 64 letters, digits, dots and dashes, "
            f"and none of: {', '.join(_RESERVED)}."
        )
    if (home.models / name).exists():
        raise InputError(f"A model named '{name}' exists. Choose another name, or delete it.")
    return home.models / name


def delete_model(home: Home, db: Database, name: str) -> None:
    """Finished runs hold all that they show, so only an unfinished one can still need it."""
    if name not in model_names(home):
        raise unknown("model", name, model_names(home))
    for run in list_runs(db):
        systems = Plan.from_settings(run.settings).systems
        if run.done < run.total and any(name in system.models.values() for system in systems):
            raise InputError(f"Run {run.id} needs '{name}' to finish. Resume or delete it first.")
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=home.models) as scratch:
        (home.models / name).rename(Path(scratch, name))
    shutil.rmtree(home.cache / "first-pairs" / name, ignore_errors=True)


def _describe(folder: Path) -> Model:
    megabytes = sum(path.stat().st_size for path in folder.iterdir()) / 1e6
    try:
        manifest = read_manifest(folder)
    except InputError as error:
        return Model(folder.name, "", {}, megabytes, str(error))
    return Model(folder.name, manifest.kind, manifest.facts, megabytes)
