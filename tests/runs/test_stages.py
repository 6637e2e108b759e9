"""Each stage has a key of its own, so a change computes only what it affects."""

import json

import pytest

from sumcurve.backends import component
from sumcurve.noise.noise import BuiltInNoise
from tests.support import TOWNS, run_now

COUNTING = """
def pick(documents, budget):
    print(file=open("calls", "a"))
    return [0, 1]
pick.version = "1"
"""


def corpus_with(sumcurve, tmp_path, name, change):
    topics = list(map(json.loads, TOWNS.read_text().splitlines()))
    change(topics)
    (path := tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, topics)))
    assert sumcurve("corpus", "add", name, path, "--words", 30).code == 0
    return name


def test_a_run_says_what_it_computed_and_what_it_reused(towns, sumcurve):
    command = ["run", "towns", "--noise", "oversample=2", "--system", "lead"]
    assert "Summaries: 6 computed, 0 reused." in sumcurve(*command).err
    assert "Summaries: 6 computed, 6 reused." in sumcurve(*command, "--system", "random").err


@pytest.mark.parametrize("change", [{"rouge": "-n 1 -2 4 -u"}, {"tokens": "unicode"}])
def test_other_rouge_settings_call_only_the_oracle_again(towns, sumcurve, change):
    run_now(systems=["lexrank", "optimal"])
    assert run_now(systems=["lexrank", "optimal"], **change)[1] == 6


def test_reused_summaries_get_the_scores_of_fresh_ones(towns, sumcurve, tmp_path, monkeypatch):
    run_now(noises=["speech=1"])
    assert run_now(noises=["speech=1"], rouge="-n 1")[1] == 0
    reused = sumcurve("export", 2, "--format", "values").out
    monkeypatch.setenv("SUMCURVE_HOME", str(tmp_path / "fresh"))
    sumcurve("corpus", "add", "towns", TOWNS, "--words", 30)
    run_now(noises=["speech=1"], rouge="-n 1")
    assert sumcurve("export", 1, "--format", "values").out == reused


def test_a_corrected_reference_is_scored_anew_and_calls_only_those_who_read_it(
    towns, sumcurve, tmp_path
):
    def correct(topics):
        topics[0]["references"] = ["Nothing happened."]

    grid = {"systems": ["lead", "optimal", "cpsum"], "noises": ["off-topic=2"]}
    run_now(**grid)
    _, computed = run_now(corpus_with(sumcurve, tmp_path, "mended", correct), **grid)
    assert computed == 2 + 6, "the oracle on one topic, and CPSum, which learns from the corpus"
    before, after = (
        {r["topic"]: r["recall"] for r in sumcurve("export", run).rows if r["system"] == "lead"}
        for run in (1, 2)
    )
    assert after == before | {"flood": "0.00000"} != before


@pytest.mark.parametrize(
    ("library", "system"),
    [("PyStemmer", "lexrank"), ("bm25s", "lexrank"), ("wordfreq", "lexrank"),
     ("textblob", "kp-centrality")],
)  # fmt: skip
def test_another_version_of_a_library_is_computed_anew(towns, monkeypatch, library, system):
    run_now(systems=[system], noises=["none"])
    installed = component._installed_version
    monkeypatch.setattr(
        component, "_installed_version", lambda name: "99" if name == library else installed(name)
    )
    assert run_now(systems=[system], noises=["none"])[1] == 3


def test_summaries_imported_after_an_upgrade_are_exported(towns, monkeypatch, sumcurve, tmp_path):
    run_now(systems=["lead"], noises=["none"])
    monkeypatch.setattr(component, "_installed_version", lambda name: "99")
    (tmp_path / "x.csv").write_text("topic,summary\nflood,The river rose.\n")
    sumcurve("import", 1, tmp_path / "x.csv", "--system", "x")
    rows = [row for row in sumcurve("export", 1).rows if row["system"] == "x"]
    assert [(row["metric"], row["words"]) for row in rows] == [("ROUGE-1", ""), ("ROUGE-2", "")]


def test_score_adds_rouge_without_calling_a_system(towns, plugin, sumcurve, tmp_path):
    plugin(COUNTING)
    run_now(systems=["mine:pick"])
    before = sumcurve("export", 1).rows
    (tmp_path / "mine.py").unlink()
    for _ in range(2):
        assert sumcurve("score", 1, "--rouge", "-n 2 -m -2 4 -u").last_line == "1"
    after = sumcurve("export", 1).rows
    assert [row for row in after if row["metric"] in ("ROUGE-1", "ROUGE-2")] == before
    plugin(COUNTING)
    run_now(systems=["mine:pick"], rouge="-n 2 -m -2 4 -u")
    assert sumcurve("export", 2).rows == after and len(after) == 2 * len(before)
    assert (tmp_path / "calls").read_text() == "\n" * 6


@pytest.mark.parametrize("flags", ["-n 2", "-n 1 -m -s", "-n 2 -m -l 0", "-n 2 -m -f B"])
def test_score_refuses_to_give_a_stored_metric_another_meaning(towns, sumcurve, db, flags):
    run_now()
    before = list(db.iterdump())
    result = sumcurve("score", 1, "--rouge", flags)
    assert result.code == 1 and "ROUGE-1 another meaning" in result.err
    assert list(db.iterdump()) == before


def test_the_values_export_holds_the_scores_export(towns, sumcurve):
    run_now(noises=["word-errors=0.2"], seeds=2)
    exported = sumcurve("export", 1, "--format", "values")
    assert exported.out.startswith("system,noise,level,seed,topic,metric,field,value,sample\n")
    found = {tuple(row.values())[:7]: float(row["value"]) for row in exported.rows}
    expected = {
        (*tuple(row.values())[:6], field): float(row[field])
        for row in sumcurve("export", 1).rows
        for field in ("recall", "precision", "f1")
    }
    assert {key: value for key, value in found.items() if key[5].startswith("ROUGE")} == expected


def test_a_named_system_shares_its_summaries_with_the_unnamed(towns, sumcurve):
    run_now(systems=["lexrank:threshold=0.1,0.2"])
    assert run_now(systems=["v2=lexrank:threshold=0.1,0.2", "old=lexrank:threshold=0.1"])[1] == 0
    names = {row["system"] for row in sumcurve("export", 2).rows}
    assert names == {"old", "v2:threshold=0.1", "v2:threshold=0.2"}
    assert (
        "Two systems are named 'a'"
        in sumcurve("run", "towns", "--system", "a=lead", "--system", "a=random").err
    )


def test_a_noise_that_fails_fails_its_cells_and_resume_tries_them_again(
    towns, sumcurve, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr(BuiltInNoise, "perturb", lambda *_: 1 / 0)
        command = ["run", "towns", "--system", "lead", "--noise", "shuffle=1"]
        result = sumcurve(*command)
        assert result.code == 0 and "6 of 6 summaries, 3 failed" in result.err
        assert sumcurve(*command, "--fail-on-error")[:1] == (3,)
    result = sumcurve("resume", 1, "--fail-on-error")
    assert (
        result.code == 0
        and "Finished, 6 of 6 summaries." in result.err
        and "3 computed" in result.err
    )


def test_a_deleted_corpus_leaves_its_text_nowhere(towns, sumcurve, home):
    def holders():
        return [p.name for p in home.rglob("*") if p.is_file() and b"flooded" in p.read_bytes()]

    run_now(systems=["cpsum"], noises=["off-topic=2"])
    assert "model.json" in holders()
    sumcurve("corpus", "delete", "towns", "--yes")
    sumcurve("delete", 1, "--yes")
    assert not holders() and not list(home.glob("cache/*/*"))
