import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from store.errors import StoreError


def copy_database(db: sqlite3.Connection, target: Path) -> None:
    """A checked copy of one moment's state, taken while others write. It appears whole or not."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=target.parent) as scratch:
        staged = Path(scratch, target.name)
        with closing(sqlite3.connect(staged)) as copy:
            db.backup(copy)
            (verdict,) = copy.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            raise StoreError(f"The store is damaged, so no backup was made: {verdict}")
        staged.replace(target)
