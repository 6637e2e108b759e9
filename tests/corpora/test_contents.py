"""What real data sets put into their columns: labels, links, lists, turns and gaps."""

import json

import numpy as np
import pytest

from sumcurve.corpora.disk.archives import save_uploads
from sumcurve.corpora.options import DocumentsAs, ListAs, ReadOptions, UnclearColumns, for_page
from sumcurve.corpora.reading import open_pairs, read_corpus
from sumcurve.topic import Topic
from summarizers.errors import InputError
from tests.corpora.writing import write, write_table, write_tree

TEXT = "Rain fell all day. Roads shut."
SENTENCES = ["Rain fell all day.", "Roads shut."]
TURNS = [{"speaker": "Ann", "text": "It rains. Stay in."}, {"speaker": "Bo", "text": "ok"}]


@pytest.fixture
def read(tmp_path):
    def read_records(*records, suffix=".jsonl", **options):
        return read_corpus(write_table(tmp_path / f"a{suffix}", records), ReadOptions(**options))

    return read_records


@pytest.mark.parametrize(
    "source",
    [
        "https://a.org/b?c=d",
        "www.a.org",
        "The Daily News of the North Coast",
        "a9f3c2e1",
        "data/a b.pdf",
        7,
        "新华社",
    ],
)
@pytest.mark.parametrize("column", ["text", "report"])
def test_a_column_without_running_text_is_not_the_documents(read, source, column):
    (topic,) = read({"source": source, column: TEXT, "summary": "Rain."}).topics
    assert (topic.documents, topic.fields) == ([SENTENCES], {"source": str(source)})
    with pytest.raises(UnclearColumns, match=r"'source' holds .*--document-column"):
        read({"source": source, "summary": "Rain."})


def test_a_column_of_links_or_classes_is_not_the_references(read):
    record = {"text": TEXT, "refs": ["https://a.org/b"], "target": 1, "abstract": "Rain."}
    assert read(record).topics[0].references == ["Rain."]


def test_a_longer_column_beside_the_documents_is_named(read):
    reading = read({"source": "Filed by our desk in Rome.", "story": TEXT * 3, "summary": "Rain."})
    assert "'story' holds more text" in reading.warnings[0]


@pytest.mark.parametrize(("others", "ids"), [({}, ["1", "2"]), ({"doc_id": "d"}, ["d0", "d1"])])
def test_a_label_named_topic_becomes_a_field(read, others, ids):
    records = [
        {"topic": "weather", "text": f"{TEXT} {n}.", "summary": f"Rain {n}."}
        | {name: f"{value}{n}" for name, value in others.items()}
        for n in range(2)
    ]
    topics = read(*records).topics
    assert [(topic.id, topic.fields) for topic in topics] == [
        (n, {"topic": "weather"}) for n in ids
    ]
    with pytest.raises(InputError, match="duplicate id 'weather'"):
        read(*records, id_column="topic")


def test_rows_of_one_topic_need_not_be_neighbours(read):
    rows = [("a", "One.", "x"), ("b", "Two.", "x"), ("a", "Three.", "y"), ("a", "One.", "z")]
    records = [{"id": n, "text": TEXT, "summary": s, "by": by, "year": 1999} for n, s, by in rows]
    first, second = read(*records, suffix=".csv").topics
    assert (first.references, first.fields) == (["One.", "Three.", "One."], {"year": "1999"})
    assert second.references == ["Two."]
    assert len(read(*records, id_column="").topics) == 4


@pytest.mark.parametrize(
    "cell",
    [
        str(np.array(SENTENCES)),
        np.array2string(np.array(SENTENCES, dtype=object), max_line_width=20),
        repr(np.array(SENTENCES, dtype=object)),
        str([np.array(SENTENCES)]),
        str(list(np.array(SENTENCES))),
        str(np.array([SENTENCES])),
        str(tuple(SENTENCES)),
        "[list(['Rain fell all day.', 'Roads shut.'])]",
        "['Rain fell all day.','Roads shut.',]",
        'c("Rain fell all day.", "Roads shut.")',
        str([{"text": text, "start": 1.5, "speaker": None} for text in SENTENCES]),
    ],
)
def test_lists_as_programs_write_them_into_a_cell(read, cell):
    (topic,) = read({"sentences": cell, "summary": "Rain."}, suffix=".csv").topics
    assert topic.documents == [SENTENCES]


@pytest.mark.parametrize("cell", ['["Quoted"] words (aside)', "[Music] Rain fell [Applause]"])
def test_text_in_brackets_is_no_list(read, cell):
    assert read({"text": cell, "summary": "R."}, suffix=".csv").topics[0].sentences == [cell]


