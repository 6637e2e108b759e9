"""What the forms that read files share: where the files are, and how they were read."""

import os
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st

from sumcurve.corpora.account import Account
from sumcurve.corpora.disk.archives import save_uploads
from sumcurve.corpora.options import UnclearColumns, for_page
from sumcurve.dashboard.frame import notify, show
from sumcurve.dashboard.labels import LABELS
from sumcurve.errors import MENDABLE, explain
from sumcurve.pages.blocks import Caption
from summarizers.text.language import LANGUAGE_NAMES

T = TypeVar("T")
UPLOAD, PATH, STORED = "upload", "path", "stored"
_READINGS, _READINGS_KEPT = "readings", 3


@dataclass(frozen=True)
class Files:
    """One of the three is set."""

    uploads: Sequence[Any] = ()
    path: Path | None = None
    stored: str = ""
    """The name of a stored corpus."""

    @property
    def key(self) -> str:
        return repr(([upload.file_id for upload in self.uploads], self.path, self.stored))

    @property
    def names(self) -> list[str]:
        if self.uploads:
            return [upload.name for upload in self.uploads]
        return [self.path.name if self.path else self.stored]

    def saved_in(self, folder: Path) -> Path:
        return self.path or save_uploads([(u.name, u.getvalue()) for u in self.uploads], folder)


@dataclass(frozen=True)
class Fault:
    message: str
    columns: list[str]


def choose_files(form: str, label: str, stored: Sequence[str] = ()) -> Files | None:
    """Whichever was given last is the one that is read."""

    def touched(way: str) -> dict[str, Any]:
        key = f"{form}-{way}-{st.session_state.get(f'{form}-round', 0)}"
        return {"key": key, "on_change": st.session_state.update, "args": ({f"{form}-last": way},)}

    left, right = st.columns(2)
    uploads = left.file_uploader(label, accept_multiple_files=True, **touched(UPLOAD))
    path = right.text_input("Or a file or folder on this machine", **touched(PATH)).strip()
    name = stored and right.selectbox("Or a stored corpus", stored, None, **touched(STORED))
    given = {
        UPLOAD: uploads and Files(uploads),
        PATH: path and Files(path=typed_path(path)),
        STORED: name and Files(stored=str(name)),
    }
    offered = [files for files in given.values() if isinstance(files, Files)]
    last = given.get(st.session_state.get(f"{form}-last", ""))
    chosen = last if isinstance(last, Files) else next(iter(offered), None)
    if chosen and len(offered) + len(chosen.names) > 2:
        show(Caption(f"Reading {', '.join(chosen.names)}."))
    return chosen


def forget_files(*forms: str) -> None:
    """Once they are used, so that they do not turn up in the next thing that is made."""
    for form in forms:
        st.session_state[f"{form}-round"] = st.session_state.get(f"{form}-round", 0) + 1
    forget_readings()


def forget_readings() -> None:
    st.session_state.pop(_READINGS, None)


def read_files(files: Files, read: Callable[[Path, Any], T], options: object) -> T | Fault:
    """Reading is slow and every click reruns the page, so the last few results are kept."""
    changed = files.path and files.path.is_file() and files.path.stat().st_mtime_ns
    key = repr((files.key, changed, read.__name__, options))
    readings = st.session_state.setdefault(_READINGS, {})
    if key not in readings:
        with st.spinner("Reading"), tempfile.TemporaryDirectory() as folder:
            try:
                readings[key] = read(files.saved_in(Path(folder)), options)
            except MENDABLE as error:
                columns = error.columns if isinstance(error, UnclearColumns) else []
                readings[key] = Fault(for_page(explain(error), {}, Path(folder)), columns)
    readings[key] = readings.pop(key)
    for stale in list(readings)[:-_READINGS_KEPT]:
        del readings[stale]
    return readings[key]


class ColumnPickers:
    """Each shows what was guessed, and gives a value only where the user chose another.

    A path into JSON can be typed.
    """

    def __init__(self, files: Files, read: Callable[[Path, Any], Any], options: object) -> None:
        """`read` returns an account, or something that has one."""
        reading = read_files(files, read, options)
        guess = reading if isinstance(reading, Account | Fault) else reading.account
        self._key, self.columns = files.key, guess.columns
        self._taken = guess.taken if isinstance(guess, Account) else {}

    def one(self, flag: str, role: str, otherwise: str = "Choose") -> str | None:
        """Empty if the guess was cleared. `otherwise` says what happens without a column."""
        otherwise = otherwise if self._taken else "As it seems"
        guessed = next(iter(self._guessed(role)), None)
        key = f"{flag}-{self._key}-{guessed}"
        st.session_state.setdefault(key, guessed)
        chosen = st.selectbox(
            LABELS[flag], self.columns, None, key=key, placeholder=otherwise,
            accept_new_options=True,
        )  # fmt: skip
        return None if chosen == guessed else chosen or ""

    def several(self, flag: str, role: str) -> tuple[str, ...]:
        guessed = self._guessed(role)
        key = f"{flag}-{self._key}-{guessed}"
        chosen = st.multiselect(
            LABELS[flag], self.columns, guessed, key=key, placeholder="Choose",
            accept_new_options=True,
        )  # fmt: skip
        return () if chosen == guessed else tuple(chosen)

    def _guessed(self, role: str) -> list[str]:
        return [name for name in self._taken.get(role, []) if name in self.columns]


def show_account(account: Account | Fault) -> None:
    """Without its first line, the counts, which a form words for itself."""
    if isinstance(account, Fault):
        return notify(account.message, "warning")
    show(*(Caption(line.strip()) for line in account.lines()[1:]))
    for warning in account.warnings:
        notify(warning, "warning")


def typed_path(text: str) -> Path:
    """With the quotes that a file manager adds taken off. An unknown ~name is left as it is."""
    return Path(os.path.expanduser(text.strip("\"'"))).absolute()  # noqa: PTH111


def choose_language() -> str | None:
    return st.selectbox(
        LABELS["--language"], list(LANGUAGE_NAMES), index=None, width=260,
        format_func=LANGUAGE_NAMES.__getitem__, placeholder="As in the file, or English",
    )  # fmt: skip


def choose_encoding() -> str | None:
    return optional_text("--encoding", "Detected") or None


def choose_rows() -> str | None:
    help = "The path to a list within a JSON file, such as `samples`. `''` makes the file one row."
    return optional_text("--rows", "As it seems", help)


def optional_text(flag: str, otherwise: str, help: str | None = None) -> str | None:
    """None if nothing was typed. As in a shell, and so in our messages, '' is the empty text."""
    typed = st.text_input(LABELS[flag], placeholder=otherwise, help=help, width=200).strip()
    if len(typed) > 1 and typed[0] == typed[-1] == "'":
        return typed[1:-1]
    return typed or None
