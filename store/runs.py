import json
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from store.connection import Database, insert, now, rows, writing
from store.corpora import drop_unneeded_corpora
from store.errors import StoreError
from store.filling import drop_unlinked
from store.records import Run


def add_run(
    db: Database, name: str, corpus_id: int, settings: dict[str, Any], total: int, status: str
) -> int:
    row = {"name": name, "corpus_id": corpus_id, "settings": json.dumps(settings), "total": total}
    with writing(db):
        return insert(db, "runs", row | {"status": status, "created": now(), "updated": now()})


def keep_variants(db: Database, run_id: int, corpus_ids: Iterable[int]) -> None:
    """Their text then stays as long as the run does."""
    with writing(db):
        sql = "INSERT OR IGNORE INTO run_variants VALUES (?, ?)"
        db.executemany(sql, [(run_id, corpus_id) for corpus_id in corpus_ids])


def list_runs(db: Database) -> list[Run]:
    """Newest first."""
    return list(map(_run, rows(db, "SELECT * FROM runs ORDER BY id DESC")))


def get_run(db: Database, run_id: int) -> Run:
    for row in rows(db, "SELECT * FROM runs WHERE id = ?", run_id):
        return _run(row)
    raise StoreError(f"There is no run {run_id}; it may have been deleted.")


def has_had_runs(db: Database) -> bool:
    return bool(db.execute("SELECT 1 FROM sqlite_sequence WHERE name = 'runs'").fetchone())


def set_status(
    db: Database, run_id: int, status: str, message: str = "", only_from: Collection[str] = ()
) -> None:
    with writing(db):
        if not only_from or get_run(db, run_id).status in only_from:
            db.execute(
                "UPDATE runs SET status = ?, message = ?, updated = ? WHERE id = ?",
                [status, message, now(), run_id],
            )


def set_settings(
    db: Database, run_id: int, settings: dict[str, Any], total: int, keeps_tallies: bool = False
) -> None:
    with writing(db):
        db.execute(
            "UPDATE runs SET settings = ?, total = ?, revision = revision + ? WHERE id = ?",
            [json.dumps(settings), total, not keeps_tallies, run_id],
        )


def rename_run(db: Database, run_id: int, name: str) -> None:
    with writing(db):
        db.execute("UPDATE runs SET name = ? WHERE id = ?", [name, run_id])


def set_imported(db: Database, run_id: int, systems: Sequence[str]) -> None:
    with writing(db):
        db.execute("UPDATE runs SET imported = ? WHERE id = ?", [json.dumps(systems), run_id])


def set_origin(db: Database, run_id: int, bundle: str, created: str) -> None:
    with writing(db):
        db.execute(
            "UPDATE runs SET bundle = ?, created = ? WHERE id = ?", [bundle, created, run_id]
        )


def set_baseline(db: Database, run_id: int, is_baseline: bool) -> None:
    with writing(db):
        db.execute("UPDATE runs SET is_baseline = ? WHERE id = ?", [is_baseline, run_id])


def delete_run(db: Database, run_id: int) -> None:
    """What another run shows stays, and so do the notes' words."""
    with writing(db):
        db.execute("DELETE FROM runs WHERE id = ?", [run_id])
        drop_unlinked(db)
        drop_unneeded_corpora(db)


def _run(row: dict[str, Any]) -> Run:
    row["is_baseline"] = bool(row["is_baseline"])
    return Run(**row | {name: json.loads(row[name]) for name in ("settings", "imported")})
