"""The tables of schema 3 for ballots, votes and decisions. Like notes, they outlive their runs."""

from sqlite_utils import Database

_TABLES = """
CREATE TABLE ballots (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT NOT NULL,
    a_run_id INTEGER REFERENCES runs ON DELETE SET NULL,
    a_system TEXT NOT NULL,
    a_name TEXT NOT NULL,
    b_run_id INTEGER REFERENCES runs ON DELETE SET NULL,
    b_system TEXT NOT NULL,
    b_name TEXT NOT NULL,
    noise TEXT NOT NULL,
    level REAL NOT NULL,
    judge TEXT NOT NULL,
    judge_key TEXT NOT NULL,
    token TEXT NOT NULL,
    salt TEXT NOT NULL,
    port INTEGER NOT NULL DEFAULT 0,
    created TEXT NOT NULL,
    closed TEXT
);
CREATE TABLE ballot_questions (
    ballot_id INTEGER NOT NULL REFERENCES ballots ON DELETE CASCADE,
    number INTEGER NOT NULL,
    a_topic TEXT NOT NULL,
    b_topic TEXT NOT NULL,
    seed INTEGER NOT NULL,
    a_sample INTEGER NOT NULL,
    b_sample INTEGER NOT NULL,
    PRIMARY KEY (ballot_id, number)
) WITHOUT ROWID;
CREATE TABLE votes (
    ballot_id INTEGER NOT NULL,
    question INTEGER NOT NULL,
    voter TEXT NOT NULL,
    choice TEXT NOT NULL,
    a_label TEXT NOT NULL,
    b_label TEXT NOT NULL,
    comment TEXT NOT NULL,
    created TEXT NOT NULL,
    PRIMARY KEY (ballot_id, question, voter),
    FOREIGN KEY (ballot_id, question) REFERENCES ballot_questions ON DELETE CASCADE
) WITHOUT ROWID;
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id INTEGER REFERENCES runs ON DELETE SET NULL,
    choice TEXT NOT NULL,
    title TEXT NOT NULL,
    who TEXT NOT NULL,
    why TEXT NOT NULL,
    figures TEXT NOT NULL,
    created TEXT NOT NULL
)
"""


def create_vote_tables(db: Database) -> None:
    for statement in _TABLES.split(";"):
        db.execute(statement)
