import pytest

from sumcurve.corpora.keyphrases import read_keyphrase_documents
from summarizers.errors import InputError
from tests.corpora.writing import write_table


@pytest.mark.parametrize(
    ("cell", "phrases", "warned"),
    [
        ('["rain", "Paris, Texas"]', ["rain", "Paris, Texas"], False),
        ("rain; Paris, Texas;", ["rain", "Paris, Texas"], False),
        ("rain\nroads", ["rain", "roads"], False),
        ("rain | roads", ["rain", "roads"], False),
        ("rain, 1,200 roads", ["rain", "1,200 roads"], True),
    ],
)
def test_ways_to_list_phrases(tmp_path, cell, phrases, warned):
    path, warnings = write_table(tmp_path / "a.csv", [{"text": "Rain.", "keywords": cell}]), []
    (document,) = read_keyphrase_documents(path, warn=warnings.append)
    assert (document.phrases, bool(warnings)) == (phrases, warned)


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"text": " ", "keyphrases": ["rain"]}, "the text is empty"),
        ({"text": "Rain.", "keyphrases": []}, "there are no key phrases"),
        (
            {"text": "Rain.", "tags": ["rain"]},
            "no column is named 'keyphrases'.* --phrase-column.* text, tags",
        ),
    ],
)
def test_a_faulty_row_is_refused_with_its_line(tmp_path, record, message):
    with pytest.raises(InputError, match=f"a.jsonl, line 1: {message}"):
        read_keyphrase_documents(write_table(tmp_path / "a.jsonl", [record]))


def test_a_text_as_a_list_of_words(tmp_path):
    record = {"document": ["Rain", "fell", ",", "roads", "shut", "."], "tags": {"gold": ["rain"]}}
    path = write_table(tmp_path / "a.jsonl", [record])
    (document,) = read_keyphrase_documents(path, phrase_column="tags.gold")
    assert (document.text, document.phrases) == ("Rain fell, roads shut.", ["rain"])
