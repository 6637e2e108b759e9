"""The source files on which a user's function rests, those that it imports lazily too."""

import ast
import hashlib
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

_OURS = tuple(Path(__file__).parents[3] / name for name in ("sumcurve", "summarizers", "store"))
_IMPORTERS = ("import_module", "__import__")


class Sources:
    """Its own package, and each module outside the Python environment that any of these names."""

    def __init__(self, target: str, loaded_before: set[str]) -> None:
        self._package = target.partition(":")[0].partition(".")[0]
        self._checked = set(loaded_before)
        self._digests: dict[Path, str] = {}
        self.by_name: dict[str, str] = {}
        waiting = {self._package, *(name.partition(".")[0] for name, _ in self._newly_loaded())}
        visited: set[str] = set()
        while waiting:
            visited.add(top := waiting.pop())
            for name, path in self._files(top):
                self.by_name[name] = self._digests[path] = _digest(source := path.read_bytes())
                if path.suffix == ".py":
                    waiting |= _imported(source) - visited
        self.have_changed = False

    def check(self) -> None:
        """Hold the modules that were loaded since the last check against what was recorded."""
        for _, path in self._newly_loaded():
            if path in self._digests and self._digests[path] != _digest(path.read_bytes()):
                self.have_changed = True

    def _newly_loaded(self) -> Iterator[tuple[str, Path]]:
        for name in sys.modules.keys() - self._checked:
            self._checked.add(name)
            file = getattr(sys.modules.get(name), "__dict__", {}).get("__file__")
            if isinstance(file, str) and self._is_users(name, Path(file)) and Path(file).is_file():
                yield name, Path(file)

    def _files(self, top: str) -> Iterator[tuple[str, Path]]:
        with suppress(ImportError, ValueError):
            if not (spec := find_spec(top)):
                return
            if spec.submodule_search_locations is None:
                path = Path(spec.origin or "")
                if spec.has_location and self._is_users(top, path) and path.is_file():
                    yield top, path
            for folder in map(Path, spec.submodule_search_locations or []):
                if self._is_users(top, folder):
                    for ending in ("py", "so", "pyd"):
                        for path in filter(Path.is_file, folder.rglob(f"*.{ending}")):
                            yield f"{top}/{path.relative_to(folder).as_posix()}", path

    def _is_users(self, name: str, path: Path) -> bool:
        others: tuple[str | Path, ...] = (sys.prefix, sys.base_prefix, *_OURS)
        return name.partition(".")[0] == self._package or not any(map(path.is_relative_to, others))


def _digest(source: bytes) -> str:
    return hashlib.blake2b(source, digest_size=16).hexdigest()


def _imported(source: bytes) -> set[str]:
    names = []
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(source)):
            match node:
                case ast.Import(names=aliases):
                    names += [alias.name for alias in aliases]
                case ast.ImportFrom(module=str(module), level=0):
                    names.append(module)
                case ast.Call(func=called, args=[ast.Constant(value=str(module)), *_]):
                    if ast.unparse(called).endswith(_IMPORTERS):
                        names.append(module)
    return {name.partition(".")[0] for name in names} - {"", "__main__"}