@pytest.mark.parametrize(
    ("column", "value"),
    [
        ("text", ["Rain", "fell", "all", "day", ".", "Roads", "shut", "."]),
        ("tokens", [["Rain", "fell", "all", "day", "."], ["Roads", "shut", "."]]),
        ("documents", [[["Rain", "fell", "all", "day", "."], ["Roads", "shut", "."]]]),
    ],
)
def test_lists_of_words(read, column, value):
    (topic,) = read({column: value, "summary": ["It", "did", "n't", "stop", "."]}).topics
    assert (topic.documents, topic.references) == ([SENTENCES], ["It didn't stop."])


def test_how_a_list_was_read_can_be_corrected(read):
    record = {"text": ["Okay", "Right", "Yes"] * 2, "references": ["One.", "Two."]}
    assert read(record).account.lists == {"text": "words", "references": "references"}
    (topic,) = read(record, documents_as=DocumentsAs.SENTENCES, list_as=ListAs.SENTENCES).topics
    assert (topic.documents, topic.references) == ([record["text"]], ["One.\nTwo."])
    assert len(read(record, documents_as=DocumentsAs.DOCUMENTS).topics[0].documents) == 6


@pytest.mark.parametrize(
    ("column", "value", "suffix"),
    [
        ("dialogue", TURNS, ".parquet"),
        ("dialogue", str(TURNS), ".csv"),
        ("dialogue", json.dumps(TURNS), ".xlsx"),
        ("dialogue", str([tuple(turn.values()) for turn in TURNS]), ".csv"),
        ("documents", [TURNS], ".jsonl"),
        ("meeting_transcripts", TURNS, ".json"),
        ("messages", [{"role": t["speaker"], "content": t["text"]} for t in TURNS], ".jsonl"),
        ("dialogue", {key: [turn[key] for turn in TURNS] for key in TURNS[0]}, ".jsonl"),
    ],
)
def test_turns_keep_their_speakers(read, column, value, suffix):
    (topic,) = read({column: value, "summary": "Rain."}, suffix=suffix).topics
    assert topic.documents == [["Ann: It rains. Stay in.", "Bo: ok"]]


def test_articles_as_objects_are_documents(read):
    articles = [{"title": "Rain", "author": "Ann", "text": TEXT}] * 2
    assert read({"articles": articles, "summary": "Rain."}).topics[0].documents == [SENTENCES] * 2


@pytest.mark.parametrize(
    ("reference", "stored"),
    [
        ("One. Two.", "One.\nTwo."),
        ("<t> One. </t> <t> Two. </t>", "One.\nTwo."),
        ("One. Two.\nThree.", "One. Two.\nThree."),
        (["One. Two."], "One. Two."),
    ],
)
def test_only_a_reference_on_one_line_is_split(read, reference, stored):
    assert read({"text": TEXT, "summary": reference}).topics[0].references == [stored]


@pytest.mark.parametrize("gap", [{"text": ""}, {"text": "nan"}, {"summary": "#N/A"}, {"id": " "}])
def test_incomplete_rows_are_left_out_on_request(read, gap):
    good = {"id": "a", "text": TEXT, "summary": "Rain."}
    records = good, good | {"id": "b"} | gap
    with pytest.raises(InputError, match=r"line 3: .*--skip-incomplete"):
        read(*records, suffix=".csv")
    reading = read(*records, suffix=".csv", skip_incomplete=True)
    assert [topic.id for topic in reading.topics] == ["a"]
    assert "a.csv, line 3" in reading.warnings[-1]


@pytest.mark.parametrize("key", ["text", "summary"])
def test_a_record_without_a_key_is_incomplete_too(read, key):
    good = {"title": "A long day of rain in the town.", "text": TEXT, "summary": "Rain."}
    lacking = {name: value for name, value in good.items() if name != key}
    assert [topic.id for topic in read(lacking, good, skip_incomplete=True).topics] == ["2"]


def test_each_line_of_a_dialogue_is_a_turn(read):
    (topic,) = read({"dialogue": "is it there\nyes __eou__ good", "summary": "It is."}).topics
    assert topic.sentences == ["is it there", "yes", "good"]


def test_incomplete_topics_in_folders(tmp_path):
    files = {"docs/a.txt": TEXT, "docs/b.txt": TEXT, "refs/a.txt": "R.", "refs/z.txt": "R."}
    reading = read_corpus(write_tree(tmp_path, files), ReadOptions(skip_incomplete=True))
    assert [topic.id for topic in reading.topics] == ["a"]
    assert ["z.txt" in reading.warnings[0], "b.txt" in reading.warnings[1]] == [True, True]


