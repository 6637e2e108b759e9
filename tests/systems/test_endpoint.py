import pytest

from sumcurve.backends.reply import AT_LIMIT, EMPTY, REFUSED
from sumcurve.systems.endpoint import CUT_BY_SERVER
from sumcurve.systems.writing import CHUNKED, TRUNCATED
from summarizers.errors import InputError
from tests.endpoint import MODEL, Error, longest_line, said
from tests.systems.helpers import DAYS, assignment, system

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
    text = 'Résumé {"n": {words}} {length} {0} {\r\n{documents}\r\n'
    (folder / "p.txt").write_bytes(text.encode(encoding))
    system(f"{LLM}:prompt=p.txt").summarize(assignment([r"See {words} \1 {documents}."], ["End."]))
    assert endpoint.prompts == [
        'Résumé {"n": 20} {length} {0} {\nSee {words} \\1 {documents}.\n\nEnd.'
    ]


def test_a_prompt_s_text_decides_and_its_path_and_the_concurrency_do_not(endpoint, folder):
    for name, text in {"a": "{documents}", "b": "{documents}", "c": "Short! {documents}"}.items():
        (folder / name).write_text(text)
    a, b, c = (system(f"{LLM}:prompt={x}").identity for x in ("a", "b:concurrency=9", "c"))
    assert a == b != c


@pytest.mark.parametrize(
    ("spec", "cause"),
    [("llm", "Name the model"), (f"{LLM}:prompt=no", "no such file"), (f"{LLM}:prompt=p", "lacks")],
)
def test_mistakes_in_a_spec_cost_no_call(endpoint, folder, spec, cause):
    (folder / "p").write_text("Summarize {text}.")
    with pytest.raises(InputError, match=cause):
        system(spec)
    assert not endpoint.requests


@pytest.mark.parametrize(
    ("answer", "sentences", "warnings"),
    [
        (said(None, refusal="No."), [], [REFUSED]),
        (said("</s>"), [], [EMPTY]),
        (said("<think>So.</think>It rose. Then", "length"), ["It rose.", "Then"], [AT_LIMIT]),
    ],
)
def test_flaws_are_flagged(endpoint, answer, sentences, warnings):
    endpoint.answer = lambda prompt: answer
    summary = system(LLM).summarize(assignment(DAYS[:2]))
    assert (summary.sentences, summary.warnings) == (sentences, warnings)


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
    assert len(endpoint.prompts) == 2 and len(endpoint.prompts[-1].split()) < 1024
    assert summary.seen == pytest.approx(share_in(endpoint.prompts[-1]), abs=0.005)


def test_chunks_show_every_sentence_once_and_then_the_summaries(endpoint):
    endpoint.answer = lambda prompt: f"Part {len(endpoint.prompts)} was wet."
    made = system(f"{LLM}:long=chunks:context=1000")
    summary = made.summarize(assignment(DAYS))
    *firsts, last = endpoint.prompts
    assert all(sum(day in prompt for prompt in firsts) == 1 for day in DAYS)
    assert last.endswith("\n\n".join(f"Part {n + 1} was wet." for n in range(len(firsts))))
    assert summary.sentences == [f"Part {len(firsts) + 1} was wet."]
    assert (summary.seen, summary.warnings) == (1, [CHUNKED])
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
