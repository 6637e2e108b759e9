"""A refusal names the file, the line and the cause."""

import re

import pytest

from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.reading import open_pairs, read_corpus
from summarizers.errors import InputError
from tests.corpora.samples import CORPUS_ROWS
from tests.corpora.writing import write, write_excel, write_table, write_tree

GOOD = '{"id": "a", "documents": ["Rain fell."], "references": ["Rain."]}\n'
HEADER = "id,text,summary\n"


def refusal(path, **options):
    with pytest.raises(InputError) as caught:
        read_corpus(path, ReadOptions(**options))
    return str(caught.value)


def test_a_missing_file(tmp_path):
    absent = tmp_path / "absent.jsonl"
    assert refusal(absent) == f"{absent}: no such file or folder."
    assert refusal(tmp_path, references=absent) == f"{absent}: no such file or folder."


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", GOOD + '\n{"id": "b", "doc', "a.jsonl, line 3: not valid JSON"),
        ("a.jsonl", GOOD + "[1]", "a.jsonl, line 2: expected a JSON object"),
        ("a.jsonl", GOOD * 2, "a.jsonl, line 2: duplicate id 'a', first at"),
        ("a.jsonl", GOOD.replace("Rain fell.", " "), "a.jsonl, line 1: topic 'a' is empty"),
        ("a.jsonl", GOOD.replace('"Rain."', ""), "line 1: topic 'a' has no references"),
        ("a.jsonl", '{"id": "a", "text": "Rain."}', "line 1: topic 'a' has no references"),
        ("a.jsonl", '{"text": "A.", "text": "B."}', "line 1: the key 'text' occurs twice"),
        ("a.jsonl", '{"text": {"a": "A."}, "summary": "B."}', "line 1: 'text' holds an object"),
        ("a.jsonl", r'{"text": "\ud83d", "summary": "B."}', "line 1: 'text' holds half of a"),
        ("a.jsonl", '{"text": "A.", "summary": "B.", "lang": "?"}', "line 1: '?' is not a lang"),
        ("a.jsonl", "", "a.jsonl holds no rows"),
        ("a.json", f"[\n{GOOD},\n]", "a.json, line 4: not valid JSON"),
        ("a.json", f"[{GOOD},{GOOD}]", "a.json, record 2: duplicate id"),
        ("a.json", '{"text": ["A.", "B."], "summary": ["C.", "D."]}', "could be columns"),
        ("a.csv", HEADER, "a.csv holds no rows"),
        ("a.csv", HEADER + 'a,"One.\nTwo.",S.\na,B.,S.', "a.csv, line 4: duplicate id 'a'"),
        ("a.csv", HEADER + "é,A.,S.\n e\u0301 ,B.,S.", "a.csv, line 3: duplicate id 'é'"),
        ("a.csv", HEADER + ",A.,S.", "a.csv, line 2: the id is empty"),
        ("a.csv", HEADER + "a,Rain fell, roads shut.,S.", "a.csv, line 2: more cells than"),
        ("a.csv", HEADER + 'a,"Rain fell.,S.\nb,B.,S.', "a.csv, line 2: not valid CSV"),
        ("a.csv", HEADER + "a,#NAME?,S.", "line 2: 'text' holds the spreadsheet error #NAME?"),
        ("a.csv", HEADER + "a,A.,S.\nTotal,1,", "line 3: topic 'Total' has no references"),
        ("a.csv", HEADER + "a,['A.' ... 'B.'],S.", "line 2: 'text' looks like a list"),
        ("a.csv", "text,text,summary\nA.,B.,S.", "a.csv, line 1: two columns are named 'text'"),
        ("a.csv", (HEADER + "a,A.,S.").encode("utf-16-le"), "a.csv does not look like text"),
        ("a.csv", b"\x81\x8d\x8f\xff", "name its encoding with --encoding"),
        ("a.xlsx", HEADER, "a.xlsx cannot be read as an Excel workbook"),
        ("a.xls", "old", "a.xls: .xls is not read. Save it as plain text, CSV or .xlsx"),
        ("a.parquet", "PAR1 cut short", "a.parquet cannot be read as Parquet"),
        ("a.zip", "PK cut short", "a.zip cannot be unpacked"),
        ("a.txt", "Rain fell.", "a.txt is not a table, and text alone has no references"),
        ("a.story", "Rain fell.", "a.story: topic 'a' has no references"),
    ],
)
def test_a_faulty_file(tmp_path, name, content, message):
    assert message in refusal(write(tmp_path / name, content))


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "holds no files to read"),
        ({"a.txt": "A.", "b.txt": "B."}, "found no references"),
        ({"docs/a.txt": "A.", "refs/a.txt": "S.", "refs/z.txt": "S."}, "z.txt: no topic has this"),
        ({"docs/a.txt": "A.", "docs/b.txt": "B.", "refs/a.txt": "S."}, "b.txt: topic 'b' has no r"),
        ({"docs/a.txt": " \n", "refs/a.txt": "S."}, "docs/a.txt: topic 'a' is empty"),
        ({"docs/a.txt": "A.", "docs/a.md": "B.", "refs/a.txt": "S."}, "could belong to several"),
        ({"docs/a/1.pdf": "%PDF", "refs/a.txt": "S."}, "1.pdf: .pdf is not read"),
        ({"docs/a/1": "<DOC><TEXT>Cut", "refs/a.txt": "S."}, "a/1: a document lacks <TEXT> or"),
        ({"docs/a.txt": "A.", "refs/a.txt": "S.", "gold/a.txt": "S."}, "more than one folder"),
        ({"t.source": "A.\nB.\n", "t.target": "S.\n"}, "t.target ends before line 2"),
        ({"t.source": "A.\n\nB.\n", "t.target": "S.\nT.\nU.\n"}, "line 2: topic '2' is empty"),
    ],
)
def test_a_faulty_folder(tmp_path, files, message):
    assert message in refusal(write_tree(tmp_path, files))


def test_excel_and_parquet_name_the_row(tmp_path):
    rows = [*CORPUS_ROWS, CORPUS_ROWS[1]]
    assert re.search(
        "sheet 'Sheet', row 5: duplicate id 'fair', first at .*row 3",
        refusal(write_table(tmp_path / "a.xlsx", rows)),
    )
    assert "a.parquet, row 4: duplicate id" in refusal(write_table(tmp_path / "a.parquet", rows))


def test_a_formula_without_a_value_is_not_taken_for_text(tmp_path):
    path = write_excel(tmp_path / "a.xlsx", [["id", "text", "summary"], ["a", "=B9", "S."]])
    assert "row 2: topic 'a' is empty" in refusal(path)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"encoding": "klingon"}, "Unknown encoding 'klingon'"),
        ({"encoding": "ascii"}, "a.csv is not ascii throughout"),
        ({"id_column": "key"}, "there is no column 'key'. The columns are: lang, text, summary"),
        ({"document_column": "text", "reference_columns": ("text",)}, "cannot hold both"),
        ({"language": "en"}, "line 2: the language is 'pt', but --language says 'en'"),
    ],
)
def test_an_option_that_does_not_fit_the_file(tmp_path, options, message):
    path = write(tmp_path / "a.csv", "lang,text,summary\npt,A avó saiu.,Saiu.")
    assert message in refusal(path, **options)


def test_training_pairs_need_both_sides(tmp_path):
    with pytest.raises(InputError, match="line 1: a pair needs a document and a reference"):
        list(open_pairs(write(tmp_path / "a.jsonl", '{"text": "Rain fell."}')).texts)
