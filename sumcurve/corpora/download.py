"""Corpora that are fetched from the Hugging Face hub when the user asks."""

import hashlib
import io
import os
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
    target = folder / download.name
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / f"{download.name}.lock", blocking=False):
            _fetch_missing(download, target, progress)
    except Timeout as error:
        raise InputError(f"{download.name} is being downloaded already.") from error
    # HTTP, Xet and the library itself each have errors of their own, with no common base.
    except Exception as error:
        command = "train cpsum" if download.role == "background" else "corpus add"
        raise InputError(
            f"Cannot download {download.name}: {_cause(error)} "
            f"To use a local copy of {', '.join(download.files)} from {download.repository}, "
            f"run: sumcurve {command} NAME PATH"
        ) from error
    paths = [target / name for name in download.files]
    return paths[0] if len(paths) == 1 else paths[0].parent


def discard(download: Download, folder: Path) -> None:
    """Removes files that turned out to be unreadable, so that the next attempt starts afresh."""
    shutil.rmtree(folder / download.name, ignore_errors=True)


def _fetch_missing(
    download: Download, target: Path, progress: Callable[[int, int], object]
) -> None:
    # The library reads this once, on import.
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError
    from tqdm import tqdm

    endpoint = os.environ.get("HF_ENDPOINT", "").rstrip("/") or None
    at: dict[str, Any] = {"repo_type": "dataset", "revision": download.revision}
    at["endpoint"] = endpoint
    for abandoned in target.glob(f"{_PARTIAL}*"):
        shutil.rmtree(abandoned)
    listed = {}
    for name in (name for name in download.files if not (target / name).is_file()):
        url = hf_hub_url(download.repository, name, **at)
        ask = partial(get_hf_file_metadata, url, token=False, endpoint=endpoint)
        try:
            listed[name] = ask()
        except HfHubHTTPError:
            # The library waits out a 429 or a 5xx. Asked to from the start, it would also spend
            # half a minute on a machine that is offline.
            listed[name] = ask(retry_on_errors=True)
    done, total = 0, sum(file.size or 0 for file in listed.values())

    class Bar(tqdm):
        """It draws nothing, and reports to `progress`."""

        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"file": io.StringIO(), "disable": False})

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(min(done + int(self.n), total), total)

    for name, file in listed.items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        # A file gets its name only once it is complete and checked.
        with TemporaryDirectory(prefix=_PARTIAL, dir=target) as staging:
            hf_hub_download(
                download.repository, name, local_dir=staging, token=False, tqdm_class=Bar, **at
            )
            fetched = Path(staging, name)
            with fetched.open("rb") as stream:
                checksum = hashlib.file_digest(stream, "sha256").hexdigest()
            # The library checks the length only. A large file's tag on the hub is its SHA-256.
            if len(file.etag or "") == len(checksum) and file.etag != checksum:
                raise InputError(f"{name} arrived with a wrong checksum. Try again.")
            fetched.replace(target / name)
        done += file.size or 0
        progress(done, total)


def _cause(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if response := getattr(error, "response", None) or getattr(error.__cause__, "response", None):
        return f"the hub answered with status {response.status_code}."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror.rstrip('.')}."
    if isinstance(error, RuntimeError):
        return f"the transfer failed ({' '.join(str(error).split())[:200]}). Try again."
    return "the hub cannot be reached, or the transfer broke off. Are you offline?"
