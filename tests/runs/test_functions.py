"""Users' functions as systems that write, as metrics and as noises, and how they are keyed."""

import json
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from sumcurve.home import Home
from sumcurve.library.options import RunOptions
from sumcurve.library.planning.proposal import create_run, propose
from sumcurve.library.runs import execute, plan_of
from tests.support import InProcess, cell, finish, is_gone, run_now, spawn, wait_until

ALONE = {"noises": ["none"], "topics": 1}
FIRST = "def pick(documents, budget):\n    return [0]\n"
VERSIONED = FIRST + "pick.version = 1\n"


def test_written_text_is_split_and_kept_whole(towns, plugin, db):
    plugin("def write(documents, budget):\n    return 'Rain fell. Roads shut. Trains ran.'")
    run, _ = run_now(systems=["mine:write"], sentences=2, **ALONE)
    summary = cell(db, run, 0, "mine:write").summary
    assert (summary.sentences, summary.indices) == (
        ["Rain fell.", "Roads shut.", "Trains ran."],
        None,
    )
    run, _ = run_now(systems=["mine:write"], words=3, **ALONE)
    assert cell(db, run, 0, "mine:write").values["traits"]["scored_words"] == 3


def test_a_sweep_loads_its_module_once_for_planning_and_once_a_worker(towns, plugin, tmp_path):
    plugin("print(file=open('loads', 'a'))\ndef pick(documents, budget, n):\n    return [n]\n")
    assert run_now(systems=["mine:pick:n=0,1,2,3"])[1] == 24
    assert (tmp_path / "loads").read_text() == "\n\n"


def test_a_quoted_setting_arrives_as_text(towns, plugin, db):
    plugin("def say(documents, budget, a, b, c):\n    return repr((a, b, c))")
    run, _ = run_now(systems=['x=mine:say:a="12":b=12:c="8b:q4, ""new"""'], **ALONE)
    assert cell(db, run, 0, "x").summary.text == repr(("12", 12, '8b:q4, "new"'))


def test_denoise_is_always_the_filter(towns, plugin, db):
    plugin(
        "def n(documents, budget, denoise=0):\n    return f'{sum(map(len, documents))} {denoise}'"
    )
    run, _ = run_now(systems=["mine:n:denoise=true"], noises=["oversample=5"], topics=1)
    assert cell(db, run, 0, "mine:n:denoise=true", "oversample", 5).summary.text == "10 0"


ASYNC = """
import asyncio
loops = set()
async def write(documents, budget, id, fields):
    await asyncio.sleep(0)
    loops.add(asyncio.get_running_loop())
    return {"summary": f"{id} is in {fields['town']}.", "loops": len(loops)}
write.version = 1
"""


def test_a_function_may_be_async_and_its_topic_s_fields_are_in_its_key(plugin, sumcurve, db):
    plugin(ASYNC)
    for name, towns in {"old": ("Ayr", "Ely"), "new": ("Ayr", "Rye")}.items():
        rows = [f"{n},It rained.,{town}" for n, town in zip("ab", towns, strict=True)]
        Path("t.csv").write_text("\n".join(["id,document,town", *rows]))
        sumcurve("corpus", "add", name, "t.csv", "--no-references")
        run, computed = run_now(name, ["mine:write"], ["none"])
        texts = [cell(db, run, n, "mine:write").summary.sentences for n in (0, 1)]
        assert texts == [["a is in Ayr.", "loops: 1"], [f"b is in {towns[1]}.", "loops: 1"]]
    assert computed == 1


def test_what_a_function_returns_is_read_as_any_answer(towns, plugin, db):
    answers = ["' '", "[]", "iter([])", "'I cannot summarize this.'", """'{"a": '"""]
    answers.append("{'error': {'message': 'Overloaded.'}}")
    plugin(f"def say(documents, budget, n):\n    return [{', '.join(answers)}][n]")
    run, _ = run_now(systems=["mine:say:n=0,1,2,3,4,5"], **ALONE)
    *cells, failed = (cell(db, run, 0, f"mine:say:n={n}") for n in range(6))
    assert [each.summary.outcome for each in cells] == ["empty"] * 3 + ["refused", "malformed"]
    assert "Overloaded." in failed.error and run.failed == 1


