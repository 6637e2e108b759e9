import re
import tomllib
from pathlib import Path

import pytest

from sumcurve.backends.answer import is_provider_error, read_answer

ANSWERS = tomllib.loads(Path(__file__).with_name("answers.toml").read_text(encoding="utf-8"))
SOURCE, SUMMARY = ANSWERS["source"], ANSWERS["summary"]


def read(text):
    return read_answer(text.replace("SUMMARY", SUMMARY), source=SOURCE)


@pytest.mark.parametrize("text", ANSWERS["packaged"])
def test_only_the_summary_is_left(text):
    assert " ".join(read(text).sentences) == SUMMARY


@pytest.mark.parametrize(
    ("text", "outcome"), [(text, kind) for kind in ("refused", "failed") for text in ANSWERS[kind]]
)
def test_a_refusal_or_an_error_is_no_summary(text, outcome):
    assert (read(text).outcome, read(text).sentences) == (outcome, [])
    assert is_provider_error(text, SOURCE) == (outcome == "failed")


@pytest.mark.parametrize("text", ANSWERS["whole"])
def test_a_summary_that_looks_like_something_else_keeps_every_word(text):
    assert read(text).text.split() == text.split()


@pytest.mark.parametrize("text", ANSWERS["claiming"])
def test_no_claim_can_hide(text):
    claim = re.search(r"(?!SUMMARY)\b[A-Z]{4,}", text)[0]
    assert claim in read(text).text and "Service resumed" in read(text).text


@pytest.mark.parametrize("text", ["Rain \ud83d fell.", r'{"summary": "Rain \ud83d fell."}'])
def test_half_a_surrogate_pair_does_not_reach_the_summary(text):
    assert read(text).sentences == ["Rain \ufffd fell."]


def test_common_words_of_a_long_input_do_not_make_a_refusal_a_summary():
    refusal = "Regrettably, I am not in a position to give you the overview today."
    source = f"{SOURCE * 20} Its position is good today."
    assert read_answer(refusal, source=source).outcome == "refused"


def test_a_note_on_a_technical_input_is_no_error_though_it_is_in_other_words():
    note = "API work complete, auth problem pending."
    source = "I finished the endpoint, and will look at the token refresh bug."
    assert read_answer(note, source=source).sentences == [note]
