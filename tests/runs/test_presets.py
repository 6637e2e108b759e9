import json
from statistics import fmean

import pytest

from sumcurve.library.runs import plan_of
from tests.support import TOWNS, run_now

REFERENCES = {t["id"]: t["references"] for t in map(json.loads, TOWNS.read_text().splitlines())}


def summaries(sumcurve, run=1):
    lines = sumcurve("export", run, "--format", "summaries").out.splitlines()
    return [line | {"sentences": line["summary"].split("\n")} for line in map(json.loads, lines)]


def ends_on_reaching(sentences, words):
    return len(" ".join(sentences[:-1]).split()) < words <= len(" ".join(sentences).split())


def test_ribeiros_summaries_of_speech_are_as_long_as_their_references(towns, sumcurve):
    run_now(systems=[], noises=[], preset="ribeiro")
    made = summaries(sumcurve)
    assert {line["noise"] for line in made} == {"none", "speech"}
    for line in made:
        length = round(fmean(len(text.split()) for text in REFERENCES[line["topic"]]))
        assert ends_on_reaching(line["sentences"], length)


def test_ribeiros_summaries_of_clean_text_have_three_sentences(towns, sumcurve):
    run_now(systems=[], noises=[], preset="ribeiro-clean")
    made = summaries(sumcurve)
    assert {(line["noise"], len(line["sentences"])) for line in made} == {("none", 3)}


def test_zopfs_summaries_have_100_words_unless_the_corpus_was_given_a_budget(towns, sumcurve):
    sumcurve("corpus", "add", "plain", TOWNS)
    for corpus, preset in (("plain", "zopf"), ("towns", "zopf"), ("plain", None)):
        run_now(corpus, ["lead"], ["none"], preset=preset)
    for run, words in enumerate((100, 30, 20), 1):
        assert f"words = {words}\n" in sumcurve("export", run, "--format", "config").out


def test_a_budget_that_is_given_replaces_the_presets(towns, sumcurve):
    run_now(systems=["lead"], noises=[], preset="ribeiro", words=45)
    assert all(ends_on_reaching(line["sentences"], 45) for line in summaries(sumcurve))


@pytest.mark.parametrize(
    ("options", "statistic"),
    [
        ({}, "f1"),
        ({"preset": "hard"}, "f1"),
        ({"preset": "zopf"}, "recall"),
        ({"preset": "ribeiro"}, "recall"),
        ({"preset": "ribeiro-clean"}, "recall"),
        ({"preset": "zopf", "field": "F1"}, "f1"),
        ({"field": "precision"}, "precision"),
    ],
)
def test_rouge_is_judged_by_f1_except_where_a_paper_reports_recall(towns, options, statistic):
    run, _ = run_now(systems=["lead"], noises=["none"], topics=1, **options)
    assert plan_of(run).metrics["ROUGE-2"].main_statistic == statistic


@pytest.mark.parametrize(
    ("noise", "budget", "warns"),
    [
        ("speech=1", "--sentences", True),
        ("speech=1", "--words", False),
        ("ocr", "--sentences", False),
    ],
)
def test_a_budget_in_sentences_is_warned_of_where_they_merge(towns, sumcurve, noise, budget, warns):
    result = sumcurve("run", "towns", "--system", "lead", "--noise", noise, budget, 3)
    assert result.code == 0 and ("merges sentences" in result.err) == warns
