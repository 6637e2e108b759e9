"""A blind vote of people: opening a ballot, and all that a voter may see and do."""

import hmac
import random
import re
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from store import votes
from store.connection import Database, writing
from store.votes import (
    Ballot,
    BallotSide,
    Question,
    Vote,
    close_ballot,
    delete_ballot,
    find_ballot,
    list_ballots,
)
from sumcurve.home import Home
from sumcurve.library.voting.pairs import Level, Pairs, TopicIds
from summarizers.errors import InputError

__all__ = [
    "Ballot", "BallotSide", "Question", "Vote",
    "close_ballot", "delete_ballot", "find_ballot", "list_ballots",
]  # fmt: skip

MAX_TOPICS, MAX_VOTERS = 100, 200
MAX_LABEL_LENGTH, MAX_COMMENT_LENGTH = 40, 500
LABELS = ("invented", "missed", "garbled", "too long")
NO_SUMMARY = "(No summary: the answer was empty, refused or unreadable.)"
HOST = "host"
"""The voter at the dashboard's own screen."""
# A voter's words reach the host's terminal, which would obey these.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Choice(StrEnum):
    """A vote as it is stored."""

    A = "a"
    B = "b"
    TIE = "tie"
    BOTH_BAD = "both bad"


BLIND_CHOICES = {
    "first": "Summary 1 is better",
    "second": "Summary 2 is better",
    "tie": "A tie",
    "both bad": "Both are bad",
}
"""A vote as a voter gives it, with the words on the ballot."""


class BlindVote(NamedTuple):
    choice: str = ""
    """One of `BLIND_CHOICES`, or empty before the voter has chosen."""
    labels: tuple[str, str] = ("", "")
    """What is wrong with the first summary, and with the second."""
    comment: str = ""


class Sheet(NamedTuple):
    """One question as one voter sees it. Nothing in it tells the sides apart."""

    source: list[str]
    summaries: tuple[str, str]
    vote: BlindVote


class BallotClosed(InputError):
    def __init__(self) -> None:
        super().__init__("This ballot is closed.")


def open_ballot(
    db: Database,
    a: BallotSide,
    b: BallotSide,
    level: Level,
    topics: Sequence[TopicIds],
    size: int,
) -> Ballot:
    """Draws `size` of the topics at random, or all if there are fewer."""
    if (a.run_id, a.system) == (b.run_id, b.system):
        raise InputError("A ballot needs two different systems.")
    if not 1 <= size <= MAX_TOPICS:
        raise InputError(f"A ballot has from 1 to {MAX_TOPICS} topics.")
    pairs, drawn = Pairs(db, a, b, level), []
    for topic in random.sample(topics, len(topics)):
        if questions := pairs.questions(topic):
            drawn.append(random.choice(questions))
        if len(drawn) == size:
            break
    if not drawn:
        raise InputError(f"{a.name} and {b.name} have no topic that both have answered there.")
    with writing(db):
        ballot = votes.add_ballot(db, a, b, *level)
        votes.add_questions(db, ballot.id, drawn)
    return ballot


def takes_votes(ballot: Ballot | None) -> bool:
    """Until it is closed, or its summaries are deleted."""
    if ballot is None or ballot.closed:
        return False
    return ballot.a.run_id is not None and ballot.b.run_id is not None


class Turnout(NamedTuple):
    """All that is known of an open ballot."""

    voters: int
    finished: int
    votes: int


def turnout(db: Database, ballot: Ballot) -> Turnout:
    questions = len(votes.list_questions(db, ballot.id))
    counts = list(votes.count_votes(db, ballot.id).values())
    return Turnout(len(counts), counts.count(questions), sum(counts))


class Booth:
    """One open ballot, and nothing else of the store. Threads may share it."""

    def __init__(self, home: Home, ballot: Ballot) -> None:
        if not takes_votes(ballot):
            raise BallotClosed
        self._home, self._ballot = home, ballot
        self.token, self.port = ballot.token, ballot.port
        with home.open() as db:
            pairs = Pairs(db, ballot.a, ballot.b, (ballot.noise, ballot.level))
            self._pairs = list(map(pairs.read, votes.list_questions(db, ballot.id)))

    def __len__(self) -> int:
        return len(self._pairs)

    def is_open(self) -> bool:
        with self._home.open() as db:
            return takes_votes(votes.find_ballot(db, self._ballot.id))

    def keep_port(self, port: int) -> None:
        with self._home.open() as db:
            votes.set_port(db, self._ballot.id, port)

    def next_question(self, voter: str) -> int | None:
        """The first on which the voter has not voted."""
        given = self._votes_of(voter)
        return next((number for number in range(len(self)) if number not in given), None)

    def sheet(self, voter: str, number: int) -> Sheet:
        pair, first = self._pairs[number], self._first(voter, number)
        vote = BlindVote()
        if given := self._votes_of(voter).get(number):
            choices = {choice: blind for blind, choice in _choices(first).items()}
            labels = _ordered(first, given.a_label, given.b_label)
            vote = BlindVote(choices[Choice(given.choice)], labels, given.comment)
        return Sheet(pair.source, _ordered(first, pair.a, pair.b), vote)

    def cast(self, voter: str, number: int, vote: BlindVote) -> None:
        """A second vote on a question replaces the first."""
        if vote.choice not in BLIND_CHOICES or not 0 <= number < len(self):
            raise InputError("Choose a summary, a tie, or that both are bad.")
        first = self._first(voter, number)
        labels = [_bounded(text.lower(), MAX_LABEL_LENGTH, "A label") for text in vote.labels]
        comment = _bounded(vote.comment, MAX_COMMENT_LENGTH, "A comment")
        choice = _choices(first)[vote.choice]
        stored = Vote(number, voter, choice, *_ordered(first, *labels), comment)
        with self._home.open() as db, writing(db):
            self._require_open(db)
            voters = votes.count_votes(db, self._ballot.id)
            if voter not in voters and len(voters) >= MAX_VOTERS:
                raise InputError(f"This ballot is full: it takes {MAX_VOTERS} voters.")
            votes.save_vote(db, self._ballot.id, stored)

    def _votes_of(self, voter: str) -> dict[int, Vote]:
        with self._home.open() as db:
            self._require_open(db)
            return {vote.question: vote for vote in votes.list_votes(db, self._ballot.id, voter)}

    def _require_open(self, db: Database) -> None:
        if not takes_votes(votes.find_ballot(db, self._ballot.id)):
            raise BallotClosed

    def _first(self, voter: str, number: int) -> Choice:
        """The side that is shown first: random, but the same after a reload or a restart."""
        coin = hmac.digest(self._ballot.salt.encode(), f"{voter} {number}".encode(), "sha256")
        return Choice.A if coin[0] % 2 else Choice.B


def _choices(first: Choice) -> dict[str, Choice]:
    second = Choice.B if first == Choice.A else Choice.A
    return {"first": first, "second": second, "tie": Choice.TIE, "both bad": Choice.BOTH_BAD}


def _ordered(first: Choice, one: str, other: str) -> tuple[str, str]:
    """From A's and B's to the first and the second, or back."""
    return (one, other) if first == Choice.A else (other, one)


def _bounded(text: str, most: int, what: str) -> str:
    text = " ".join(_CONTROLS.sub(" ", text).split())
    if len(text) > most:
        raise InputError(f"{what} may have {most} characters, and this one has {len(text):,}.")
    return text
