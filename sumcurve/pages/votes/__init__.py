"""Votes: what do people prefer, and which metric agrees with them?"""

from sumcurve.library.library import Library
from sumcurve.library.ratings import rating_names
from sumcurve.pages.selection import choose_run, scope_of
from sumcurve.pages.view import Choices, View
from sumcurve.pages.votes.agreement import agreement_blocks
from sumcurve.pages.votes.ballots import ballot_blocks, ballots_of, choose_ballot
from sumcurve.pages.votes.query import AGREEMENT, BALLOTS, Query

__all__ = ["Query", "build"]


def build(library: Library, query: Query) -> View[Query]:
    choices = Choices(query)
    if not library.runs and (left := ballots_of(library, None)):
        choices.settle(run=None, part=None)
        return choices.view("Votes", ballot_blocks(library, choose_ballot(library, choices, left)))
    study = choose_run(library, choices)
    ballots = ballots_of(library, study.run.id)
    has_only_ratings = rating_names(study.plan) and not (ballots or query.side or query.ballot)
    default = AGREEMENT if query.against or has_only_ratings else BALLOTS
    parts = {BALLOTS: "Ballots", AGREEMENT: "Agreement with ratings"}
    if choices.one("part", parts, default) == AGREEMENT:
        title, blocks = f"Agreement in {study.run.name}", agreement_blocks(library, choices, study)
        return choices.view(title, blocks, scope_of([study]), [study.run.id])
    ballot = choose_ballot(library, choices, ballots)
    names = [ballot.a.name, ballot.b.name] if ballot and ballot.closed else []
    title = f"The vote between {' and '.join(names)}" if names else f"Votes in {study.run.name}"
    blocks = ballot_blocks(library, ballot)
    return choices.view(title, blocks, scope_of([study], names), [study.run.id])
