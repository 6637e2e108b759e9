import json
from dataclasses import replace

import pytest

from sumcurve.backends.answer import REASONING_NOTICE
from sumcurve.backends.prompts import prompt_text, without_prompts
from sumcurve.home import Home
from sumcurve.library.planning.prompts import keep_prompt
from sumcurve.systems.endpoint import CUT_BY_SERVER
from sumcurve.systems.writing import CHUNKED, TRUNCATED
from summarizers.errors import InputError
from tests.endpoint import MODEL, Error, longest_line, said
from tests.systems.helpers import AT_LIMIT, DAYS, EMPTY, REFUSED, assignment, system

LLM = f"llm:model={MODEL}"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def share_in(prompt):
    return sum(day in prompt for day in DAYS) / len(DAYS)


def refusing(message, most=600):
    return lambda prompt: Error(400, message) if len(prompt.split()) > most else "It rose."


@pytest.mark.parametrize(
    ("budget", "stated"), [({"words": 42}, "about 42 words."), ({"sentences": 1}, "1 sentence.")]
)
def test_the_default_prompt_states_the_budget(endpoint, budget, stated):
    summary = system(LLM).summarize(assignment(DAYS[:2], **budget))
    assert stated in endpoint.prompts[0]
    assert (summary.sentences, summary.warnings, summary.seen) == (DAYS[:2], [], 1)
    assert summary.tokens == len(endpoint.prompts[0].split()) + 22


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_other_braces_stay_text_however_the_prompt_was_saved(endpoint, folder, encoding):
    text = 'Résumé {"n": {words}} { length } {0} {\r\n{documents}\r\n'
    (folder / "p.txt").write_bytes(text.encode(encoding))
    system(f"{LLM}:prompt=p.txt").summarize(assignment([r"See {words} \1 {documents}."], ["End."]))
    assert endpoint.prompts == [
        'Résumé {"n": 20} { length } {0} {\nSee {words} \\1 {documents}.\n\nEnd.'
    ]


def test_a_prompt_s_text_decides_and_its_path_and_the_concurrency_do_not(endpoint, folder):
    for name, text in {"a": "{documents}", "b": "{documents}", "c": "Short! {documents}"}.items():
        (folder / name).write_text(text)
    a, b, c = (system(f"{LLM}:prompt={x}").identity for x in ("a", "b:concurrency=9", "c"))
    assert a == b != c


MESSAGES = [
    {"role": "system", "content": 'You brief {company}. Answer as {"summary": "..."}.'},
    {"role": "user", "content": [{"type": "text", "text": "Call {id}, {{ Sales rep }}:"}]},
    {"role": "user", "content": "{{documents}}", "name": "{company}"},
]
CALL = replace(
    assignment(["It rose."]),
    topic_id="c-7",
    fields={"company": 'The "Acme" {words}', "Sales rep": "Ann", "unused": "x"},
)
SENT = [
    {"role": "system", "content": 'You brief The "Acme" {words}. Answer as {"summary": "..."}.'},
    {"role": "user", "content": [{"type": "text", "text": "Call c-7, Ann:"}]},
    {"role": "user", "content": "It rose.", "name": "{company}"},
]


def test_messages_are_filled_from_the_topic_and_only_the_fields_in_use_are_keyed(endpoint, folder):
    (folder / "p.json").write_text(json.dumps(MESSAGES))
    made = system(f"{LLM}:prompt=p.json")
    made.summarize(CALL)
    assert endpoint.requests == [made.first_request(CALL)]
    assert endpoint.requests[0]["messages"] == SENT
    assert list(made.topic_fields("c-7", CALL.fields)) == ["company", "id", "Sales rep"]
    with pytest.raises(InputError, match=r"has \{company\}, but the topic 'c-8' has no such"):
        made.topic_fields("c-8", {"Sales rep": "Ann"})


