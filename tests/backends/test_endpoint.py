import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from sumcurve.backends import chat_client
from sumcurve.backends.cache import AnswerCache, Usage, total_usage
from sumcurve.backends.endpoint import ENDPOINT_PARAMETERS, FAILURES_IN_A_ROW, Endpoint
from sumcurve.backends.endpoint_faults import PromptCut, TooLong
from sumcurve.backends.reply import LONGEST_ANSWER
from sumcurve.errors import Halt
from summarizers.errors import InputError
from tests.endpoint import DROP, KEY, MODEL, Error, StandIn, said
from tests.support import free_port, wait_until


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(chat_client, "FIRST_WAIT", 0.001)


class Ledger(AnswerCache):
    """It adds up what the calls used."""

    used = Usage()

    def put(self, key, entry):
        self.used = total_usage([self.used, entry.usage])
        super().put(key, entry)


def script(endpoint, *answers):
    left = list(answers)
    endpoint.answer = lambda prompt: left.pop(0)


def client(answers=None, resolved=None, **values):
    defaults = {parameter.name: parameter.default for parameter in ENDPOINT_PARAMETERS}
    return Endpoint(defaults | {"model": MODEL} | values, answers or AnswerCache(), resolved)


def failure(kind, asked):
    with pytest.raises(InputError) as caught:
        asked.ask("Rain fell.", 10)
    assert caught.type is kind
    assert caught.value.__context__ is None, "a traceback would show what the server said"
    return str(caught.value)


def test_a_question_is_asked_once_for_each_sample_and_keeps_its_time(endpoint):
    answers = AnswerCache()
    with ThreadPoolExecutor(4) as threads:
        replies = list(threads.map(client(answers).ask, ["Rain fell."] * 8, [10] * 8))
    replies.append(client(answers, concurrency=9).ask("Rain fell.", 10))
    assert len(set(replies)) == len(endpoint.requests) == 1
    assert replies[0][:4] == ("Rain fell.", "stop", 2, 2) and replies[0].seconds > 0
    client(answers).ask("Rain fell.", 10, sample=1)
    assert endpoint.requests[0] == endpoint.requests[1]


def test_an_answer_s_time_leaves_out_the_wait_for_a_turn_and_for_a_retry(endpoint, monkeypatch):
    clock = [0]
    monkeypatch.setattr(time, "perf_counter", lambda: clock[0])
    faults = [Error(503)]

    def answer(prompt):
        clock[0] += 10
        return faults.pop() if faults else prompt

    endpoint.answer = answer
    with ThreadPoolExecutor(3) as threads:
        replies = threads.map(client(concurrency=1).ask, ["One.", "Two.", "Three."], [10] * 3)
    assert [reply.seconds for reply in replies] == [10] * 3 and clock == [40]


def test_another_server_is_asked_anew_but_another_credential_is_not(endpoint, monkeypatch):
    answers = AnswerCache()
    for query in ("?key=first-secret", "/?key=second-secret"):
        monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url + query)
        client(answers).ask("Rain fell.", 10)
    with StandIn() as other:
        monkeypatch.setenv("OPENAI_BASE_URL", other.url)
        client(answers).ask("Rain fell.", 10)
    assert len(endpoint.requests) == len(other.requests) == 1


def test_a_run_never_mixes_two_servers(endpoint, monkeypatch):
    answers, planned = AnswerCache(), client().resolve()
    client(answers, planned).ask("Rain fell.", 10)
    with StandIn() as other:
        monkeypatch.setenv("OPENAI_BASE_URL", other.url)
        assert "names another server" in failure(Halt, client(answers, planned))
    assert not other.requests


@pytest.mark.parametrize(
    ("answer", "text", "finish_reason"),
    [
        (said(" <think>Hm.</think>\n\nRain.\n"), " <think>Hm.</think>\n\nRain.\n", "stop"),
        (said("Rain.", reasoning_content="Hm."), "Rain.", "stop"),
        (said([{"type": "thinking"}, {"type": "text", "text": "Rain."}]), "Rain.", "stop"),
        (said(None, "length", reasoning="Hm."), "", "length"),
        (said(None, refusal="No."), "No.", "refusal"),
        (said("", "content_filter"), "", "content_filter"),
        (said("Rain.", None), "Rain.", ""),
        (said(None, tool_calls=[{"function": {"arguments": '{"a": "b"}'}}]), '{"a": "b"}', "stop"),
        (said(f"Your key is {KEY}."), "Your key is [hidden].", "stop"),
    ],
)
def test_a_reply_is_kept_to_the_character_but_for_the_key(endpoint, answer, text, finish_reason):
    endpoint.answer = lambda prompt: answer
    assert client().ask("Rain fell.", 10)[:2] == (text, finish_reason)


