"""Files, folders and archives as one tree, without the litter of operating systems."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from sumcurve.corpora import limits
from sumcurve.corpora.account import Account
from sumcurve.corpora.disk.archives import ARCHIVE_SUFFIX, Unpacker, members_of
from sumcurve.corpora.entry import as_it_looks
from sumcurve.corpora.options import UPLOAD
from summarizers.errors import InputError

_LITTER = re.compile(r"\..*|~\$.*|.*~|__macosx|thumbs\.db|desktop\.ini|icon\r", re.IGNORECASE)
_ABOUT = re.compile(r"(readme|licen[cs]e|copying|leia-?me)(\.\w+)?", re.IGNORECASE)
_UPLOAD_FOLDER = re.compile(rf".*[/\\](?:{UPLOAD}[/\\]|(?={UPLOAD}$))")
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252")
_SAMPLE_BYTES = 16_000_000
_SAVE = "Save it as UTF-8 text or, for a corpus or a table, name its encoding with --encoding."
# Their markup or headers would pass for text.
_NOT_READ = frozenset({
    ".pdf", ".doc", ".docx", ".odt", ".pages", ".rtf", ".html", ".htm", ".xhtml", ".mht", ".mhtml",
    ".eml", ".emlx", ".mbox", ".msg", ".ipynb", ".ass", ".ssa", ".ttml", ".dfxp", ".smi", ".ctm",
    ".stm", ".textgrid", ".pptx", ".epub", ".xls", ".xlsb", ".ods", ".numbers",
})  # fmt: skip


class Import(ExitStack):
    """One reading of the user's files. Leaving it removes whatever was unpacked."""

    def __init__(self, encoding: str | None = None, streaming: bool = False) -> None:
        super().__init__()
        self.encoding = encoding
        self.streaming = streaming
        self.account = Account()
        self.entries = 0
        self._unpacker = Unpacker()

    def open(self, path: Path) -> "Node":
        """The file or folder at `path`. An archive of one file stands for that file."""
        label = _UPLOAD_FOLDER.sub("", as_it_looks(str(path)))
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
        self._unpacker.unpack(members_of(archive.path, archive.label), folder, archive.label)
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
        name = as_it_looks(
            (self.path.resolve() if self.path.name in ("", "..") else self.path).name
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
                label = f"{self.label}/{as_it_looks(path.name)}".removeprefix(f"{UPLOAD}/")
                child = Node(self.owner, path, label, self.depth + 1)
                if _ABOUT.fullmatch(path.name):
                    not_read([child])
                elif not _LITTER.fullmatch(path.name):
                    children.append(child)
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
        if self.suffix in _NOT_READ:
            raise InputError(
                f"{self.label}: {self.suffix} is not read. Save it as plain text, CSV or .xlsx."
            )
        with readable(self.label):
            if not self.path.is_file():
                raise InputError(f"{self.label} is not a regular file.")
            if not (streamed and self.owner.streaming):
                limits.FILE_BYTES.check(self.path.stat().st_size, self.label)

    def text(self) -> str:
        self.check_file()
        return "".join(self.lines())

    def lines(self) -> Iterator[str]:
        """Streams lines, which end at LF, CRLF or CR and at nothing else. Each end becomes LF."""
        self.check_file(streamed=True)
        try:
            with readable(self.label), self.path.open(encoding=self.encoding) as stream:
                lines = iter(lambda: stream.readline(limits.LINE_CHARACTERS.most + 1), "")
                for number, line in enumerate(lines, 1):
                    limits.LINE_CHARACTERS.check(len(line), f"{self.label}, line {number}")
                    # Joined files have a byte-order mark at each seam; DOS ends one with Ctrl-Z.
                    yield line.strip("\ufeff\x1a")
        except LookupError as error:
            raise InputError(f"Unknown encoding '{self.encoding}'. Try utf-8.") from error
        except UnicodeError as error:
            raise InputError(f"{self.label} is not {self.encoding} throughout. {_SAVE}") from error

    @cached_property
    def encoding(self) -> str:
        if self.owner.encoding:
            return self.owner.encoding
        from chardet import detect

        with self.path.open("rb") as stream:
            # With a terminal's colour codes, text would pass for binary.
            start = stream.read(_SAMPLE_BYTES + 1).replace(b"\x1b", b" ")
        found = detect(start, max_bytes=_SAMPLE_BYTES, include_encodings=_ENCODINGS)
        if not found["encoding"]:
            kind = found["mime_type"]
            raise InputError(f"{self.label} does not look like text ({kind}). {_SAVE}")
        if found["encoding"] == "Windows-1252":
            self.warn(
                "Read as Windows-1252. If accents look wrong, save it as UTF-8 or use --encoding."
            )
        return found["encoding"].replace("ascii", "utf-8")

    def warn(self, message: str) -> None:
        self.owner.account.warn(self.label, message)


def not_read(nodes: Iterable[Node]) -> None:
    for node in nodes:
        node.warn("Not part of the corpus, and not read.")


@contextmanager
def readable(label: str) -> Iterator[None]:
    try:
        yield
    # RuntimeError is what pathlib raises for the home folder of an unknown user.
    except (OSError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{label} cannot be read: {reason}.") from error


def _natural_order(name: str) -> list[str | int]:
    parts = re.split(r"([0-9]+)", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]
