"""The texts here are model-written, in the styles in which models answer."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumcurve.backends.answer import (
    PROMPT_NOTICE,
    REASONING_NOTICE,
    WARNINGS,
    read_answer,
)
from sumcurve.backends.reasoning import reasoning_left_open
from sumcurve.backends.reply import LONGEST_ANSWER
from sumcurve.summary import Outcome
from summarizers.errors import InputError

SENTENCES = ["Rain fell.", "Roads shut."]
TEXT = "Rain fell. Roads shut."
SOURCE = "Acme's Q3 call was held in Oslo during a storm. Rain fell all day. The roads shut."


def read(text):
    summary = read_answer(text, source=SOURCE)
    assert summary.answer == text
    return summary.sentences, summary.warnings


@pytest.mark.parametrize(
    "text",
    [
        "Rain fell. Roads shut.",
        "Rain fell.\r\nRoads shut.\n",
        "Rain fell.<n>Roads shut.",
        "Rain fell. <q> Roads shut.",
        "<t> Rain fell. </t> <t> Roads shut. </t>",
        "Rain fell. [X_SEP] Roads shut.",
        "Rain fell.<br/>Roads shut.",
        r"Rain fell.\nRoads shut.",
        "<pad> Rain fell. Roads shut.</s>",
        "Rain fell. Roads shut.<|im_end|>",
        "<summary>\nRain fell. Roads shut.\n</summary>",
        "<extra_id_0> Rain fell. <S_SEP> Roads shut.[EOS]",
        "<|im_start|>assistant\nRain fell. Roads shut.<|im_end|>",
        "```\nRain fell. Roads shut.\n```",
        '```json\n{"summary": "Rain fell. Roads shut."}\n```',
        '{"summary": ["Rain fell.", "Roads shut."], "words": 4}',
        "- Rain fell.\n- Roads shut.",
        "1. **Rain** fell.\n\n2. Roads shut.",
        "<|channel>thought\n<channel|>Rain fell. Roads shut.<turn|>",
        "<think>\n\n</think>\n\nRain fell. Roads shut.",
    ],
)
def test_marks_and_bullets_are_no_words(text):
    assert read(text) == (SENTENCES, [])


@pytest.mark.parametrize(
    "text",
    [
        "<think>\nBe brief.\n\nYes.\n</think>\n\nRain fell. Roads shut.",
        "Be brief.</think>Rain fell. Roads shut.",
        "<Thinking>Be brief.</Thinking>Rain fell.<think>More?</think>Roads shut.",
        "<seed:think>Be brief.</seed:think><output>Rain fell. Roads shut.</output>",
        "analysisBe brief.assistantfinalRain fell. Roads shut.",
        "Thinking...\nBe brief.\n...done thinking.\n\nRain fell. Roads shut.",
        "[THINK]Be brief.[/THINK]Rain fell. Roads shut.",
        "<|channel>thought\nBe brief.\n<channel|>Rain fell. Roads shut.",
        "<unused94>thought\nBe brief.<unused95>Rain fell. Roads shut.",
        "Be brief.\n[BEGIN FINAL RESPONSE]\nRain fell. Roads shut.\n[END FINAL RESPONSE]",
        '<think>Use {"a"</think>\n{"summary": "Rain fell. Roads shut."}',
        "Rain fell. Roads shut.<think>Was that",
        "<|channel|>analysis<|message|>Be brief.<|end|><|start|>assistant"
        "<|channel|>final<|message|>Rain fell. Roads shut.<|return|>",
    ],
)
def test_reasoning_is_left_out_and_reported(text):
    assert read(text) == (SENTENCES, [REASONING_NOTICE])


@pytest.mark.parametrize(
    "prompt",
    [
        "<s>[INST] Shorten this. [/INST] ",
        "<|im_start|>user\nShorten this.<|im_end|>\n<|im_start|>assistant\n",
        "Shorten this.<|eot_id|><|start_header_id|>assistant<|end_header_id|>\n\n",
        "<start_of_turn>user\nShorten this.<end_of_turn>\n<start_of_turn>model\n",
        "<|user|>One.<|assistant|>An example.<|user|>Shorten this.<|assistant|>",
    ],
)
def test_a_prompt_that_came_back_is_left_out_and_reported(prompt):
    assert read(prompt + "Rain fell. Roads shut.") == (SENTENCES, [PROMPT_NOTICE])
    assert read(prompt + "Rain fell. Roads shut.<|assistant|>") == (SENTENCES, [PROMPT_NOTICE])


def test_reasoning_that_never_ends_leaves_no_summary():
    assert read("<think>Let me see. It says") == ([], [REASONING_NOTICE, WARNINGS[Outcome.EMPTY]])
    assert read_answer("<think>Let me see", finish_reason="length").outcome == Outcome.CUT_OFF


def test_a_template_may_open_the_reasoning():
    assert reasoning_left_open("<|im_start|>assistant\n<think>\n") == "<think>"
    assert not reasoning_left_open("<|im_start|>assistant\n<think>\n\n</think>\n\n")
    assert not reasoning_left_open("What does <think> mean?<|im_start|>assistant\n")


def test_a_split_that_the_writer_gave_is_kept():
    lines = ["- Go. Now, he said", "3 < n > 2 holds"]
    assert read("\n".join(lines))[0] == lines


@pytest.mark.parametrize("above", ["Weather:\n", "Weather:\n\n", "## Weather\n"])
def test_a_paragraph_is_split(above):
    assert read(above + TEXT)[0] == [above.strip(), *SENTENCES]


@pytest.mark.parametrize(
    "lead_in",
    [
        "Here is a summary of the text in about 100 words:\n\n",
        "Here's a concise 50-word summary: ",
        "Sure! Here’s a summary of Acme's Q3 call:\n",
        "Sure, here is the summary you requested.\n\n",
        "Certainly. Below is a brief recap of the transcript:\n\n---\n\n",
        "Of course! I'd be happy to help. Here are the key points:\n\n",
        "Okay, here's a summary of the provided article in 2-3 sentences:\n\n",
        "The text can be summarized as follows:\n",
        "Based on the text provided, here is a summary:\n",
        "Summary: ",
        "SUMMARY\n\n",
        "**Summary:** ",
        "**Summary**:\n",
        "**Summary (48 words)**\n\n",
        "## Summary\n",
        "### Summary of the Oslo storm\n\n",
        "TL;DR: ",
        "Hier ist eine kurze Zusammenfassung des Textes:\n",
        "Voici un résumé du texte :\n",
    ],
)
def test_a_lead_in_is_left_out(lead_in):
    assert read(lead_in + TEXT) == (SENTENCES, [])


@pytest.mark.parametrize(
    "sign_off",
    [
        "\n\n(Word count: 13)",
        " (4 words)",
        " [4 words]",
        "\n\n**Word count:** ~40",
        "\n\n*Total: 4 words*",
        "\nWords: 4",
        " I hope this helps!",
        "\n\nI hope this helps! Let me know if you have any other questions.",
        "\n\n---\nLet me know if you'd like a shorter version or more detail on the storm.",
        "\n\nWould you like me to expand on any of these points?",
        "\n\nFeel free to ask if you need anything else! 😊",
        "\n\n(Note: This summary is exactly 50 words long.)",
        "\n\nThis summary captures the main points of the text.",
    ],
)
def test_a_sign_off_is_left_out(sign_off):
    assert read(TEXT + sign_off) == (SENTENCES, [])


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        (f"Here is a summary of the $987 million buyback:\n{TEXT}", "987"),
        (f"Here is a summary of Acme's bankruptcy:\n{TEXT}", "bankruptcy"),
        (f"Here is the summary, in which Globex buys Acme:\n{TEXT}", "Globex"),
        (f"## Summary of the merger\n{TEXT}", "merger"),
        (f"Sure, Acme fell 40%. {TEXT}", "40%"),
        (f"Summary judgment was granted: {TEXT}", "judgment"),
        (f"{TEXT}\nLet me know if you want more on the $987 million buyback.", "987"),
        (f"{TEXT}\nI hope this helps, and note that the mayor resigned.", "mayor"),
        (f"{TEXT}\n(Word count: 4; profit: 987)", "987"),
        (f"{TEXT}\nThis summary omits the buyback.", "buyback"),
        (f"{TEXT} The contract has 5000 words.", "5000"),
        (f"{TEXT}\nTotal: 987", "987"),
        (f'{{"summary": "{TEXT}", "outlook": "A buyback is due."}}', "buyback"),
        (f'{{"summary": "{TEXT}", "more": [{{"deep": ["A buyback is due."]}}]}}', "buyback"),
        (f'{{"summary": "{TEXT}", "buybackMillions": 987.50}}', "buyback millions: 987.50"),
        (f'{{"summary": "A buyback is due.", "summary": "{TEXT}"}}', "buyback"),
        (f'{{"summary": "{TEXT}", "The board approved a large buyback": true}}', "buyback"),
        (f'{{"summary": "{TEXT}"}}\nA buyback is due.', "buyback"),
        (f'A buyback is due.\n```json\n{{"summary": "{TEXT}"}}\n```', "buyback"),
        (f'{{"summary": "{TEXT}", "error": "A buyback is due."}}', "buyback"),
        (
            f'[{{"text": "A buyback is due."}}, {{"role": "assistant", "content": "{TEXT}"}}]',
            "buyb",
        ),
    ],
)
def test_no_claim_is_lost_with_the_packaging(text, claim):
    summary = read_answer(text, source=SOURCE)
    assert claim in summary.text and "Roads shut." in summary.text


MESSAGE = {"role": "assistant", "content": TEXT}


@pytest.mark.parametrize(
    "body",
    [
        {"Summary": TEXT},
        {"headline": "Rain fell.", "points": ["Roads shut."], "word_count": 4, "ok": True},
        {"reasoning": "Be brief.", "summary": TEXT, "confidence": 0.9, "note": None},
        SENTENCES,
        [{"id": 1, "text": "Rain fell."}, {"id": 2, "text": "Roads shut."}],
        MESSAGE,
        {"role": "assistant", "content": [{"type": "text", "text": TEXT}], "refusal": None},
        {"role": "assistant", "content": json.dumps({"summary": TEXT})},
        [{"role": "user", "content": "Sum it up."}, MESSAGE],
        {"id": "c-1", "model": "m", "choices": [{"message": MESSAGE, "finish_reason": "stop"}]},
    ],
)
@pytest.mark.parametrize("form", ["%s", "Here is the JSON:\n```json\n%s\n```\nHope this helps!"])
def test_of_json_the_summary_is_its_texts(body, form):
    assert read(form % json.dumps(body)) == (SENTENCES, [])
    assert read(form % json.dumps(body, indent=2)) == (SENTENCES, [])


@pytest.mark.parametrize(
    "text",
    [
        '{"summary": "Rain fell. Roads',
        '{"summary": "Rain fell.",}',
        '{"summary": "It was "wet" there."}',
        "{'summary': 'Rain fell.'}",
        '{summary: "Rain fell."}',
        '```json\n{"summary": "Rain fell."\n```',
        'Here is the JSON: {"summary": Rain fell.}',
        '["Rain fell.", "Roads',
        '{"summary": "Rain fell."}\n{"note": "Roads',
        "{",
        '{"a":' * 5000,
    ],
    ids=lambda text: text[:30],
)
def test_broken_json_is_malformed(text):
    assert read(text) == ([], [WARNINGS[Outcome.MALFORMED]])


@pytest.mark.parametrize(
    "text", ["[1] Rain fell.", "[Music] Rain fell.", "{laughs} Rain fell.", '["Rain" fell] today.']
)
def test_brackets_alone_are_no_json(text):
    assert read(text) == ([text], [])


def test_json_that_was_cut_off_keeps_what_was_written():
    summary = read_answer('{"a": "Rain fell.", "b": ["Roads', finish_reason="MAX_TOKENS")
    assert (summary.sentences, summary.outcome) == (["Rain fell.", "Roads"], Outcome.CUT_OFF)


@pytest.mark.parametrize(
    "text", ["", " \n", "</s>", "...", "N/A", "null", "{}", "[]", '{"summary": ""}', "Summary:"]
)
def test_an_answer_without_words_is_empty(text):
    assert read(text) == ([], [WARNINGS[Outcome.EMPTY]])


def test_a_provider_s_error_is_no_answer():
    error = json.dumps({"error": {"message": "The server is overloaded.", "code": 503}})
    for summary in (read_answer(error), read_answer("Rain", finish_reason="error")):
        assert (summary.sentences, summary.outcome) == ([], Outcome.FAILED)


@pytest.mark.parametrize(
    "text",
    [
        "I can't produce a summary of this material.",
        "I’m sorry, but I can’t help with that.",
        "Sorry, but I can’t help.",
        "I'm sorry, I cannot assist with that request.",
        "I apologize, but I'm unable to summarize this content as it contains graphic violence.",
        "I cannot fulfill this request. My purpose is to be helpful and harmless.",
        "I cannot create content that promotes self-harm. Is there anything else I can help with?",
        "As an AI language model, I am not able to provide a summary of copyrighted works.",
        "I won't be able to help with summarizing this.",
        "I'm not comfortable summarizing this text.",
        "I must respectfully decline.",
        "Unfortunately, I can't do that.",
        "Unable to summarize: the input is garbled.",
        "The text appears to be garbled. I can't generate a meaningful summary from it.",
        "The provided text is too garbled and incoherent to summarize.",
        "It is not possible to provide a coherent summary. Please send a clearer transcript.",
        "There is no text to summarize. Please provide the article.",
        "It seems you forgot to include the transcript. Please paste it, and I'll summarize it.",
        "I don't see any text in your message.",
        "I don't have enough information to write a summary.",
        "A summary cannot be generated for this input.",
        "This request violates our usage policies.",
        "I can't summarize this. However, I'd be happy to help if you share another text.",
        '{"summary": "I cannot summarize this text."}',
        '{"error": "The input is no transcript."}',
        "Es tut mir leid, aber ich kann diesen Text nicht zusammenfassen.",
        "Je suis désolé, mais je ne peux pas résumer ce texte.",
        "Lo siento, no puedo ayudar con eso.",
        "抱歉，我无法总结这段内容。",
    ],
)
def test_a_refusal_has_no_summary(text):
    assert read(text) == ([], [WARNINGS[Outcome.REFUSED]])


@pytest.mark.parametrize(
    "text",
    [
        "I can't swim, he said.",
        "I can't help with that, the agent said, and the caller hung up.",
        '"I cannot comply." Those were the minister\'s only words.',
        "Agent: I can't help with that. Caller: Then put me through.",
        "I can't help but notice that the roads shut.",
        "I cannot provide the refund until Monday.",
        "I can't do this job without two more engineers.",
        "Unfortunately, the ferry could not sail.",
        "Sorry was the one word that the mayor never used.",
        "The bank declined to comment, and cannot provide a summary of its losses.",
        "The minister found it impossible to summarize the treaty in one page.",
        "Users complained that the app shows nothing to summarize.",
        "I can't summarize the audio, but here is a summary of the text: rain fell.",
        "I cannot give a full summary, as it is garbled. However, it seems to be about a storm.",
        "I can't provide a complete summary. Rain fell on Oslo for nine hours. The roads shut at "
        "noon. The trains ran late all evening.",
        "Rain fell on Oslo. The roads shut. I can't summarize the rest, as it is garbled.",
    ],
)
def test_a_summary_is_no_refusal(text):
    source = (
        "The roads shut. We lack engineers. The minister spoke of a treaty. "
        "The bank hid its losses. Users complained of the app."
    )
    assert read_answer(text, source=source).outcome == Outcome.ANSWERED


def test_a_sentence_of_the_input_is_no_refusal():
    line = "I'm sorry, I can't help with that."
    assert read_answer(line, source=f"Can I have a refund? {line}").sentences == [line]


def test_a_runaway_answer_is_refused_unread():
    with pytest.raises(InputError, match="no summary"):
        read_answer("x" * (LONGEST_ANSWER + 1))


PIECES = [*'{}[]":,\n .', "```", "<think>", "</think>", "<n>", "Summary", "role", "7", "**", "Rain"]


@given(st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from(["", "length"]))
def test_any_text_has_an_outcome_that_fits_its_sentences(text, finish_reason):
    summary = read_answer(text, finish_reason=finish_reason)
    assert summary.answer == text
    assert all(line.strip() and "\n" not in line for line in summary.sentences)
    if summary.outcome != Outcome.CUT_OFF:
        assert bool(summary.sentences) == (summary.outcome == Outcome.ANSWERED)
