import json
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from store import migrations, tallies
from store.errors import StoreError
from store.notes import list_notes
from store.runs import get_run, list_runs
from sumcurve.dashboard.navigation import PAGES
from sumcurve.engine.execution import metric_query
from sumcurve.home import Home
from sumcurve.library import notes
from sumcurve.library.library import Library
from sumcurve.library.planning.prompts import keep_prompt
from sumcurve.library.results.study import Study
from sumcurve.library.runs import plan_of
from sumcurve.pages.query import Link
from sumcurve.pages.registry import view_of
from tests.pages import open_page, text
from tests.support import NEWS, ROOT, SUMCURVE, run_now, without_privilege

STORES = ROOT / "tests" / "data" / "stores"
RELEASED = sorted(STORES.iterdir())


@pytest.fixture(params=RELEASED, ids=lambda folder: folder.name)
def released(request, home):
    """A home as a release wrote it, with the exports that it gave then. Never regenerate one."""
    shutil.copytree(request.param / "home", home)
    return request.param


@pytest.fixture
def db_of_first_release(home):
    shutil.copytree(STORES / "schema-1" / "home", home)
    with Home(home).open() as db:
        yield db


@pytest.fixture
def db_with_notes(home):
    shutil.copytree(STORES / "schema-2-with-notes" / "home", home)
    with Home(home).open() as db:
        yield db


def as_released(today, released):
    """An export may gain fields in JSON, keys in TOML, and columns at its end in CSV."""
    if released.startswith("{"):
        fields = json.loads(released.splitlines()[0])
        rows = [json.loads(line) for line in today.splitlines()]
        kept = [{name: row[name] for name in fields} for row in rows]
        return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in kept)
    if released.startswith("system,"):
        return re.sub(r",(sample|0)$", "", today, flags=re.MULTILINE)
    return today.replace('field = "recall"\n', "")


def test_a_released_store_gives_the_same_exports(released, sumcurve, db):
    for expected in released.glob("run-*"):
        _, run, kind = expected.stem.split("-", 2)
        then, today = expected.read_text("utf-8"), sumcurve("export", run, "--format", kind).out
        assert as_released(today, then) == then
    assert "Finished, 27 of 27 summaries" in sumcurve("runs").out
    assert "towns" in sumcurve("corpus", "list").out
    assert not db.execute("PRAGMA foreign_key_check").fetchall()
    assert {plan_of(run).metrics["ROUGE-1"].main_statistic for run in list_runs(db)} == {"recall"}


def test_a_released_store_opens_on_every_page(released, sumcurve, db):
    for page in PAGES:
        assert text(open_page(page, run="1")).strip()
    report = sumcurve("export", 1, "--format", "html").out
    assert all(note.text in report for note in list_notes(db) if note.run_id == 1)


def test_the_first_releases_pin_still_shows_its_reasons(home, db_of_first_release):
    (note,) = list_notes(db_of_first_release)
    shown = text(open_page(note.page, **notes.link(note)))
    assert "After step 1" in shown and "key phrases and their confidence" in shown


def test_released_notes_open_the_views_that_they_pinned(db_with_notes):
    library = Library(Home.current(), db_with_notes)
    views = {
        note.text: view_of(library, Link(note.page, notes.link(note)))
        for note in list_notes(db_with_notes)
    }
    assert len(views) == 7 and not any(view.missing for view in views.values())
    overview = views["LexRank holds up under speech."].query
    assert (overview.metric, overview.statistic) == ("ROUGE-2", "f1")
    compared = views["The model against last week's Lead."].query
    assert (compared.side, compared.statistic) == (("2:v2", "1:lead"), "precision")
    assert {"2:lead", "1:lead"} <= set(views["Lead did not move."].query.side)
    assert views["Both keep the flood wall."].query.side == ("1:lead", "1:lexrank")
    assert views["ROUGE follows our ratings."].query.page_name == "votes"


def test_released_refusals_and_failures_are_counted(db_with_notes):
    def outcomes(run, system):
        counts = Study.load(db_with_notes, get_run(db_with_notes, run)).outcomes(db_with_notes)
        return {name: count for name, count in counts.loc[system].sum().items() if count}

    assert outcomes(1, "own") == {"answered": 6, "failed": 3}
    assert outcomes(2, "v2") == {"answered": 3, "refused": 3, "cut off": 3}


def test_a_released_run_that_was_cancelled_keeps_its_values_and_can_be_run_anew(
    db_with_notes, sumcurve, tmp_path
):
    before = sumcurve("export", 3, "--format", "values").rows
    result = sumcurve("resume", 3)
    assert "Start it anew" in result.err and "Cancelled, 4 of 12" in sumcurve("runs").out
    sumcurve("export", 3, "-o", tmp_path / "run.toml")
    assert "Finished, 12 of 12 summaries." in sumcurve("run", "--config", tmp_path / "run.toml").err
    assert sumcurve("export", 3, "--format", "values").rows == before
    anew = sumcurve("export", 4).rows
    assert all(row in anew for row in sumcurve("export", 3).rows)


@pytest.mark.parametrize("folder", ["schema-1", "schema-2"])
def test_released_models_still_work(folder, home, sumcurve):
    shutil.copytree(STORES / folder / "home", home)
    sumcurve("corpus", "add", "other", NEWS)
    systems = ["cpsum:background=news", "kp-centrality:extractor=phrases"]
    run, _ = run_now("other", systems=systems, noises=["shuffle=1"])
    assert (run.done, run.failed) == (16, 0)


