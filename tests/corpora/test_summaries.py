"""Imported summaries, and the items that ROUGE scores by themselves."""

from dataclasses import astuple

import pytest

from sumcurve.corpora.options import SummaryOptions, UnclearColumns
from sumcurve.corpora.rouge_items import RougeItem, RougeOptions, read_rouge_items
from sumcurve.corpora.summaries import read_imported
from summarizers.errors import InputError
from tests.corpora.writing import write, write_table


def test_without_noise_fields_a_row_means_the_original(tmp_path):
    path = write_table(tmp_path / "a.jsonl", [{"id": 7, "prediction": ["One.", "Two."]}])
    (summary,) = read_imported(path).summaries
    assert astuple(summary)[:6] == (f"{path}, line 1", None, "none", 0, 0, "7")
    assert summary.response.text == "One.\nTwo."


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (";ocr;1;0", "the topic is empty"),
        ("a;ocr;;0", "the noise 'ocr' needs a level"),
        ("a;;2;0", "level 2 needs the name of a noise"),
        ("a;ocr;1,250;0", "the level '1,250' is not a plain number"),
        ("a;ocr;10%;0", "the level '10%' is not a plain number"),
        ("a;ocr;NaN;0", "the level 'NaN' is not a plain number"),
        ("a;ocr;-1;0", "the level '-1' is not a plain number"),
        ("a;ocr;1;0.5", "the seed 0.5 is not a whole number"),
    ],
)
def test_a_faulty_row_is_refused_with_its_line(tmp_path, cells, message):
    path = write(tmp_path / "a.csv", f"topic;noise;level;seed;summary\n{cells};Rain.\n")
    with pytest.raises(InputError, match=f"a.csv, line 2: {message}"):
        read_imported(path)


def test_an_empty_summary_is_kept(tmp_path):
    path = write(tmp_path / "a.csv", "id,reference,summary\na,R.,Rain.\nb,R.\n")
    assert [item.response.text for item in read_imported(path).summaries] == ["Rain.", ""]
    items, account = read_rouge_items(path)
    assert len(items) == 2
    assert account.warnings == [f"{path}, line 3: The candidate is empty, and scores 0."]


def test_rouge_items_are_kept_to_the_character(tmp_path):
    record = {"candidate": " Two  spaces\xa0\n", "references": ["e\u0301", ["One.", "Two."]]}
    assert read_rouge_items(write_table(tmp_path / "a.jsonl", [record]))[0] == [
        RougeItem("1", " Two  spaces\xa0\n", ["e\u0301", "One.\nTwo."])
    ]


def test_a_rouge_item_needs_a_reference(tmp_path):
    with pytest.raises(InputError, match="line 2: there are no references"):
        read_rouge_items(write(tmp_path / "a.csv", "candidate,reference\nRain.,\n"))


GOLD, MINE = "Rain fell on the town.", "Roads were shut all day."


def imported(tmp_path, *records, **options):
    return read_imported(write_table(tmp_path / "a.csv", records), SummaryOptions(**options))


@pytest.mark.parametrize(
    "columns",
    [
        {"summary": GOLD, "prediction": MINE},
        {"Summary": GOLD, "generated_summary": MINE},
        {"summary": GOLD, "model_output": MINE},
        {"summary": GOLD, "y_pred": MINE},
        {"reference_summary": GOLD, "summary": MINE},
        {"target": GOLD, "response": MINE},
        {"summary": MINE, "prediction": 1, "output_tokens": 40},
    ],
)
def test_the_reference_is_not_taken_for_the_systems_summary(tmp_path, columns):
    assert imported(tmp_path, {"id": "a"} | columns).summaries[0].response.text == MINE


@pytest.mark.parametrize(
    "other", [{"bart_summary": "Roads shut"}, {"output": MINE}, {"prediction": ""}]
)
def test_two_columns_that_could_be_meant_are_named(tmp_path, other):
    record, (name,) = {"id": "a", "summary": GOLD} | other, other
    with pytest.raises(UnclearColumns, match=f"'summary' or '{name}'. Choose with --summary-col"):
        imported(tmp_path, record)
    assert imported(tmp_path, record, summary_column=name).summaries[0].response.text == other[name]


def test_a_label_named_topic_is_not_the_id(tmp_path):
    records = [{"fname": name, "topic": "travel", "summary": MINE} for name in "ab"]
    assert [item.topic for item in imported(tmp_path, *records).summaries] == ["a", "b"]


@pytest.mark.parametrize("column", ["noise", "Condition"])
def test_conditions_as_a_run_prints_them(tmp_path, column):
    rows = [{"topic": "a", column: name, "marks": 3} for name in ("Original", "speech=0.5")]
    found = imported(tmp_path, *rows, score_columns=("marks",)).summaries
    assert [(each.noise, each.level) for each in found] == [("none", 0), ("speech", 0.5)]


