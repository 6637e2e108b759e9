"""Files from a browser, whose names cannot be trusted."""

from collections.abc import Iterable
from pathlib import Path

from sumcurve.corpora import limits
from sumcurve.corpora.disk.archives import path_inside
from sumcurve.corpora.options import UPLOAD
from summarizers.errors import InputError


def save_uploads(files: Iterable[tuple[str, bytes]], folder: Path) -> Path:
    """Writes the files inside `folder`. Returns the file if there is one, else the folder."""
    folder /= UPLOAD
    saved: set[Path] = set()
    size = 0
    for name, content in files:
        size += len(content)
        limits.FILE_BYTES.check(len(content), name)
        limits.UNPACKED_BYTES.check(size, UPLOAD)
        limits.ENTRIES.check(len(saved) + 1, UPLOAD)
        path = path_inside(folder, name, UPLOAD)
        if path in saved:
            raise InputError(
                f"Two uploaded files are named '{name}'. Upload their folders as a zip."
            )
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        except OSError as error:
            raise InputError(f"{name!r} cannot be saved: {error.strerror}.") from error
        saved.add(path)
    if not saved:
        raise InputError("No file was uploaded.")
    return saved.pop() if len(saved) == 1 else folder
