"""Configs, variants, ratings, baselines, and changing a run that exists."""

import json
import tomllib

import pytest

from sumcurve.library.runs import baseline_of, get_run
from tests.support import TOWNS, run_now

TOPICS = list(map(json.loads, TOWNS.read_text().splitlines()))
KINDS = ("values", "summaries", "inputs")


def write_lines(path, lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def exports(sumcurve, run):
    return [sorted(sumcurve("export", run, "--format", kind).out.splitlines()) for kind in KINDS]


def lines(sumcurve, kind, run=1):
    return list(map(json.loads, sumcurve("export", run, "--format", kind).out.splitlines()))


def test_an_extended_run_equals_one_that_was_asked_for_whole(
    towns, sumcurve, tmp_path, monkeypatch
):
    run_now(systems=["lead"], noises=["shuffle=1"], topics=2)
    more = ["--system", "random", "--noise", "shuffle=0.5", "--noise", "off-topic=2"]
    result = sumcurve("extend", 1, *more, "--seeds", 2, "--topics", 3)
    assert "Finished, 42 of 42 summaries." in result.err and "38 computed" in result.err
    grown = exports(sumcurve, 1)
    monkeypatch.setenv("SUMCURVE_HOME", str(tmp_path / "whole"))
    sumcurve("corpus", "add", "towns", TOWNS, "--words", 30)
    run_now(systems=["lead", "random"], noises=["shuffle=0.5,1", "off-topic=2"], seeds=2)
    assert exports(sumcurve, 1) == grown


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--topics", 1], "2 topics already"),
        (["--topics", 9], "only 3 topics"),
        (["--system", "lead=random"], "another 'lead'"),
        (["--noise", "smoke=1"], "Unknown noise"),
    ],
)
def test_a_refused_extension_changes_nothing(towns, sumcurve, db, options, cause):
    run_now(topics=2)
    before = list(db.iterdump())
    assert cause in sumcurve("extend", 1, *options).err
    assert list(db.iterdump()) == before


def test_a_removed_system_is_gone_from_this_run_alone(towns, sumcurve, tmp_path):
    run_now()
    run_now()
    run_now(systems=["lead"])
    whole = exports(sumcurve, 2)
    sumcurve(
        "import",
        1,
        write_lines(tmp_path / "x.jsonl", [{"topic": "flood", "summary": "Wet."}]),
        "--system",
        "x",
    )
    for name in ("x", "lexrank"):
        assert sumcurve("remove", 1, "--system", name, "--yes").code == 0
    for name in ("answered", "words"):  # The import brought them.
        assert sumcurve("remove", 1, "--metric", name, "--yes").code == 0
    assert exports(sumcurve, 1) == exports(sumcurve, 3) and exports(sumcurve, 2) == whole
    assert sumcurve("runs").out.count("Finished, 6 of 6 summaries") == 2
    assert "only system" in sumcurve("remove", 1, "--system", "lead", "--yes").err
    assert "Did you mean 'lead'" in sumcurve("remove", 1, "--system", "laed", "--yes").err


@pytest.mark.parametrize(
    "options",
    [
        [
            "--system",
            "v=lexrank:threshold=0.1,0.2",
            "--denoise",
            "--noise",
            "speech=1",
            "--seeds",
            2,
        ],
        ["--system", "lead", "--reference-length", "--rouge", "-n 1 -2 4 -u", "--topics", 2],
        ["--system", "lead", "--words", 9, "--rouge", "-n 2 -l 0", "--variant", "same=towns"],
        ["--system", "lead", "--sentences", 1, "--noise", "none", "--tokens", "unicode"],
    ],
)
def test_a_runs_config_starts_the_same_run(towns, sumcurve, tmp_path, options):
    sumcurve("run", "towns", *options, "--name", 'Week "1"')
    sumcurve("export", 1, "-o", tmp_path / "run.toml")
    assert " 0 computed" in sumcurve("run", "--config", tmp_path / "run.toml").err
    assert exports(sumcurve, 1) == exports(sumcurve, 2)
    assert sumcurve("export", 2, "--format", "config").out == (tmp_path / "run.toml").read_text()


