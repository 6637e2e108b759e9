"""Small files of kinds that users have reported against similar tools, through the command line."""

import pytest

from sumcurve.corpora.reading import read_corpus
from tests.corpora.writing import write_table
from tests.endpoint import MODEL
from tests.support import ROOT

CASES = ROOT / "tests" / "data" / "cases"


def only_file(case):
    (path,) = (CASES / case).iterdir()
    return path


@pytest.mark.parametrize(
    ("case", "options", "counts", "said"),
    [
        ("source-is-a-link", [], (2, 2, 6, 2), "Documents: 'story'"),
        ("topic-label", [], (3, 3, 10, 3), "Ids: 'fname'"),
        ("row-per-reference", [], (1, 1, 3, 3), "its reference was added to that topic"),
        ("reference-list", [], (1, 1, 3, 1), "--list-as references"),
        ("reference-list", ["--list-as", "references"], (1, 1, 3, 3), "a list of references"),
        ("empty-row", ["--skip-incomplete"], (2, 2, 6, 2), "line 4: topic 'b' is empty"),
        ("csv-lists", [], (1, 1, 2, 1), "The ferry stopped at noon | It runs again"),
        ("token-lists", [], (1, 1, 2, 1), "The ferry stopped. | Crews fixed it."),
        ("turn-objects", [], (1, 1, 2, 1), "Chair: We start with the budget. | Treasurer: It is"),
        ("chat-turns", [], (1, 1, 4, 1), "Buyer: is the bike still there | Seller: yes |"),
        ("subtitles", [], (1, 1, 2, 1), "The ferry stopped at noon. | Crews fixed the engine."),
        ("markdown-lists", [], (1, 1, 8, 1), "# Release plan | The team met on Friday. | - Freeze"),
    ],
)
def test_a_corpus(sumcurve, case, options, counts, said):
    result = sumcurve("corpus", "add", "case", only_file(case), *options)
    assert "{} topics, {} documents, {} sentences, {} references".format(*counts) in result.out
    assert said in result.err


def test_an_empty_cell_is_refused_with_a_way_on(sumcurve):
    result = sumcurve("corpus", "add", "case", only_file("empty-row"))
    assert result.code == 1
    assert "--skip-incomplete (1 of 3)" in result.err


@pytest.mark.parametrize(
    ("case", "starts"),
    [
        ("footnote-marks", "The It Tolls"),
        ("no-space", "The Sales The See"),
        ("abbreviations", "The Dept. See It The"),
        ("other-abbreviations", "Am Das"),
    ],
)
def test_where_sentences_start(case, starts):
    (topic,) = read_corpus(only_file(case)).topics
    assert [sentence.split()[0] for sentence in topic.sentences] == starts.split()


@pytest.mark.parametrize(
    ("case", "f1", "said"),
    [
        ("gold-beside-prediction", {"ROUGE-1": 0, "ROUGE-L": 0}, "read from 'prediction'"),
        ("think-block", {"ROUGE-1": 1, "ROUGE-2": 1, "ROUGE-L": 1}, "reasoning"),
        ("sentence-marks", {"ROUGE-1": 1, "ROUGE-2": 1, "ROUGE-L": 1}, ""),
        ("one-line-summary", {"ROUGE-1": 1, "ROUGE-L": 1}, ""),
    ],
)
def test_summaries_to_import(sumcurve, case, f1, said):
    corpus, outputs = sorted((CASES / case).iterdir())
    sumcurve("corpus", "add", "case", corpus)
    run = sumcurve("run", "case", "--system", "lead", "--rouge", "-n 2 -m").last_line
    assert said in sumcurve("import", run, outputs, "--system", "mine").err
    rows = [row for row in sumcurve("export", run).rows if row["system"] == "mine"]
    assert {row["metric"]: float(row["f1"]) for row in rows if row["metric"] in f1} == f1


def test_summaries_that_equal_the_references_get_a_warning(sumcurve):
    corpus, outputs = sorted((CASES / "gold-beside-prediction").iterdir())
    sumcurve("corpus", "add", "case", corpus)
    run = sumcurve("run", "case", "--system", "lead").last_line
    result = sumcurve("import", run, outputs, "--system", "mine", "--summary-column", "summary")
    assert "equal a reference" in result.err


def test_references_beside_a_column_named_for_a_model_are_refused(sumcurve, tmp_path):
    corpus = [{"id": "a", "text": "Rain fell all day. Roads shut.", "summary": "Rain shut roads."}]
    sumcurve("corpus", "add", "case", write_table(tmp_path / "corpus.csv", corpus))
    run = sumcurve("run", "case", "--system", "lead").last_line
    outputs = write_table(tmp_path / "a.csv", [corpus[0] | {"bart": "It rained for a day."}])
    result = sumcurve("import", run, outputs, "--system", "mine")
    assert (
        "'summary' holds the corpus's references, so the summaries may be in 'bart'" in result.err
    )
    result = sumcurve("import", run, outputs, "--system", "mine", "--summary-column", "bart")
    assert "mine: 1 summary scored" in result.out


def test_a_budget_counts_chinese_words(sumcurve):
    options = "--language", "zh", "--system", "lead", "--words", 12
    result = sumcurve("summarize", only_file("unspaced-budget"), *options)
    assert result.out == "河水在夜里淹没了小镇。\n居民都搬到了山上的学校。\n"


def test_rouge_counts_thai_words(sumcurve):
    first = sumcurve("rouge", only_file("thai-rouge"), "--language", "th").rows[0]
    assert float(first["recall"]) == 1
    assert 0.6 < float(first["f1"]) < 0.95


def test_plain_outputs_are_scored_line_by_line(sumcurve):
    predictions, references = sorted((CASES / "plain-outputs").iterdir())
    rows = sumcurve("rouge", predictions, "--references", references).rows
    assert [(row["id"], float(row["f1"])) for row in rows] == [
        ("1", 1),
        ("1", 1),
        ("2", 1),
        ("2", 1),
    ]


def test_summarize_fails_where_a_model_gives_no_summary(sumcurve, endpoint):
    endpoint.answer = lambda _: "I'm sorry, but I can't help with that."
    result = sumcurve("summarize", only_file("unspaced-budget"), "--system", f"llm:model={MODEL}")
    assert (result.code, result.out) == (1, "")
    assert "refused" in result.err
