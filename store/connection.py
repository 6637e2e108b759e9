"""Opening the store, and writing to it while others do."""

import os
import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock

from store.backup import copy_database
from store.errors import StoreError

Database = sqlite3.Connection
SCHEMA_VERSION = 3
APPLICATION_ID = 0x73756D63  # "sumc"

_BUSY_SECONDS = 120
_UNWRITABLE = "cannot be written: its folder or file is read-only, or the disk is full"
_DAMAGED = "is damaged. Restore a backup, or move the file aside to start afresh"
_CAUSES = {
    sqlite3.SQLITE_FULL: "cannot be written: the disk is full. Free some space and try again",
    sqlite3.SQLITE_IOERR: "cannot be read or written: the disk is full or failing",
    sqlite3.SQLITE_READONLY: "cannot be written: its folder or file is read-only",
    sqlite3.SQLITE_CANTOPEN: _UNWRITABLE,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_BUSY: "is held by another program. Close that and try again",
}


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@contextmanager
def open_store(path: Path, for_any_thread: bool = False) -> Iterator[Database]:
    """A connection to an up-to-date schema. If it is `for_any_thread`, they must take turns."""
    with explaining_faults(path), closing(_up_to_date(_connect(path, for_any_thread), path)) as db:
        db.execute("PRAGMA foreign_keys = ON")
        # With a write-ahead log this still survives a crash; a power cut may cost a few cells.
        db.execute("PRAGMA synchronous = NORMAL")
        # Deleted text must not linger in the file's free pages.
        db.execute("PRAGMA secure_delete = ON")
        yield db


@contextmanager
def explaining_faults(path: Path) -> Iterator[None]:
    """Turns the faults that a user can mend into a `StoreError`."""
    try:
        yield
    except sqlite3.Error as error:
        cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        if cause is None:
            raise
        raise StoreError(f"The store {path} {cause}.") from error
    except zlib.error as error:
        raise StoreError(f"The store {path} {_DAMAGED}.") from error


def rows(db: Database, sql: str, *values: object) -> list[dict[str, Any]]:
    cursor = db.execute(sql, values)
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, row, strict=True)) for row in cursor]


def insert(db: Database, table: str, row: Mapping[str, object]) -> int:
    """The new row's id."""
    columns, marks = ", ".join(f'"{name}"' for name in row), ", ".join("?" * len(row))
    cursor = db.execute(f"INSERT INTO {table} ({columns}) VALUES ({marks})", list(row.values()))
    assert cursor.lastrowid is not None
    return cursor.lastrowid


@contextmanager
def writing(db: Database) -> Iterator[None]:
    """One transaction. It takes the write lock first, since upgrading a read lock cannot wait."""
    with _transaction(db, "BEGIN IMMEDIATE"):
        yield


@contextmanager
def reading(db: Database) -> Iterator[None]:
    """Queries within see one state of the store."""
    with _transaction(db, "BEGIN"):
        yield


@contextmanager
def _transaction(db: Database, begin: str) -> Iterator[None]:
    if db.in_transaction:
        yield
        return
    with db:
        db.execute(begin)
        yield


def _connect(path: Path, for_any_thread: bool) -> sqlite3.Connection:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StoreError(f"The folder {path.parent} cannot be made: {error.strerror}.") from error
    # Reading a WAL database means making files beside it, unless SQLite is told that it is final.
    is_final = not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists()
    address = path.absolute().as_uri() + ("?mode=ro&immutable=1" if is_final else "")
    return sqlite3.connect(
        address, uri=True, timeout=_BUSY_SECONDS, check_same_thread=not for_any_thread
    )


def _version(db: Database, path: Path) -> int:
    version, application, tables = db.execute(
        "SELECT user_version, application_id,"
        " (SELECT count(*) FROM sqlite_master WHERE tbl_name != '_sqlite_migrations')"
        " FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if tables and application != APPLICATION_ID:
        raise StoreError(f"{path} is another program's database. Move it, or set SUMCURVE_HOME.")
    if version > SCHEMA_VERSION:
        raise StoreError(
            f"The store {path} was made by a newer sumcurve (schema {version}; this one reads up "
            f"to {SCHEMA_VERSION}). Upgrade sumcurve to open it."
        )
    return version


def _up_to_date(db: Database, path: Path) -> Database:
    with ExitStack() as on_failure:
        on_failure.callback(db.close)
        if _version(db, path) < SCHEMA_VERSION:
            if not os.access(path.parent, os.W_OK) and path.exists():
                return _migrated_copy(db)
            _migrate(db, path)
        on_failure.pop_all()
    return db


def _migrated_copy(db: Database) -> Database:
    """An older store in a folder that cannot be written, such as a backup, can still be read."""
    copy = sqlite3.connect("")
    db.backup(copy)
    _apply_migrations(copy)
    copy.execute("PRAGMA query_only = ON")
    return copy


def _apply_migrations(db: Database) -> None:
    # sqlite-utils imports pandas, which is half the time of a run that computes nothing.
    from store.migrations import migrate

    with writing(db):
        migrate(db)


def _migrate(db: Database, path: Path) -> None:
    with FileLock(f"{path}.lock"):
        version = _version(db, path)
        if 0 < version < SCHEMA_VERSION:
            stamp = f"{datetime.now(UTC):%Y%m%d-%H%M%S}"
            copy_database(db, path.parent / "backups" / f"schema-{version}-{stamp}.db")
        db.execute("PRAGMA journal_mode = WAL")
        _apply_migrations(db)
