"""Blind votes, from the booth to the page and the exports."""

import json
import re

import pytest
from scipy import stats

from store.votes import list_questions
from sumcurve.analysis.compare import tested_preferences as with_tests
from sumcurve.analysis.preferences import win_interval
from sumcurve.home import Home
from sumcurve.library import runs
from sumcurve.library.voting import ballots
from sumcurve.library.voting.ballots import BlindVote, Booth, close_ballot, list_ballots
from sumcurve.library.voting.pairs import Pairs
from sumcurve.library.voting.preferences import preferences
from sumcurve.pages import votes
from sumcurve.render.text import as_text
from summarizers.errors import InputError
from tests.votes.meeting import CLEAN, MARK, TOPICS, booth_for, library, run_calls, vote

CALM, WILD = (1, "calm"), (1, "wild")
COMPARE = ["compare", 1, "--system", "calm", "--against", "wild", "--format", "json"]


def page(db, **query):
    return " ".join(as_text(votes.build(library(db), votes.Query(**query)).blocks).split())


def test_a_topic_goes_to_the_side_with_more_votes(calls, db, sumcurve):
    ballot, booth = booth_for(db)
    given = [["calm", "calm", "wild"], ["calm", "wild", "tie"], ["both bad", "tie", "wild"]]
    given += [["calm", "calm", "calm"]] * 5
    for number, winners in enumerate(given):
        for voter, winner in enumerate(winners):
            label = "Invented" if winner == "calm" else ""
            vote(booth, f"voter {voter}", number, winner, label, "=Hay? <i>No</i>" * (number == 0))
    close_ballot(db, ballot.id)

    topics = [question.a_topic for question in list_questions(db, ballot.id)]
    frame = preferences(db, CALM, WILD)
    assert frame.loc["people", "none", 0.0][topics].tolist() == [1, 0, -1, 1, 1, 1, 1, 1]
    assert preferences(db, WILD, CALM).equals(-frame)
    (row,) = json.loads(sumcurve(*COMPARE).out)["preferences"]
    exact = stats.binomtest(6, 7)
    assert (row["by"], row["wins"], row["ties"], row["losses"]) == ("people", 6, 1, 1)
    assert row["p"] == pytest.approx(exact.pvalue)
    assert win_interval(with_tests(frame)[0].gap) == pytest.approx(exact.proportion_ci())

    said = page(db)
    assert "cannot tell which the room prefers: calm won 6 of 8 topics, wild won 1" in said
    assert "calm won 6 of the 7 topics with a winner (95% interval 42% to 100%, p = .125)" in said
    assert "Labelled “invented” 0 18" in said and "ROUGE-1 F1 6 1 0" in said
    split = said.partition("split the room")[2].partition("The other topics")[0]
    assert [topic for topic in topics if topic in split] == topics[:2]
    rows = sumcurve("export", 1, "--format", "votes").rows
    assert len(rows) == 24 and {row["voter"] for row in rows} == {"1", "2", "3"}
    assert {(row["a"], row["choice"], row["a_label"]) for row in rows if row["b_label"]} == {
        ("calm", "a", "")
    }
    assert not any(row["comment"].startswith("=") for row in rows), "no spreadsheet's formula"


def test_the_tally_is_hidden_until_the_ballot_is_closed(calls, db, sumcurve):
    ballot, booth = booth_for(db)
    for number in range(TOPICS):
        vote(booth, "one", number, "calm")
    assert "stay hidden" in page(db) and not re.search("won|calm|wild", page(db))
    assert json.loads(sumcurve(*COMPARE).out)["preferences"] == []
    assert sumcurve("export", 1, "--format", "votes").rows == []
    close_ballot(db, ballot.id)
    assert "The room prefers calm: it won 8 of 8 topics, wild won 0." in page(db)
    with pytest.raises(InputError, match="closed"):
        booth.cast("late", 0, BlindVote("tie"))


