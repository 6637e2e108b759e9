"""Whole answers with their outcomes, samples, facts, votes, and plans and links in today's form."""

import json

from sqlite_utils import Database

from store.migrations.links import upgrade_link
from store.migrations.old_runs import outcome_of, upgraded_plan
from store.migrations.vote_tables import create_vote_tables

# SQLite cannot change a primary key, so three tables are made anew. In `summaries`, the figures
# stand before the texts, so that a tally need not read past them.
_CHANGES = """
CREATE TABLE new_summaries (
    id INTEGER PRIMARY KEY,
    key TEXT UNIQUE,
    outcome TEXT NOT NULL,
    seconds REAL,
    input_tokens INTEGER,
    output_tokens INTEGER,
    cost REAL,
    error TEXT,
    warnings TEXT NOT NULL,
    text TEXT NOT NULL,
    answer TEXT,
    detail BLOB
);
INSERT INTO new_summaries (id, key, outcome, seconds, error, warnings, text, detail)
    SELECT id, key, outcome_of(text, error, warnings), seconds, error, warnings, text, detail
    FROM summaries;
CREATE TABLE new_run_summaries (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    topic INTEGER NOT NULL,
    system TEXT NOT NULL,
    noise TEXT NOT NULL,
    level REAL NOT NULL,
    seed INTEGER NOT NULL,
    sample INTEGER NOT NULL,
    summary_id INTEGER NOT NULL REFERENCES summaries,
    PRIMARY KEY (run_id, topic, system, noise, level, seed, sample)
) WITHOUT ROWID;
INSERT INTO new_run_summaries
    SELECT run_id, topic, system, noise, level, seed, 0, summary_id FROM run_summaries;
CREATE TABLE new_run_values (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    scorer TEXT NOT NULL,
    topic INTEGER NOT NULL,
    system TEXT NOT NULL,
    noise TEXT NOT NULL,
    level REAL NOT NULL,
    seed INTEGER NOT NULL,
    sample INTEGER NOT NULL,
    values_id INTEGER NOT NULL REFERENCES metric_values,
    PRIMARY KEY (run_id, scorer, topic, system, noise, level, seed, sample)
) WITHOUT ROWID;
INSERT INTO new_run_values
    SELECT run_id, scorer, topic, system, noise, level, seed, 0, values_id FROM run_values;
DROP TABLE run_values;
DROP TABLE run_summaries;
DROP TABLE summaries;
ALTER TABLE new_summaries RENAME TO summaries;
ALTER TABLE new_run_summaries RENAME TO run_summaries;
ALTER TABLE new_run_values RENAME TO run_values;
CREATE INDEX run_summaries_by_summary ON run_summaries (summary_id);
CREATE INDEX run_values_by_values ON run_values (values_id);
ALTER TABLE topic_facts RENAME TO topic_infos;
ALTER TABLE topic_infos ADD COLUMN facts TEXT NOT NULL DEFAULT '[]';
ALTER TABLE corpora ADD COLUMN facts INTEGER NOT NULL DEFAULT 0;
ALTER TABLE answers ADD COLUMN cost REAL;
UPDATE tallies SET name = ':scored ' || substr(name, 11) WHERE name GLOB ':answered *'
"""


def m003_answers_samples_and_votes(db: Database) -> None:
    db.conn.create_function(
        "outcome_of", 3, lambda text, error, warnings: outcome_of(text, error, json.loads(warnings))
    )
    for statement in _CHANGES.split(";"):
        db.execute(statement)
    create_vote_tables(db)
    for run_id, settings in db.execute("SELECT id, settings FROM runs").fetchall():
        plan = upgraded_plan(json.loads(settings), scope=f"run {run_id}")
        db.execute("UPDATE runs SET settings = ? WHERE id = ?", [json.dumps(plan), run_id])
    _upgrade_notes(db)
    db.execute("PRAGMA user_version = 3")


def _upgrade_notes(db: Database) -> None:
    systems = {
        str(run_id): [
            *(each["spec"] for each in json.loads(plan)["systems"]),
            *json.loads(imported),
        ]
        for run_id, plan, imported in db.execute("SELECT id, settings, imported FROM runs")
    }
    for note_id, page, view in db.execute("SELECT id, page, view FROM notes").fetchall():
        page, view = upgrade_link(page, json.loads(view), systems)
        sql = "UPDATE notes SET page = ?, view = ? WHERE id = ?"
        db.execute(sql, [page, json.dumps(view), note_id])
