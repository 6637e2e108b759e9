"""Unpacking zip, tar and gzip files within limits, and never outside the given folder."""

import gzip
import re
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from sumcurve.corpora import limits
from summarizers.errors import InputError

ARCHIVE_SUFFIX = re.compile(r"\.(zip|tar|tgz|tar\.gz|tar\.bz2|tar\.xz|gz)$", re.IGNORECASE)
_BLOCK_BYTES = 1 << 20


def path_inside(folder: Path, name: str, where: str) -> Path:
    """Where a name chosen by someone else belongs in `folder`."""
    parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".")]
    limits.FOLDER_DEPTH.check(len(parts), where)
    path = folder.joinpath(*parts)
    is_plain = parts and ".." not in parts and not re.search(r"\0|^[/\\]|^[A-Za-z]:", name)
    if not (is_plain and path.resolve().is_relative_to(folder.resolve())):
        raise InputError(f"{where}: the name {name!r} does not lie inside the import folder.")
    return path


class Unpacker:
    """Counts across archives, so that nesting them does not multiply the limits."""

    def __init__(self) -> None:
        self._bytes = 0
        self._entries = 0

    def unpack(self, archive: Path, folder: Path, where: str) -> None:
        try:
            for name, stream in self._members(archive, where):
                self._write(stream, path_inside(folder, name, where), where)
        except InputError:
            raise
        except FileExistsError as error:
            raise InputError(f"{where} holds '{Path(error.filename).name}' twice.") from error
        # Each compression method has errors of its own, with no common base.
        except Exception as error:
            reason = "it needs a password" if "encrypted" in str(error) else error
            raise InputError(f"{where} cannot be unpacked: {reason}.") from error

    def _members(self, archive: Path, where: str) -> Iterator[tuple[str, IO[bytes]]]:
        name = archive.name.lower()
        if name.endswith(".zip"):
            yield from self._zip_members(archive, where)
        elif name.endswith(".gz") and not name.endswith(".tar.gz"):
            with gzip.open(archive) as stream:
                yield archive.stem, stream  # type: ignore[misc]
        else:
            yield from self._tar_members(archive, where)

    def _zip_members(self, archive: Path, where: str) -> Iterator[tuple[str, IO[bytes]]]:
        with zipfile.ZipFile(archive) as packed:
            members = packed.infolist()
            self._announce(len(members), sum(member.file_size for member in members), where)
            for member in members:
                if not member.filename.endswith(("/", "\\")):
                    with packed.open(member) as stream:
                        yield member.filename, stream

    def _tar_members(self, archive: Path, where: str) -> Iterator[tuple[str, IO[bytes]]]:
        with tarfile.open(archive) as packed:
            for member in packed:
                self._announce(1, member.size, where)
                if member.isfile() and (stream := packed.extractfile(member)):
                    yield member.name, stream
                elif not member.isdir():
                    raise InputError(f"{where}: {member.name!r} is a link or device, not a file.")

    def _announce(self, entries: int, size: int, where: str) -> None:
        self._entries += entries
        limits.ENTRIES.check(self._entries, where)
        limits.UNPACKED_BYTES.check(self._bytes + size, where)

    def _write(self, stream: IO[bytes], target: Path, where: str) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("xb") as file:
            while block := stream.read(_BLOCK_BYTES):
                self._bytes += len(block)
                limits.UNPACKED_BYTES.check(self._bytes, where)
                file.write(block)
