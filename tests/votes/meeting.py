"""A run whose summaries say which system wrote them, so that a test can vote on purpose."""

import json

from sumcurve.analysis.preferences import open_ballot
from sumcurve.analysis.sides import Side
from sumcurve.home import Home
from sumcurve.library.library import Library
from sumcurve.library.voting.ballots import BlindVote, Booth
from tests.support import run_now

TOPICS = 8
CLEAN = ("none", 0.0)
MARK = "Zebras"
"""Only `wild` writes it."""
SYSTEMS = f"""
def calm(documents, budget):
    return documents[0][0]

def wild(documents, budget):
    return "{MARK} ate 987 tonnes of hay <3 & oats."
"""


def write_calls(folder):
    rows = [
        {
            "id": f"call-{n}",
            "document": f"Depot {n} shipped {n + 20} crates on Monday. The driver was late.",
            "reference": f"Depot {n} shipped {n + 20} crates.",
        }
        for n in range(TOPICS)
    ]
    (folder / "calls.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (folder / "mine.py").write_text(SYSTEMS)


def run_calls(systems=("calm=mine:calm", "wild=mine:wild"), noises=("none",), **settings):
    return run_now("calls", systems, noises, **settings)[0]


def library(db):
    return Library(Home.current(), db)


def side(db, system, run_id=1):
    return Side(library(db).study(run_id), system)


def booth_for(db, a="calm", b="wild", size=TOPICS, b_run=1):
    ballot = open_ballot(db, side(db, a), side(db, b, b_run), CLEAN, size)
    return ballot, Booth(Home.current(), ballot)


def vote(booth, voter, number, winner, wild_label="", comment=""):
    """`winner` is calm, wild, tie or both bad."""
    is_wild_first = MARK in booth.sheet(voter, number).summaries[0]
    wild, calm = ("first", "second") if is_wild_first else ("second", "first")
    labels = (wild_label, "") if is_wild_first else ("", wild_label)
    choice = {"calm": calm, "wild": wild}.get(winner, winner)
    booth.cast(voter, number, BlindVote(choice, labels, comment))
