"""The trained models in the user's folder."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sumcurve.home import Home
from summarizers.errors import InputError, unknown
from summarizers.model_files import Manifest, read_manifest

BACKGROUND, EXTRACTOR, NOISE = "cpsum", "keyphrases", "noise"
# A name is both a folder and a value in a spec.
MODEL_NAME = re.compile(r"\w[\w.-]{0,63}")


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
    return sorted(path.name for path in home.models.glob("*/") if MODEL_NAME.fullmatch(path.name))


def list_models(home: Home) -> list[Model]:
    return [_describe(home.models / name) for name in model_names(home)]


def require_model(home: Home, name: str, kind: str) -> Manifest:
    if name not in model_names(home):
        fitting = [model.name for model in list_models(home) if model.kind == kind]
        error = unknown(f"{kind} model", name, fitting)
        raise InputError(f"{error} Train one first.")
    return read_manifest(home.models / name, kind)


def find_model(home: Home, name: str, fingerprint: str | None) -> str | None:
    """The present name of the model that a run knows as `name`. It may have been renamed."""
    for each in sorted(model_names(home), key=lambda each: each != name):
        with suppress(InputError):
            if read_manifest(home.models / each).fingerprint == fingerprint:
                return each
    return None


def model_folder(home: Home, name: str, fingerprint: str | None) -> Path:
    if found := find_model(home, name, fingerprint):
        return home.models / found
    if name in model_names(home):
        read_manifest(home.models / name)  # It says so if the model is damaged.
    raise InputError(f"The model '{name}' was deleted or changed after this run began.")


def _describe(folder: Path) -> Model:
    megabytes = sum(path.stat().st_size for path in folder.iterdir()) / 1e6
    try:
        manifest = read_manifest(folder)
    except InputError as error:
        return Model(folder.name, "", {}, megabytes, str(error))
    return Model(folder.name, manifest.kind, manifest.facts, megabytes)
