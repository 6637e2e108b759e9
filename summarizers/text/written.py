"""A summary as a model or a person wrote it, turned into its sentences."""

import json
import re
from collections.abc import Callable
from contextlib import suppress

from summarizers.text.sentences import clean, split_sentences

REASONING_NOTICE = "A model's reasoning, such as a <think> block, was left out of the summary."
PROMPT_NOTICE = "The prompt, which stood before the model's answer, was left out of the summary."

_THOUGHT = r"(?:\w+:)?(?:think|thinking|thought|reasoning|reflection|analysis|scratchpad)"
_OPENS = (
    rf"<{_THOUGHT}>|\[THINK\]|◁think▷|<\|begin_of_thought\|>|<\|channel\|>analysis"
    r"|<\|START_THINKING\|>"
)
# The last two are gpt-oss decoded without its special tokens, and `ollama run`.
_CLOSES = (
    rf"</{_THOUGHT}>|\[/THINK\]|◁/think▷|<\|end_of_thought\|>|<\|channel\|>final<\|message\|>"
    r"|<\|END_THINKING\|>|assistantfinal|\n\.\.\.done thinking\."
)
# A chat template may open the block before the answer starts, and a limit may cut off its end.
_REASONING = re.compile(
    rf"\A(?:(?!{_OPENS}).)*?(?:{_CLOSES})|(?:{_OPENS}).*?(?:{_CLOSES}|\Z)",
    re.IGNORECASE | re.DOTALL,
)
# Where chat templates end the prompt. `generate` returns the prompt along with the answer.
_ANSWER_STARTS = re.compile(
    r"<\|im_start\|>assistant|<\|start_header_id\|>assistant<\|end_header_id\|>|\[/INST\]"
    r"|<start_of_turn>model|<[|｜][Aa]ssistant[|｜]>"
)
_FENCED = re.compile(r"\s*```\w*\s*\n(.*)```\s*", re.DOTALL)
# What Pegasus, PreSumm, ProphetNet and others write between sentences, and tokens that end a text.
MARK = re.compile(
    r"<(?:n|q|/?t|/?s|/?p|(?:[sx]_)?sep|nl|/?sent|br ?/?|pad|[be]o[st]|end_of_turn"
    r"|extra_id_\d+|/?summary|/?answer|/?output|[|｜][\w▁]+[|｜])>"
    r"|\[(?:X_SEP|SEP|CLS|PAD|[BE]OS|unused\d)\]|NEWLINE_CHAR|(?<=[.!?\"”])(?: ?\\n)+",
    re.IGNORECASE,
)
_BULLET = re.compile(r"(?:[-*+•‣◦▪●–]|\d{1,2}[.)]|#{1,6}) +")
_BOLD = re.compile(r"\*\*(?=\S)([^*]+)\*\*")
_BLANK_LINE = re.compile(r"\S[^\S\n]*\n\s*\n\s*\S")


def written_sentences(
    text: str, language: str = "en", warn: Callable[[str], object] = lambda _: None
) -> list[str]:
    """The sentences of a summary, without reasoning, marks or bullets. There may be none.

    >>> written_sentences("<think>Be brief.</think>Rain fell.<n>Roads shut.")
    ['Rain fell.', 'Roads shut.']
    """
    *prompt, text = _turns(text)
    if marked_lines("".join(prompt)):
        warn(PROMPT_NOTICE)
    if any(clean(re.sub(f"(?i){_OPENS}|{_CLOSES}", "", part)) for part in _REASONING.findall(text)):
        warn(REASONING_NOTICE)
    answer = _BOLD.sub(r"\1", _unwrapped(without_reasoning(text)))
    lines = marked_lines(answer)
    is_list = sum(bool(_BULLET.match(line)) for line in lines) > 1
    if is_list:
        lines = [
            line[bullet.end() :] if (bullet := _BULLET.match(line)) else line for line in lines
        ]
    # Lines are the writer's own split, unless they are paragraphs or the items of a list.
    if len(lines) == 1 or is_list or _BLANK_LINE.search(answer) or _has_lead_in(lines):
        return [sentence for line in lines for sentence in split_sentences(line, language)]
    return lines


def without_reasoning(text: str) -> str:
    return _REASONING.sub("\n", text)


def marked_lines(text: str) -> list[str]:
    """The text's lines, where a mark such as <n> ends one too."""
    return list(filter(None, map(clean, MARK.sub("\n", text).splitlines())))


def _turns(text: str) -> list[str]:
    """The last is the answer. A model that runs on may open one more, and leave it empty."""
    turns = _ANSWER_STARTS.split(text)
    return turns[:-1] if len(turns) > 2 and not marked_lines(turns[-1]) else turns


def _unwrapped(answer: str) -> str:
    """Out of a code fence, and out of the JSON that structured output gives."""
    answer = fenced[1] if (fenced := _FENCED.fullmatch(answer)) else answer
    with suppress(ValueError, RecursionError):
        match json.loads(answer, strict=False):
            case {"summary": str(summary)}:
                return summary
            case {"summary": [*lines]} if all(isinstance(line, str) for line in lines):
                return "\n".join(lines)
    return answer


def _has_lead_in(lines: list[str]) -> bool:
    """True for a line such as "Here is the summary:", or a heading, above one paragraph."""
    return len(lines) == 2 and (lines[0].endswith(":") or lines[0].startswith("#"))
