"""Text as a model or a person wrote it: its marks and its sentences."""

import re

from summarizers.text.sentences import clean, split_sentences

# What Pegasus, PreSumm, ProphetNet and others write between sentences, and tokens that end a text.
MARK = re.compile(
    r"<\|start\|>assistant"
    r"|<(?:n|q|/?t|/?s|/?p|(?:[sx]_)?sep|nl|/?sent|br ?/?|pad|[be]o[st]|end_of_turn|turn\|"
    r"|extra_id_\d+|/?summary|/?(?:final_)?answer|/?output|/?response|[|｜][\w▁]+[|｜])>"
    r"|\[(?:X_SEP|SEP|CLS|PAD|[BE]OS|unused\d|END FINAL RESPONSE)\]|NEWLINE_CHAR"
    r"|(?<=[.!?\"”])(?: ?\\n)+",
    re.IGNORECASE,
)
_BULLET = re.compile(r"(?:[-*+>•‣◦▪●–]|\d{1,2}[.)]|#{1,6}) +")
_BOLD = re.compile(r"\*\*(?=\S)([^*]+)\*\*")
_BLANK_LINE = re.compile(r"\n\s*\n")


def written_sentences(text: str, language: str = "en") -> list[str]:
    """Without marks or bullets. There may be none.

    >>> written_sentences("Rain fell.<n>Roads shut.")
    ['Rain fell.', 'Roads shut.']
    """
    text = _BOLD.sub(r"\1", text).strip()
    lines = marked_lines(text)
    bullets = sum(bool(_BULLET.match(line)) for line in lines)
    is_list = bullets > 1 or bullets == len(lines)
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


def _is_headed_paragraph(lines: list[str]) -> bool:
    return len(lines) == 2 and (lines[0].endswith(":") or lines[0].startswith("#"))
