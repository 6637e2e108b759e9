"""Layouts of text files, SGML and line-aligned files."""

from pathlib import Path

import pytest

from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.reading import read_corpus, read_documents
from sumcurve.topic import Topic
from summarizers.errors import InputError
from tests.corpora.forms import without_utf8_flag
from tests.corpora.writing import write, write_tree, write_zip


@pytest.mark.parametrize(
    ("document", "reference"),
    [
        ("documents/{}.txt", "references/{}.{}.txt"),
        ("Articles/{}.TXT", "Summaries/{}_summary_{}.txt"),
        ("topics/{}.txt.data", "summaries-gold/{0}/{0}.{1}.gold"),
        ("docs/{}/one.txt", "models/{}/{}.txt"),
        ("{}.txt", "{}.ref{}.txt"),
        ("{}.txt", "references/{}-{}.txt"),
        ("{}/one.txt", "{}/summary{}.txt"),
        ("{}/documents/one.txt", "{}/references/{}.txt"),
    ],
)
def test_references_are_matched_by_name(tmp_path, document, reference):
    # One name starts with the other, and must not take its references.
    names = ["storm", "storm-damage"]
    for name in names:
        write(tmp_path / document.format(name), f"All about the {name}.")
        for number in (1, 2):
            write(tmp_path / reference.format(name, number), f"{name} {number}")
    assert sorted(read_corpus(tmp_path).topics, key=lambda topic: topic.id) == [
        Topic(name, [[f"All about the {name}."]], [f"{name} 1", f"{name} 2"]) for name in names
    ]


def test_numbered_topics_keep_their_own_references(tmp_path):
    for number in (1, 2, 11):
        write(tmp_path / f"article_{number}.txt", f"Text {number}.")
        write(tmp_path / f"summary_{number}.txt", str(number))
    assert [(topic.id, topic.references) for topic in read_corpus(tmp_path).topics] == [
        (f"article_{number}", [str(number)]) for number in (1, 2, 11)
    ]


def test_duc_names_and_references_given_apart(tmp_path):
    article = "<DOC><TEXT>Rain fell.</TEXT></DOC>"
    files = {"in/d101t/A.1": article, "in/d101t/A.2": article, "out/D101.M.100.T.B": "Rain."}
    write_tree(tmp_path, files)
    reading = read_corpus(tmp_path / "in", ReadOptions(references=tmp_path / "out"))
    assert reading.topics == [Topic("d101t", [["Rain fell."]] * 2, ["Rain."])]
    assert reading.account.format == "DUC SGML, a folder a topic"


def test_the_current_folder_has_a_name(tmp_path, monkeypatch):
    monkeypatch.chdir(write_tree(tmp_path / "storm", {"a.txt": "Rain fell.", "summary.txt": "R."}))
    assert read_corpus(Path()).topics == [Topic("storm", [["Rain fell."]], ["R."])]


def test_references_inside_the_documents_folder_are_no_topic(tmp_path, monkeypatch):
    monkeypatch.chdir(write_tree(tmp_path, {"a.txt": "Rain fell.", "mine/a.txt": "R."}))
    reading = read_corpus(Path(), ReadOptions(references=tmp_path / "mine"))
    assert reading.topics == [Topic("a", [["Rain fell."]], ["R."])]


@pytest.mark.parametrize(
    ("markup", "documents"),
    [
        ("<DOC><TEXT><P>Head</P><P>A &amp; B &lt; C.</P></TEXT></DOC>", [["Head", "A & B < C."]]),
        ("<doc><text>\n  Head\n  Rain\nfell\nhard.\n</text></doc>", [["Head", "Rain fell hard."]]),
        ("<DOC><LP>One.</LP><BYLINE>Me</BYLINE><TEXT>Two.</TEXT></DOC>", [["One.", "Two."]]),
        ('<DOC><TEXT><s num="1">One. Two.</s><s>x</s></TEXT></DOC>', [["One. Two.", "x"]]),
        ("<DOC><TEXT>One.</TEXT></DOC><DOC><TEXT>Two.</TEXT></DOC>", [["One."], ["Two."]]),
        ("Saved on Monday\n<DOC>\n<TEXT>One.</TEXT>\n</DOC>", [["One."]]),
        ('<?xml version="1.0"?>\n<ALL>\n<DOC>\n<TEXT>One.</TEXT></DOC></ALL>', [["One."]]),
    ],
)
def test_sgml_gives_the_body_alone(tmp_path, markup, documents):
    assert read_documents([write(tmp_path / "a", markup)]) == (documents, [])


def test_multi_news_with_two_targets(tmp_path):
    source = "One. NEWLINE_CHAR NEWLINE_CHAR Two. ||||| Three. |||||\nFour\u2028five.\n"
    files = {"val.src": source, "val.tgt.1": "<t> A. </t> <t> B. </t>\nC.", "val.tgt.2": "D.\nE."}
    assert read_corpus(write_tree(tmp_path, files)).topics == [
        Topic("1", [["One.", "Two."], ["Three."]], ["A.\nB.", "D."]),
        Topic("2", [["Four five."]], ["C.", "E."]),
    ]


def test_two_files_of_any_name_are_aligned_by_line(tmp_path):
    write_tree(tmp_path, {"long.txt": "One.\nTwo.\n", "short.txt": "A.\nB.\n"})
    reading = read_corpus(tmp_path / "long.txt", ReadOptions(references=tmp_path / "short.txt"))
    assert reading.topics == [Topic("1", [["One."]], ["A."]), Topic("2", [["Two."]], ["B."])]


def test_files_left_out_are_named(tmp_path):
    files = {"docs/a.txt": "Rain fell.", "refs/a.txt": "R.", "README": "Hello", "get.py": "pass"}
    (warning,) = read_corpus(write_tree(tmp_path, files)).warnings
    assert all(part in warning for part in ("README", "get.py", "not read"))


def test_nothing_to_summarize(tmp_path):
    with pytest.raises(InputError, match=r"a\.txt: there is no text to summarize"):
        read_documents([write(tmp_path / "a.txt", "\n")])


def test_names_as_windows_packs_them(tmp_path):
    path = write_zip(tmp_path / "a.zip", {"docs/cafX.txt": "Rain fell.", "refs/cafX.txt": "R."})
    write(path, path.read_bytes().replace(b"cafX", "café".encode("cp437")))
    assert read_corpus(path).topics == [Topic("café", [["Rain fell."]], ["R."])]


def test_names_that_a_zip_does_not_mark_as_utf8_still_match(tmp_path):
    path = write_zip(tmp_path / "a.zip", {"docs/café.txt": "Rain fell.", "refs/café.txt": "R."})
    (topic,) = read_corpus(without_utf8_flag(path)).topics
    assert (topic.documents, topic.references) == ([["Rain fell."]], ["R."])
