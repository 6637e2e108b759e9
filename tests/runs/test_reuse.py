import json
import shutil
from dataclasses import replace

import pytest

from sumcurve.noise.registry import NOISES
from summarizers.registry import SYSTEMS
from tests.support import TOWNS, cell, run_now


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


def test_a_model_retrained_under_its_old_name_is_another_model(towns, sumcurve, home):
    sumcurve("train", "cpsum", "news", "towns")
    run_now(systems=["cpsum:background=news"])
    sumcurve("model", "delete", "news", "--yes")
    sumcurve("train", "cpsum", "news", "aclsum")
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


def test_no_topic_learns_from_its_own_references(towns, db):
    run, _ = run_now(systems=["cpsum"], noises=["none"])
    cells = [cell(db, run, topic, "cpsum") for topic in range(3)]
    assert not any("holds a document" in text for each in cells for text in each.summary.warnings)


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
    (tmp_path / "two.jsonl").write_text("\n".join(TOWNS.read_text().splitlines()[:2]))
    sumcurve("train", "cpsum", "all", TOWNS)
    sumcurve("train", "cpsum", "few", tmp_path / "two.jsonl")
    run_now(systems=["cpsum:background=all:pairs=3", "cpsum:background=few"], noises=["none"])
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
