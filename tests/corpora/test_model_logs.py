"""Logs of requests to a model, and of its answers."""

import pytest

from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.reading import read_corpus
from summarizers.errors import InputError
from tests.corpora.rain import CASES, SAID, TEXT, as_json, bare
from tests.corpora.writing import write_table


@pytest.mark.parametrize(
    "options",
    [
        {"reference_columns": ("target",)},
        {"rows": "samples", "document_column": "input", "reference_columns": ("samples.target",)},
        {"document_column": "samples.input", "reference_columns": ("samples.target",)},
    ],
)
def test_the_samples_of_a_log_are_its_rows(options):
    topics = read_corpus(CASES / "eval-log" / "log.json", ReadOptions(**options)).topics
    assert [(t.id, len(t.sentences), len(t.references)) for t in topics] == [
        (name, 3, 1) for name in ("ferry", "library", "lane")
    ]
    assert not any("target" in name for topic in topics for name in topic.fields)


def test_a_list_that_could_be_rows_or_parts_is_not_guessed(tmp_path):
    path = as_json(tmp_path, {"runs": [{"ask": said} for said in SAID], "costs": [{"usd": 1}]})
    with pytest.raises(InputError, match=r"could be in runs\. Name their list with --rows"):
        bare(path, document_column="runs.ask")
    assert bare(path, document_column="runs.ask", rows="runs") == {"1": SAID[:1], "2": SAID[1:]}
    assert bare(path, document_column="runs.ask", rows="") == {"1": SAID}
    with pytest.raises(InputError, match=r"no rows at 'run'\. Its lists are: runs, costs"):
        bare(path, rows="run")


@pytest.mark.parametrize("no_references", [False, True])
def test_a_models_answer_is_never_part_of_the_document(no_references):
    options = ReadOptions(no_references=no_references)
    topics = read_corpus(CASES / "chat-pairs" / "train.jsonl", options).topics
    assert [len(topic.sentences) for topic in topics] == [3, 3, 3]
    assert topics[2].sentences[0] == "The council approved a new cycle lane."
    answer = "A cycle lane was approved despite parking worries."
    assert topics[2].references == ([] if no_references else [answer])


@pytest.mark.parametrize("suffix", [".jsonl", ".csv"])
@pytest.mark.parametrize(
    "chat",
    [
        [{"from": "human", "value": TEXT}, {"from": "gpt", "value": "Rain."}],
        [{"role": "user", "parts": [{"text": TEXT}]}, {"role": "model", "parts": ["Rain."]}],
    ],
)
def test_other_spellings_of_a_chat(tmp_path, chat, suffix):
    (topic,) = read_corpus(write_table(tmp_path / f"a{suffix}", [{"contents": chat}])).topics
    assert (topic.sentences, topic.references) == (SAID, ["Rain."])


def test_the_system_prompt_of_a_request_is_not_part_of_the_document(tmp_path):
    asked = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": TEXT}]
    batch = write_table(tmp_path / "a.jsonl", [{"custom_id": "a", "body": {"messages": asked}}])
    assert bare(batch) == {"a": SAID}
    path = write_table(tmp_path / "a.jsonl", [{"input": asked, "ideal": "Rain."}])
    assert [(t.sentences, t.references) for t in read_corpus(path).topics] == [(SAID, ["Rain."])]


def test_a_chat_of_several_turns_is_not_guessed(tmp_path):
    turns = [("user", "Hello."), ("assistant", "Yes?"), ("user", TEXT), ("assistant", "Rain.")]
    path = write_table(
        tmp_path / "a.jsonl", [{"messages": [{"role": r, "content": c} for r, c in turns]}]
    )
    with pytest.raises(InputError, match=r"--document-column messages\.user"):
        read_corpus(path)
    options = ReadOptions(
        document_column="messages.user", reference_columns=("messages.assistant",)
    )
    assert read_corpus(path, options).topics[0].sentences == SAID
    assert len(bare(path)["1"]) == 4


@pytest.mark.parametrize(
    "row",
    [
        {"prompt": TEXT, "completion": SAID[1]},
        {"input": TEXT, "output": {"role": "assistant", "content": SAID[1]}},
        {
            "prompt": [{"role": "user", "content": TEXT}],
            "completion": [{"role": "assistant", "content": SAID[1]}],
        },
    ],
)
def test_a_prompt_and_its_completion(tmp_path, row):
    (topic,) = read_corpus(as_json(tmp_path, [row])).topics
    assert (topic.sentences, topic.references) == (SAID, SAID[1:])
