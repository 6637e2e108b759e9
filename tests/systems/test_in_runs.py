"""`llm` and `hf` through the command line: what a run pays, survives and gives away."""

import json
import re
import threading
from collections import Counter

import pytest

from store.answers import usage_of
from sumcurve.backends import chat_client
from sumcurve.home import Home
from sumcurve.systems.writing import TRUNCATED
from tests.endpoint import DROP, KEY, MODEL, Error, StandIn, longest_line, said
from tests.support import finish, free_port, spawn, wait_until
from tests.systems.helpers import AT_LIMIT, EMPTY, REFUSED, T5

LLM = f"llm:model={MODEL}:concurrency=2"
RUN = (
    "run",
    "towns",
    "--noise",
    "oversample=2,3",
    "--noise",
    "ocr=0.000001",
    "--jobs",
    1,
    "--system",
)
TEXTS = 9
"""Three topics at four levels, of which the faint OCR noise changes nothing."""
pytestmark = pytest.mark.usefixtures("towns")


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(chat_client, "FIRST_WAIT", 0.001)


def summaries(sumcurve, run=1):
    lines = sumcurve("export", run, "--format", "summaries").out.splitlines()
    return list(map(json.loads, lines))


def hold_after(endpoint, count):
    """Lets so many calls through, and the others once the event is set."""
    free, release = threading.Semaphore(count), threading.Event()
    answered = []

    def answer(prompt):
        if free.acquire(blocking=False):
            answered.append(prompt)
        else:
            release.wait()
        return longest_line(prompt)

    endpoint.answer = answer
    return answered, release


def test_a_run_says_what_it_needs_and_used_and_the_next_pays_nothing(sumcurve, endpoint):
    first = sumcurve(*RUN, LLM)
    tokens = sum(len(prompt.split()) for prompt in endpoint.prompts)
    assert first.code == 0 and len(endpoint.prompts) == len(set(endpoint.prompts)) == TEXTS
    needs = re.search(
        rf"to {endpoint.url}: about (\d+) calls.* roughly ([\d,]+00) input", first.err
    )
    assert TEXTS <= int(needs[1]) <= 12 and tokens < int(needs[2].replace(",", "")) < 2 * tokens
    assert f"Used {TEXTS} calls, with {tokens:,} input and" in first.err
    again = sumcurve(*RUN, f"v2=llm:model={MODEL}:long=chunks", "--rouge", "-n 1")
    assert "Used no calls." in again.err and len(endpoint.prompts) == TEXTS
    assert [r["summary"] for r in summaries(sumcurve, 2)] == [
        row["summary"] for row in summaries(sumcurve)
    ]


def test_an_edited_prompt_is_asked_anew_but_a_resumed_run_keeps_its_own(
    sumcurve, endpoint, tmp_path
):
    (prompt := tmp_path / "p.txt").write_text("Old\n{documents}")
    endpoint.answer = lambda prompt: Error(401)
    assert sumcurve(*RUN, f"{LLM}:prompt={prompt}").code == 1
    endpoint.answer, endpoint.requests = longest_line, []
    prompt.write_text("New\n{documents}")
    assert sumcurve("resume", 1).code == sumcurve(*RUN, f"{LLM}:prompt={prompt}").code == 0
    assert [text[:3] for text in endpoint.prompts] == ["Old"] * TEXTS + ["New"] * TEXTS


def test_a_long_answer_is_stored_whole(sumcurve, endpoint):
    answer = "Summary:\n" + "The river rose again on that very wet day. " * 20
    endpoint.answer = lambda prompt: answer
    sumcurve(*RUN, LLM)
    stored = {(row["answer"], len(row["summary"].splitlines())) for row in summaries(sumcurve)}
    assert stored == {(answer, 20)}


def test_the_bill_is_in_money_and_a_dry_run_shows_the_very_first_request(sumcurve, endpoint):
    command = ["run", "towns", "--noise", "none", "--jobs", 1, "--samples", 2, "--system"]
    command.append(f"llm:model={MODEL}:concurrency=1:price_in=1000:price_out=1000")
    dry = sumcurve(*command, "--dry-run").out
    assert not endpoint.requests and "about 6 calls" in dry
    used = re.search(r"Used 6 calls.*, for \$([\d.]+)\.", sumcurve(*command).err)
    assert json.loads(dry.partition("Its first request:")[2]) in endpoint.requests
    assert 1 <= float(re.search(r"costs about \$([\d.]+),", dry)[1]) / float(used[1]) < 1.5
    assert "price is unknown" in sumcurve(*RUN, LLM, "--dry-run").out


def test_a_placeholder_that_nothing_fills_costs_no_call(sumcurve, endpoint, tmp_path):
    (prompt := tmp_path / "p.txt").write_text("For {company}: {documents}")
    result = sumcurve(*RUN, f"{LLM}:prompt={prompt}")
    assert result.code == 1 and "has {company}" in result.err and not endpoint.requests


