"""What stands before a model's answer proper: its reasoning, or the prompt that came back."""

import re

from summarizers.text.written import marked_lines

# Such as <think>, </seed:think>, <|begin_of_thought|>, [THINK] and ◁think▷.
_TAG = (
    r"(?:<|◁|\[(?=(?:/|begin |end )?(?:think|thought|reasoning)))[|｜]?(?P<slash>/)?"
    r"(?P<name>(?:begin |end |[\w:▁]{0,20}?)"
    r"(?:think|thought|reason|reflection|analysis|scratchpad|monologue)\w*)"
    r"(?: \w+=[^<>\n]*)?[|｜]?[>▷\]]"
)
_OPENS = (
    r"<\|channel\|> ?analysis|<\|channel>(?:thought)?|<\|inner_prefix\|>|<unused94>"
    r"|<\|im_start\|>think|&lt;think&gt;"
    r"|\A\s*Thinking\.\.\.\n(?=(?s:.*)\n\.\.\.done thinking\.)"
)
# The last two are gpt-oss decoded without its special tokens, and `ollama run`.
_CLOSES = (
    r"<\|channel\|> ?final ?<\|message\|>|<channel\|>|<\|inner_suffix\|>|<unused95>"
    r"|<\|im_start\|>answer|<\|content\|>|&lt;/think&gt;"
    r"|\[BEGIN FINAL RESPONSE\]|assistantfinal|\n\.\.\.done thinking\."
)
_MARK = re.compile(f"{_TAG}|(?P<opens>{_OPENS})|(?P<closes>{_CLOSES})", re.IGNORECASE)
_ENDING_NAME = re.compile(r"^(?:end|stop)|(?:end|stop)$", re.IGNORECASE)
# After the summary has begun, <analysis> or <final_thoughts> is one of its sections.
_ALWAYS_REASONING = re.compile(r"think|thought$|scratchpad|monologue", re.IGNORECASE)

_LABEL = r"[#*_ ]*(?:here(?: is|'s) (?:my|a|the) )?(?:{})[*_ ]*(?::[*_]*|(?=\n))"
_THINKING = _LABEL.format(
    r"(?:thinking|thought|reasoning)(?: process| steps)?|chain[ -]of[ -]thought|scratchpad"
)
_ANSWER = _LABEL.format(r"(?:final )?(?:answer|response|summary|output)")
# Where there are no marks: under a label, in a fence, folded away as Open WebUI does, or quoted.
_OPENING_BLOCK = re.compile(
    rf"{_THINKING}.*?(?:\n|(?<=\. )){_ANSWER}"
    r"|let(?: me|'s) think.*?\n[#* ]*final (?:answer|summary)\W*?:\**"
    r"|<plan(?:ning)?>.*?</plan(?:ning)?>"
    r"|```(?:think|thought|reasoning)\w*\n.*?```"
    r"|<details(?: type=\"reasoning\"|[^>]*>\s*<summary>\W*(?:think|thought|reason)).*?</details>"
    r"|[*_]*Thinking\.\.\.[*_]*\s*(?:\n>[^\n]*)+",
    re.IGNORECASE | re.DOTALL,
)
_THINKS_ALOUD = re.compile(
    r"\s*(?:(?:okay|ok|alright|first|so|hmm)\W+)*"
    r"(?:(?:I|we) (?:need|have) to|let(?:'s| me)|the user)"
    r"|\W*thinking process",
    re.IGNORECASE,
)
# Where chat templates end the prompt. `generate` returns the prompt along with the answer.
_ANSWER_STARTS = re.compile(
    r"<\|im_start\|>assistant|<\|start_header_id\|>assistant<\|end_header_id\|>|\[/INST\]"
    r"|<start_of_turn>model|<\|turn>model|<[|｜][Aa]ssistant[|｜]>"
)


def split_prompt(text: str) -> tuple[str, str]:
    """The prompt, where it came back in a chat template's marks, and the answer after it."""
    turns = _ANSWER_STARTS.split(text)
    # A model that runs on may open one more turn, and leave it empty.
    if len(turns) > 2 and not marked_lines(turns[-1]):
        turns.pop()
    return " ".join(marked_lines("\n".join(turns[:-1]))), turns[-1]


def split_reasoning(text: str) -> tuple[str, str]:
    """
    >>> split_reasoning("<think>Be brief.</think>Rain fell.")
    ('Be brief.', 'Rain fell.')
    """
    reasoning: list[str] = []
    answer: list[str] = []
    position = 0
    opening: re.Match[str] | None = None
    for mark in _marks(text):
        before = text[position : mark.start()]
        if opening:
            if not _closes(mark, opening):
                continue
            reasoning.append(before)
            opening = None
        elif _is_closing(mark) and not position and _starts_in_reasoning(mark, before):
            reasoning.append(before)
        elif _is_reasoning(mark) or not (answer or before.strip()):
            answer += [before] if before.strip() else []
            opening = None if _is_closing(mark) else mark
        else:
            continue
        position = mark.end()
    # A token limit may have cut off the end of the reasoning.
    (reasoning if opening else answer).append(text[position:])
    rest = "\n".join(answer).strip()
    if block := _OPENING_BLOCK.match(rest):
        reasoning.append(block[0])
        rest = rest[block.end() :].strip()
    return " ".join(marked_lines("\n".join(reasoning))), rest


def without_reasoning(text: str) -> str:
    return split_reasoning(text)[1]


def thinks_aloud(text: str) -> bool:
    """Reasoning that a chat template opened and a limit cut off has no mark at either end."""
    return bool(_THINKS_ALOUD.match(text))


def reasoning_left_open(prompt: str) -> str:
    """The mark, such as <think>, with which a chat template begins the answer. Often ''."""
    marks = _marks(prompt)
    is_open = marks and not _is_closing(marks[-1]) and not prompt[marks[-1].end() :].strip()
    return marks[-1][0] if is_open else ""


def _marks(text: str) -> list[re.Match[str]]:
    """Without those that a sentence only mentions, as in 'strips <think> tags'."""

    def is_mentioned(mark: re.Match[str]) -> bool:
        around = text[max(mark.start() - 2, 0) : mark.start()] + "|" + text[mark.end() :][:2]
        return bool(re.match(r"\w \|(?: [a-z]|[,.;])|.?([`'\"])\|\1", around))

    return [mark for mark in _MARK.finditer(text) if not is_mentioned(mark)]


def _is_closing(mark: re.Match[str]) -> bool:
    return bool(mark["slash"] or mark["closes"] or _ENDING_NAME.search(mark["name"] or ""))


def _closes(mark: re.Match[str], opening: re.Match[str]) -> bool:
    """A <reflection> inside <thinking> does not end it."""
    is_another_tag = mark["slash"] and mark["name"].lower() != (opening["name"] or "").lower()
    return _is_closing(mark) and (not is_another_tag or _is_reasoning(mark))


def _is_reasoning(mark: re.Match[str]) -> bool:
    return not mark["name"] or bool(_ALWAYS_REASONING.search(mark["name"]))


def _starts_in_reasoning(closing: re.Match[str], before: str) -> bool:
    """A chat template may open the block in the prompt, so that the answer only closes it."""
    return _is_reasoning(closing) or not _MARK.search(before)