def test_a_patients_condition_is_no_noise(tmp_path):
    (found,) = imported(tmp_path, {"id": "a", "summary": MINE, "condition": "asthma"}).summaries
    assert (found.noise, found.level) == ("none", 0)


def test_ratings_and_hashes(tmp_path):
    records = [
        {"topic": name, "summary": MINE, "hash": "AB12", "Fluency": fluency, "cost": 3}
        for name, fluency in zip("abc", ("4,5", "", "TRUE"), strict=True)
    ]
    reading = imported(tmp_path, *records, score_columns=("fluency",))
    assert [item.ratings for item in reading.summaries] == [
        {"Fluency": [4.5]},
        {"Fluency": []},
        {"Fluency": [1]},
    ]
    assert reading.summaries[0].hash == "ab12"
    assert "The numbers in 'cost' were passed over" in reading.account.warnings[0]
    with pytest.raises(InputError, match="line 2: the 'topic' rating 'a' is not a plain number"):
        imported(tmp_path, *records, score_columns=("topic",))


@pytest.mark.parametrize(
    ("references", "message"),
    [("One.\n", "b.txt ends before line 2"), ("\nTwo.\n", "b.txt, line 1: the reference is empty")],
)
def test_plain_files_that_do_not_line_up(tmp_path, references, message):
    options = RougeOptions((write(tmp_path / "b.txt", references),))
    with pytest.raises(InputError, match=message):
        read_rouge_items(write(tmp_path / "a.txt", "One.\nTwo.\n"), options)


def test_a_plain_file_alone_is_told_of_the_option(tmp_path):
    with pytest.raises(InputError, match="name the file of references with --references"):
        read_rouge_items(write(tmp_path / "a.txt", "Rain fell, hard.\nRoads shut.\n"))


ASKED, ANSWERED = {"role": "user", "content": GOLD}, {"role": "assistant", "content": MINE}


@pytest.mark.parametrize(
    "record",
    [
        {"id": "a", "output": [{"summary_text": MINE}]},
        {"id": "a", "output": [{"generated_text": [ASKED, ANSWERED]}]},
        {"id": "a", "output": [ASKED, ANSWERED]},
        {"id": "a", "response": ANSWERED},
        {"id": "a", "output": [{"type": "thinking", "thinking": GOLD}, {"text": MINE}]},
        {"id": "a", "output": [{"type": "reasoning", "summary": GOLD}, {"text": MINE}]},
        {"id": "b_1", "custom_id": "a", "response": {"body": {"choices": [{"message": ANSWERED}]}}},
    ],
)
def test_answers_as_libraries_and_services_return_them(tmp_path, record):
    (item,) = read_imported(write_table(tmp_path / "a.jsonl", [record])).summaries
    assert (item.topic, item.response.text) == ("a", MINE)


def test_summaries_and_ratings_within_objects(tmp_path):
    record = {"id": "a", "reference": GOLD, "result": {"short": MINE, "marks": {"fluency": 4}}}
    path = write_table(tmp_path / "a.jsonl", [record])
    options = SummaryOptions("result.short", ("result.marks.fluency",))
    (item,) = read_imported(path, options).summaries
    assert (item.response.text, item.ratings) == (MINE, {"result.marks.fluency": [4]})
    items = read_rouge_items(path, RougeOptions(summary_column="result.short"))[0]
    assert items == [RougeItem("a", MINE, [GOLD])]


def test_the_tags_of_reasoning_are_not_called_markup(tmp_path):
    assert (
        imported(tmp_path, {"id": "a", "summary": f"<think>Hm.</think>{MINE}"}).account.warnings
        == []
    )


def rated(tmp_path, *cells):
    records = [{"id": n, "summary": MINE, "cost": cell} for n, cell in enumerate(cells)]
    reading = imported(tmp_path, *records, score_columns=("cost",))
    return [next(iter(item.ratings["cost"]), None) for item in reading.summaries]


@pytest.mark.parametrize("cell", ["1,250.5", "1.250,5", "1\u202f250,5", "1'250.5", "１２５０．５"])
def test_a_rating_with_its_thousands_set_apart(tmp_path, cell):
    assert rated(tmp_path, cell, "#N/A", "1,000,000") == [1250.5, None, 1e6]


def test_a_point_is_ambiguous_only_beside_decimal_commas(tmp_path):
    assert rated(tmp_path, "1.250", "0.5") == [1.25, 0.5]
    with pytest.raises(InputError, match=r"line 2: .* '1\.250' is ambiguous beside '0,5'"):
        rated(tmp_path, "1.250", "0,5")
