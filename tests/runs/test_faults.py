"""Real processes, killed and starved for real."""

import os
import random
import resource
import signal
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from store.runs import get_run, list_runs
from sumcurve.engine import status
from sumcurve.home import Home
from sumcurve.library import runs as control
from tests.support import (
    HELD,
    NEWS,
    SUMCURVE,
    TOWNS,
    Result,
    finish,
    is_gone,
    spawn,
    wait_until,
    without_privilege,
)

LONG_RUN = ["run", "towns", "--system", "random", "--system", "centroid", "--seeds"]


def state(db, run_id=1):
    return status.observed(Home.current(), db, get_run(db, run_id))


def done(db):
    return sum(run.done for run in list_runs(db))


def count(db, table):
    return db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def is_sound(db):
    intact = db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    return intact and not db.execute("PRAGMA foreign_key_check").fetchall()


@pytest.fixture
def held(towns, plugin, db, tmp_path):
    """A run that has finished 2 of its 6 cells."""
    plugin(HELD)
    (tmp_path / "hold").touch()
    command = ["run", "towns", "--system", "mine:pick", "--noise", "oversample=2", "--jobs", 1]
    # A shell's background job ignores Ctrl-C, and would pass that on.
    process = spawn(*command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    wait_until(lambda: done(db) == 2)
    yield process
    process.kill()
    finish(process)


def test_a_killed_run_is_interrupted_leaves_no_process_and_resumes(
    held, db, sumcurve, plugin, tmp_path
):
    def look(_):
        with Home.current().open() as own:
            return {state(own).status for _ in range(100)}

    assert state(db).status == "running"
    assert "running already" in sumcurve("resume", 1).err
    assert "Cancel it first" in sumcurve("delete", 1, "--yes").err
    children = psutil.Process(held.pid).children(recursive=True)
    held.kill()
    held.wait()
    assert "Interrupted, 2 of 6 summaries" in sumcurve("runs").out
    wait_until(lambda: all(map(is_gone, children)))
    with ThreadPoolExecutor(4) as pool:
        seen = set().union(*pool.map(look, range(4)))
    assert seen == {"interrupted"}, "observers must not take each other for a worker"
    plugin(HELD.replace("range(5)", "range(4)"))
    assert "mine:pick changed" in sumcurve("resume", 1).err
    plugin(HELD)
    (tmp_path / "hold").unlink()
    assert "Finished, 6 of 6 summaries." in sumcurve("resume", 1).err


@pytest.mark.parametrize("how", ["cancel", signal.SIGINT, signal.SIGTERM])
def test_cancelling_stops_in_the_middle_of_a_cell_and_keeps_the_rest(held, db, how):
    control.cancel(db, 1) if how == "cancel" else held.send_signal(how)
    result = finish(held)
    assert (
        result.code == 130 and "Cancelled, 2 of 6" in result.err and "Traceback" not in result.err
    )
    assert (state(db).status, state(db).done) == ("cancelled", 2)


def test_a_dead_pool_process_stops_the_run_with_a_message(held, db):
    (worker,) = [
        p for p in psutil.Process(held.pid).children() if "LokyProcess" in str(p.cmdline())
    ]
    worker.kill()
    assert "worker process died" in finish(held).err
    assert (state(db).status, state(db).done) == ("stopped", 2)


def test_repeated_kills_change_no_score(towns, db, sumcurve, tmp_path, monkeypatch):
    chance, command = random.Random(20), [*LONG_RUN, 50]
    for kill in range(3):
        before = done(db)
        process = spawn(*(["resume", 1] if kill else command), "--jobs", 1, start_new_session=True)
        # One kill lands while it looks for stored cells, and the others while it writes.
        wait_until(
            lambda: (
                list_runs(db)
                and get_run(db, 1).status == "running"
                and state(db).status == "running"
            )
        )
        if kill != 1:
            wait_until(lambda before=before: done(db) > before)
        time.sleep(chance.uniform(0, 0.05))
        os.killpg(process.pid, signal.SIGKILL)
        finish(process)
        assert state(db).status == "interrupted" and is_sound(db)
    assert 0 < done(db) < state(db).total
    assert sumcurve("resume", 1).code == 0 and is_sound(db)
    disturbed = sumcurve("export", 1)
    monkeypatch.setenv("SUMCURVE_HOME", str(tmp_path / "calm"))
    sumcurve("corpus", "add", "towns", TOWNS, "--words", 30)
    sumcurve(*command)
    assert sumcurve("export", 1) == disturbed


def test_two_runs_at_once_store_no_cell_twice_and_a_backup_is_whole(towns, db, sumcurve, tmp_path):
    processes = [spawn(*LONG_RUN, 20, "--jobs", 1) for _ in range(2)]
    wait_until(lambda: done(db))
    assert sumcurve("backup", tmp_path / "copy").code == 0
    assert [finish(process).code for process in processes] == [0, 0]
    assert (
        count(db, "summaries") == state(db).total
        and count(db, "run_summaries") == 2 * state(db).total
    )
    assert sumcurve("export", 1) == sumcurve("export", 2)
    with Home(tmp_path / "copy").open() as copy:
        assert is_sound(copy) and count(copy, "run_summaries") == done(copy) > 0


def test_a_full_disk_stops_the_run_and_loses_nothing(towns, sumcurve, home):
    sumcurve(*LONG_RUN, 1)
    earlier = sumcurve("export", 1)

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    result = finish(spawn(*LONG_RUN, 30, "--jobs", 1, preexec_fn=limit_files))
    assert result.code == 1 and "disk is full" in result.err and "Traceback" not in result.err
    result = finish(spawn("train", "cpsum", "big", "aclsum", preexec_fn=limit_files))
    assert result.code == 1 and "Traceback" not in result.err
    assert not list(home.glob("models/*"))
    assert sumcurve("export", 1) == earlier
    assert "No space left" in sumcurve("export", 1, "-o", "/dev/full").err
    assert sumcurve("resume", 2).code == 0


def test_a_read_only_folder_can_be_read_and_refuses_changes(towns, sumcurve, home):
    sumcurve(*LONG_RUN, 1)
    scores, before = sumcurve("export", 1).out, (home / "sumcurve.db").read_bytes()
    subprocess.run(["chmod", "-R", "a-w", home], check=True)

    def attempt(*arguments):
        command = [*without_privilege(), *SUMCURVE, *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, text=True)
        return Result(result.returncode, result.stdout, result.stderr)

    try:
        assert attempt("export", 1).out == scores
        refused = attempt(*LONG_RUN, 2)
        assert refused.code == 1 and "read-only" in refused.err and refused.err.count("\n") == 1
        assert "Permission denied" in attempt("train", "cpsum", "x", "towns").err
    finally:
        subprocess.run(["chmod", "-R", "u+w", home], check=True)
    assert (home / "sumcurve.db").read_bytes() == before


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"junk" * 999,
        lambda data: data[:9000],
        lambda d: d[:4096] + bytes(len(d) - 4096),
    ],
)
def test_a_damaged_store_is_named_and_left_alone(towns, sumcurve, home, damage):
    path = home / "sumcurve.db"
    path.write_bytes(damaged := damage(path.read_bytes()))
    for command in (["corpus", "list"], [*LONG_RUN, 1], ["backup"]):
        result = sumcurve(*command)
        assert result.code == 1 and "damaged" in result.err
    assert path.read_bytes() == damaged


