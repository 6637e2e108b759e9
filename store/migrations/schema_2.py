"""Summaries and metrics' values become stages of their own, and models' answers are kept."""

import json
from collections.abc import Iterator

from sqlite_utils import Database

from store.records import hashes_and_length

_NEW_TABLES = """
CREATE TABLE topic_facts (
    corpus_id INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
    position INTEGER NOT NULL,
    documents_hash TEXT NOT NULL,
    references_hash TEXT NOT NULL,
    words INTEGER NOT NULL,
    fields TEXT NOT NULL,
    PRIMARY KEY (corpus_id, position)
) WITHOUT ROWID;
ALTER TABLE runs ADD COLUMN is_baseline INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN bundle TEXT NOT NULL DEFAULT '';
CREATE TABLE run_variants (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    corpus_id INTEGER NOT NULL REFERENCES corpora,
    PRIMARY KEY (run_id, corpus_id)
) WITHOUT ROWID;
CREATE TABLE summaries (
    id INTEGER PRIMARY KEY,
    key TEXT UNIQUE,
    error TEXT,
    seconds REAL,
    warnings TEXT NOT NULL,
    text TEXT NOT NULL,
    detail BLOB
);
CREATE TABLE run_summaries (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    topic INTEGER NOT NULL,
    system TEXT NOT NULL,
    noise TEXT NOT NULL,
    level REAL NOT NULL,
    seed INTEGER NOT NULL,
    summary_id INTEGER NOT NULL REFERENCES summaries,
    PRIMARY KEY (run_id, topic, system, noise, level, seed)
) WITHOUT ROWID;
CREATE INDEX run_summaries_by_summary ON run_summaries (summary_id);
CREATE TABLE metric_values (
    id INTEGER PRIMARY KEY,
    key TEXT UNIQUE,
    error TEXT,
    numbers TEXT NOT NULL,
    detail BLOB
);
CREATE TABLE run_values (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    scorer TEXT NOT NULL,
    topic INTEGER NOT NULL,
    system TEXT NOT NULL,
    noise TEXT NOT NULL,
    level REAL NOT NULL,
    seed INTEGER NOT NULL,
    values_id INTEGER NOT NULL REFERENCES metric_values,
    PRIMARY KEY (run_id, scorer, topic, system, noise, level, seed)
) WITHOUT ROWID;
CREATE INDEX run_values_by_values ON run_values (values_id);
CREATE TABLE answers (
    key TEXT NOT NULL,
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    calls INTEGER NOT NULL,
    input_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (key, run_id)
);
CREATE INDEX answers_by_run ON answers (run_id)
"""
# A cell's key lacked the libraries' versions, so it cannot vouch for reuse, and is dropped.
# Cell N becomes summary N, with its ROUGE scores in row 2N and its traits in row 2N + 1.
_MOVES = """
INSERT INTO summaries SELECT id, NULL, error, seconds, warnings, summary, detail FROM cells;
INSERT INTO run_summaries SELECT * FROM run_cells;
INSERT INTO metric_values (id, numbers) SELECT 2 * id + 1, json_array(
    words, scored_words, copy_share, injected_share, is_short, has_repeat, is_lead
) FROM cells WHERE error IS NULL;
INSERT INTO run_values
    SELECT run_id, scorer, topic, system, noise, level, seed, 2 * cell_id + step
    FROM run_cells JOIN cells ON cells.id = cell_id,
        (SELECT 'rouge' AS scorer, 0 AS step UNION ALL SELECT 'traits', 1)
    WHERE error IS NULL;
UPDATE tallies SET name = 'traits', "column" = "column" - 3 WHERE name = 'cells' AND "column" >= 3;
UPDATE tallies SET name = ':' || name WHERE name IN ('cells', 'achieved', 'remarks');
DROP TABLE scores;
DROP TABLE run_cells;
DROP TABLE cells
"""


def m002_three_stages(db: Database) -> None:
    for statement in _NEW_TABLES.split(";"):
        db.execute(statement)
    topics = db.execute('SELECT corpus_id, position, documents, "references" FROM topics')
    db.conn.executemany(
        "INSERT INTO topic_facts VALUES (?, ?, ?, ?, ?, '{}')",
        ((corpus, position, *hashes_and_length(*texts)) for corpus, position, *texts in topics),
    )
    for run_id, settings in db.execute("SELECT id, settings FROM runs").fetchall():
        db.conn.executemany(
            "INSERT OR IGNORE INTO metric_values (id, numbers) VALUES (?, ?)",
            _rouge_rows(db, run_id, json.loads(settings)["metrics"]),
        )
    for statement in _MOVES.split(";"):
        db.execute(statement)
    db.execute("PRAGMA user_version = 2")


def _rouge_rows(db: Database, run_id: int, metrics: list[str]) -> Iterator[tuple[int, str]]:
    """Each metric's three scores, and then the restored ones where there are any."""
    for (cell,) in db.conn.execute("SELECT cell_id FROM run_cells WHERE run_id = ?", [run_id]):
        scores = db.conn.execute(
            "SELECT restored, metric, recall, precision, f1 FROM scores WHERE cell_id = ?", [cell]
        )
        ordered = sorted(scores, key=lambda row: (row[0], metrics.index(row[1])))
        if ordered:
            yield 2 * cell, json.dumps([number for row in ordered for number in row[2:]])
