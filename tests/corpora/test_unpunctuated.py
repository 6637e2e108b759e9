"""Text without punctuation."""

import random

import pytest

from summarizers import Budget, summarize
from tests.corpora.rain import bare
from tests.corpora.writing import write, write_table

WORDS = "the rain fell on town and we shut roads but crews came so it was late when they left"
RUN_ON = " ".join(random.Random(0).choices(WORDS.split(), k=600))


@pytest.mark.parametrize(
    ("record", "options"),
    [
        ({"text": RUN_ON}, {}),
        ({"text": RUN_ON}, {"sentence_per_line": True}),
        ({"documents": [[RUN_ON]]}, {}),
        ({"sentences": [f"{RUN_ON[:700]}.", RUN_ON[700:]]}, {}),
        ({"turns": [{"speaker": "Ann", "text": RUN_ON}]}, {}),
        ({"segments": [{"start": 0, "end": 200, "text": RUN_ON}]}, {}),
        ({"tokens": [RUN_ON.split()]}, {}),
        ({"paragraphs": [[RUN_ON]]}, {}),
    ],
)
def test_text_without_punctuation_is_cut_however_it_comes(tmp_path, record, options):
    (sentences,) = bare(write_table(tmp_path / "a.jsonl", [record]), **options).values()
    letters = "".join(filter(str.islower, "".join(sentences).removeprefix("Ann")))
    assert letters == RUN_ON.replace(" ", "")
    assert max(len(sentence.split()) for sentence in sentences) <= 50


def test_the_summarizers_library_cuts_a_given_item_too():
    assert len(" ".join(summarize([[RUN_ON]], "lead", Budget(words=100))).split()) <= 150


def test_a_long_sentence_that_was_given_stays_whole(tmp_path):
    given = f"It rained, see Fig. A. {RUN_ON[:150]}, {RUN_ON[150:290]}."
    assert bare(write_table(tmp_path / "a.jsonl", [{"sentences": [given]}])) == {"1": [given]}


@pytest.mark.parametrize("name", ["rev-kaldi", "librispeech"])
def test_summaries_of_real_unpunctuated_calls_keep_their_budget(shared, tmp_path, name):
    lines = (shared / "earnings" / f"{name}.jsonl").read_text("utf-8").splitlines(True)
    for sentences in bare(write(tmp_path / "a.jsonl", "".join(lines[:8]))).values():
        for system in ("lead", "lexrank"):
            summary = summarize([sentences], system, Budget(words=100))
            assert len(" ".join(summary).split()) <= 150
