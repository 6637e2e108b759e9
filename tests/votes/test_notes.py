"""Notes, decisions and the minutes."""

import pytest

from sumcurve.home import Home
from sumcurve.library import decisions, notes, runs
from sumcurve.library.voting.ballots import close_ballot
from sumcurve.pages import notes as page
from sumcurve.render.text import as_text
from summarizers.errors import InputError
from tests.endpoint import MODEL
from tests.votes.meeting import TOPICS, booth_for, library, run_calls, side, vote

VIEW = {"run": ["1"], "topic": ["call-1"], "side": ["1:calm"]}


def minutes(db):
    return as_text(page.minutes(library(db)))


@pytest.fixture
def note(calls, db):
    notes.pin(db, library(db).runs[1], "topic", VIEW, "A title", "First")
    return notes.list_notes(db)[0]


def test_an_edit_outlives_the_deletion_of_its_note_and_its_run(note, db):
    notes.delete_note(db, note.id)
    runs.delete(Home.current(), db, 1)
    assert "saved as a new one" in notes.edit(db, note, "Second")
    (kept,) = notes.list_notes(db)
    assert (kept.text, kept.title, notes.link(kept)) == ("Second", "A title", VIEW)
    assert "A run that this view showed was deleted" in minutes(db)


def test_two_edits_of_one_note_are_both_kept(note, db):
    assert notes.edit(db, note, "Mine") is None
    assert "both texts were kept" in notes.edit(db, note, "Yours")
    assert [each.text for each in notes.list_notes(db)] == ["Mine\n\nYours"]


def test_the_minutes_say_when_a_run_has_changed_since_the_pin(note, db, sumcurve, tmp_path):
    assert "Depot 1 shipped 21 crates" in minutes(db)
    assert "has changed since" not in minutes(db) and "-then" not in minutes(db)
    (tmp_path / "s.jsonl").write_text('{"system": "terse", "topic": "call-1", "summary": "Rain."}')
    sumcurve("import", 1, tmp_path / "s.jsonl")
    assert "has changed since" in minutes(db)


def test_a_decision_heads_the_minutes_and_keeps_its_figures(note, db, endpoint, tmp_path):
    for name, words in (("old", "briefly"), ("new", "boldly")):
        (tmp_path / f"{name}.txt").write_text(f"Summarize {words}.\n{{documents}}")
    run_calls([f"{name}=llm:model={MODEL}:prompt={name}.txt" for name in ("old", "new")])
    page.decide(library(db), side(db, "new", 2), side(db, "old", 2), "hold", "QA", "No gain.")
    ballot, booth = booth_for(db)
    for number in range(TOPICS):
        vote(booth, "one", number, "calm")
    close_ballot(db, ballot.id)
    page.decide(library(db), side(db, "calm"), side(db, "wild"), "ship", "Ops", "No zebras.")

    written = minutes(db)
    parts = [
        "Decision: Ship (calm against wild, in Week 1)", "No zebras.", "Decided by Ops", "ROUGE-1",
        "The room prefers calm", "Decision: Hold", "-Summarize briefly.\n+Summarize boldly.",
        "A title",
    ]  # fmt: skip
    found = [written.index(part) for part in parts]
    assert found == sorted(found) and found[0] == 0
    for run_id in (1, 2):
        runs.delete(Home.current(), db, run_id)
    assert minutes(db).partition("A title")[0] == written.partition("A title")[0]


def test_a_decision_needs_a_choice_a_name_and_a_reason(calls, db):
    for given in (("", "QA", "Why"), ("ship", " ", "Why"), ("ship", "QA", "")):
        with pytest.raises(InputError):
            page.decide(library(db), side(db, "calm"), side(db, "wild"), *given)
    assert decisions.list_decisions(db) == []
