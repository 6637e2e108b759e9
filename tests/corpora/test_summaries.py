"""Imported summaries, and the items that ROUGE scores by themselves."""

from dataclasses import astuple

import pytest

from sumcurve.corpora.rouge_items import RougeItem, read_rouge_items
from sumcurve.corpora.summaries import read_imported
from summarizers.errors import InputError
from tests.corpora.writing import write, write_table


def test_without_noise_fields_a_row_means_the_original(tmp_path):
    path = write_table(tmp_path / "a.jsonl", [{"id": 7, "prediction": ["One.", "Two."]}])
    (summary,) = read_imported(path).summaries
    assert astuple(summary)[:7] == (f"{path}, line 1", None, "none", 0, 0, "7", "One.\nTwo.")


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


@pytest.mark.parametrize("read", [read_imported, read_rouge_items])
def test_an_empty_summary_is_kept_and_named(tmp_path, read):
    reading = read(write(tmp_path / "a.csv", "id,reference,summary\na,R.,Rain.\nb,R.\n"))
    assert len(astuple(reading)[0]) == 2
    (warning,) = reading.warnings
    assert "a.csv, line 3" in warning
    assert "is empty, and scores 0" in warning


def test_rouge_items_are_kept_to_the_character(tmp_path):
    record = {"candidate": " Two  spaces\xa0\n", "references": ["e\u0301", ["One.", "Two."]]}
    assert read_rouge_items(write_table(tmp_path / "a.jsonl", [record])).items == [
        RougeItem("1", " Two  spaces\xa0\n", ["e\u0301", "One.\nTwo."])
    ]


def test_a_rouge_item_needs_a_reference(tmp_path):
    with pytest.raises(InputError, match="line 2: there are no references"):
        read_rouge_items(write(tmp_path / "a.csv", "candidate,reference\nRain.,\n"))
