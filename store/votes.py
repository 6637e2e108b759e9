"""Ballots between two sides, their questions, and the votes of people and judges."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from store.connection import Database, insert, now, rows, writing


class BallotSide(NamedTuple):
    run_id: int | None
    """None once its summaries are deleted, or if a bundle lacked them."""
    system: str
    name: str
    """What pages called it when the ballot was opened."""


@dataclass(frozen=True)
class Ballot:
    id: int
    uid: str
    """The same in every home that a bundle takes it to."""
    a: BallotSide
    b: BallotSide
    noise: str
    level: float
    judge: str
    """A judge's spec. Empty where people vote."""
    judge_key: str
    """A digest of all that decides the judge's votes. Empty if they came in a bundle."""
    token: str
    """The unguessable part of the voters' link."""
    salt: str
    """Decides the order in which each voter sees the summaries. It never leaves the store."""
    port: int
    """Where it was last served, so that its link outlasts a restart."""
    created: str
    closed: str | None


class Question(NamedTuple):
    """One pair of summaries. Two runs may have different ids for one topic."""

    a_topic: str
    b_topic: str
    seed: int = 0
    a_sample: int = 0
    b_sample: int = 0


class Vote(NamedTuple):
    question: int
    """Its number on the ballot, from 0."""
    voter: str
    choice: str
    a_label: str = ""
    b_label: str = ""
    comment: str = ""
    created: str = ""


def add_ballot(
    db: Database,
    a: BallotSide,
    b: BallotSide,
    noise: str,
    level: float,
    *,
    judge: str = "",
    judge_key: str = "",
    uid: str | None = None,
    created: str | None = None,
    closed: str | None = None,
) -> Ballot:
    row = {
        "uid": uid or secrets.token_hex(16),
        **{f"a_{name}": value for name, value in a._asdict().items()},
        **{f"b_{name}": value for name, value in b._asdict().items()},
        "noise": noise,
        "level": level,
        "judge": judge,
        "judge_key": judge_key,
        "token": secrets.token_urlsafe(16),
        "salt": secrets.token_hex(16),
        "created": created or now(),
        "closed": closed,
    }
    with writing(db):
        return _ballots(db, "id = ?", insert(db, "ballots", row))[0]


def list_ballots(db: Database) -> list[Ballot]:
    """Oldest first."""
    return _ballots(db, "1")


def find_ballot(db: Database, ballot_id: int) -> Ballot | None:
    return next(iter(_ballots(db, "id = ?", ballot_id)), None)


def close_ballot(db: Database, ballot_id: int) -> None:
    sql = "UPDATE ballots SET closed = ? WHERE id = ? AND closed IS NULL"
    with writing(db):
        db.execute(sql, [now(), ballot_id])


def delete_ballot(db: Database, ballot_id: int) -> None:
    with writing(db):
        db.execute("DELETE FROM ballots WHERE id = ?", [ballot_id])


def set_port(db: Database, ballot_id: int, port: int) -> None:
    with writing(db):
        db.execute("UPDATE ballots SET port = ? WHERE id = ?", [port, ballot_id])


def set_runs(db: Database, ballot_id: int, a_run_id: int | None, b_run_id: int | None) -> None:
    sql = "UPDATE ballots SET a_run_id = ?, b_run_id = ? WHERE id = ?"
    with writing(db):
        db.execute(sql, [a_run_id, b_run_id, ballot_id])


def detach_system(db: Database, run_id: int, system: str) -> None:
    """Its votes stay, but never count for another system that takes its name."""
    with writing(db):
        for side in "ab":
            db.execute(
                f"UPDATE ballots SET {side}_run_id = NULL"
                f" WHERE {side}_run_id = ? AND {side}_system = ?",
                [run_id, system],
            )


def add_questions(db: Database, ballot_id: int, questions: Iterable[Question]) -> range:
    """Returns their numbers."""
    with writing(db):
        sql = "SELECT ifnull(max(number) + 1, 0) FROM ballot_questions WHERE ballot_id = ?"
        (first,) = db.execute(sql, [ballot_id]).fetchone()
        added = [(ballot_id, number, *each) for number, each in enumerate(questions, first)]
        db.executemany("INSERT INTO ballot_questions VALUES (?, ?, ?, ?, ?, ?, ?)", added)
    return range(first, first + len(added))


def list_questions(db: Database, ballot_id: int) -> list[Question]:
    """In the order of their numbers."""
    columns = ", ".join(Question._fields)
    sql = f"SELECT {columns} FROM ballot_questions WHERE ballot_id = ? ORDER BY number"
    return list(map(Question._make, db.execute(sql, [ballot_id])))


def save_vote(db: Database, ballot_id: int, vote: Vote) -> None:
    """It replaces the same voter's earlier vote on the question."""
    dated = vote._replace(created=vote.created or now())
    sql = "INSERT OR REPLACE INTO votes VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
    with writing(db):
        db.execute(sql, [ballot_id, *dated])


def list_votes(db: Database, ballot_id: int, voter: str | None = None) -> list[Vote]:
    sql = f"""
        SELECT {", ".join(Vote._fields)} FROM votes
        WHERE ballot_id = ? AND voter = ifnull(?, voter) ORDER BY question, voter
    """
    return list(map(Vote._make, db.execute(sql, [ballot_id, voter])))


def count_votes(db: Database, ballot_id: int) -> dict[str, int]:
    """By voter."""
    sql = "SELECT voter, count(*) FROM votes WHERE ballot_id = ? GROUP BY voter"
    return dict(db.execute(sql, [ballot_id]))


def closed_revision(db: Database) -> tuple[Any, ...]:
    """It changes whenever a closed ballot does, or the set of them."""
    sql = """
        SELECT id, a_run_id, b_run_id, (SELECT count(*) FROM votes WHERE ballot_id = id)
        FROM ballots WHERE closed IS NOT NULL ORDER BY id
    """
    return tuple(db.execute(sql))


def _ballots(db: Database, where: str, *values: object) -> list[Ballot]:
    def side(row: dict[str, Any], letter: str) -> BallotSide:
        return BallotSide._make(row.pop(f"{letter}_{name}") for name in BallotSide._fields)

    ballots = []
    for row in rows(db, f"SELECT * FROM ballots WHERE {where} ORDER BY id", *values):
        a, b = side(row, "a"), side(row, "b")
        ballots.append(Ballot(a=a, b=b, **row))
    return ballots
