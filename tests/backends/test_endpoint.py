import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from sumcurve.backends import endpoint as module
from sumcurve.backends.cache import AnswerCache
from sumcurve.backends.endpoint import ENDPOINT_PARAMETERS, Endpoint
from sumcurve.backends.endpoint_faults import TooLong
from sumcurve.backends.reply import AT_LIMIT, EMPTY, REFUSED
from sumcurve.errors import Halt
from summarizers.errors import InputError
from tests.endpoint import DROP, KEY, MODEL, Error, StandIn, said
from tests.support import free_port, wait_until


def client(answers=None, **values):
    defaults = {parameter.name: parameter.default for parameter in ENDPOINT_PARAMETERS}
    return Endpoint(defaults | {"model": MODEL} | values, answers or AnswerCache())


def failure(kind, asked):
    with pytest.raises(InputError) as caught:
        asked.ask("Rain fell.", 10)
    assert caught.type is kind
    assert caught.value.__context__ is None, "a traceback would show what the server said"
    return str(caught.value)


def test_a_question_is_asked_once_even_after_the_server_moves(endpoint, monkeypatch):
    answers = AnswerCache()
    with ThreadPoolExecutor(4) as threads:
        replies = list(threads.map(client(answers).ask, ["Rain fell."] * 8, [10] * 8))
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{free_port()}/v1")
    replies.append(client(answers, concurrency=9).ask("Rain fell.", 10))
    assert replies == [("Rain fell.", [], 2, 2)] * 9
    assert len(endpoint.requests) == 1


@pytest.mark.parametrize(
    ("answer", "text", "flaws"),
    [
        (said("<think>Hm.\nWell.</think>\n\nRain."), "Rain.", []),
        (said("Hm.</think>Rain."), "Rain.", []),
        (said("Rain.", reasoning_content="Hm."), "Rain.", []),
        (said([{"type": "thinking"}, {"type": "text", "text": "Rain."}]), "Rain.", []),
        (said("<think>Hm, let me", "length"), "", [EMPTY, AT_LIMIT]),
        (said(None, "length", reasoning="Hm."), "", [EMPTY, AT_LIMIT]),
        (said("Rain fell on", "length"), "Rain fell on", [AT_LIMIT]),
        (said(" \n"), "", [EMPTY]),
        (said(None, refusal="No."), "", [REFUSED]),
        (said("", "content_filter"), "", [REFUSED]),
        (said("Sorry, but I can’t help."), "Sorry, but I can’t help.", [REFUSED]),
        (said("I can't swim, he said."), "I can't swim, he said.", []),
        (said(f"Your key is {KEY}."), "Your key is [hidden].", []),
    ],
)
def test_reasoning_is_left_out_and_flaws_are_named(endpoint, answer, text, flaws):
    endpoint.answer = lambda prompt: answer
    assert client().ask("Rain fell.", 10)[:2] == (text, flaws)


def test_options_that_a_server_refuses_are_learnt_once(endpoint):
    endpoint.refused_options = {"max_tokens", "temperature"}
    asked = client(max_tokens=50)
    assert [asked.ask(text, 10).text for text in ("One.", "Two.")] == ["One.", "Two."]
    assert len(endpoint.requests) == 4
    assert endpoint.requests[-1].keys() == {"model", "messages", "max_completion_tokens"}
    assert endpoint.requests[-1]["max_completion_tokens"] == 50


def test_passing_faults_are_retried(endpoint):
    script = iter([DROP, Error(429), Error(503), "Rain."])
    endpoint.answer = lambda prompt: next(script)
    assert client().ask("Rain fell.", 10).text == "Rain."


def test_an_input_that_always_fails_is_tried_by_the_client_alone_and_stops_nothing(endpoint):
    endpoint.answer = lambda prompt: Error(500, f"Bad {KEY}") if "Rain" in prompt else "OK"
    asked = client()
    assert "(500). The error was: Bad [hidden]" in failure(InputError, asked)
    assert endpoint.prompts.count("Rain fell.") == module.RETRIES + 1
    assert asked.ask("Snow fell.", 10).text == "OK"


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Error(503), "(503)"),
        (Error(400, "Invalid model name."), "Invalid model name."),
        (Error(429, "Pay up.", "insufficient_quota"), "quota"),
        (b"<html>Welcome</html>", "not a chat completion"),
        (b'{"choices": []}', "not a chat completion"),
    ],
)
def test_a_server_that_answers_nothing_halts(endpoint, answer, cause):
    endpoint.answer = lambda prompt: answer
    assert cause in failure(Halt, client())


def test_a_wrong_key_halts_after_one_call_and_is_not_repeated(endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-wrong-0123456789\n")
    asked = client()
    for _ in range(3):
        message = failure(Halt, asked)
        assert "OPENAI_API_KEY" in message and "sk-wrong" not in message
    assert len(endpoint.requests) == 1


def test_an_unknown_model_halts(endpoint):
    assert "does not know the model 'other'" in failure(Halt, client(model="other"))


def test_a_dead_address_halts_and_is_named_without_its_password(monkeypatch):
    port = free_port()
    monkeypatch.setattr(module, "RETRIES", 0)
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://me:sesame@127.0.0.1:{port}/v1?key=abc")
    assert client().destination == f"http://127.0.0.1:{port}/v1"
    assert f"No answer came from http://127.0.0.1:{port}/v1. " in failure(Halt, client())


def test_a_named_endpoint_gets_nothing_of_the_default_one(endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "secret-org")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Api-Key: secret\nauthorization: Bearer secret")
    with pytest.raises(Halt, match="Set MY_BOX_BASE_URL"):
        client(endpoint="my-box").check()
    with StandIn() as other:
        monkeypatch.setenv("MY_BOX_BASE_URL", other.url)
        assert "Set MY_BOX_API_KEY" in failure(Halt, client(endpoint="my-box"))
    assert KEY not in str(other.headers[0]) and "secret" not in str(other.headers[0])
    assert not endpoint.requests


def test_a_spec_cannot_give_an_address(endpoint):
    with pytest.raises(InputError, match="a name, not an address"):
        client(endpoint=endpoint.url).check()


@pytest.mark.parametrize(
    ("message", "context"),
    [
        ("This model's maximum context length is 8192 tokens. Lower max_tokens.", 8192),
        ("request (7912 tokens) exceeds the available context size (4096 tokens)", 4096),
        ("prompt is too long: 210000 tokens > 200000 maximum", 200000),
        ("The prompt has 900 tokens, but the model takes at most 512 (`--max-model-len`).", 512),
        ("Your input exceeds the context window of this model.", None),
    ],
)
def test_a_refusal_of_a_long_prompt_tells_the_context(endpoint, message, context):
    endpoint.answer = lambda prompt: Error(400, message)
    with pytest.raises(TooLong) as caught:
        client().ask("Rain fell.", 10)
    assert (caught.value.context, len(endpoint.requests)) == (context, 1)


def test_two_prompts_share_the_concurrency_of_their_endpoint(endpoint):
    release = threading.Event()
    endpoint.answer = lambda prompt: release.wait() and prompt
    both = [client(concurrency=3), client(concurrency=3)]
    with ThreadPoolExecutor(6) as threads:
        replies = [threads.submit(both[n % 2].ask, f"Day {n}.", 10) for n in range(12)]
        wait_until(lambda: endpoint.at_once >= 3)
        release.set()
    assert [reply.result().text for reply in replies] == [f"Day {n}." for n in range(12)]
    assert endpoint.most_at_once == 3