def test_flags_override_a_config_whose_paths_are_its_own(towns, sumcurve, plugin, tmp_path):
    (folder := tmp_path / "team").mkdir()
    (folder / "ours.py").write_text("def pick(documents, budget):\n    return [0]")
    plugin("def length(summary):\n    return len(summary)")
    (folder / "run.toml").write_text(
        'corpus = "towns"\nsystems = ["ours:pick"]\nnoises = "none"\nwords = 20\ntopics = 1\n'
        'report = "report.html"\n',
        encoding="utf-8-sig",
    )
    flags = ["--sentences", 1, "--topics", 2, "--metric", "mine:length"]
    assert sumcurve("run", "--config", folder / "run.toml", *flags).code == 0
    config = tomllib.loads(sumcurve("export", 1, "--format", "config").out)
    assert (config["sentences"], config["topics"], "words" in config) == (1, 2, False)
    assert (folder / "report.html").exists() and "mine:length" in config["metrics"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('system = ["lead"]', "Unknown key 'system'. Did you mean 'systems'?"),
        ('seeds = "3"', "seeds must be a whole number"),
        ("seeds = true", "seeds must be a whole number"),
        ("systems = [lead]", "line 1"),
    ],
)
def test_a_mistake_in_a_config_is_named(towns, sumcurve, tmp_path, text, cause):
    (tmp_path / "run.toml").write_text(text)
    result = sumcurve("run", "towns", "--config", tmp_path / "run.toml")
    assert result.code == 1 and cause in result.err


def test_a_variant_is_paired_by_id_and_scored_against_the_main_references(
    towns, sumcurve, tmp_path
):
    heard = [
        {"id": "comet", "documents": [["one two three"]], "references": ["one two three"]},
        {"id": "flood", "documents": TOPICS[0]["documents"], "references": ["nothing"]},
        {"id": "fire", "documents": [["smoke"]], "references": ["smoke"]},
    ]
    sumcurve("corpus", "add", "heard", write_lines(tmp_path / "heard.jsonl", heard))
    result = sumcurve("run", "towns", "--system", "lead", "--variant", "asr=heard", "--seeds", 3)
    assert "Finished, 5 of 5 summaries." in result.err
    assert "heard lacks: library." in result.err and "towns lacks: fire." in result.err
    sumcurve("corpus", "delete", "heard", "--yes")
    assert sumcurve("extend", 1, "--system", "random").code == 0
    rows = [
        r for r in sumcurve("export", 1).rows if (r["metric"], r["system"]) == ("ROUGE-2", "lead")
    ]
    recall = {(r["noise"], r["level"], r["seed"], r["topic"]): r["recall"] for r in rows}
    assert recall["asr", "1", "0", "flood"] == recall["none", "0", "0", "flood"] != "0.00000"
    assert recall["asr", "1", "0", "comet"] == "0.00000" and len(recall) == 5


def test_a_summary_of_another_input_is_refused(towns, sumcurve, tmp_path):
    run_now(noises=["shuffle=1"])
    made = [
        line | {"summary": "It rained.", "documents": None} for line in lines(sumcurve, "inputs")
    ]
    assert len({line["hash"] for line in made}) == 6
    assert sumcurve("import", 1, write_lines(tmp_path / "x.jsonl", made), "--system", "x").code == 0
    made[1]["hash"] = made[0]["hash"]
    result = sumcurve("import", 1, write_lines(tmp_path / "x.jsonl", made), "--system", "y")
    assert result.code == 1 and "line 2: its hash is not" in result.err


def test_ratings_become_metrics_of_imported_and_of_own_systems(towns, sumcurve, tmp_path):
    run_now(systems=["lead"], noises=["none"])
    own = [line | {"errors": n} for n, line in enumerate(lines(sumcurve, "summaries"))]
    theirs = [line | {"system": "x", "summary": "It rained.", "errors": -1.5} for line in own[:1]]
    file = write_lines(tmp_path / "rated.jsonl", own + theirs)
    for _ in range(2):
        result = sumcurve("import", 1, file, "--lower-is-better", "errors")
        assert result.out == "lead: 3 summaries rated.\nx: 1 summary scored.\n"
    rows = sumcurve("export", 1, "--format", "values").rows
    assert [float(row["value"]) for row in rows if row["metric"] == "errors"] == [0, 1, 2, -1.5]
    assert "errors (lower is better)" in sumcurve("resume", 1).out
    write_lines(file, [own[0] | {"errors": 5}])
    assert "another 'errors' already" in sumcurve("import", 1, file, "--score-column", "errors").err