def test_a_newer_schema_is_refused_and_left_alone(towns, sumcurve, home):
    with closing(sqlite3.connect(home / "sumcurve.db")) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = (home / "sumcurve.db").read_bytes()
    assert "newer sumcurve" in sumcurve(*LONG_RUN, 1).err
    assert (home / "sumcurve.db").read_bytes() == before


def test_a_damaged_model_is_named(towns, sumcurve, home):
    sumcurve("train", "cpsum", "news", NEWS)
    (home / "models" / "news" / "keys.npy").write_bytes(b"junk")
    result = sumcurve("run", "towns", "--system", "cpsum:background=news")
    assert result.code == 1 and "'news' is damaged: keys.npy" in result.err


def test_deleting_asks_first_and_damages_no_other_run(towns, sumcurve, db):
    sumcurve("train", "cpsum", "news", NEWS)
    for _ in range(2):
        sumcurve("run", "towns", "--system", "cpsum:background=news", "--noise", "ocr=0.1")
    kinds = ("scores", "summaries", "inputs", "latex")
    before = [sumcurve("export", 2, "--format", kind) for kind in kinds]
    for command in (["delete", "1"], ["corpus", "delete", "towns"], ["model", "delete", "news"]):
        refused = subprocess.run([*SUMCURVE, *command], input=b"n\n", capture_output=True)
        assert refused.returncode == 1 and b"Delete" in refused.stderr
        assert sumcurve(*command, "--yes").code == 0
    assert [sumcurve("export", 2, "--format", kind) for kind in kinds] == before
    assert "<svg" in sumcurve("export", 2, "--format", "html").out
    sumcurve("delete", 2, "--yes")
    assert not any(count(db, name) for name in ("summaries", "metric_values", "inputs", "topics"))