def test_only_a_function_with_a_version_is_reused_in_another_run(towns, plugin):
    for code, computed in [(FIRST, [1, 1]), (VERSIONED, [1, 0]), (VERSIONED + "#", [1, 0])]:
        plugin(code)
        assert [run_now(systems=["mine:pick"], **ALONE)[1] for _ in range(2)] == computed


def test_code_that_is_saved_after_planning_stops_the_run_and_stores_nothing(towns, plugin, db):
    plugin(FIRST)
    run_id = create_run(
        db,
        propose(
            Home.current(), db, RunOptions(corpus="towns", systems=["mine:pick"], noises=["none"])
        ),
    )
    plugin(FIRST.replace("[0]", "[1]"))
    [fault] = execute(Home.current(), run_id, InProcess()).faults
    assert "mine:pick changed after the run began" in fault
    plugin(FIRST)
    assert run_now(systems=["mine:pick"], noises=["none"])[1] == 3


@pytest.mark.parametrize(
    ("files", "spec"),
    [
        ({"kit/__init__.py": "from . import part", "kit/part.py": None}, "kit:pick"),
        ({"mine.py": "import part", "part.py": None}, "mine:pick"),
        ({"mine.py": "from kit import part", "kit/part.py": None}, "mine:pick"),
    ],
)
def test_editing_a_lazily_imported_module_changes_the_result(
    towns, plugin, db, tmp_path, files, spec
):
    (tmp_path / "kit").mkdir()
    for answer in (0, 1):
        for name, line in files.items():
            lazy = f"def pick(documents, budget):\n    {line}\n    return [part.ANSWER]\n"
            lazy += "pick.version = 1"
            (tmp_path / name).write_text(lazy if line else f"ANSWER = {answer}")
        run, _ = run_now(systems=[spec], **ALONE)
        assert cell(db, run, 0, spec).summary.indices == [answer]


def test_editing_an_unrelated_file_changes_nothing(towns, plugin, tmp_path):
    plugin(VERSIONED)
    run_now(systems=["mine:pick"], **ALONE)
    (tmp_path / "notes.py").write_text("x = 1")
    assert run_now(systems=["mine:pick"], **ALONE)[1] == 0


def test_a_function_that_times_out_leaves_no_child_running(towns, plugin, tmp_path):
    plugin(
        "import subprocess, sys\n"
        "def pick(documents, budget):\n"
        "    child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)'])\n"
        "    print(child.pid, file=open('child', 'w'))\n"
        "    child.wait()\n"
    )
    assert run_now(systems=["mine:pick"], timeout=3, **ALONE)[0].failed == 1
    child = int((tmp_path / "child").read_text())
    wait_until(lambda: not psutil.pid_exists(child) or is_gone(psutil.Process(child)), 20)


def test_a_users_summarizers_and_store_modules_are_their_own(towns, plugin, tmp_path):
    (tmp_path / "store.py").write_text("SUMMARY = 'From my own store.'")
    (tmp_path / "summarizers.py").write_text(
        "import store\ndef write(documents, budget):\n    return store.SUMMARY"
    )
    result = finish(
        spawn("run", "towns", "--system", "summarizers:write", "--noise", "none", "--jobs", 1)
    )
    assert result.code == 0 and "failed" not in result.err
    assert "From my own store." in finish(spawn("export", 1, "--format", "summaries")).out
    script = [sys.executable, "-c", "import sumcurve; sumcurve.run"]
    assert "store.py hides" in subprocess.run(script, capture_output=True, text=True).stderr


METRICS = '''
def gap(summary, references, scale=1):
    """How much longer than the first reference."""
    print(file=open("calls", "a"))
    return scale * (len(summary.split()) - len(references[0].split()))
gap.higher_is_better, gap.version = False, 1

def growth(documents, noisy):
    return sum(map(len, noisy)) / sum(map(len, documents))

def fussy(summary):
    return "high" if "river" in summary.lower() else 1
'''