@pytest.mark.parametrize(
    ("files", "name"),
    [
        ({"1.txt": TEXT, "2.txt": TEXT}, ""),
        ({"1/a.txt": TEXT, "2/a.txt": TEXT}, ""),
        ({"a.csv": f"text\n{TEXT}\n{TEXT}\n"}, "a.csv"),
        ({"a.csv": f"id,notes\n1,{TEXT}\n2,{TEXT}\n"}, "a.csv"),
        ({"a.jsonl": f'{{"documents": ["{TEXT}"]}}\n' * 2}, "a.jsonl"),
        ({"test.source": f"{TEXT}\n{TEXT}\n"}, "test.source"),
    ],
)
def test_a_corpus_without_references(tmp_path, files, name):
    path = write_tree(tmp_path, files) / name
    with pytest.raises(InputError, match="--no-references"):
        read_corpus(path)
    topics = read_corpus(path, ReadOptions(no_references=True)).topics
    assert topics == [Topic(number, [SENTENCES], []) for number in "12"]


def test_short_single_values_are_kept_as_fields(read):
    others = {"title": " Wet\nday ", "paid": True, "meta": {"site": "a"}, "tags": ["x"], "no": None}
    reading = read({"text": TEXT * 20, "summary": "Rain.", "raw": "x " * 200} | others)
    assert reading.topics[0].fields == {"title": "Wet day", "paid": "true", "meta.site": "a"}
    assert "  Not read: 'raw'; 'tags'; 'no'" in reading.account.lines()


def test_training_takes_the_language_from_the_file(tmp_path):
    records = [{"text": "Choveu.", "summary": "Chuva.", "language": code} for code in ("pt", "es")]
    pairs = open_pairs(write_table(tmp_path / "a.jsonl", records))
    assert pairs.language == "pt"
    with pytest.raises(InputError, match=r"line 2: .*training needs one language"):
        list(pairs.texts)


def test_a_page_puts_its_own_controls_and_the_users_file_into_a_message(tmp_path):
    with pytest.raises(InputError) as caught:
        read_corpus(write(tmp_path / "a.csv", f"id,text\n1,{TEXT}"))
    assert for_page(str(caught.value), {"--no-references": "No references"}, tmp_path) == (
        "a.csv, line 2: topic '1' has no references. "
        "To read the corpus without references, use “No references”."
    )


def test_a_warning_names_the_uploaded_file_and_no_temporary_folder(tmp_path):
    files = [(f"{name}.txt", "Café.".encode("cp1252")) for name in "ab"]
    for count, named in ((1, "a.txt: "), (2, "a.txt; b.txt: ")):
        path = save_uploads(files[:count], tmp_path / str(count))
        assert read_corpus(path, ReadOptions(no_references=True)).warnings[0].startswith(named)


@pytest.mark.parametrize("suffix", [".jsonl", ".csv"])
@pytest.mark.parametrize("column", ["references", "reference", "summary", "named"])
def test_references_of_digits_alone(read, column, suffix):
    named = ("named",) if column == "named" else ()
    reading = read({"document": TEXT, column: "1999"}, suffix=suffix, reference_columns=named)
    assert reading.topics[0].references == ["1999"]


def test_our_own_column_is_read_even_if_it_holds_links(read):
    reading = read({"documents": ["12 34"], "references": ["a.org/b"], "abstract": "Rain."})
    assert (reading.topics[0].sentences, reading.topics[0].references) == (["12 34"], ["a.org/b"])
    assert "'references' was read as text, but holds links" in reading.warnings[0]


FACTS = ["It rained.", "2 roads shut"]


@pytest.mark.parametrize(
    ("cell", "suffix"),
    [
        (FACTS, ".jsonl"),
        (FACTS, ".csv"),
        ([{"text": fact} for fact in FACTS], ".parquet"),
        ("It rained.\r\n\r\n2 roads shut\r\n", ".csv"),
        ("- It rained.\n- 2 roads shut", ".xlsx"),
    ],
)
@pytest.mark.parametrize(("column", "named"), [("Facts", None), ("must", "must")])
def test_facts_as_a_list_or_one_a_line(read, cell, suffix, column, named):
    records = {"text": TEXT, column: cell}, {"text": "Snow fell.", column: None}
    topics = read(*records, suffix=suffix, no_references=True, facts_column=named).topics
    assert [(topic.facts, topic.fields) for topic in topics] == [(FACTS, {}), ([], {})]


def test_a_row_for_each_fact(read):
    (topic,) = read(*({"id": "a", "text": TEXT, "summary": "R.", "facts": f} for f in FACTS)).topics
    assert (topic.facts, topic.references, topic.documents) == (FACTS, ["R."], [SENTENCES])


@pytest.mark.parametrize("options", [{}, {"document_column": "facts"}, {"facts_column": ""}])
def test_the_facts_of_a_court_case_may_be_its_document(read, options):
    (topic,) = read({"facts": TEXT, "summary": "Rain."}, **options).topics
    assert (topic.documents, topic.facts) == ([SENTENCES], [])
