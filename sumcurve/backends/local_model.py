"""A transformers model on this machine. Code that comes with a model is never run."""

import atexit
import hashlib
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from sumcurve.errors import Halt
from sumcurve.topic import digest
from summarizers.errors import InputError

Item = TypeVar("Item")
LIBRARIES = ("torch", "transformers", "tokenizers")
_DECIDING_FILES = {".json", ".safetensors", ".bin", ".model", ".spm", ".txt", ".jinja"}
# A tokenizer without a limit declares a huge one.
_NO_LIMIT = 10**9

_TURN = threading.RLock()
"""Neither loading nor a tokenizer is safe between threads, and one model uses every core."""
_MOST_SECONDS_AT_EXIT = 20
_OPEN: WeakValueDictionary[tuple[str, str], "LocalModel"] = WeakValueDictionary()


def resolve_model(name: str, folder: Path, revision: str = "") -> dict[str, Any]:
    """For `Component.resolve`: a hub model's commit, or the fingerprint of a folder's files."""
    _require_extra()
    if not name:
        raise InputError("Name the model or its folder, as in model=facebook/bart-large-cnn.")
    path = folder / Path(name).expanduser()
    if path.is_dir():
        return {"fingerprint": _fingerprint(path)}
    if name.startswith((".", "~")) or Path(name).is_absolute():
        raise InputError(f"{path}: no such folder.")
    from huggingface_hub import hf_hub_download

    try:
        config = hf_hub_download(name, "config.json", revision=revision or None)
    except Exception as error:
        raise InputError(
            f"The model '{name}' is no folder here, and the Hugging Face Hub did not give it: "
            f"{_first_line(error)}"
        ) from error
    return {"revision": Path(config).parent.name}


def open_model(name: str, folder: Path, resolved: Mapping[str, Any]) -> "LocalModel":
    """All who hold the same model share one copy of its weights. Nothing is loaded yet."""
    _require_extra()
    if "fingerprint" in resolved:
        path = folder / Path(name).expanduser()
        if _fingerprint(path) != resolved["fingerprint"]:
            raise Halt(f"The model in {path} has changed since the run began. Start a new run.")
        name = str(path.resolve())
    key = (name, resolved.get("revision") or resolved["fingerprint"])
    with _TURN:
        return _OPEN.setdefault(key, LocalModel(name, resolved.get("revision")))


class LocalModel:
    def __init__(self, name: str, revision: str | None) -> None:
        self.name, self._revision = name, revision
        self._networks: dict[str, Any] = {}

    @cached_property
    def config(self) -> Any:
        return self._load("AutoConfig")

    @cached_property
    def tokenizer(self) -> Any:
        """Call it within `running`."""
        return self._load("AutoTokenizer")

    @cached_property
    def context(self) -> int | None:
        """The most tokens that it reads, where it has a limit."""
        config = self.config.get_text_config()
        limits = [getattr(config, name, 0) for name in ("max_position_embeddings", "n_positions")]
        limits.append(self.tokenizer.model_max_length)
        return min((limit for limit in limits if 0 < (limit or 0) < _NO_LIMIT), default=None)

    def network(self, auto_class: str, **options: Any) -> Any:
        """The weights, as `transformers.<auto_class>` loads them, on a GPU if there is one."""
        key = digest(auto_class, options)
        with _TURN:
            if key not in self._networks:
                import torch

                gpu = torch.accelerator.current_accelerator(check_available=True)
                # On a CPU, half precision is slow, and its rounding lets a batch change a result.
                network = self._load(auto_class, dtype="auto" if gpu else torch.float32, **options)
                self._networks[key] = network.to(gpu or "cpu").eval()
            return self._networks[key]

    @contextmanager
    def running(self) -> Iterator[None]:
        """This thread's turn to compute, without gradients. Do not yield from within it."""
        with _TURN:
            import torch

            with torch.no_grad():
                yield

    def _load(self, auto_class: str, **options: Any) -> Any:
        with _TURN:
            import transformers

            transformers.logging.set_verbosity_error()
            transformers.logging.disable_progress_bar()
            try:
                return getattr(transformers, auto_class).from_pretrained(
                    self.name, revision=self._revision, trust_remote_code=False, **options
                )
            except Exception as error:
                cause = _first_line(error)
                raise Halt(f"The model '{self.name}' cannot be loaded: {cause}") from error


def batches_by_length(
    items: Sequence[Item], length: Callable[[Item], int], size: int
) -> Iterator[list[Item]]:
    """Like lengths together, so that little is padding. The longest go first."""
    ordered = sorted(items, key=length, reverse=True)
    return (ordered[start : start + size] for start in range(0, len(ordered), size))


@atexit.register
def _halt_at_the_next_layer() -> None:
    """A cancelled run leaves its batch going, and PyTorch aborts if Python ends meanwhile."""
    if _TURN.acquire(blocking=False) or "torch.nn.modules.module" not in sys.modules:
        return
    from torch.nn.modules.module import register_module_forward_pre_hook

    has_halted = threading.Event()

    def halt(*_: object) -> None:
        if threading.current_thread().daemon:
            has_halted.set()
            threading.Event().wait()

    register_module_forward_pre_hook(halt)
    deadline = time.monotonic() + _MOST_SECONDS_AT_EXIT
    while not (has_halted.is_set() or _TURN.acquire(timeout=0.05) or time.monotonic() > deadline):
        pass


def _require_extra() -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise Halt(
            "Local models need PyTorch and transformers. "
            'In sumcurve\'s folder, run: pip install ".[models]"'
        )


def _fingerprint(folder: Path) -> str:
    if not (folder / "config.json").is_file():
        raise Halt(f"{folder} holds no model: it has no config.json.")
    files = sorted(
        path
        for path in folder.iterdir()
        if path.suffix in _DECIDING_FILES and not path.name.startswith(".")
    )
    return digest({f.name: _file_digest(f, f.stat().st_size, f.stat().st_mtime_ns) for f in files})


@cache
def _file_digest(path: Path, size: int, modified: int) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__
