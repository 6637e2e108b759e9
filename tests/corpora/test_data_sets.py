"""Shapes that published data sets and their exports have."""

import pytest

from sumcurve.corpora.options import DocumentsAs, ReadOptions, UnclearColumns
from sumcurve.corpora.reading import read_corpus
from tests.corpora.writing import write_table

TEXT = "Rain fell all day. Roads shut."
SENTENCES = ["Rain fell all day.", "Roads shut."]
PARAGRAPHS = [TEXT, "Crews came at noon. They left."]
SPLIT = [*SENTENCES, "Crews came at noon.", "They left."]


@pytest.fixture
def read(tmp_path):
    def read_records(*records, suffix=".jsonl", **options):
        return read_corpus(write_table(tmp_path / f"a{suffix}", records), ReadOptions(**options))

    return read_records


def a_row_a_document(column):
    rows = [
        ("a", "Rain fell.", "Rain."),
        ("b", "Snow fell.", "Snow."),
        ("a", "It hailed.", "Rain."),
    ]
    return [{column: name, "text": text, "summary": gold} for name, text, gold in rows]


@pytest.mark.parametrize(("column", "named"), [("topic_id", None), ("id", "id"), ("set", "set")])
def test_rows_may_hold_the_documents_of_one_topic(read, column, named):
    reading = read(*a_row_a_document(column), id_column=named)
    assert [(topic.id, topic.documents, topic.references) for topic in reading.topics] == [
        ("a", [["Rain fell."], ["It hailed."]], ["Rain."]),
        ("b", [["Snow fell."]], ["Snow."]),
    ]
    assert "line 3: Repeats a topic's id, so its document was added" in reading.warnings[0]


def test_rows_are_not_joined_on_a_guess(read):
    with pytest.raises(UnclearColumns, match=r"duplicate id 'a'.*one topic's documents") as caught:
        read(*a_row_a_document("id"))
    assert caught.value.columns == ["id", "text", "summary"]
    for column in ("set", "topic"):
        reading = read(*a_row_a_document(column))
        assert len(reading.topics) == 3
        assert "Many rows share their references" in reading.warnings[-1]


@pytest.mark.parametrize(
    ("record", "told"),
    [
        ({"paragraphs": PARAGRAPHS}, None),
        ({"paragraphs": [SPLIT[:2], SPLIT[2:]]}, None),
        ({"text": PARAGRAPHS}, DocumentsAs.PARAGRAPHS),
    ],
)
def test_a_list_of_paragraphs_is_one_document(read, record, told):
    reading = read(record | {"summary": "Rain."}, documents_as=told)
    assert (reading.topics[0].documents, reading.warnings) == ([SPLIT], [])
    assert list(reading.account.lists.values()) == ["the paragraphs of one document"]


def test_paragraphs_that_were_kept_as_sentences_are_named(read):
    reading = read({"text": PARAGRAPHS, "summary": "Rain."})
    assert reading.topics[0].documents == [PARAGRAPHS]
    assert "choose paragraphs or documents with --documents-as" in reading.warnings[0]


def test_a_column_may_lie_within_an_object(read):
    record = {"info": {"key": "t3", "post": TEXT, "site": "a"}, "summary": "Rain."}
    with pytest.raises(UnclearColumns, match=r"as in 'info\.post'") as caught:
        read(record)
    assert "info.post" in caught.value.columns
    reading = read(record, document_column="info.post", id_column="info.key")
    (topic,) = reading.topics
    assert (topic.id, topic.documents, topic.fields) == ("t3", [SENTENCES], {"info.site": "a"})


@pytest.mark.parametrize(
    "record",
    [
        {"utt": ["It rains. Stay in.", "ok then"], "speaker": ["Ann", "Bo"]},
        {
            "turns": [
                {"speaker": {"id": 1, "name": "Ann"}, "text": "It rains. Stay in."},
                {"speaker": {"id": 2, "name": "Bo"}, "text": "ok then"},
            ]
        },
    ],
)
def test_speakers_in_a_list_or_an_object_of_their_own(read, record):
    (topic,) = read(record | {"summary": "Rain."}).topics
    assert topic.documents == [["Ann: It rains. Stay in.", "Bo: ok then"]]


def test_words_of_a_reference_without_punctuation(read):
    record = {"text": TEXT, "references": [["rain", "fell"], ["roads", "shut"]]}
    assert read(record).topics[0].references == ["rain fell", "roads shut"]


def test_a_list_of_tags_named_topic_is_no_id(read):
    assert read({"topic": ["rain", "roads"], "text": TEXT, "summary": "Rain."}).topics[0].id == "1"


def test_documents_shorter_than_their_references_name_a_longer_column(read):
    record = {
        "text": "Rain fell on the town.",
        "story": TEXT,
        "summary": "Rain shut all the roads.",
    }
    assert "'story' holds more text" in read(record).warnings[0]


@pytest.mark.parametrize(
    ("cell", "sentences"),
    [
        (repr("It’s wet.\nRoads shut.".encode()), ["It’s wet.", "Roads shut."]),
        ('{"Rain fell all day.","Roads shut."}', SENTENCES),
    ],
)
def test_cells_as_python_prints_bytes_and_postgresql_an_array(read, cell, sentences):
    assert read({"text": cell, "summary": "Rain."}, suffix=".csv").topics[0].sentences == sentences


def test_the_null_of_a_database_is_no_text(read):
    records = {"text": TEXT, "summary": "Rain."}, {"text": "\\N", "summary": "Snow."}
    assert len(read(*records, suffix=".tsv", skip_incomplete=True).topics) == 1


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        (r"Rain fell all day.\n\nRoads shut.", SENTENCES),
        (r"Rain fell all day. \r\nRoads shut.", SENTENCES),
        (r"rain fell .\nroads shut .", ["rain fell .", "roads shut ."]),
        (r"Let $\nu$ lie in C:\new or end in '\n'.", None),
    ],
)
def test_line_breaks_that_were_spelled_out(read, text, sentences):
    reading = read({"text": text, "summary": "Rain."}, suffix=".tsv")
    assert reading.topics[0].sentences == (sentences or [text])
    assert any("read as a line break" in note for note in reading.warnings) == bool(sentences)


def test_text_that_is_taken_for_english_but_is_not(read):
    record = {"text": "Der Regen fiel den ganzen Tag auf die Stadt. " * 8, "summary": "Regen."}
    (warning,) = read(record).warnings
    assert "does not look English" in warning
    assert read(record, language="de").warnings == read(record | {"lang": "de"}).warnings == []
    assert read(record | {"text": "The rain fell on the town all day. " * 8}).warnings == []
    (warning,) = read(record | {"text": "河水在夜里淹没了小镇。" * 80}).warnings
    assert "looks Chinese" in warning


def test_the_authors_of_references_are_no_speakers(read):
    record = {"text": TEXT, "summaries": {"text": ["Rain.", "Wet."], "author": ["Ann", "Bo"]}}
    assert read(record).topics[0].references == ["Rain.", "Wet."]
