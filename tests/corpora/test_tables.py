"""Which columns are read, how their cells are understood, and what is said about the rest."""

import pyarrow
import pyarrow.parquet
import pytest

from sumcurve.corpora.disk import nodes
from sumcurve.corpora.options import ReadOptions, UnclearColumns
from sumcurve.corpora.reading import open_pairs, read_corpus
from sumcurve.topic import Topic
from summarizers.errors import InputError
from tests.corpora import samples
from tests.corpora.forms import SAVINGS, table_forms
from tests.corpora.writing import table_text, write, write_table

RAIN = Topic("1", [["Rain fell.", "Roads shut."]], ["Rain."])


def read_record(tmp_path, record, suffix=".jsonl", **options):
    return read_corpus(write_table(tmp_path / f"a{suffix}", [record]), ReadOptions(**options))


@pytest.mark.parametrize(
    "names",
    [
        "article highlights",
        "Document Summary",
        "TEXT abstract",
        "source target",
        "Texto Referência",
    ],
)
def test_usual_column_names(tmp_path, names):
    record = dict(zip(names.split(), ["Rain fell. Roads shut.", "Rain."], strict=True))
    assert read_record(tmp_path, record, ".csv").topics == [RAIN]


@pytest.mark.parametrize("title", ["", "Results\n\n"])
def test_unusual_columns_are_offered_and_can_be_chosen(tmp_path, title):
    path = write(tmp_path / "a.csv", title + "key;story;gist\n1;Rain fell. Roads shut.;Rain.\n")
    with pytest.raises(UnclearColumns, match="--document-column") as caught:
        read_corpus(path)
    assert caught.value.columns == ["key", "story", "gist"]
    options = ReadOptions(document_column="Story", reference_columns=("gist",), id_column="key")
    assert read_corpus(path, options).topics == [RAIN]


def test_two_usual_names_are_not_guessed_between(tmp_path):
    with pytest.raises(UnclearColumns, match="could be in source or text"):
        read_record(tmp_path, {"source": "Roads shut.", "text": "Rain fell.", "summary": "Rain."})


def test_numbered_columns_hold_as_many_as_a_topic_needs(tmp_path):
    path = write(tmp_path / "a.csv", "doc1,doc2,ref 1,ref 2\nOne.,Two.,R.,S.\nThree.,,T.\n")
    assert read_corpus(path).topics == [
        Topic("1", [["One."], ["Two."]], ["R.", "S."]),
        Topic("2", [["Three."]], ["T."]),
    ]


def test_our_own_format_keeps_a_given_split_and_splits_running_text(tmp_path):
    documents = [["Not split. At all", "no stop"], "A Sra.\nLima saiu. Choveu\n\nFim"]
    record = {"id": 7, "documents": documents, "references": ["R.", ["S.", "T."]], "lang": "pt-BR"}
    split = [documents[0], ["A Sra. Lima saiu.", "Choveu", "Fim"]]
    assert read_record(tmp_path, record).topics == [Topic("7", split, ["R.", "S.\nT."], "pt")]


@pytest.mark.parametrize("cell", ['["One.", "It\'s two."]', "['One.', \"It's two.\"]"])
def test_a_list_written_into_a_cell(tmp_path, cell):
    reading = read_record(tmp_path, {"documents": cell, "references": cell}, ".csv")
    assert reading.topics == [Topic("1", [["One."], ["It's two."]], ["One.", "It's two."])]


def test_a_sentence_a_line(tmp_path):
    record = {"text": "rain fell. or not\nroads shut", "summary": "Rain."}
    reading = read_record(tmp_path, record, ".csv", sentence_per_line=True)
    assert reading.topics[0].documents == [["rain fell. or not", "roads shut"]]


@pytest.mark.parametrize(
    "texts",
    [('"Go," he said.', "Fine."), ('"Rain fell.', 'It measured 9"'), ('"Rain fell.', "Fine.")],
)
def test_quotes_in_a_tsv_that_a_script_joined_are_text(tmp_path, texts):
    lines = ["text\tsummary", *(f"{text}\tS." for text in texts)]
    reading = read_corpus(write(tmp_path / "a.tsv", "\n".join(lines)))
    assert [topic.sentences for topic in reading.topics] == [[text] for text in texts]
    assert "kept as text" in reading.warnings[0]