@pytest.mark.parametrize(
    ("usage", "tokens"),
    [
        ({"prompt_tokens": "105", "completion_tokens": "7"}, (105, 7)),
        ({"prompt_tokens": None, "completion_tokens": "n/a"}, (125, 2)),
        ({"prompt_tokens": 105, "completion_tokens": 7, "total_tokens": 900}, (105, 795)),
        ({"prompt_tokens": 5, "cache_read_input_tokens": 100}, (105, 1)),
        ({"prompt_tokens": 105, "prompt_tokens_details": {"cached_tokens": 100}}, (105, 1)),
    ],
)
def test_tokens_are_counted_however_the_server_reports_them(endpoint, usage, tokens):
    script(endpoint, said("Rain.", usage=usage))
    assert client().ask("Rain " * 100, 10)[2:4] == tokens


def test_a_price_is_given_or_listed_and_never_taken_for_zero(endpoint):
    endpoint.models = [MODEL, "gpt-4o-mini", "deepseek-r1:8b"]
    endpoint.answer = lambda _: said("Rain.", usage={"prompt_tokens": 30, "completion_tokens": 20})

    def cost(**values):
        return client(**values).ask("Rain fell.", 10).cost

    assert cost(price_in=2, price_out=10) == pytest.approx(260e-6)
    assert cost(price_in=0, price_out=0) == 0
    assert cost(model="gpt-4o-mini") == pytest.approx((30 * 0.15 + 20 * 0.6) / 1e6)
    assert cost(model="gpt-4o-mini", price_out=1) == pytest.approx((30 * 0.15 + 20) / 1e6)
    assert cost() is cost(model="deepseek-r1:8b") is None
    with pytest.raises(InputError, match="both price_in and price_out"):
        cost(price_in=2)


@pytest.mark.parametrize(
    "first", [None, "<think>Hm, let me", "Okay, so I need to. " + "Hm. " * 900]
)
def test_a_model_that_reasons_past_our_limit_is_asked_again_with_room(endpoint, first):
    script(endpoint, said(first, "length"), "Rain.", "Snow.")
    asked = client(ledger := Ledger())
    assert [asked.ask(text, 30).text for text in ("One.", "Two.")] == ["Rain.", "Snow."]
    assert [request["max_tokens"] for request in endpoint.requests] == [1060, 9060, 9060]
    assert ledger.used.calls == 3


def test_a_limit_that_the_user_set_is_kept_and_so_is_an_answer_that_gets_no_more_room(endpoint):
    script(endpoint, said("", "length"), said("It", "length"), Error(400, "max_tokens > 4096"))
    assert client(max_tokens=50).ask("One.", 30).is_cut_off and len(endpoint.requests) == 1
    assert client().ask("One.", 30)[:2] == ("It", "length") and len(endpoint.requests) == 3


def test_options_that_a_server_refuses_are_learnt_once(endpoint):
    endpoint.refused_options = {"max_tokens", "temperature"}
    asked = client(max_tokens=50)
    assert [asked.ask(text, 10).text for text in ("One.", "Two.")] == ["One.", "Two."]
    assert len(endpoint.requests) == 4
    assert endpoint.requests[-1].keys() == {"model", "messages", "max_completion_tokens"}
    assert endpoint.requests[-1]["max_completion_tokens"] == 50


@pytest.mark.parametrize(
    "fault",
    [
        DROP,
        Error(429),
        Error(503),
        Error(200, "The provider is down.", 502),
        json.dumps([{"error": {"message": "Busy.", "code": 503}}]).encode(),
        said("Rain fell on", "error"),
        said("Rain fell on", "stop", error={"message": "The upstream connection closed."}),
    ],
)
def test_passing_faults_are_retried(endpoint, fault):
    script(endpoint, fault, fault, "Rain.")
    assert client().ask("Rain fell.", 10).text == "Rain."


def test_an_error_in_a_reply_of_200_keeps_its_message_and_its_status(endpoint):
    raw = {"metadata": {"raw": "No room in us-east."}}
    endpoint.answer = lambda prompt: Error(200, "Provider returned error", 503, raw)
    assert "(503). The error was: Provider returned error No room" in failure(InputError, client())