def test_imported_references_get_a_warning(towns, sumcurve, tmp_path):
    run_now()
    gold = [{"topic": topic["id"], "summary": topic["references"][0]} for topic in TOPICS]
    result = sumcurve("import", 1, write_lines(tmp_path / "x.jsonl", gold), "--system", "x")
    assert "3 of its 3 summaries equal a reference" in result.err


def test_a_corpus_without_references_runs_without_rouge_and_the_oracle(sumcurve, tmp_path):
    bare = write_lines(tmp_path / "bare.jsonl", ({"documents": t["documents"]} for t in TOPICS))
    assert sumcurve("corpus", "add", "bare", bare, "--no-references").code == 0
    result = sumcurve("run", "bare", "--preset", "zopf", "--noise", "off-topic=2")
    assert result.code == 0 and "no references" not in result.err
    rows = sumcurve("export", 1).rows
    assert {row["metric"] for row in rows} == {"coverage", "stability", "injected", "unsupported"}
    assert {row["system"] for row in rows} == {"random", "lead", "centroid", "lexrank"}
    for options in (["--system", "optimal"], ["--rouge", "-n 2"], ["--reference-length"]):
        result = sumcurve("run", "bare", *options)
        assert result.code == 1 and "references" in result.err


def test_a_baseline_follows_its_corpus_as_it_grows(towns, sumcurve, db, tmp_path):
    for name, topics in (("small", TOPICS[:2]), ("apart", TOPICS[2:])):
        sumcurve("corpus", "add", name, write_lines(tmp_path / f"{name}.jsonl", topics))
    for corpus in ("small", "small", "towns", "apart"):
        run_now(corpus, ["lead"], ["none"])
    sumcurve("baseline", 1)
    sumcurve("baseline", 2)
    held_against = [baseline_of(db, get_run(db, n)) for n in (1, 2, 3, 4)]
    assert [run and run.id for run in held_against] == [2, None, 2, None]
    sumcurve("baseline", 2, "--clear")
    assert "baseline" not in sumcurve("runs").out


def test_a_budget_far_from_the_references_gets_a_warning_and_their_length(towns, sumcurve):
    command = ["run", "towns", "--system", "lead", "--noise", "none", "--words"]
    assert "set --words to 20." in sumcurve(*command, 100).err
    assert "Warning" not in sumcurve(*command, 20).err


def test_a_new_noise_brings_no_default_metric_to_a_run_that_left_them_out(towns, sumcurve):
    run_now(metrics=["none"])
    assert sumcurve("extend", 1, "--noise", "off-topic=2").code == 0
    rows = sumcurve("export", 1, "--format", "values").rows
    assert {row["metric"] for row in rows} == {"ROUGE-1", "ROUGE-2"}


def test_a_removed_metric_is_gone_from_this_run_alone(towns, sumcurve, tmp_path):
    for metrics in ([], [], ["none"]):
        run_now(systems=["lead"], noises=["none"], metrics=metrics)
    whole = exports(sumcurve, 2)
    rated = [line | {"quality": 3} for line in lines(sumcurve, "summaries")]
    sumcurve("import", 1, write_lines(tmp_path / "r.jsonl", rated), "--score-column", "quality")
    for name in ("quality", "unsupported"):
        assert sumcurve("remove", 1, "--metric", name, "--yes").code == 0
    assert exports(sumcurve, 1) == exports(sumcurve, 3) and exports(sumcurve, 2) == whole
    assert "Unknown metric 'quality'" in sumcurve("remove", 1, "--metric", "quality", "--yes").err
    assert "stored together" in sumcurve("remove", 1, "--metric", "ROUGE-2", "--yes").err
    assert sumcurve("score", 1).code == 0 and exports(sumcurve, 1) == whole
