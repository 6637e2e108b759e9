"""Adding a bundle's ballots, decisions and notes to its run, each only once."""

from store import decisions, notes, votes
from store.connection import Database
from store.corpora import topic_names
from store.records import Run
from store.votes import BallotSide, Question, Vote
from sumcurve.engine.plan import plan_of
from sumcurve.library.bundles import records
from sumcurve.library.notes import NOT_BUNDLED, with_run_ids


def add_once(db: Database, run: Run, record: records.MeetingRecord) -> bool:
    """Whether it was new. Raises ValueError for one that does not fit the run."""
    match record:
        case records.BallotRecord():
            return _add_ballot(db, run, record)
        case records.DecisionRecord():
            return _add_decision(db, run, record)
        case records.NoteRecord():
            return _add_note(db, run, record)


def _add_ballot(db: Database, run: Run, record: records.BallotRecord) -> bool:
    _check_ballot(db, run, record)
    a, b = (
        BallotSide(run.id if side.is_here else None, side.system, side.name)
        for side in (record.a, record.b)
    )
    same = [ballot for ballot in votes.list_ballots(db) if ballot.uid == record.uid]
    if any(run.id in (ballot.a.run_id, ballot.b.run_id) for ballot in same):
        return False
    # A vote between two runs is whole again once both runs' bundles are loaded.
    for ballot in same:
        if _awaits(db, ballot, record):
            votes.set_runs(db, ballot.id, a.run_id or ballot.a.run_id, b.run_id or ballot.b.run_id)
            return True
    own = record.model_dump(include={"judge", "uid", "created", "closed"})
    ballot = votes.add_ballot(db, a, b, record.noise, record.level, **own)
    votes.add_questions(db, ballot.id, _questions(record))
    for vote in record.votes:
        votes.save_vote(db, ballot.id, Vote(**vote.model_dump()))
    return True


def _awaits(db: Database, ballot: votes.Ballot, record: records.BallotRecord) -> bool:
    """Whether the stored ballot is this one, and lacks the sides that the bundle brings."""
    sides = (ballot.a, record.a), (ballot.b, record.b)
    return (
        all(held[:2] == (None, new.system) for held, new in sides if new.is_here)
        and (ballot.noise, ballot.level) == (record.noise, record.level)
        and votes.list_questions(db, ballot.id) == _questions(record)
    )


def _questions(record: records.BallotRecord) -> list[Question]:
    return [Question(**question.model_dump()) for question in record.questions]


def _check_ballot(db: Database, run: Run, record: records.BallotRecord) -> None:
    plan, topics = plan_of(run), set(topic_names(db, run.corpus_id))
    systems = {*(each.spec for each in plan.systems), *run.imported}
    sides = [
        (record.a, {question.a_topic for question in record.questions}),
        (record.b, {question.b_topic for question in record.questions}),
    ]
    is_in_run = [side.system in systems and own <= topics for side, own in sides if side.is_here]
    is_planned = any(each[:2] == (record.noise, record.level) for each in plan.conditions)
    if not (is_in_run and all(is_in_run) and is_planned):
        raise ValueError("a ballot is not about its run")
    if any(vote.question >= len(record.questions) for vote in record.votes):
        raise ValueError("a vote is not on its ballot")


def _add_decision(db: Database, run: Run, record: records.DecisionRecord) -> bool:
    own = record.model_dump(exclude={"kind", "figures"})
    held = (vars(each) for each in decisions.list_decisions(db) if each.run_id == run.id)
    if any(own.items() <= each.items() for each in held):
        return False
    decisions.add_decision(db, run.id, figures=record.figures, **own)
    return True


def _add_note(db: Database, run: Run, record: records.NoteRecord) -> bool:
    view = with_run_ids(record.view, lambda n: run.id if n == records.THIS_RUN else NOT_BUNDLED)
    own = record.model_copy(update={"view": view}).model_dump(exclude={"kind"})
    held = (vars(each) for each in notes.list_notes(db) if each.run_id == run.id)
    if any(own.items() <= each.items() for each in held):
        return False
    notes.add_note(db, run.id, **own)
    return True