def test_a_rate_limit_of_a_minute_is_waited_out(endpoint, monkeypatch):
    waits, endpoint.reply_headers = [], {}
    monkeypatch.setattr(chat_client, "FIRST_WAIT", 0.5)
    monkeypatch.setattr(chat_client, "time", SimpleNamespace(sleep=waits.append, perf_counter=int))
    endpoint.answer = lambda prompt: Error(429) if sum(waits) < 90 else "Rain."
    assert client().ask("Rain fell.", 10).text == "Rain."
    endpoint.reply_headers = {"Retry-After": "7"}
    script(endpoint, Error(429), "Snow.")
    assert client().ask("Snow fell.", 10).text == "Snow." and waits[-1] == 7


def test_requests_that_overflow_a_shared_cache_take_turns_and_lose_no_text(endpoint):
    together = threading.Barrier(4)

    def answer(prompt):
        if len(endpoint.requests) <= 4:
            together.wait()
        elif endpoint.at_once == 1:
            return prompt
        return Error(500, "Context size has been exceeded.", 500, {"type": "server_error"})

    endpoint.answer, days = answer, [f"Day {n}." for n in range(12)]
    with ThreadPoolExecutor(4) as threads:
        assert [reply.text for reply in threads.map(client().ask, days, [10] * 12)] == days


def test_an_input_that_always_fails_is_tried_by_the_client_alone_and_stops_nothing(endpoint):
    endpoint.answer = lambda prompt: Error(500, f"Bad {KEY}") if "Rain" in prompt else "OK"
    asked = client()
    assert "(500). The error was: Bad [hidden]" in failure(InputError, asked)
    assert endpoint.prompts.count("Rain fell.") == chat_client.RETRIES + 1
    assert asked.ask("Snow fell.", 10).text == "OK"


@pytest.mark.parametrize(
    "fault",
    [
        Error(400, "The model's content filter blocked the prompt.", "content_filter"),
        Error(403, "Your input was flagged."),
        Error(400, "Bad request."),
    ],
)
def test_a_filter_that_takes_the_probe_too_halts_nothing(endpoint, fault):
    endpoint.answer = lambda prompt: "Snow." if "Snow" in prompt else fault
    asked = client(answers := AnswerCache())
    asked.probe()
    failure(InputError, asked)
    assert asked.ask("Snow fell.", 10).text == "Snow."
    resumed = client(answers)
    for _ in range(2 * FAILURES_IN_A_ROW):
        failure(InputError, resumed)


@pytest.mark.parametrize(
    ("answer", "cause", "failures"),
    [
        (Error(503), "(503)", FAILURES_IN_A_ROW - 1),
        (Error(400, "Bad request."), "Bad request.", FAILURES_IN_A_ROW - 1),
        (Error(400, "Invalid model name."), "Invalid model name.", 0),
        (Error(429, "Pay up.", "insufficient_quota"), "quota", 0),
        (Error(400, "Your credit balance is too low."), "credit balance", 0),
        (Error(307, "Moved."), "(307)", 0),
        (b"<html>Welcome</html>", "not a chat completion", 0),
        (b'{"choices": []}', "not a chat completion", 0),
    ],
)
def test_a_server_that_answers_nothing_halts(endpoint, answer, cause, failures):
    endpoint.answer, asked = lambda prompt: answer, client()
    for _ in range(failures):
        failure(InputError, asked)
    assert cause in failure(Halt, asked)


def test_a_request_that_no_wait_can_fit_into_the_rate_fails_at_once_and_alone(endpoint):
    fault = Error(429, "Request too large on tokens per min (TPM): Limit 200, Requested 1300.")
    endpoint.answer, asked = lambda prompt: fault if "Rain" in prompt else "Snow.", client()
    assert "Limit 200" in failure(InputError, asked) and len(endpoint.requests) == 1
    assert asked.ask("Snow fell.", 10).text == "Snow."


def test_a_filtered_probe_is_followed_by_another(endpoint):
    fault = Error(400, "The model cannot take this prompt.")
    endpoint.answer = lambda prompt: fault if "Rain" in prompt or "OK" in prompt else "Snow."
    asked = client()
    failure(InputError, asked)
    assert asked.ask("Snow fell.", 10).text == "Snow."


def test_an_error_that_comes_as_the_answer_s_text_is_not_kept(endpoint):
    script(endpoint, f"Error: {endpoint.url} timed out.", "Rain.")
    asked = client()
    assert "It began: Error: [hidden] timed out." in failure(InputError, asked)
    assert asked.ask("Rain fell.", 10).text == "Rain."