def values(sumcurve, metric, run=1):
    rows = sumcurve("export", run, "--format", "values").rows
    return [float(row["value"]) for row in rows if row["metric"] == metric]


def test_a_users_metric_gets_what_it_names(towns, plugin, sumcurve, db):
    plugin(METRICS)
    run, _ = run_now(systems=["lead"], metrics=["mine:growth", "mine:gap:scale=-2"], topics=1)
    assert values(sumcurve, "mine:growth") == [1, 2]
    words = [int(row["words"]) for row in sumcurve("export", 1).rows[::2]]
    reference = json.loads(db.execute('SELECT "references" FROM topics').fetchone()[0])[0]
    assert values(sumcurve, "mine:gap:scale=-2") == [
        -2 * (n - len(reference.split())) for n in words
    ]
    declared = plan_of(run).metrics["mine:gap:scale=-2"]
    assert not declared.higher_is_better and declared.about.startswith("How much longer")


def test_a_users_metric_sees_each_text_once_until_it_is_edited(towns, plugin, sumcurve, tmp_path):
    plugin(METRICS)
    grid = {"systems": ["optimal", "again=optimal"], "noises": ["none"], "metrics": ["mine:gap"]}
    run_now(**grid)
    run_now(**grid)
    assert (tmp_path / "calls").read_text() == "\n" * 3 and len(
        values(sumcurve, "mine:gap", 2)
    ) == 6
    plugin(METRICS.replace("scale=1", "scale=2"))
    assert "Give this one a name" in sumcurve("score", 1, "--metric", "mine:gap").err
    assert sumcurve("score", 1, "--metric", "twice=mine:gap").code == 0
    assert values(sumcurve, "twice") == [2 * value for value in values(sumcurve, "mine:gap")]


def test_a_value_that_fails_is_missing_and_never_zero(towns, plugin, sumcurve):
    plugin(METRICS)
    command = ["run", "towns", "--system", "lead", "--noise", "none", "--metric", "mine:fussy"]
    result = sumcurve(*command, "--fail-on-error")
    assert result.code == 3 and "returned 'high', not a finite number" in result.err
    assert values(sumcurve, "mine:fussy") == [1, 1] and len(sumcurve("export", 1).rows) == 6


NOISE = """
def spoil(documents, level, rng):
    first, *others = documents
    shouted = first[1].replace("the", "teh", 1).upper()
    return [[first[0], shouted, *[f"Buy cheap socks {rng.random()}."] * int(level)], *others]
spoil.version = 1
"""


def test_a_users_noise_is_seeded_traced_and_keyed(towns, plugin, sumcurve, db):
    plugin(NOISE)
    grid = {"systems": ["lead"], "noises": ["mine:spoil=1,2"], "seeds": 2, "topics": 1}
    run, _ = run_now(**grid)
    first, second = (cell(db, run, 0, "lead", "mine:spoil", 1, seed).input for seed in (0, 1))
    assert [sentence.origin for sentence in first.documents[0]] == ["kept", "edited", "injected"]
    assert first.texts != second.texts
    assert run_now(**grid)[1] == 0
    plugin(NOISE.replace("socks", "hats"))
    assert run_now(**grid)[1] == 4
    assert "its levels" in sumcurve("run", "towns", "--noise", "mine:spoil").err


@pytest.mark.parametrize(
    ("answer", "cause"), [("'text'", "a list of documents"), ("[[]]", "no text")]
)
def test_a_faulty_noise_fails_its_own_cells_only(towns, plugin, db, answer, cause):
    plugin(f"def spoil(documents, level, rng):\n    return {answer}")
    run, _ = run_now(noises=["mine:spoil=1"], topics=1)
    assert (run.done, run.failed) == (4, 2)
    assert cause in cell(db, run, 0, "lead", "mine:spoil", 1).error
