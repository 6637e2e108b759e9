"""Corpora, runs, notes, and cells that hold a summary together with its ROUGE scores."""

from sqlite_utils import Database

_FIRST_SCHEMA = """
CREATE TABLE corpora (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT UNIQUE,
    hash TEXT NOT NULL,
    languages TEXT NOT NULL,
    topics INTEGER NOT NULL,
    documents INTEGER NOT NULL,
    sentences INTEGER NOT NULL,
    "references" INTEGER NOT NULL,
    words INTEGER NOT NULL,
    credit TEXT NOT NULL,
    created TEXT NOT NULL
);
CREATE TABLE topics (
    corpus_id INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    hash TEXT NOT NULL,
    language TEXT NOT NULL,
    "references" TEXT NOT NULL,
    documents TEXT NOT NULL,
    PRIMARY KEY (corpus_id, position)
);
CREATE UNIQUE INDEX topics_by_name ON topics (corpus_id, name, position);
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    corpus_id INTEGER NOT NULL REFERENCES corpora,
    settings TEXT NOT NULL,
    imported TEXT NOT NULL DEFAULT '[]',
    status TEXT NOT NULL,
    message TEXT NOT NULL DEFAULT '',
    total INTEGER NOT NULL,
    done INTEGER NOT NULL DEFAULT 0,
    failed INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL DEFAULT 0,
    created TEXT NOT NULL,
    updated TEXT NOT NULL
);
CREATE TABLE inputs (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    achieved TEXT NOT NULL,
    body BLOB NOT NULL
);
CREATE TABLE run_inputs (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    topic INTEGER NOT NULL,
    noise TEXT NOT NULL,
    level REAL NOT NULL,
    seed INTEGER NOT NULL,
    input_id INTEGER NOT NULL REFERENCES inputs,
    PRIMARY KEY (run_id, topic, noise, level, seed)
) WITHOUT ROWID;
CREATE INDEX run_inputs_by_input ON run_inputs (input_id);
CREATE TABLE cells (
    id INTEGER PRIMARY KEY,
    key TEXT UNIQUE,
    error TEXT,
    seconds REAL,
    words INTEGER,
    scored_words INTEGER,
    copy_share REAL,
    injected_share REAL,
    is_short INTEGER,
    has_repeat INTEGER,
    is_lead INTEGER,
    warnings TEXT NOT NULL,
    summary TEXT NOT NULL,
    detail BLOB
);
CREATE TABLE scores (
    cell_id INTEGER NOT NULL REFERENCES cells ON DELETE CASCADE,
    restored INTEGER NOT NULL,
    metric TEXT NOT NULL,
    recall REAL NOT NULL,
    precision REAL NOT NULL,
    f1 REAL NOT NULL,
    PRIMARY KEY (cell_id, restored, metric)
) WITHOUT ROWID;
CREATE TABLE run_cells (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    topic INTEGER NOT NULL,
    system TEXT NOT NULL,
    noise TEXT NOT NULL,
    level REAL NOT NULL,
    seed INTEGER NOT NULL,
    cell_id INTEGER NOT NULL REFERENCES cells,
    PRIMARY KEY (run_id, topic, system, noise, level, seed)
) WITHOUT ROWID;
CREATE INDEX run_cells_by_cell ON run_cells (cell_id);
CREATE TABLE tallies (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    name TEXT NOT NULL,
    "column" INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    keys TEXT NOT NULL,
    numbers BLOB NOT NULL,
    PRIMARY KEY (run_id, name, "column")
);
CREATE TABLE notes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id INTEGER REFERENCES runs ON DELETE SET NULL,
    page TEXT NOT NULL,
    view TEXT NOT NULL,
    title TEXT NOT NULL,
    text TEXT NOT NULL,
    created TEXT NOT NULL
)
"""


def m001_first_schema(db: Database) -> None:
    for statement in _FIRST_SCHEMA.split(";"):
        db.execute(statement)
    db.execute("PRAGMA application_id = 0x73756D63")
    db.execute("PRAGMA user_version = 1")
