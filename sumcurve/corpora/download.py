"""Corpora that are fetched from the Hugging Face hub when the user asks."""

import hashlib
import io
import os
import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from filelock import FileLock, Timeout

from summarizers.errors import InputError

_PARTIAL = ".partial-"
_REPOSITORY = "abisee/cnn_dailymail"
_REVISION = "96df5e686bee6baa90b8bee7c28b81fa3fa6223d"
_TERMS = (
    "The data set's card gives the Apache 2.0 licence. The articles were written by journalists "
    f"at CNN and the Daily Mail. See https://huggingface.co/datasets/{_REPOSITORY}."
)
_CREDIT = "Hermann et al. 2015; Nallapati et al. 2016; See, Liu and Manning 2017"


@dataclass(frozen=True)
class Download:
    name: str
    role: Literal["background", "corpus"]
    description: str
    size: str
    files: tuple[str, ...]
    caution: str = ""
    terms: str = _TERMS
    credit: str = _CREDIT
    repository: str = _REPOSITORY
    revision: str = _REVISION


DOWNLOADS = {
    download.name: download
    for download in (
        Download(
            "cnn-dailymail-train",
            "background",
            "CNN/DailyMail 3.0.0, training split: 287,113 news articles with their highlights",
            "about 770 MB",
            tuple(f"3.0.0/train-{shard:05}-of-00003.parquet" for shard in range(3)),
            caution="Learning from all of it needs about 6 GB of memory.",
        ),
        Download(
            "cnn-dailymail-test",
            "corpus",
            "CNN/DailyMail 3.0.0, test split: 11,490 news articles with their highlights",
            "about 30 MB",
            ("3.0.0/test-00000-of-00001.parquet",),
        ),
    )
}


def fetch(
    download: Download, folder: Path, progress: Callable[[int, int], object] = lambda *_: None
) -> Path:
    """Gets the files that `folder` lacks, and returns the path to read them from.

    `progress` hears the bytes done and the bytes in all.
    """
    # The library reads this once, on import.
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    target = folder / download.name
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / f"{download.name}.lock", blocking=False):
            _fetch_missing(download, target, progress)
    except InputError:
        raise
    except Timeout as error:
        raise InputError(f"{download.name} is being downloaded already.") from error
    # HTTP, Xet and the library itself each have errors of their own, with no common base.
    except Exception as error:
        raise _refusal(download, _cause(error)) from error
    paths = [target / name for name in download.files]
    return paths[0] if len(paths) == 1 else paths[0].parent


def discard(download: Download, folder: Path) -> None:
    """Removes files that turned out to be unreadable, so that the next attempt starts afresh."""
    shutil.rmtree(folder / download.name, ignore_errors=True)


def _fetch_missing(
    download: Download, target: Path, progress: Callable[[int, int], object]
) -> None:
    for abandoned in target.glob(f"{_PARTIAL}*"):
        shutil.rmtree(abandoned)
    # A file gets its name only once it is complete and checked.
    missing = [name for name in download.files if not (target / name).is_file()]
    listed = [_metadata(download, name) for name in missing]
    sizes = [file.size or 0 for file in listed]
    for index, name in enumerate(missing):
        bar = _bar(sum(sizes[:index]), sum(sizes), progress)
        _fetch_file(download, name, listed[index].etag or "", target, bar)
        progress(sum(sizes[: index + 1]), sum(sizes))


def _metadata(download: Download, name: str) -> Any:
    from huggingface_hub import get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError

    url = hf_hub_url(download.repository, name, **_address(download))
    ask = partial(get_hf_file_metadata, url, token=False, endpoint=_endpoint())
    try:
        return ask()
    except HfHubHTTPError:
        # The library waits out a 429 or a 5xx. Asked to from the start, it would also spend
        # half a minute on a machine that is offline.
        return ask(retry_on_errors=True)


def _fetch_file(download: Download, name: str, tag: str, target: Path, bar: type) -> None:
    from huggingface_hub import hf_hub_download

    (target / name).parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=_PARTIAL, dir=target) as staging:
        hf_hub_download(
            download.repository,
            name,
            local_dir=staging,
            token=False,
            tqdm_class=bar,
            **_address(download),
        )
        fetched = Path(staging, name)
        # The library checks the length only. A large file's tag on the hub is its SHA-256.
        if re.fullmatch("[0-9a-f]{64}", tag) and _checksum(fetched) != tag:
            raise _refusal(download, f"{name} arrived with a wrong checksum. Try again.")
        fetched.replace(target / name)


def _checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _address(download: Download) -> dict[str, Any]:
    return {"repo_type": "dataset", "revision": download.revision, "endpoint": _endpoint()}


def _endpoint() -> str | None:
    return os.environ.get("HF_ENDPOINT", "").rstrip("/") or None


def _bar(before: int, total: int, progress: Callable[[int, int], object]) -> type:
    """A progress bar for the library that draws nothing and reports to `progress`."""
    from tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"file": io.StringIO(), "disable": False})

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(min(before + int(self.n), total), total)

    return Bar


def _cause(error: Exception) -> str:
    if response := getattr(error, "response", None) or getattr(error.__cause__, "response", None):
        return f"the hub answered with status {response.status_code}."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror.rstrip('.')}."
    if isinstance(error, RuntimeError):
        return f"the transfer failed ({' '.join(str(error).split())[:200]}). Try again."
    return "the hub cannot be reached, or the transfer broke off. Are you offline?"


def _refusal(download: Download, cause: str) -> InputError:
    command = "train cpsum" if download.role == "background" else "corpus add"
    return InputError(
        f"Cannot download {download.name}: {cause} "
        f"To use a local copy of {', '.join(download.files)} from {download.repository}, "
        f"run: sumcurve {command} NAME PATH"
    )