def test_a_released_run_gains_metrics_imports_and_systems(released, sumcurve, tmp_path):
    run = 2 if released.name == "schema-2-with-notes" else 1
    before = sumcurve("export", run).rows
    (tmp_path / "x.csv").write_text("topic,summary\nflood,The river rose.\n")
    assert sumcurve("import", run, tmp_path / "x.csv", "--system", "x").code == 0
    assert sumcurve("score", run, "--rouge", "-n 1 -m", "--metric", "coverage").code == 0
    assert sumcurve("extend", run, "--system", "luhn").code == 0
    after = sumcurve("export", run).rows
    assert all(row in after for row in before)
    assert {row["system"] for row in after if row["metric"] == "ROUGE-L"} >= {"x", "luhn"}


def test_an_interrupted_run_of_schema_1_says_why_it_cannot_go_on(sumcurve, home, tmp_path):
    shutil.copytree(RELEASED[0] / "home", home)
    with closing(sqlite3.connect(Home(home).database)) as connection, connection:
        connection.execute("DELETE FROM run_cells WHERE topic = 2")
        connection.execute("UPDATE runs SET status = 'running', done = 18, revision = revision + 1")
    result = sumcurve("resume", 1)
    assert result.code == 1 and "cannot go on" in result.err and "export its config" in result.err
    assert "Interrupted, 18 of 27 summaries" in sumcurve("runs").out
    assert {row["topic"] for row in sumcurve("export", 1).rows} == {"flood", "library"}
    sumcurve("export", 1, "-o", tmp_path / "run.toml")
    # Its models were trained on its own topics, which is refused now.
    anew = sumcurve("run", "--config", tmp_path / "run.toml", "--system", "learned-coverage")
    assert "Finished, 9 of 9 summaries." in anew.err


def test_a_released_store_is_read_in_a_folder_that_cannot_be_written(released, home):
    subprocess.run(["chmod", "-R", "a-w", home], check=True)
    try:
        command = [*without_privilege(), *SUMCURVE, "export", "1"]
        printed = subprocess.run(command, capture_output=True, text=True).stdout
    finally:
        subprocess.run(["chmod", "-R", "u+w", home], check=True)
    expected = (released / "run-1-scores.txt").read_text(encoding="utf-8")
    assert as_released(printed, expected) == expected


def later_release(monkeypatch, change):
    def later(db):
        db.execute("ALTER TABLE runs ADD COLUMN colour TEXT")
        db.execute(change)
        db.execute("PRAGMA user_version = 99")

    monkeypatch.setattr(migrations, "STEPS", [*migrations.STEPS, later])
    monkeypatch.setattr("store.connection.SCHEMA_VERSION", 99)


def dump(path):
    with closing(sqlite3.connect(path)) as connection:
        return list(connection.iterdump())


def test_a_migration_takes_a_backup_first(towns, home, monkeypatch):
    run_now()
    before = dump(Home(home).database)
    later_release(monkeypatch, "UPDATE runs SET colour = 'red'")
    with Home(home).open() as db:
        assert db.execute("SELECT colour FROM runs").fetchall() == [("red",)]
    (backup,) = home.glob("backups/schema-*.db")
    assert dump(backup) == before


def test_a_failing_migration_changes_nothing(towns, home, monkeypatch):
    before = dump(Home(home).database)
    later_release(monkeypatch, "SELECT nonsense")
    with pytest.raises(sqlite3.OperationalError), Home(home).open():
        pass
    assert dump(Home(home).database) == before


def test_another_programs_database_is_left_alone(home):
    home.mkdir()
    with closing(sqlite3.connect(Home(home).database)) as connection:
        connection.execute("CREATE TABLE recipes (name)")
    with pytest.raises(StoreError, match="another program"), Home(home).open():
        pass
    assert len(dump(Home(home).database)) == 3


def test_kept_tallies_equal_fresh_ones(towns, db):
    run, _ = run_now(noises=["word-errors=0.2"], seeds=2)
    of_metrics = [metric_query(plan_of(run), name) for name in ("ROUGE-1", "ROUGE-2 restored")]
    queries = [*of_metrics, tallies.CELLS, tallies.ACHIEVED]
    kept = [tallies.get_tally(db, run.id, query, 3) for query in queries]
    assert db.execute("DELETE FROM tallies").rowcount
    for query, (keys, numbers) in zip(queries, kept, strict=True):
        fresh = tallies.get_tally(db, run.id, query, 3)
        assert keys and fresh.keys == keys and fresh.numbers[0].tobytes() == numbers[0].tobytes()


def test_a_backup_is_a_home_of_its_own(towns, sumcurve, tmp_path, monkeypatch):
    sumcurve("train", "cpsum", "news", NEWS)
    run_now()
    expected = sumcurve("export", 1)
    prompt = keep_prompt(Home.current(), "Be brief: {documents}")
    folder = sumcurve("backup").last_line
    assert (Home(Path(folder)).prompts / prompt.name).read_text() == prompt.read_text()
    assert "new or empty folder" in sumcurve("backup", folder).err
    monkeypatch.setenv("SUMCURVE_HOME", folder)
    assert sumcurve("export", 1) == expected and "news" in sumcurve("model", "list").out
    with Home.current().open() as db:
        assert len(list_runs(db)) == 1
