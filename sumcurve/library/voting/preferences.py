"""What closed ballots say. The tally of an open one is in nothing that this module returns."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from store import votes
from store.connection import Database
from store.records import Run
from store.votes import Ballot, BallotSide, Question, Vote
from store.votes import closed_revision as version
from sumcurve.library.voting.ballots import Choice

__all__ = ["version"]

PEOPLE = "people"
SideKey = tuple[int | None, str]
"""A run's id and one of its systems."""
VOTE_COLUMNS = (
    "ballot", "by", "voter", "a_run", "a", "b_run", "b", "noise", "level", "seed", "topic",
    "a_sample", "b_sample", "choice", "a_label", "b_label", "comment", "created",
)  # fmt: skip
_POINTS: dict[str, int] = {Choice.A: 1, Choice.B: -1, Choice.TIE: 0, Choice.BOTH_BAD: 0}
_SWAPPED: dict[str, str] = {Choice.A: Choice.B, Choice.B: Choice.A}


@dataclass(frozen=True)
class Poll:
    """All the votes of people, or of one judge, between two sides in one condition."""

    a: BallotSide
    b: BallotSide
    by: str
    noise: str
    level: float
    ballots: list[Ballot]
    votes: list[tuple[Question, Vote]]
    """With A and B as in this poll, whichever way round each ballot has them."""

    @cached_property
    def by_topic(self) -> dict[str, list[Vote]]:
        """By A's id for the topic."""
        grouped = defaultdict(list)
        for question, vote in self.votes:
            grouped[question.a_topic].append(vote)
        return dict(grouped)

    @cached_property
    def winners(self) -> dict[str, int]:
        """For each topic, 1 if A has more votes than B, -1 if it has fewer, and otherwise 0."""
        margins = {
            topic: sum(_POINTS[vote.choice] for vote in given)
            for topic, given in self.by_topic.items()
        }
        return {topic: (margin > 0) - (margin < 0) for topic, margin in margins.items()}

    @property
    def has_both_runs(self) -> bool:
        return self.a.run_id is not None and self.b.run_id is not None

    @property
    def voters(self) -> int:
        return len({vote.voter for _, vote in self.votes})


def polls(db: Database, a: SideKey, b: SideKey) -> list[Poll]:
    """People's come first."""
    grouped = defaultdict(list)
    for ballot in ballots_between(db, a, b):
        if ballot.closed:
            grouped[ballot.judge, ballot.noise, ballot.level].append(ballot)
    return [_poll(db, grouped[key], a) for key in sorted(grouped, key=lambda key: key[0])]


def poll_of(db: Database, ballot: Ballot) -> Poll:
    """The poll of which a closed ballot is a part. One that has lost a side stands alone."""
    if ballot.a.run_id is None or ballot.b.run_id is None:
        return _poll(db, [ballot], ballot.a[:2])
    found = polls(db, (ballot.a.run_id, ballot.a.system), (ballot.b.run_id, ballot.b.system))
    return next(poll for poll in found if ballot.id in [each.id for each in poll.ballots])


def preferences(db: Database, a: SideKey, b: SideKey) -> pd.DataFrame:
    return winners_frame(polls(db, a, b))


def winners_frame(found: list[Poll]) -> pd.DataFrame:
    """`Poll.winners`, with a row for each `by`, noise and level, and a column for each topic."""
    found = [poll for poll in found if poll.votes]
    keys = [(poll.by, poll.noise, poll.level) for poll in found]
    index = pd.MultiIndex.from_tuples(keys, names=["by", "noise", "level"])
    return pd.DataFrame([poll.winners for poll in found], index, dtype=float)


def ballots_between(db: Database, a: SideKey, b: SideKey) -> list[Ballot]:
    return [each for each in votes.list_ballots(db) if {each.a[:2], each.b[:2]} == {a, b}]


def closed_ballots(db: Database, run_id: int) -> list[Ballot]:
    found = votes.list_ballots(db)
    return [each for each in found if each.closed and run_id in (each.a.run_id, each.b.run_id)]


def vote_rows(db: Database, run: Run) -> Iterator[tuple[Any, ...]]:
    """Each vote on one of the run's systems, as `VOTE_COLUMNS`. Voters are numbered from 1."""
    for ballot in closed_ballots(db, run.id):
        questions = votes.list_questions(db, ballot.id)
        level = int(ballot.level) if ballot.level.is_integer() else ballot.level
        for vote in anonymous_votes(db, ballot):
            question = questions[vote.question]
            yield (
                ballot.id, ballot.judge or PEOPLE, vote.voter,
                ballot.a.run_id, ballot.a.system, ballot.b.run_id, ballot.b.system,
                ballot.noise, level, question.seed, question.a_topic,
                question.a_sample, question.b_sample,
                vote.choice, vote.a_label, vote.b_label, vote.comment, vote.created,
            )  # fmt: skip


def anonymous_votes(db: Database, ballot: Ballot) -> list[Vote]:
    """With a number in place of each voter's cookie."""
    given = votes.list_votes(db, ballot.id)
    voters = sorted({vote.voter for vote in given}, key=lambda voter: (len(voter), voter))
    numbers = {voter: str(number) for number, voter in enumerate(voters, 1)}
    return [vote._replace(voter=numbers[vote.voter]) for vote in given]


def swapped(question: Question) -> Question:
    a_topic, b_topic, seed, a_sample, b_sample = question
    return Question(b_topic, a_topic, seed, b_sample, a_sample)


def _poll(db: Database, ballots: list[Ballot], a: SideKey) -> Poll:
    given = []
    for ballot in ballots:
        questions = votes.list_questions(db, ballot.id)
        for vote in votes.list_votes(db, ballot.id):
            question = questions[vote.question]
            is_in_order = ballot.a[:2] == a
            given.append(
                (question, vote) if is_in_order else (swapped(question), swapped_vote(vote))
            )
    last = ballots[-1]
    sides = (last.a, last.b) if last.a[:2] == a else (last.b, last.a)
    return Poll(*sides, last.judge or PEOPLE, last.noise, last.level, ballots, given)


def swapped_vote(vote: Vote) -> Vote:
    choice = _SWAPPED.get(vote.choice, vote.choice)
    return vote._replace(choice=choice, a_label=vote.b_label, b_label=vote.a_label)
