"""The cases in `tests/data/answers` in which a model or a user's function answers."""

import json
from collections import Counter

import pytest

from sumcurve.backends import chat_client
from tests.endpoint import StandIn, said
from tests.support import ROOT

CASES = ROOT / "tests" / "data" / "answers"
FERRY = "An engine fault stopped the ferry at noon.\nService resumed in the evening."


def replying(reply):
    reply, asked = reply if isinstance(reply, dict) else {"content": reply}, Counter()

    def answer(prompt):
        asked[prompt] += 1
        if "then" in reply and asked[prompt] > 1:
            return reply["then"]
        tokens = reply.get("prompt_tokens") or min(len(prompt) // 4, reply.get("cut", len(prompt)))
        finish = reply.get("finish_reason", "stop")
        return said(reply["content"], finish, tokens, error=reply.get("error"))

    return answer


@pytest.fixture
def play(sumcurve, endpoint, monkeypatch):
    """Runs a case's commands, and gives their results."""
    monkeypatch.setattr(chat_client, "FIRST_WAIT", 0.001)

    def commands(name):
        case = json.loads((CASES / name / "case.json").read_text())
        monkeypatch.chdir(CASES / name)
        second, results = case.get("second_server", {}), []
        with StandIn() as other:
            for server, given in ((endpoint, case), (other, second)):
                server.models, server.answer = [case.get("model")], replying(given.get("reply"))
            for number, command in enumerate(case["commands"], 1):
                if number == second.get("from_command"):
                    monkeypatch.setenv("OPENAI_BASE_URL", other.url)
                results.append(sumcurve(*command))
        return results

    return commands


def summaries(export):
    return {json.loads(line)["summary"] for line in export.out.splitlines()}


@pytest.mark.parametrize("name", ["channel-thought", "json-summary", "lead-in", "provider-error"])
def test_the_summary_is_the_two_sentences(play, sumcurve, name):
    assert summaries(play(name)[-1]) == {FERRY}
    values = sumcurve("export", "r", "--format", "values").rows
    assert {float(row["value"]) for row in values if row["metric"] == "unsupported"} == {0}


def test_missed_refusal(play):
    _, run, export = play("missed-refusal")
    assert "refused to answer" in run.err and summaries(export) == {""}


def test_other_server(play):
    assert summaries(play("other-server")[3]) == {"Gulls were seen."}


def test_chat_prompt_file(play, endpoint):
    play("chat-prompt-file")
    system, user = endpoint.requests[0]["messages"]
    assert system == {"role": "system", "content": "You write short briefs for harbour staff."}
    assert user["role"] == "user" and "words:\nThe harbour ferry" in user["content"]


def test_stale_prompt_file(play):
    assert play("stale-prompt-file")[-1].code == 3


def test_repeat_samples(play, endpoint):
    assert "--samples" in play("repeat-samples")[1].err and len(endpoint.requests) == 1


def test_async_function(play):
    [summary] = summaries(play("async-function")[-1])
    assert summary == "The harbour ferry stopped at noon after an engine fault."


def test_cached_token_count(play, endpoint):
    assert "cut" not in play("cached-token-count")[-1].err
    [prompt] = endpoint.prompts
    assert len(prompt.split()) > 2000


def test_slight_cut(play, endpoint):
    assert "The server cut long input" in play("slight-cut")[-1].err
    assert 1500 < len(endpoint.prompts[-1]) // 4 < 2048


@pytest.mark.parametrize(
    ("name", "scores", "cause"),
    [
        ("judge-marked-score", {4}, ""),
        ("judge-cut-off", set(), "token limit"),
        ("judge-other-scale", set(), "out of 10"),
        ("judge-own-scale", set(), "85 is off its scale of 1 to 5"),
    ],
)
def test_a_judge_s_score(play, name, scores, cause):
    _, run, export = play(name)
    judged = (row["value"] for row in export.rows if row["metric"].startswith("judge"))
    assert {float(value) for value in judged if value} == scores and cause in run.err
