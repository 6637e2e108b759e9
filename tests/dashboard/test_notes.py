"""Notes that two tabs work on."""

from sumcurve.reports.report import minutes

from sumcurve.home import Home
from sumcurve.library import notes, runs
from tests.support import run_now

VIEW = {"run": ["1"], "topic": ["flood"], "system": ["lead"]}


def pinned(db):
    notes.pin(db, run_now()[0], "topic", VIEW, "A title", "First")
    return notes.list_notes(db)[0]


def test_an_edit_outlives_the_deletion_of_its_note_and_its_run(towns, db):
    opened = pinned(db)
    notes.delete_note(db, opened.id)
    runs.delete(Home.current(), db, 1)
    assert "saved as a new one" in notes.edit(db, opened, "Second")
    (note,) = notes.list_notes(db)
    assert (note.text, note.title, notes.link(note)) == ("Second", "A title", VIEW)
    assert "A run that this view showed was deleted" in minutes(db)


def test_two_edits_of_one_note_are_both_kept(towns, db):
    opened = pinned(db)
    assert notes.edit(db, opened, "Mine") is None
    assert "both texts were kept" in notes.edit(db, opened, "Yours")
    assert [note.text for note in notes.list_notes(db)] == ["Mine\n\nYours"]


def test_the_minutes_say_when_a_run_has_changed_since_the_pin(towns, db, sumcurve, tmp_path):
    pinned(db)
    assert "has changed since" not in minutes(db) and "-then" not in minutes(db)
    (tmp_path / "s.jsonl").write_text('{"system": "terse", "topic": "flood", "summary": "Rain."}')
    sumcurve("import", 1, tmp_path / "s.jsonl")
    assert "has changed since" in minutes(db)
