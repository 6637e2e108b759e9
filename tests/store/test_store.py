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
from store.runs import list_runs
from sumcurve.dashboard.navigation import PAGES
from sumcurve.engine.execution import metric_query
from sumcurve.home import Home
from sumcurve.library.planning.prompts import keep_prompt
from sumcurve.library.runs import plan_of
from tests.pages import open_page, text
from tests.support import ROOT, SUMCURVE, run_now, without_privilege

RELEASED = sorted((ROOT / "tests" / "data" / "stores").iterdir())


@pytest.fixture(params=RELEASED, ids=lambda folder: folder.name)
def released(request, home):
    """A home as a release wrote it, with the exports that it gave then. Never regenerate one."""
    shutil.copytree(request.param / "home", home)
    return request.param


def as_released(today, released):
    """An export may gain fields in JSON, and columns at its end in CSV."""
    if released.startswith("{"):
        fields = json.loads(released.splitlines()[0])
        rows = [json.loads(line) for line in today.splitlines()]
        kept = [{name: row[name] for name in fields} for row in rows]
        return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in kept)
    if released.startswith("system,"):
        return re.sub(r",(sample|0)$", "", today, flags=re.MULTILINE)
    return today


def test_a_released_store_gives_the_same_exports(released, sumcurve):
    for expected in released.glob("run-*"):
        _, run, kind = expected.stem.split("-", 2)
        released_text, today = (
            expected.read_text("utf-8"),
            sumcurve("export", run, "--format", kind).out,
        )
        assert as_released(today, released_text) == released_text
    assert "Finished, 27 of 27 cells" in sumcurve("runs").out
    assert "towns" in sumcurve("corpus", "list").out


def test_a_released_store_opens_on_every_page(released, sumcurve, db):
    (note,) = list_notes(db)
    for page in PAGES:
        assert text(open_page(page, **note.view)).strip()
    shown = text(open_page("topic", **note.view))
    assert "After step 1" in shown and "key phrases and their confidence" in shown
    assert note.text in sumcurve("export", 1, "--format", "html").out


def test_released_models_still_work(released):
    systems = ["cpsum:background=news", "kp-centrality:extractor=phrases"]
    run, _ = run_now(systems=systems, noises=["shuffle=1"])
    assert (run.done, run.failed) == (12, 0)


def test_a_released_run_gains_metrics_imports_and_systems(released, sumcurve, tmp_path):
    before = sumcurve("export", 1).rows
    (tmp_path / "x.csv").write_text("topic,summary\nflood,The river rose.\n")
    assert sumcurve("import", 1, tmp_path / "x.csv", "--system", "x").code == 0
    assert sumcurve("score", 1, "--rouge", "-n 1 -m", "--metric", "unsupported").code == 0
    assert sumcurve("extend", 1, "--system", "luhn").code == 0
    after = sumcurve("export", 1).rows
    assert all(row in after for row in before)
    assert {row["system"] for row in after if row["metric"] == "ROUGE-L"} >= {"x", "luhn"}


def test_an_interrupted_run_of_schema_1_says_why_it_cannot_go_on(sumcurve, home, tmp_path):
    shutil.copytree(RELEASED[0] / "home", home)
    with closing(sqlite3.connect(Home(home).database)) as connection, connection:
        connection.execute("DELETE FROM run_cells WHERE topic = 2")
        connection.execute("UPDATE runs SET status = 'running', done = 18, revision = revision + 1")
    result = sumcurve("resume", 1)
    assert (
        result.code == 1 and "earlier sumcurve" in result.err and "export its config" in result.err
    )
    assert "Interrupted, 18 of 27 cells" in sumcurve("runs").out
    assert {row["topic"] for row in sumcurve("export", 1).rows} == {"flood", "library"}
    sumcurve("export", 1, "-o", tmp_path / "run.toml")
    assert "Finished, 27 of 27 cells." in sumcurve("run", "--config", tmp_path / "run.toml").err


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
    sumcurve("train", "cpsum", "news", "towns")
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
