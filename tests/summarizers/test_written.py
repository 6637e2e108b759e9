import pytest

from summarizers.text.written import PROMPT_NOTICE, REASONING_NOTICE, written_sentences

SENTENCES = ["Rain fell.", "Roads shut."]


def read(text):
    notices = []
    return written_sentences(text, warn=notices.append), notices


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
    assert read("<think>Let me see. The text says") == ([], [REASONING_NOTICE])


def test_a_split_that_the_writer_gave_is_kept():
    lines = ["- Go. Now, he said", "3 < n > 2 holds"]
    assert written_sentences("\n".join(lines)) == lines


@pytest.mark.parametrize("above", ["Summary:\n", "Summary:\n\n", "## Summary\n"])
def test_a_paragraph_is_split(above):
    assert written_sentences(above + "Rain fell. Roads shut.") == [above.strip(), *SENTENCES]
