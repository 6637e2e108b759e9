"""Text as a model or a person wrote it: its reasoning, its marks and its sentences."""

import re

from summarizers.text.sentences import clean, split_sentences

_THOUGHT = r"(?:\w+:)?(?:think|thinking|thoughts?|reasoning|reflection|analysis|scratchpad)"
_OPENS = (
    rf"<{_THOUGHT}>|\[THINK\]|◁think▷|<\|begin_of_thought\|>|<\|channel\|> ?analysis"
    r"|<\|START_THINKING\|>|<\|channel>(?:thought)?|<\|think\|>|<\|inner_prefix\|>|<unused94>"
)
# The last two are gpt-oss decoded without its special tokens, and `ollama run`.
_CLOSES = (
    rf"</{_THOUGHT}>|\[/THINK\]|◁/think▷|<\|end_of_thought\|>|<\|channel\|> ?final ?<\|message\|>"
    r"|<\|END_THINKING\|>|<channel\|>|<\|/think\|>|<\|inner_suffix\|>|<unused95>"
    r"|\[BEGIN FINAL RESPONSE\]|assistantfinal|\n\.\.\.done thinking\."
)
# A chat template may open the block before the answer starts, and a limit may cut off its end.
_REASONING = re.compile(
    rf"\A(?:(?!{_OPENS}).)*?(?:{_CLOSES})|(?:{_OPENS}).*?(?:{_CLOSES}|\Z)",
    re.IGNORECASE | re.DOTALL,
)
_REASONING_MARK = re.compile(f"(?P<opens>{_OPENS})|{_CLOSES}", re.IGNORECASE)
# Where chat templates end the prompt. `generate` returns the prompt along with the answer.
_ANSWER_STARTS = re.compile(
    r"<\|im_start\|>assistant|<\|start_header_id\|>assistant<\|end_header_id\|>|\[/INST\]"
    r"|<start_of_turn>model|<\|turn>model|<[|｜][Aa]ssistant[|｜]>"
)
# What Pegasus, PreSumm, ProphetNet and others write between sentences, and tokens that end a text.
MARK = re.compile(
    r"<\|start\|>assistant"
    r"|<(?:n|q|/?t|/?s|/?p|(?:[sx]_)?sep|nl|/?sent|br ?/?|pad|[be]o[st]|end_of_turn|turn\|"
    r"|extra_id_\d+|/?summary|/?(?:final_)?answer|/?output|/?response|[|｜][\w▁]+[|｜])>"
    r"|\[(?:X_SEP|SEP|CLS|PAD|[BE]OS|unused\d|END FINAL RESPONSE)\]|NEWLINE_CHAR"
    r"|(?<=[.!?\"”])(?: ?\\n)+",
    re.IGNORECASE,
)
_BULLET = re.compile(r"(?:[-*+•‣◦▪●–]|\d{1,2}[.)]|#{1,6}) +")
_BOLD = re.compile(r"\*\*(?=\S)([^*]+)\*\*")
_BLANK_LINE = re.compile(r"\n\s*\n")


def written_sentences(text: str, language: str = "en") -> list[str]:
    """Without marks or bullets. There may be none.

    >>> written_sentences("Rain fell.<n>Roads shut.")
    ['Rain fell.', 'Roads shut.']
    """
    text = _BOLD.sub(r"\1", text).strip()
    lines = marked_lines(text)
    is_list = sum(bool(_BULLET.match(line)) for line in lines) > 1
    if is_list:
        lines = [
            line[bullet.end() :] if (bullet := _BULLET.match(line)) else line for line in lines
        ]
    # Lines are the writer's own split, unless they are paragraphs or the items of a list.
    if len(lines) == 1 or is_list or _BLANK_LINE.search(text) or _is_headed_paragraph(lines):
        return [sentence for line in lines for sentence in split_sentences(line, language)]
    return lines


def marked_lines(text: str) -> list[str]:
    """The text's lines, where a mark such as <n> ends one too."""
    return list(filter(None, map(clean, MARK.sub("\n", text).splitlines())))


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
    if not _REASONING_MARK.search(text):
        return "", text
    reasoning = _REASONING_MARK.sub(" ", " ".join(_REASONING.findall(text)))
    return " ".join(marked_lines(reasoning)), _REASONING.sub("\n", text).strip()


def without_reasoning(text: str) -> str:
    return split_reasoning(text)[1]


def reasoning_left_open(prompt: str) -> str:
    """The mark, such as <think>, with which a chat template begins the answer. Often ''."""
    *_, last = None, *_REASONING_MARK.finditer(prompt)
    return last["opens"] if last and last["opens"] and not prompt[last.end() :].strip() else ""


def _is_headed_paragraph(lines: list[str]) -> bool:
    return len(lines) == 2 and (lines[0].endswith(":") or lines[0].startswith("#"))
