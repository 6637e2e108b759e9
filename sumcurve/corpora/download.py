"""Corpora that are fetched from the Hugging Face hub when the user asks."""

import hashlib
import io
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout

from summarizers.errors import InputError

REPOSITORY, REVISION = "abisee/cnn_dailymail", "96df5e686bee6baa90b8bee7c28b81fa3fa6223d"
Progress = Callable[[int, int], object]
"""Hears the bytes that are done, and about how many there are in all."""


@dataclass(frozen=True)
class Download:
    name: str
    role: Literal["background", "corpus"]
    description: str
    size: str
    files: tuple[str, ...]
    caution: str = ""
    terms: str = (
        "The data set's card gives the Apache 2.0 licence. The articles were written by "
        f"journalists at CNN and the Daily Mail. See https://huggingface.co/datasets/{REPOSITORY}."
    )
    credit: str = "Hermann et al. 2015; Nallapati et al. 2016; See, Liu and Manning 2017"


_TRAIN = Download(
    "cnn-dailymail-train",
    "background",
    "CNN/DailyMail 3.0.0, training split: 287,113 news articles with their highlights",
    "about 770 MB",
    tuple(f"3.0.0/train-{shard:05}-of-00003.parquet" for shard in range(3)),
    caution="Learning from all of it needs about 6 GB of memory.",
)
_TEST = Download(
    "cnn-dailymail-test",
    "corpus",
    "CNN/DailyMail 3.0.0, test split: 11,490 news articles with their highlights",
    "about 30 MB",
    ("3.0.0/test-00000-of-00001.parquet",),
)
DOWNLOADS = {download.name: download for download in (_TRAIN, _TEST)}


def fetch(download: Download, folder: Path, progress: Progress = lambda *_: None) -> Path:
    """Gets the files that `folder` lacks, and returns the path to read them from."""
    target = folder / download.name
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / f"{download.name}.lock", blocking=False):
            for name in download.files:
                if not (target / name).is_file():
                    _fetch_file(download, name, target, progress)
    except Timeout as error:
        raise InputError(f"{download.name} is being downloaded already.") from error
    # HTTP, Xet and the library itself each have errors of their own, with no common base.
    except Exception as error:
        command = "train cpsum" if download.role == "background" else "corpus add"
        raise InputError(
            f"Cannot download {download.name}: {_cause(error)} To use a local copy of "
            f"{', '.join(download.files)} from {REPOSITORY}, run: sumcurve {command} NAME PATH"
        ) from error
    first = target / download.files[0]
    return first.parent if download.files[1:] else first


def discard(download: Download, folder: Path) -> None:
    """Removes files that turned out to be unreadable, so that the next attempt starts afresh."""
    shutil.rmtree(folder / download.name, ignore_errors=True)


def _fetch_file(download: Download, name: str, target: Path, progress: Progress) -> None:
    # The library reads this once, on import.
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError
    from tqdm import tqdm

    class Bar(tqdm):
        """It draws nothing. The files of a download are about equal in size."""

        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"file": io.StringIO(), "disable": False})

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            size = int(self.total or self.n)
            progress(download.files.index(name) * size + int(self.n), len(download.files) * size)

    endpoint = os.environ.get("HF_ENDPOINT", "").rstrip("/") or None
    at: dict[str, Any] = {"repo_type": "dataset", "revision": REVISION, "endpoint": endpoint}
    url = hf_hub_url(REPOSITORY, name, **at)
    ask = partial(get_hf_file_metadata, url, token=False, endpoint=endpoint)
    try:
        tag = ask().etag
    except HfHubHTTPError:
        # Asked to retry from the start, it would spend half a minute on a machine that is offline.
        tag = ask(retry_on_errors=True).etag
    # A file gets its name only once it is complete and checked.
    shutil.rmtree(staging := target / ".partial", ignore_errors=True)
    hf_hub_download(REPOSITORY, name, local_dir=staging, token=False, tqdm_class=Bar, **at)
    # The library checks the length only. A large file's tag on the hub is its SHA-256.
    with (staging / name).open("rb") as stream:
        checksum = hashlib.file_digest(stream, "sha256").hexdigest()
    if len(tag or "") == len(checksum) and tag != checksum:
        raise InputError(f"{name} arrived with a wrong checksum. Try again.")
    os.renames(staging / name, target / name)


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