def test_a_request_body_is_sent_as_it_is_unless_the_spec_says_otherwise(endpoint):
    options = {"top_p": 0.9, "response_format": {"type": "json_object"}, "max_completion_tokens": 9}
    body = {"model": MODEL, "messages": MESSAGES, "stream": True, **options}
    typed = keep_prompt(Home.current(), json.dumps(body)).name
    made = system(f"llm:prompt={typed}")
    made.summarize(CALL)
    assert endpoint.requests == [{"model": MODEL, "messages": SENT, **options}]
    changed = system(f"llm:prompt={typed}:model=b:temperature=0.5:max_tokens=20")
    assert changed.first_request(CALL) == endpoint.requests[0] | {
        "model": "b",
        "temperature": 0.5,
        "max_completion_tokens": 20,
    }
    assert made.label == MODEL and "[system]\nYou brief" in prompt_text(made.resolved["prompt"])
    assert not any(word in str(without_prompts(made.resolved)) for word in ("brief", "top_p"))


def test_a_team_s_own_option_is_never_dropped(endpoint, folder):
    (folder / "p.json").write_text(json.dumps({"messages": MESSAGES, "temperature": 0.7}))
    endpoint.refused_options = {"temperature"}
    with pytest.raises(InputError, match="Unsupported parameter: 'temperature'"):
        system(f"{LLM}:prompt=p.json").summarize(CALL)


def test_a_system_message_beside_the_messages_joins_them(endpoint, folder):
    body = {"system": "Be brief.", "messages": [{"role": "user", "content": "{documents}"}]}
    (folder / "p.json").write_text(json.dumps(body))
    system(f"{LLM}:prompt=p.json").summarize(CALL)
    (request,) = endpoint.requests
    assert request["messages"][0] == {"role": "system", "content": "Be brief."}
    assert "system" not in request


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("other", "", "no such file"),
        ("p", "Summarize {text}.", "lacks {documents}"),
        ("p", "Like {{references}}: {documents}", "may not see the references"),
        ("p.json", '[{"role": "user", "content": "{documents}"},]', "not valid JSON"),
        ("p", '{"messages": [{"role": "user", "content": "{documents}"}', "not valid JSON"),
        ("p.json", '{"prompt": "{documents}"}', "list of messages"),
        ("p.json", '[{"role": "user", "content": 7}]', "list of messages"),
        ("p.json", '["{documents}"]', "list of messages"),
        ("p.json", "{}", "list of messages"),
        ("p", "{% if team %}Be brief.{% endif %} {documents}", "has {% if team %}, which only"),
        ("p", "{{#each calls}}{{documents}}{{/each}}", "template engine"),
        ("p", "For {{ team | upper }}: {documents}", "template engine"),
        ("p", "For {{ call['team'] }}: {documents}", "template engine"),
        ("p.json", '[{"role": "user", "content": "{words:d} {documents}"}]', "template engine"),
        ("p.json", json.dumps({"messages": MESSAGES, "api_key": "sk-1"}), "has api_key, which"),
        ("p.json", json.dumps({"messages": MESSAGES, "extra_headers": {}}), "client library"),
        ("p.yaml", "- role: user\n  content: '{documents}'", "Save them as JSON"),
    ],
)
def test_mistakes_in_a_prompt_cost_no_call(endpoint, folder, name, text, cause):
    (folder / name.replace("other", "p")).write_text(text)
    with pytest.raises(InputError, match=cause):
        system(f"{LLM}:prompt={name}")
    assert not endpoint.requests


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("In ${words} words: ${documents}", "In 20 words: It rose."),
        ("Under ${words}: {documents}", "Under $20: It rose."),
        ("{yes|no} {a: string} { % b %} {documents}", "{yes|no} {a: string} { % b %} It rose."),
    ],
)
def test_a_dollar_sign_is_part_of_the_placeholders_or_else_text(endpoint, folder, text, sent):
    (folder / "p.txt").write_text(text)
    system(f"{LLM}:prompt=p.txt").summarize(CALL)
    assert endpoint.prompts == [sent]


def test_a_model_must_be_named(endpoint):
    with pytest.raises(InputError, match="Name the model"):
        system("llm")


@pytest.mark.parametrize(
    ("answer", "sentences", "outcome", "warnings"),
    [
        (said(None, refusal="No."), [], "refused", [REFUSED]),
        (said("</s>"), [], "empty", [EMPTY]),
        (said(None, "length", reasoning="Hm."), [], "cut off", [AT_LIMIT]),
        (
            said("<think>So.</think>It rose. Then", "length"),
            ["It rose.", "Then"],
            "cut off",
            [REASONING_NOTICE, AT_LIMIT],
        ),
    ],
)
def test_an_answer_has_its_outcome(endpoint, answer, sentences, outcome, warnings):
    endpoint.answer = lambda prompt: answer
    summary = system(LLM).summarize(assignment(DAYS[:2]))
    assert (summary.sentences, summary.outcome, summary.warnings) == (sentences, outcome, warnings)


