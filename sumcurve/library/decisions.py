"""What a meeting decided, who did and why, with the figures as they were that day."""

from typing import Any

from store import decisions
from store.connection import Database
from store.decisions import Decision, delete_decision, list_decisions
from summarizers.errors import InputError

__all__ = ["Decision", "delete_decision", "list_decisions"]

CHOICES = {"ship": "Ship", "hold": "Hold", "more data": "Get more data"}
SCORECARD, CHANGES, VOTES = "scorecard", "changes", "votes"
"""The sections of a decision's figures. Only `CHANGES` may hold the text of a prompt."""


def decide(
    db: Database,
    run_id: int,
    choice: str,
    title: str,
    who: str,
    why: str,
    figures: dict[str, list[Any]],
) -> None:
    if choice not in CHOICES:
        raise InputError("Choose whether to ship, to hold, or to get more data.")
    if not who.strip() or not why.strip():
        raise InputError("Say who decided, and why. The minutes will be read without you.")
    decisions.add_decision(db, run_id, choice, title, who.strip(), why.strip(), figures)
