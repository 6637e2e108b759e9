import json
import shutil
from dataclasses import replace

import pytest

from sumcurve.home import Home
from sumcurve.noise.registry import NOISES
from summarizers.registry import SYSTEMS
from tests.support import NEWS, TOWNS, cell, run_now


def test_a_repeated_run_computes_nothing_and_shows_the_same(towns, sumcurve):
    assert [run_now()[1], run_now()[1]] == [12, 0]
    for kind in ("scores", "summaries", "inputs"):
        assert sumcurve("export", 1, "--format", kind) == sumcurve("export", 2, "--format", kind)


def test_a_larger_run_computes_only_what_is_new(towns):
    run_now(topics=2)
    assert run_now(systems=["lead", "lexrank:threshold=0", "random"])[1] == 18 - 8


@pytest.mark.parametrize(
    "change",
    [
        {"words": 20},
        {"sentences": 2},
        {"reference_length": True},
    ],
)
def test_no_summary_is_reused_under_another_budget(towns, change):
    run_now()
    assert run_now(**change)[1] == 12


def test_a_new_version_of_a_system_or_a_noise_is_computed_anew(towns, monkeypatch):
    run_now()
    monkeypatch.setitem(SYSTEMS, "lead", replace(SYSTEMS["lead"], version=99))
    assert run_now()[1] == 6
    monkeypatch.setitem(NOISES.entries, "oversample", replace(NOISES["oversample"], version=99))
    assert run_now()[1] == 6


def test_a_model_retrained_under_its_old_name_is_another_model(towns, sumcurve, tmp_path):
    sumcurve("train", "cpsum", "news", NEWS)
    run_now(systems=["cpsum:background=news"])
    sumcurve("model", "delete", "news", "--yes")
    (tmp_path / "less.jsonl").write_text("\n".join(NEWS.read_text().splitlines()[:2]))
    sumcurve("train", "cpsum", "news", tmp_path / "less.jsonl")
    assert run_now(systems=["cpsum:background=news"])[1] == 6


def test_what_draws_on_other_topics_is_not_reused_in_another_corpus(towns, sumcurve, tmp_path):
    (tmp_path / "two.jsonl").write_text("\n".join(TOWNS.read_text().splitlines()[:2]))
    sumcurve("corpus", "add", "two", tmp_path / "two.jsonl", "--words", 30)
    grid = {"systems": ["lead", "cpsum"], "noises": ["off-topic=2"]}
    run_now(**grid)
    assert run_now("two", **grid)[1] == 8 - 2


def test_results_do_not_depend_on_the_order_of_topics(towns, sumcurve, tmp_path, home):
    grid = {"systems": ["random", "cpsum"], "noises": ["off-topic=2", "word-errors=0.2"]}
    run_now(**grid)
    expected = sorted(sumcurve("export", 1).out.splitlines())
    shutil.rmtree(home)
    (tmp_path / "back.jsonl").write_text("\n".join(TOWNS.read_text().splitlines()[::-1]))
    sumcurve("corpus", "add", "towns", tmp_path / "back.jsonl", "--words", 30)
    run_now(**grid)
    assert sorted(sumcurve("export", 1).out.splitlines()) == expected


def test_no_topic_learns_from_its_own_references(towns, sumcurve, tmp_path):
    """With three topics, each fold is one topic: its background is that of the other two."""
    lines = TOWNS.read_text().splitlines()
    (tmp_path / "others.jsonl").write_text("\n".join(lines[1:]))
    sumcurve("train", "cpsum", "others", tmp_path / "others.jsonl")
    run, _ = run_now(systems=["cpsum", "cpsum:background=others"], noises=["none"], topics=1)
    with Home.current().open() as db:
        folded, trained = (cell(db, run, 0, s["spec"]).summary for s in run.settings["systems"])
    assert folded.sentences == trained.sentences and folded.detail == trained.detail


@pytest.mark.parametrize("system", ["cpsum", "optimal"])
def test_one_result_for_all_levels_equals_computing_each(towns, sumcurve, monkeypatch, system):
    grid = {"systems": [system], "noises": ["oversample=1,5", "shuffle=1"]}
    run_now(**grid)
    monkeypatch.setitem(SYSTEMS, system, replace(SYSTEMS[system], content_only=False, version=99))
    assert run_now(**grid)[1] == 12
    assert sumcurve("export", 1, "--format", "summaries") == sumcurve(
        "export", 2, "--format", "summaries"
    )


