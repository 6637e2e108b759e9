"""Files, folders and archives as one tree, without the litter of operating systems."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from sumcurve.corpora import limits
from sumcurve.corpora.account import Account
from sumcurve.corpora.disk.archives import ARCHIVE_SUFFIX, Unpacker
from sumcurve.corpora.notices import Notices
from summarizers.errors import InputError

_LITTER = re.compile(r"\..*|~\$.*|.*~|__macosx|thumbs\.db|desktop\.ini|icon\r", re.IGNORECASE)


class Import(ExitStack):
    """One reading of the user's files. Leaving it removes whatever was unpacked."""

    def __init__(
        self,
        encoding: str | None = None,
        streaming: bool = False,
        skips_incomplete: bool = False,
        has_encoding_option: bool = True,
    ) -> None:
        super().__init__()
        self.encoding = encoding
        self.has_encoding_option = has_encoding_option
        self.streaming = streaming
        self.skips_incomplete = skips_incomplete
        self.notices = Notices()
        self.account = Account()
        self.entries = 0
        self._unpacker = Unpacker()

    def open(self, path: Path) -> "Node":
        """The file or folder at `path`. An archive of one file stands for that file."""
        label = _printable(str(path))
        with readable(label):
            path = Path(path).expanduser()
            if not path.exists():
                raise InputError(f"{label}: no such file or folder.")
        node = Node(self, path, label)
        while node.is_archive and len(node.children) == 1 and not node.children[0].is_plain_folder:
            node = node.children[0]
        return node

    def unpacked(self, archive: "Node") -> Path:
        folder = Path(self.enter_context(TemporaryDirectory(prefix="sumcurve-")))
        self._unpacker.unpack(archive.path, folder, archive.label)
        return folder


@dataclass(eq=False)
class Node:
    """A file, or a folder. An archive is a folder, unpacked when its children are asked for."""

    owner: Import
    path: Path
    label: str
    depth: int = 0

    @cached_property
    def name(self) -> str:
        # The folders . and .. have names too.
        name = _printable(
            self.path.resolve().name if self.path.name in ("", "..") else self.path.name
        )
        return ARCHIVE_SUFFIX.sub("", name) if self.is_archive else name

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @cached_property
    def is_plain_folder(self) -> bool:
        with readable(self.label):
            return self.path.is_dir()

    @cached_property
    def is_archive(self) -> bool:
        return bool(ARCHIVE_SUFFIX.search(self.path.name)) and not self.is_plain_folder

    @property
    def is_folder(self) -> bool:
        return self.is_plain_folder or self.is_archive

    @cached_property
    def children(self) -> list["Node"]:
        limits.FOLDER_DEPTH.check(self.depth + 1, self.label)
        children = []
        with readable(self.label):
            folder = self.owner.unpacked(self) if self.is_archive else self.path
            for path in folder.iterdir():
                self.owner.entries += 1
                limits.ENTRIES.check(self.owner.entries, self.label)
                if not _LITTER.fullmatch(path.name):
                    label = f"{self.label}/{_printable(path.name)}"
                    children.append(Node(self.owner, path, label, self.depth + 1))
        return sorted(children, key=lambda child: (_natural_order(child.name), child.label))

    def files(self) -> list["Node"]:
        """Every file at or below this node, in the order of their names."""
        if not self.is_folder:
            return [self]
        return [file for child in self.children for file in child.files()]

    def only_file(self) -> "Node":
        """The file that a folder or archive wraps, if it holds just one."""
        node = self
        while node.is_folder and len(node.children) == 1:
            node = node.children[0]
        return node

    def check_file(self, streamed: bool = False) -> None:
        """Refuses what cannot be read as a file, or is too large to hold in memory."""
        if self.is_folder:
            raise InputError(f"{self.label} holds several files or none. Give one file.")
        with readable(self.label):
            if not self.path.is_file():
                raise InputError(f"{self.label} is not a regular file.")
            if not (streamed and self.owner.streaming):
                limits.FILE_BYTES.check(self.path.stat().st_size, self.label)

    def warn(self, message: str) -> None:
        self.owner.notices.add(self.label, message)


@contextmanager
def readable(label: str) -> Iterator[None]:
    try:
        yield
    # RuntimeError is what pathlib raises for the home folder of an unknown user.
    except (OSError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{label} cannot be read: {reason}.") from error


def _printable(name: str) -> str:
    # macOS decomposes accents in names, and Python keeps undecodable bytes as surrogates.
    return unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode())


def _natural_order(name: str) -> list[str | int]:
    parts = re.split(r"([0-9]+)", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]
