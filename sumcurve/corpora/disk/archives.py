"""Archives and uploads, written within limits, and never outside the given folder."""

import gzip
import io
import re
import tarfile
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from sumcurve.corpora import limits
from sumcurve.corpora.options import UPLOAD
from summarizers.errors import InputError

ARCHIVE_SUFFIX = re.compile(r"\.(zip|tar|tgz|tar\.gz|tar\.bz2|tar\.xz|gz)$", re.IGNORECASE)
_BLOCK_BYTES = 1 << 20
Member = tuple[str, int, io.BufferedIOBase]
"""A file's name, the size that is claimed for it, and its content."""


class Unpacker:
    """Counts across archives, so that nesting them does not multiply the limits."""

    def __init__(self) -> None:
        self._bytes = self._files = 0

    def unpack(self, members: Iterable[Member], folder: Path, where: str) -> None:
        try:
            for name, size, stream in members:
                self._files += 1
                limits.ENTRIES.check(self._files, where)
                limits.UNPACKED_BYTES.check(self._bytes + size, where)
                target = path_inside(folder, name, where)
                target.parent.mkdir(parents=True, exist_ok=True)
                with target.open("xb") as file:
                    while block := stream.read(_BLOCK_BYTES):
                        self._bytes += file.write(block)
                        limits.UNPACKED_BYTES.check(self._bytes, where)
        except InputError:
            raise
        except FileExistsError as error:
            raise InputError(f"{where} holds '{Path(error.filename).name}' twice.") from error
        # Each compression method has errors of its own, with no common base.
        except Exception as error:
            reason = "it needs a password" if "encrypted" in str(error) else error
            reason = getattr(error, "strerror", None) or reason
            raise InputError(f"{where} cannot be unpacked: {reason}.") from error


def members_of(archive: Path, where: str) -> Iterator[Member]:
    if archive.suffix.lower() == ".zip":
        with zipfile.ZipFile(archive) as packed:
            for info in packed.infolist():
                if not info.filename.endswith(("/", "\\")):
                    yield info.filename, info.file_size, packed.open(info)  # type: ignore[misc]
    elif archive.suffix.lower() == ".gz" and not archive.name.lower().endswith(".tar.gz"):
        with gzip.open(archive) as stream:
            yield archive.stem, 0, stream
    else:
        with tarfile.open(archive) as tar:
            for member in tar:
                if member.isfile():
                    yield member.name, member.size, tar.extractfile(member)  # type: ignore[misc]
                elif not member.isdir():
                    raise InputError(f"{where}: {member.name!r} is a link or device, not a file.")


def save_uploads(files: list[tuple[str, bytes]], folder: Path) -> Path:
    """Writes the files inside `folder`. Returns the file if there is one, else their folder."""
    folder /= UPLOAD
    Unpacker().unpack([(name, len(data), io.BytesIO(data)) for name, data in files], folder, UPLOAD)
    return path_inside(folder, files[0][0], UPLOAD) if len(files) == 1 else folder


def path_inside(folder: Path, name: str, where: str) -> Path:
    """Where a name chosen by someone else belongs in `folder`."""
    parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".")]
    limits.FOLDER_DEPTH.check(len(parts), where)
    path = folder.joinpath(*parts)
    is_plain = parts and ".." not in parts and not re.search(r"\0|^[/\\]|^[A-Za-z]:", name)
    if not (is_plain and path.resolve().is_relative_to(folder.resolve())):
        raise InputError(f"{where}: the name {name!r} does not lie inside the import folder.")
    return path
