import json
import re

import pytest

from sumcurve.analysis.compare import compare
from sumcurve.analysis.sides import Side
from sumcurve.engine.status import find_run
from sumcurve.home import Home
from sumcurve.library.results.study import Study
from tests.support import ROOT, cell, run_now

LAST = "def pick(documents, budget):\n    return reversed(range(sum(map(len, documents))))\n"
LAST += "pick.version = 1\n"


def summaries(sumcurve, run=1):
    return list(map(json.loads, sumcurve("export", run, "--format", "summaries").out.splitlines()))


def write_lines(path, lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def test_the_documented_example_runs(towns, plugin, sumcurve):
    manual = (ROOT / "docs/guides/own-systems.md").read_text()
    plugin(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1])
    spec = "mine:longest:at_most=12"
    result = sumcurve("run", "towns", "--system", spec, "--sentences", 1, "--noise", "none")
    assert result.code == 0
    assert [len(line["summary"].split()) for line in summaries(sumcurve)] == [12, 12, 12]


def test_a_setting_may_have_the_name_of_a_built_in_one(towns, plugin):
    plugin("def pick(documents, budget, pairs):\n    return [0]\n")
    run, _ = run_now(systems=["mine:pick:pairs=all"], noises=["none"])
    assert (run.status, run.done, run.failed) == ("finished", 3, 0)


def test_an_entry_point_is_a_system(towns, plugin, sumcurve, tmp_path, monkeypatch):
    plugin(LAST)
    (package := tmp_path / "mine-1.0.dist-info").mkdir()
    (package / "METADATA").write_text("Metadata-Version: 2.1\nName: mine\nVersion: 1.0\n")
    (package / "entry_points.txt").write_text("[sumcurve.systems]\nlast = mine:pick\n")
    monkeypatch.syspath_prepend(tmp_path)
    run_now(systems=["last"], noises=["none"], sentences=1)
    assert summaries(sumcurve)[0]["summary"].startswith("Trains to the coast")


def test_an_edited_function_is_run_anew(towns, plugin):
    plugin(LAST)
    assert [run_now(systems=["mine:pick"])[1] for _ in range(2)] == [6, 0]
    plugin(LAST.replace("reversed", "list"))
    assert run_now(systems=["mine:pick"])[1] == 6


def test_dedupe_hides_copies_from_a_users_function(towns, plugin, db):
    plugin(
        "def pick(documents, budget):\n    assert sum(map(len, documents)) == 10\n    return [0]"
    )
    assert run_now(systems=["mine:pick:dedupe=true", "mine:pick"])[0].failed == 3


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("raise KeyError('lost')", "KeyError: 'lost'"),
        ("time.sleep(600)", "no answer within 2 seconds"),
        ("os._exit(3)", "ended without an answer"),
        ("sys.exit('bye')", "SystemExit: bye"),
        ("input()", "EOFError"),
        ("return None", "not text or a list of sentence indices"),
        ("return [0.5]", "not text or a list of sentence indices"),
        ("return [-1]", "not that of a sentence"),
        ("return itertools.count()", "not that of a sentence"),
        ("return [1, 1]", "same index twice"),
    ],
)
def test_a_faulty_function_fails_its_own_cells_only(towns, plugin, db, fault, message):
    plugin(
        "import itertools, os, sys, time\n"
        "def pick(documents, budget):\n"
        "    print('chatter')\n"
        f"    if 'library' in documents[0][0]: {fault}\n"
        "    return [0]\n"
    )
    run, _ = run_now(systems=["mine:pick", "lead"], noises=["none"], timeout=2)
    assert (run.status, run.done, run.failed) == ("finished", 6, 1)
    assert message in cell(db, run, 1, "mine:pick").error


def test_exported_summaries_import_with_the_same_scores(towns, sumcurve, tmp_path):
    run_now(systems=["lexrank"], seeds=2)
    file = write_lines(tmp_path / "out.jsonl", summaries(sumcurve))
    for _ in range(2):
        result = sumcurve("import", 1, file, "--system", "theirs")
        assert result[:2] == (0, "theirs: 9 summaries scored.\n") and "Warning" not in result.err
    rows = [list(row.values())[1:] for row in sumcurve("export", 1).rows]
    assert rows[:18] == rows[18:]


def test_summaries_of_a_variant_with_capitals_import(towns, sumcurve, tmp_path):
    run_now(systems=["lead"], noises=["none"], variants=["ASR=towns"])
    file = write_lines(tmp_path / "out.jsonl", summaries(sumcurve))
    assert sumcurve("import", 1, file, "--system", "x")[:2] == (0, "x: 6 summaries scored.\n")


def test_gaps_are_reported(towns, sumcurve, tmp_path):
    run_now(topics=2)
    lines = [{"topic": topic, "summary": "It rained."} for topic in ("flood", "comet")]
    result = sumcurve("import", 1, write_lines(tmp_path / "x.jsonl", lines), "--system", "x")
    assert "missing 3: 1 at Original, 2 at Oversampling 2×" in result.err
    assert "left out 1" in result.err
    lines = [line | {"system": name} for line, name in zip(lines, "yz", strict=True)]
    assert "z: left out 1" in sumcurve("import", 1, write_lines(tmp_path / "y.jsonl", lines)).err


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ({"topic": "fire"}, "no topic 'fire'"),
        ({"topic": "flood"}, "a second summary"),
        ({"noise": "oversample", "level": 7}, "no oversample=7"),
        ({"system": "lead"}, "has its own 'lead'"),
        ({"system": "earlier"}, "another summary for this input"),
    ],
)
def test_an_import_is_all_or_nothing(towns, sumcurve, db, tmp_path, second, cause):
    run_now()
    line = {"system": "x", "topic": "comet", "summary": "It rained."}
    earlier = line | {"system": "earlier", "summary": "It snowed."}
    sumcurve("import", 1, write_lines(tmp_path / "x.jsonl", [earlier]))
    before = list(db.iterdump())
    file = write_lines(tmp_path / "x.jsonl", [line | {"topic": "flood"}, line | second])
    result = sumcurve("import", 1, file)
    assert result.code == 1 and "line 2" in result.err and cause in result.err
    assert list(db.iterdump()) == before


def test_published_summaries_get_their_published_scores(sumcurve, shared, db):
    duc = shared / "duc2004"
    sumcurve("corpus", "add", "duc", duc / "docs", "--references", duc / "models", "--words", 100)
    run_now("duc", ["lead"], ["none"])
    assert sumcurve("import", 1, duc / "published-summaries.jsonl").out.count("50 summaries") == 13
    study = Study.load(db, find_run(Home.current(), db, "1"))
    means = {}
    for metric in ("ROUGE-1", "ROUGE-2"):
        sides = Side(study, "DPP"), Side(study, "ICSISumm")
        row = compare(db, sides, metrics=[metric], statistic="recall").frame(*sides).iloc[0]
        means[metric] = round(row["a"], 3), round(row["b"], 3)
    assert means == {"ROUGE-1": (0.398, 0.384), "ROUGE-2": (0.096, 0.098)}
    assert row["p"] > 0.05