def test_what_a_mended_address_answered_is_not_taken_for_the_first_one_s(
    sumcurve, endpoint, monkeypatch
):
    endpoint.answer = lambda prompt: Error(404)
    assert sumcurve(*RUN, LLM).code == 1
    with StandIn() as other, monkeypatch.context() as moved:
        moved.setenv("OPENAI_BASE_URL", other.url)
        assert sumcurve("resume", 1).code == 0
    endpoint.answer = lambda prompt: "It was the first."
    sumcurve(*RUN, LLM)
    assert {row["summary"] for row in summaries(sumcurve, 2)} == {"It was the first."}


def test_answers_survive_a_kill(sumcurve, endpoint):
    answered, release = hold_after(endpoint, 4)
    process = spawn(*RUN, LLM)
    wait_until(lambda: len(endpoint.prompts) > 4 and stored_answers() == 4)
    process.kill()
    finish(process)
    release.set()
    assert "12 of 12" in sumcurve("resume", 1).err
    assert [endpoint.prompts.count(prompt) for prompt in answered] == [1] * 4


def stored_answers():
    with Home.current().open() as db:
        return usage_of(db, 1)[0]


def test_cancel_keeps_even_the_calls_that_were_under_way(sumcurve, endpoint):
    _, release = hold_after(endpoint, 4)
    process = spawn(*RUN, LLM)
    wait_until(lambda: len(endpoint.prompts) > 4)
    assert sumcurve("cancel", 1).code == 0
    release.set()
    assert finish(process).code in (0, 130)
    assert "12 of 12" in sumcurve("resume", 1).err
    assert set(Counter(endpoint.prompts).values()) == {1} and stored_answers() == TEXTS


@pytest.mark.parametrize("fault", ["key", "model", "address"])
def test_a_run_stops_at_what_no_call_can_pass_and_resumes(sumcurve, endpoint, monkeypatch, fault):
    with monkeypatch.context() as wrong:
        if fault == "key":
            wrong.setenv("OPENAI_API_KEY", "sk-wrong-0123456789")
        elif fault == "model":
            wrong.setattr("tests.endpoint.MODEL", "not yet pulled")
        else:
            wrong.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{free_port()}/v1")
        stopped = sumcurve(*RUN, LLM)
    cause = {"key": "refused the key", "model": "not know the model", "address": "No answer came"}
    assert stopped.code == 1 and cause[fault] in stopped.err and "sumcurve resume 1" in stopped.err
    assert len(endpoint.requests) <= 2
    assert sumcurve("resume", 1, "--fail-on-error").code == 0
    assert len(summaries(sumcurve)) == 12


def test_passing_faults_fail_no_cell(sumcurve, endpoint):
    faults = [DROP, Error(429), Error(502)]
    endpoint.answer = lambda prompt: faults.pop() if faults else longest_line(prompt)
    assert sumcurve(*RUN, f"llm:model={MODEL}:concurrency=1", "--fail-on-error").code == 0
    assert len(endpoint.requests) == TEXTS + 3


@pytest.mark.parametrize(
    ("answer", "flag"),
    [(said(None, refusal="No."), REFUSED), (said(""), EMPTY), (said("It", "length"), AT_LIMIT)],
)
def test_a_flawed_answer_is_flagged_and_scored(sumcurve, endpoint, answer, flag):
    endpoint.answer = lambda prompt: answer if "flooded" in prompt else longest_line(prompt)
    result = sumcurve(*RUN, LLM, "--fail-on-error")
    assert result.code == 0 and f"4 summaries: {flag}" in " ".join(result.err.split())


def test_the_key_is_in_no_file_and_no_output_though_the_server_echoes_it(
    sumcurve, endpoint, home, tmp_path
):
    echo = f"You sent {KEY}."
    endpoint.answer = lambda prompt: Error(400, echo) if "flooded" in prompt else echo
    results = [sumcurve(*RUN, LLM, "--report", tmp_path / "report.html")]
    endpoint.answer = lambda prompt: Error(401, echo)
    results += [finish(spawn("resume", 1)), sumcurve("runs")]
    results += [
        sumcurve("export", 1, "--format", name)
        for name in ("scores", "values", "summaries", "inputs")
    ]
    assert [result.code for result in results[:3]] == [0, 1, 0]
    assert all("You sent [hidden]." in result.err for result in results[:2])
    assert KEY not in str(results)
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert home / "sumcurve.db" in files
    assert not [path for path in files if KEY.encode() in path.read_bytes()]


def test_nothing_is_sent_unless_an_endpoint_is_named(sumcurve, endpoint):
    assert sumcurve(*RUN, "lead").code == 0 and not endpoint.requests


def test_a_local_model_runs_beside_the_others(sumcurve):
    pytest.importorskip("transformers", reason='needs pip install ".[models]"')
    result = sumcurve(
        *RUN, f"t5=hf:model={T5}:context=64:max_tokens=8", "--system", "lead", "--words", 8
    )
    assert result.code == 0 and f"t5, 12 summaries: {TRUNCATED}" in " ".join(result.err.split())
    assert "will send text" not in result.err
    written = [row["summary"] for row in summaries(sumcurve) if row["system"] == "t5"]
    assert len(written) == 12 and all(written)
