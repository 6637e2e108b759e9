"""A trained model on disk: a folder of NumPy arrays and a `model.json`. Never a pickle."""

import hashlib
import json
import os
import shutil
import tempfile
import time
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from summarizers.errors import InputError
from summarizers.text.segmenter import segmenter_version

if TYPE_CHECKING:
    import numpy as np

FORMAT = 1
_MANIFEST = "model.json"
_PARTIAL = ".partial-"
_ABANDONED_AFTER_SECONDS = 3600


@dataclass(frozen=True)
class Manifest:
    kind: str
    facts: dict[str, Any]
    """Whatever the kind needs beside its arrays, such as the language."""
    checksums: dict[str, int]

    @property
    def fingerprint(self) -> str:
        text = json.dumps([self.kind, self.facts, self.checksums], sort_keys=True)
        return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


def save_model(
    folder: Path, kind: str, facts: Mapping[str, Any], arrays: "Mapping[str, np.ndarray]"
) -> None:
    """The folder appears whole or not at all. Raises `FileExistsError` if it is there already."""
    import numpy as np

    if segmenter := segmenter_version(facts.get("language", "")):
        facts = {**facts, "segmenter": segmenter}
    folder.parent.mkdir(parents=True, exist_ok=True)
    _remove_abandoned(folder.parent)
    with tempfile.TemporaryDirectory(prefix=_PARTIAL, dir=folder.parent) as scratch:
        staged = Path(scratch, "model")
        staged.mkdir()
        for name, array in arrays.items():
            np.save(staged / f"{name}.npy", array, allow_pickle=False)
        checksums = {name: _checksum(staged / f"{name}.npy") for name in arrays}
        manifest = {"format": FORMAT, "kind": kind, "facts": facts, "checksums": checksums}
        manifest["fingerprint"] = Manifest(kind, dict(facts), checksums).fingerprint
        (staged / _MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")
        for path in staged.iterdir():
            with path.open("r+b") as file:
                os.fsync(file.fileno())
        try:
            staged.rename(folder)
        except OSError as error:
            if folder.exists():
                raise FileExistsError(f"{folder} exists already") from error
            raise


def read_manifest(folder: Path, kind: str | None = None) -> Manifest:
    try:
        stored = json.loads((folder / _MANIFEST).read_bytes())
        is_newer = stored["format"] > FORMAT
        manifest = Manifest(stored.get("kind"), stored.get("facts"), stored.get("checksums"))
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise _damaged(folder, f"{_MANIFEST} cannot be read") from error
    if is_newer:
        raise InputError(
            f"The model '{folder.name}' was made by a newer sumcurve "
            f"(format {stored['format']}; this one reads up to {FORMAT}). Upgrade to use it."
        )
    if stored.get("fingerprint") != manifest.fingerprint:
        raise _damaged(folder, f"{_MANIFEST} has changed since training")
    if kind and manifest.kind != kind:
        raise InputError(f"'{folder.name}' is a {manifest.kind} model, not a {kind} model.")
    return manifest


def load_model(folder: Path, kind: str) -> "tuple[Manifest, dict[str, np.ndarray]]":
    """Arrays are memory-mapped, so that all workers share one copy.

    Call `verify_model` first on a user's model. Workers leave that to the coordinator.
    """
    import numpy as np

    manifest = read_manifest(folder, kind)
    return manifest, {
        name: np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r", allow_pickle=False))
        for name in manifest.checksums
    }


def verify_model(folder: Path) -> None:
    """A large model takes a while to read, so it is read again only if a file was touched."""
    _verify(folder, frozenset((path.name, path.stat().st_mtime_ns) for path in folder.glob("*")))


@cache
def _verify(folder: Path, times: frozenset[tuple[str, int]]) -> None:
    for name, checksum in read_manifest(folder).checksums.items():
        path = folder / f"{name}.npy"
        if not path.is_file() or _checksum(path) != checksum:
            raise _damaged(folder, f"{path.name} is missing or has changed since training")


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum


def _damaged(folder: Path, cause: str) -> InputError:
    return InputError(f"The model '{folder.name}' is damaged: {cause}. Delete it and train again.")


def _remove_abandoned(parent: Path) -> None:
    """A process that is killed while writing cannot clear up after itself."""
    for partial in parent.glob(f"{_PARTIAL}*"):
        if time.time() - partial.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
            shutil.rmtree(partial, ignore_errors=True)