def test_first_pairs_equal_a_background_trained_on_them_alone(towns, sumcurve, tmp_path):
    (tmp_path / "two.jsonl").write_text("\n".join(NEWS.read_text().splitlines()[:2]))
    sumcurve("train", "cpsum", "all", NEWS)
    sumcurve("train", "cpsum", "few", tmp_path / "two.jsonl")
    run_now(systems=["cpsum:background=all:pairs=2", "cpsum:background=few"], noises=["none"])
    lines = sumcurve("export", 1, "--format", "summaries").out.splitlines()
    summaries = [json.loads(line)["summary"] for line in lines]
    assert summaries[:3] == summaries[3:]


def test_word_errors_are_also_scored_with_the_words_restored(towns, db):
    run, _ = run_now(systems=["lead"], noises=["word-errors=0.4", "oversample=2"], sentences=2)
    clean, garbled, grown = (
        cell(db, run, 0, "lead", *level).values
        for level in (("none", 0), ("word-errors", 0.4), ("oversample", 2))
    )
    assert garbled["ROUGE-1 restored"] == clean["ROUGE-1"] != garbled["ROUGE-1"]
    assert "ROUGE-1 restored" not in grown


def test_the_reference_sets_the_budget_for_each_topic(towns, db):
    run, _ = run_now(systems=["lead"], noises=["none"], reference_length=True)
    cells = [cell(db, run, topic, "lead") for topic in range(3)]
    assert [each.values["traits"]["scored_words"] for each in cells] == [19, 19, 20]


FUNCTIONS = """
def pick(documents, budget):
    print(file=open("system-calls", "a"))
    return open("prompt.txt").read()

def length(summary):
    print(file=open("metric-calls", "a"))
    return len(summary)

def noise(documents, level, seed):
    print(file=open("noise-calls", "a"))
    return documents
"""
OWN_PARTS = {"systems": ["mine:pick"], "metrics": ["mine:length"], "noises": ["mine:noise=1"]}


def calls(folder):
    return [len((folder / f"{n}-calls").read_text()) for n in ("system", "metric", "noise")]


def test_a_function_without_a_version_is_reused_within_its_run_alone(
    towns, plugin, sumcurve, tmp_path
):
    plugin(FUNCTIONS)
    (tmp_path / "prompt.txt").write_text("The river rose.")
    run_now(**OWN_PARTS, topics=2)
    assert calls(tmp_path) == [4, 1, 2], "the metric sees one text, in all four cells"
    assert sumcurve("resume", 1).code == sumcurve("extend", 1, "--topics", 3).code == 0
    assert calls(tmp_path) == [6, 1, 3]
    (tmp_path / "prompt.txt").write_text("Gulls were seen.")
    run_now(**OWN_PARTS)
    assert calls(tmp_path) == [12, 2, 6]
    assert "Gulls" in sumcurve("export", 2, "--format", "summaries").out


def test_a_function_with_a_version_is_reused_until_that_changes(towns, plugin, tmp_path):
    (tmp_path / "prompt.txt").write_text("The river rose.")
    for version, expected in (("1", [6, 1, 3]), ("1", [6, 1, 3]), ("2", [12, 2, 6])):
        plugin(f"{FUNCTIONS}\npick.version = length.version = noise.version = '{version}'")
        run_now(**OWN_PARTS)
        assert calls(tmp_path) == expected


def test_a_function_that_joins_again_under_a_new_name_is_asked_again(
    towns, plugin, sumcurve, tmp_path
):
    plugin(FUNCTIONS)
    (tmp_path / "prompt.txt").write_text("The river rose.")
    run_now(systems=["old=mine:pick"], noises=["none"])
    (tmp_path / "prompt.txt").write_text("Gulls were seen.")
    sumcurve("extend", 1, "--system", "new=mine:pick")
    made = map(json.loads, sumcurve("export", 1, "--format", "summaries").out.splitlines())
    expected = {("old", "The river rose."), ("new", "Gulls were seen.")}
    assert {(line["system"], line["summary"]) for line in made} == expected


def test_two_names_for_one_versioned_function_share_its_answers(towns, plugin, tmp_path):
    plugin(f"{FUNCTIONS}\npick.version = '1'")
    (tmp_path / "prompt.txt").write_text("The river rose.")
    run, computed = run_now(systems=["a=mine:pick", "b=mine:pick"], noises=["none"])
    assert (run.done, computed, len((tmp_path / "system-calls").read_text())) == (6, 3, 3)