def test_the_order_is_random_for_each_voter_and_outlasts_a_restart(calls, db):
    ballot, booth = booth_for(db)
    sheets = [(f"voter {n}", number) for n in range(25) for number in range(TOPICS)]
    orders = [MARK in booth.sheet(*sheet).summaries[0] for sheet in sheets]
    assert 55 < sum(orders) < 145, "a fair coin is outside this once in a billion times"
    again = Booth(Home.current(), ballot)
    assert orders == [MARK in again.sheet(*sheet).summaries[0] for sheet in sheets]


def test_topics_are_drawn_at_random(calls, db):
    draws = {tuple(list_questions(db, booth_for(db, size=3)[0].id)) for _ in range(8)}
    assert len(draws) > 1 and all(len(set(draw)) == 3 for draw in draws)
    assert len(booth_for(db, size=100)[1]) == TOPICS
    with pytest.raises(InputError, match="from 1 to 100"):
        booth_for(db, size=101)


def test_votes_are_bounded_and_a_second_one_replaces_the_first(calls, db, monkeypatch):
    ballot, booth = booth_for(db)
    monkeypatch.setattr(ballots, "MAX_VOTERS", 2)
    booth.cast("one", 0, BlindVote("first"))
    booth.cast("two", 0, BlindVote("first"))
    booth.cast("one", 0, second := BlindVote("second", ("rude", "missed"), "Hm."))
    assert booth.sheet("one", 0).vote == second
    booth.cast("two", 0, BlindVote("tie", comment="No\x1b[2J\x00 more"))
    assert booth.sheet("two", 0).vote.comment == "No [2J more"
    for voter, number, wrong, cause in [
        ("three", 0, BlindVote("tie"), "full"),
        ("one", 1, BlindVote("a"), "Choose"),
        ("one", TOPICS, BlindVote("tie"), "Choose"),
        ("one", 1, BlindVote("tie", ("x" * 41, "")), "A label may have 40"),
        ("one", 1, BlindVote("tie", comment="x" * 501), "A comment may have 500"),
    ]:
        with pytest.raises(InputError, match=cause):
            booth.cast(voter, number, wrong)
    assert ballots.turnout(db, ballot) == (2, 0, 2)


def test_votes_outlive_their_runs_and_travel_in_a_backup(calls, db, sumcurve, tmp_path):
    run_calls(name="Week 2")
    ballot, booth = booth_for(db, b_run=2)
    vote(booth, "one", 0, "calm")
    close_ballot(db, ballot.id)
    sumcurve("backup", tmp_path / "copy")
    with Home(tmp_path / "copy").open() as copy:
        assert list_ballots(copy) == list_ballots(db)
        assert preferences(copy, CALM, (2, "wild")).sum().sum() == 1
    for run_id in (2, 1):
        runs.delete(Home.current(), db, run_id)
        assert "calm (Week 1) won 1 of 1 topic, wild (Week 2) won 0" in page(db)


def test_a_system_that_takes_a_removed_ones_name_does_not_inherit_its_votes(calls, db, sumcurve):
    ballot, booth = booth_for(db)
    vote(booth, "one", 0, "wild")
    close_ballot(db, ballot.id)
    assert sumcurve("remove", 1, "--system", "wild", "--yes").code == 0
    assert sumcurve("extend", 1, "--system", "wild=lead").code == 0
    assert preferences(db, CALM, WILD).empty
    assert "wild won 1" in page(db)


def test_a_voter_reads_a_call_turn_by_turn(sumcurve, tmp_path, db):
    call = "Agent: Hello. How can I help?\nCaller: My bill is wrong.\nAgent: I will mend it."
    (tmp_path / "a.jsonl").write_text(json.dumps({"transcript": call, "summary": "A bill."}))
    sumcurve("corpus", "add", "talk", tmp_path / "a.jsonl")
    sumcurve("run", "talk", "--system", "calm=lead", "--system", "wild=kl", "--noise", "none")
    ballot, _ = booth_for(db, size=1)
    pairs = Pairs(db, ballot.a, ballot.b, CLEAN)
    assert pairs.read(*pairs.questions(("1", "1"))).source == [call]