@pytest.mark.parametrize(
    ("settings", "message", "most_calls"),
    [
        (":context=900", "Never said.", 1),
        ("", "The maximum context length is 900 tokens.", 2),
        ("", "Your input exceeds the context window.", 8),
        (":context=100000", "The maximum context length is 1500 tokens.", 4),
    ],
)
def test_truncation_records_the_share_that_was_read(endpoint, settings, message, most_calls):
    endpoint.answer = refusing(message)
    summary = system(LLM + settings).summarize(assignment(DAYS))
    assert (summary.sentences, summary.warnings) == (["It rose."], [TRUNCATED])
    assert summary.seen == pytest.approx(share_in(endpoint.prompts[-1]), abs=0.005)
    assert summary.seen > 0.08 and DAYS[0] in endpoint.prompts[-1]
    assert len(endpoint.prompts) <= most_calls


def test_a_server_that_cuts_silently_is_noticed(endpoint):
    endpoint.answer = lambda prompt: said("It rose.", prompt_tokens=min(len(prompt.split()), 1024))
    summary = system(LLM).summarize(assignment(DAYS))
    assert summary.warnings == [TRUNCATED, CUT_BY_SERVER]
    assert len(endpoint.prompts) == 4 and len(endpoint.prompts[-1].split()) < 1024
    assert summary.seen == pytest.approx(share_in(endpoint.prompts[-1]), abs=0.005)


def test_a_cut_to_half_the_context_leaves_the_answer_its_room_and_uses_the_other_half(endpoint):
    def like_ollama(prompt):
        tokens = len(prompt) // 4
        return said("It rose.", prompt_tokens=tokens if tokens <= 4096 else 2050)

    endpoint.answer = like_ollama
    summary = system(LLM).summarize(assignment(DAYS, words=30))
    assert summary.warnings == [TRUNCATED, CUT_BY_SERVER] and 2500 < summary.input_tokens < 4096
    assert {request["max_tokens"] for request in endpoint.requests} == {1060}


def test_chunks_show_every_sentence_once_and_then_the_summaries(endpoint):
    endpoint.answer = lambda prompt: f"Part {len(endpoint.prompts)} was wet."
    made = system(f"{LLM}:long=chunks:context=1000:price_in=1e6:price_out=1e6")
    summary = made.summarize(assignment(DAYS))
    *firsts, last = endpoint.prompts
    assert all(sum(day in prompt for prompt in firsts) == 1 for day in DAYS)
    assert last.endswith("\n\n".join(f"Part {n + 1} was wet." for n in range(len(firsts))))
    assert summary.sentences == [f"Part {len(firsts) + 1} was wet."]
    assert (summary.seen, summary.warnings) == (1, [CHUNKED])
    assert summary.cost == summary.tokens > 11 * len(DAYS)
    assert made.usage(11 * len(DAYS), 20).calls == pytest.approx(len(endpoint.prompts), abs=2)


def test_chunks_end_even_if_the_model_shortens_nothing(endpoint):
    endpoint.answer = lambda prompt: max(prompt.splitlines(), key=len)
    summary = system(f"{LLM}:long=chunks:context=1000").summarize(assignment(DAYS))
    assert summary.warnings == [CHUNKED, TRUNCATED]
    assert summary.seen == pytest.approx(share_in(summary.text), abs=0.005)


def test_a_server_that_takes_no_length_fails_the_cell(endpoint):
    endpoint.answer = refusing("Over the context size.", most=0)
    with pytest.raises(InputError, match="no room"):
        system(LLM).summarize(assignment(DAYS[:3]))


def test_the_same_text_in_other_sentences_shares_a_call(endpoint):
    split, joined = assignment(DAYS[:2]), assignment([" ".join(DAYS[:2])])
    results = dict(system(LLM).summarize_all([split, joined]))
    assert results[0].text.replace("\n", " ") == longest_line(endpoint.prompts[0])
    assert results[0] == results[1] and len(endpoint.prompts) == 1
