"""Timed text, from subtitles, recognisers and meeting recorders: what is said, without times."""

import html
import re
from collections.abc import Iterable
from itertools import pairwise

from sumcurve.corpora.entry import as_it_looks
from summarizers.errors import InputError

Segment = tuple[str, str]
"""Who speaks, if that is known, and what is said."""

SUBTITLE_SUFFIXES = (".vtt", ".srt", ".sbv")
_DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4},?[ T]"
_CLOCK = rf"(?:{_DATE})?(?:\d+:){{0,2}}\d{{1,3}}:\d\d?(?:[.,;]\d{{1,3}})?(?: ?(?i:[AP]M)\b)?"
_TIME = rf"(?:{_CLOCK}|\d+\.\d+ ?s?|\d+ ?m?s|(?<=\[)\d+(?= *--?>)|(?<=> )\d+(?=\]))"
_STAMP = rf"(?:{_TIME}(?: *(?:--?>|→|[-–]) *|, ?|\t){_TIME}|{_CLOCK}|\d+\.\d+s)"
_BRACKETED = (
    rf"(?:\[ *{_STAMP} *\]|\( *{_STAMP} *\)|<\|{_TIME}\|>|start={_TIME},? (?:stop|end)={_TIME})"
)
_NAME = r"\**[^\W\d][^\n:\[\]]{0,40}?"
_PROPER_NAME = r"[A-Z][\w.'-]*(?: [A-Z\d][\w.'-]*){0,2}"
# Where a time may stand at the start of a line, with its speaker if one comes first.
_HEADS = (
    rf"(?P<cue>{_CLOCK} *--> *{_CLOCK})(?: +\w+:[\w%,.-]+)* *$",
    rf"\[(?P<a>{_NAME})\] +{_STAMP}",
    rf"(?P<b>{_NAME})(?:  +|\t| [-|] |(?<=[Ss]peaker \w) ){_STAMP} *$",
    rf"(?P<d>{_PROPER_NAME})[ \t]+\d+:\d\d:\d\d(?: ?[AP]M)?(?: *$|  |\t)",
    rf"(?P<c>{_NAME})(?: *{_BRACKETED}(?=:| *$)|: *{_BRACKETED})",
    rf"(?P<f>{_PROPER_NAME}) (?=[\[(]{_TIME} *[-–]){_BRACKETED}",
    rf"(?:{_BRACKETED}|{_STAMP}(?=:?\s))(?:\s+From +(?P<e>{_NAME})(?: +[Tt]o [^\n:]+)? ?(?=:))?",
)
_HEAD = re.compile(rf"^[ \t]*(?:{'|'.join(_HEADS)})[ \t]*(?::|[-|] )?[ \t]*", re.MULTILINE)
_RECORDING_TIME = re.compile(r"->|→|^\W*0+[:.]|\dm?s\b")
_SPEAKER = re.compile(
    r"<v(?:\.[\w.-]+)?\s+([^<>]+)>|\[((?i:speaker)[ _]?\w+)\]:? *"
    rf"|({_PROPER_NAME})(?::| \|)[ \t]+|(SPEAKER_\d+) +"
)
_NAME_ABOVE = re.compile(rf"\s*({_PROPER_NAME})(?<!\.)(?: \([^()\n]+\))? *\n(?=\s*\S)")
_STYLE = re.compile(rf"<rt>.*?</rt>|</?(?!v[ .])[A-Za-z][^<>]*>|<\|?{_TIME}\|?>|\{{\\[^{{}}]*\}}")
_UNNAMED_SPEAKER = re.compile(r"(?:[-–]|>>+) *(?=\D)")
_LINE = re.compile(r"\S.*")
_START_CHARACTERS, _TITLE_LINES = 1000, 2


def is_timed(text: str) -> bool:
    """An agenda's lines start with times too, but name no speakers and do not count from 0."""
    first = _HEAD.search(as_it_looks(text[:_START_CHARACTERS]))
    if text.lstrip().startswith("WEBVTT") or (first and re.search(r"-->|^\[.*->|^<", first[0])):
        return True
    text = as_it_looks(text) if first else ""
    heads, lines = list(_HEAD.finditer(text)), len(_LINE.findall(text))
    title = len(_LINE.findall(text[: heads[0].start()])) if heads else 0
    if len(heads) < 2 or (title > _TITLE_LINES and 3 * len(heads) <= lines):
        return False
    named = sum(bool(who or _SPEAKER.match(said.lstrip())) for who, said in _segments(text, heads))
    return 2 * named > len(heads) or bool(_RECORDING_TIME.search(heads[0][0]))


def spoken_text(text: str, where: str) -> str:
    text = as_it_looks(text)
    heads = list(_HEAD.finditer(text))
    cues = [head for head in heads if head["cue"]]
    if not heads and not text.lstrip().startswith("WEBVTT"):
        raise InputError(f"{where} has no subtitle times, such as 00:00:01,000 --> 00:00:03,000.")
    # Among subtitles, a line that starts with a time is something said.
    title = text[: heads[0].start()] if heads and not cues else ""
    return f"{title}\n\n{joined(_segments(text, cues or heads))}".strip()


def _segments(text: str, heads: list[re.Match[str]]) -> list[Segment]:
    ends = [head.start() for head in heads[1:]] + [len(text)]
    below = [(head, text[head.end() : end]) for head, end in zip(heads, ends, strict=False)]
    texts = [_cue_text(said) if head["cue"] else said for head, said in below]
    # Some tools put the speaker on a line of its own, below every time.
    if len(names := [m for said in texts if (m := _NAME_ABOVE.match(said))]) == len(texts) > 1:
        return [(name[1], name.string[name.end() :]) for name in names]
    speakers = (next(filter(None, head.group(*"abcdef")), "").strip(" *") for head in heads)
    return list(zip(speakers, texts, strict=True))


def joined(segments: Iterable[Segment]) -> str:
    """A sentence may run over several segments. Another speaker starts a paragraph."""
    plain = [(who, _STYLE.sub("", text).strip().split("\n")) for who, text in segments]
    said: list[str] = []
    speaker, shown, rolls = "", "", _rolls([lines for _, lines in plain])
    for who, lines in plain:
        for number, line in enumerate(map(str.strip, lines)):
            if number == 0 and line == shown and rolls:
                continue
            shown = line
            if dash := _UNNAMED_SPEAKER.match(line):
                line, speaker = line[dash.end() :], ""
            name = who
            if not who and (named := _SPEAKER.match(line)):
                name, line = next(filter(None, named.groups())).strip(), line[named.end() :]
            if name and name != speaker and line:
                said.append(f"\n\n{name}:")
                speaker = name
            elif dash or (number and not line):
                said.append("\n\n")
            said.append(f" {html.unescape(line)}")
    return "".join(said).strip()


def _cue_text(below: str) -> str:
    """A cue ends at a blank line, or else before the number of the next one."""
    cue, *rest = re.split(r"^\n\n|(?<=\S)\s*\n *\n", below, maxsplit=1)
    return cue if rest else re.sub(r"(?<=.)\n\d+\n\Z", "", cue)


def _rolls(segments: list[list[str]]) -> bool:
    """Captions that roll repeat the line that is still on the screen."""
    first = [[line.strip() for line in lines] for lines in segments[:20] if lines != [""]]
    repeats = sum(before[-1] == after[0] for before, after in pairwise(first))
    return repeats >= max(2, len(first) / 3) or (repeats > 0 and any(len(cue) > 1 for cue in first))
