"""A summary as a model or a person wrote it, turned into its sentences."""

import re
from collections.abc import Callable

from summarizers.text.sentences import clean, split_sentences

REASONING_NOTICE = "A model's reasoning, such as a <think> block, was left out of the summary."

_THOUGHT = "think|thinking|thought|reasoning|analysis|scratchpad"
_OPENS = rf"<(?:{_THOUGHT})>|\[THINK\]|◁think▷|<\|begin_of_thought\|>|<\|channel\|>analysis"
_CLOSES = (
    rf"</(?:{_THOUGHT})>|\[/THINK\]|◁/think▷|<\|end_of_thought\|>|<\|channel\|>final<\|message\|>"
)
# A chat template may open the block before the answer starts, and a limit may cut off its end.
_REASONING = re.compile(
    rf"\A(?:(?!{_OPENS}).)*?(?:{_CLOSES})|(?:{_OPENS}).*?(?:{_CLOSES}|\Z)",
    re.IGNORECASE | re.DOTALL,
)
# What Pegasus, PreSumm, ProphetNet and others write between sentences, and tokens that end a text.
MARK = re.compile(
    r"<(?:n|q|/?t|/?s|/?p|sep|nl|/?sent|br ?/?|pad|[be]os|end_of_turn"
    r"|/?summary|/?answer|[|｜][\w▁]+[|｜])>"
    r"|\[(?:X_SEP|SEP|CLS|PAD|unused\d)\]|NEWLINE_CHAR|(?<=[.!?\"”])(?: ?\\n)+",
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
    if any(clean(re.sub(f"(?i){_OPENS}|{_CLOSES}", "", part)) for part in _REASONING.findall(text)):
        warn(REASONING_NOTICE)
    answer = _BOLD.sub(r"\1", without_reasoning(text))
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


def _has_lead_in(lines: list[str]) -> bool:
    """True for a line such as "Here is the summary:" above one paragraph."""
    return len(lines) == 2 and lines[0].endswith(":")
