"""Random content comes back as it was written, and damaged files never cause a traceback."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sumcurve.corpora.options import ReadOptions, SummaryOptions
from sumcurve.corpora.reading import read_corpus
from sumcurve.corpora.rouge_items import read_rouge_items
from sumcurve.corpora.summaries import read_imported
from sumcurve.topic import Topic
from summarizers.errors import InputError
from summarizers.text.sentences import clean
from tests.corpora.samples import CORPUS_ROWS
from tests.corpora.writing import json_lines_text, write, write_table, write_zip

SUFFIXES = [".jsonl", ".json", ".csv", ".tsv", ".xlsx", ".parquet"]

letters = st.characters(categories=["L", "Nd"]) | st.sampled_from("ab \"',;.\\{}é€’")
sentences = st.text(letters, min_size=1, max_size=20).map(clean).filter(bool)
passages = st.lists(sentences, min_size=1, max_size=3)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_table_comes_back(tmp_path, suffix):
    @settings(max_examples=25)
    @given(st.dictionaries(sentences, st.tuples(passages, passages), min_size=1, max_size=3))
    def check(rows):
        topics = [Topic(name, [text], ["\n".join(gist)]) for name, (text, gist) in rows.items()]
        records = [
            {"id": topic.id, "text": "\n".join(topic.sentences), "summary": topic.references[0]}
            for topic in topics
        ]
        path = write_table(tmp_path / f"a{suffix}", records)
        options = ReadOptions(None, None, True, "text", ("summary",))
        assert read_corpus(path, options).topics == topics

    check()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_any_unicode_text_is_decoded_exactly(tmp_path, encoding):
    @given(st.text(st.characters(codec="utf-8")))
    def check(text):
        content = json_lines_text([{"candidate": text, "reference": "R."}]).encode(encoding)
        assert read_rouge_items(write(tmp_path / "a.jsonl", content))[0][0].candidate == text

    check()


@pytest.mark.parametrize("suffix", [*SUFFIXES, ".zip"])
def test_a_damaged_file_is_read_or_refused_by_name(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    if suffix == ".zip":
        whole = write_zip(path, {"a.jsonl": json_lines_text(CORPUS_ROWS)}).read_bytes()
    else:
        whole = write_table(path, CORPUS_ROWS).read_bytes()

    @settings(max_examples=40)
    @given(st.integers(0, 1000), st.sampled_from([0, 1, 7, 10_000]), st.binary(max_size=7))
    def check(place, removed, inserted):
        start = len(whole) * place // 1000
        write(path, whole[:start] + inserted + whole[start + removed :])
        try:
            topics = read_corpus(path).topics
        except InputError as error:
            assert path.name in str(error)
        else:
            assert all(topic.sentences and topic.references for topic in topics)

    check()


KEYS = (
    "id text summary facts start end speaker role content messages choices message error "
    "output topic sample rating segments a"
)
VALUES = [None, True, 0, 1.5, "", "user", "assistant", "Rain fell on the town.", "[1]", '{"a": 1}']


def random_json(chance, depth):
    kind = chance.choice(["value", "value", "list", "object"]) if depth else "value"
    if kind == "list":
        return [random_json(chance, depth - 1) for _ in range(chance.randrange(3))]
    if kind == "object":
        return {key: random_json(chance, depth - 1) for key in chance.sample(KEYS.split(), 3)}
    return chance.choice(VALUES)


def test_json_of_any_shape_is_read_or_refused_by_name(tmp_path):
    chance = random.Random(0)
    for _ in range(100):
        keys = ["id", chance.choice(["text", "output"]), *chance.sample(KEYS.split(), 2)]
        records = [
            {key: random_json(chance, 3) for key in keys} | chance.choice([{}, {"id": number}])
            for number in range(chance.randint(1, 3))
        ]
        path = write(tmp_path / "a.json", json.dumps(chance.choice([records, records[0]])))
        column = chance.choice([None, ".".join(chance.sample([*keys, "0", "a"], 2))])
        for read, options in [
            (read_corpus, ReadOptions(document_column=column)),
            (read_corpus, ReadOptions(no_references=True)),
            (read_imported, SummaryOptions(column)),
            (read_imported, SummaryOptions(None, (keys[-1],))),
        ]:
            try:
                assert read(path, options).account.counts["topics"] > 0
            except InputError as error:
                assert "a.json" in str(error)