def test_a_probe_finds_a_mistyped_model_and_spares_one_that_has_answered(endpoint):
    with pytest.raises(Halt, match="does not know the model 'other'"):
        client(model="other").probe()
    answers = AnswerCache()
    for _ in range(2):
        client(answers).probe()
    assert len(endpoint.requests) == 2


def test_a_runaway_answer_fails_unread(endpoint):
    script(endpoint, "x" * LONGEST_ANSWER)
    assert "larger than 2 MB" in failure(InputError, client())


def test_azure_s_version_stays_in_the_query(endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{endpoint.url}/deployments/d?api-version=2024-10-21")
    assert client().ask("It was 2024-10-21.", 10).text == "It was 2024-10-21."
    assert endpoint.paths == ["/v1/deployments/d/chat/completions?api-version=2024-10-21"]
    assert endpoint.headers[0]["api-key"] == KEY


LONG = "The crew checked the valve and found it in good order. " * 200


@pytest.mark.parametrize("kept", [510, 1500, 2048, 2050])
def test_a_cut_is_told_by_a_count_that_a_longer_prompt_does_not_raise(endpoint, kept):
    endpoint.answer = lambda prompt: said("Fine.", prompt_tokens=kept)
    asked = client()
    for text in (LONG, f"{LONG} More."):
        with pytest.raises(PromptCut) as caught:
            asked.ask(text, 10)
    assert (caught.value.kept, len(endpoint.requests)) == (kept, 3)


@pytest.mark.parametrize("uncached", [12, 1200, 2048])
def test_a_count_of_uncached_tokens_is_no_cut(endpoint, uncached):
    def answer(prompt):
        return said("Fine.", prompt_tokens=uncached if prompt.startswith(LONG) else 2700)

    endpoint.answer = answer
    assert client().ask(LONG, 10).text == "Fine." and len(endpoint.requests) <= 2


def test_a_wrong_key_halts_after_one_call_and_is_not_repeated(endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-wrong-0123456789\n")
    asked = client()
    for _ in range(3):
        message = failure(Halt, asked)
        assert "OPENAI_API_KEY" in message and "sk-wrong" not in message
    assert len(endpoint.requests) == 1


def test_an_unknown_model_halts(endpoint):
    assert "does not know the model 'other'" in failure(Halt, client(model="other"))


def test_a_dead_address_halts_and_no_error_holds_an_address(endpoint, monkeypatch):
    endpoint.answer = lambda _: Error(400, f"No route from {endpoint.url} or 127.0.0.1 to it.")
    assert "127.0.0.1" not in failure(InputError, client())
    port = free_port()
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://me:sesame@127.0.0.1:{port}/v1?key=abc")
    assert client().destination == f"http://127.0.0.1:{port}/v1"
    message = failure(Halt, client())
    assert "No answer came from the server at OPENAI_BASE_URL. " in message
    assert not any(part in message + str(client().resolve()) for part in ("127.0", "sesame"))


def test_the_default_endpoint_gets_its_own_headers(endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "our-org")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: calls")
    client().ask("Rain fell.", 10)
    sent = endpoint.headers[0]
    assert (sent["OpenAI-Organization"], sent["X-Team"]) == ("our-org", "calls")


def test_a_named_endpoint_gets_nothing_of_the_default_one(endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "secret-org")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Api-Key: secret\nauthorization: Bearer secret")
    with pytest.raises(Halt, match="Set MY_BOX_BASE_URL"):
        client(endpoint="my-box").resolve()
    with StandIn() as other:
        monkeypatch.setenv("MY_BOX_BASE_URL", other.url)
        assert "Set MY_BOX_API_KEY" in failure(Halt, client(endpoint="my-box"))
    assert KEY not in str(other.headers[0]) and "secret" not in str(other.headers[0])
    assert not endpoint.requests


def test_a_spec_cannot_give_an_address(endpoint):
    with pytest.raises(InputError, match="a name, not an address"):
        client(endpoint=endpoint.url).resolve()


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


def test_llama_cpp_tells_a_long_input_by_its_type(endpoint):
    fields = {"type": "exceed_context_size_error", "n_ctx": 4096}
    script(endpoint, Error(500, "Context size has been exceeded.", 500, fields))
    with pytest.raises(TooLong) as caught:
        client().ask("Rain fell.", 10)
    assert caught.value.context == 4096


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