@pytest.mark.parametrize("form", ["crlf", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_file_longer_than_the_sample_that_tells_its_encoding(tmp_path, monkeypatch, form):
    path = write(tmp_path / "a.csv", SAVINGS[form](table_text(".csv", samples.CORPUS_ROWS)))
    for size in range(4, 120, 3):
        monkeypatch.setattr(nodes, "_SAMPLE_BYTES", size)
        assert read_corpus(path).topics == samples.TOPICS


def test_another_code_page_is_read_when_named(tmp_path):
    path = write(tmp_path / "a.csv", "text,summary\nИдёт дождь.,Дождь.".encode("cp1251"))
    assert "use --encoding" in read_corpus(path).warnings[0]
    assert read_corpus(path, ReadOptions(encoding="cp1251")).topics[0].references == ["Дождь."]


@pytest.mark.parametrize(
    ("suffix", "form", "warning"),
    [
        (".csv", "title", "a.csv, line 1: Taken as a title"),
        (".csv", "header-repeated", "a.csv, line 3: Repeats the header"),
        (".xlsx", "notes-sheet", "sheet 'Sheet': Not read"),
        (".xlsx", "two-sheets", "read as one table"),
        (".parquet", "null-row", "a.parquet, row 4: Every field is null"),
    ],
)
def test_whatever_is_not_read_is_named(tmp_path, suffix, form, warning):
    path = table_forms(suffix)[form](tmp_path / f"a{suffix}", samples.CORPUS_ROWS)
    heard = []
    pairs = list(open_pairs(path, warn=heard.append).texts)
    assert pairs == [(row["article"], row["highlights"]) for row in samples.CORPUS_ROWS]
    assert heard == read_corpus(path).warnings
    assert warning in heard[0]


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        ({"summary": "Rain fell all day and all night."}, "Are the two swapped?"),
        ({"summary": ["A.", "B."]}, "the sentences of one reference"),
        ({"text": "河水在夜里淹没了小镇。"}, "Choose zh, ja or th with --language"),
        ({"text": "<p>Rain fell.</p>"}, "Tags or entities"),
        ({"text": "rain " * 50}, "without sentence punctuation"),
    ],
)
def test_doubtful_content_gives_a_warning(tmp_path, change, warning):
    record = {"text": "Rain fell. Roads shut.", "summary": "Rain."}
    assert read_record(tmp_path, record).warnings == []
    (given,) = read_record(tmp_path, record | change).warnings
    assert warning in given


def test_a_full_excel_cell_gives_a_warning(tmp_path):
    record = {"text": ("Rain fell. " * 3000)[:32_767], "summary": "Rain."}
    assert "probably cut" in read_record(tmp_path, record, ".xlsx").warnings[0]


def test_colour_codes_from_a_terminal_are_removed(tmp_path):
    record = {"text": "\x1b[32mRain fell.\x1b[0m Roads shut.", "summary": "\x1b[1mRain."}
    for suffix in (".jsonl", ".csv"):
        assert read_record(tmp_path, record, suffix).topics == [RAIN]


def test_a_row_that_alone_lacks_an_id_is_named(tmp_path):
    records = [{"id": "a", "text": "One.", "summary": "S."}, {"text": "Two.", "summary": "S."}]
    reading = read_corpus(write_table(tmp_path / "a.jsonl", records))
    assert [topic.id for topic in reading.topics] == ["a", "2"]
    assert "line 2: Unlike other rows it has no id" in reading.warnings[0]


def test_parquet_columns_of_one_name_do_not_hide_each_other(tmp_path):
    table = pyarrow.table([["A."], ["B."], ["S."]], names=["text", "text", "summary"])
    pyarrow.parquet.write_table(table, tmp_path / "a.parquet")
    with pytest.raises(InputError, match="two columns are named 'text'"):
        read_corpus(tmp_path / "a.parquet")


def test_a_folder_of_tables_is_one_corpus_in_natural_order(tmp_path):
    for part, row in zip((1, 2, 10), samples.CORPUS_ROWS, strict=True):
        write_table(tmp_path / f"part{part}.parquet", [row])
    counts = []
    reading = read_corpus(tmp_path, progress=counts.append)
    assert (reading.topics, counts) == (samples.TOPICS, [1, 2, 3])
    assert "read as one corpus" in reading.warnings[0]
