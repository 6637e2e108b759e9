"""Subtitles in WebVTT and SubRip: what is said, without numbers, times and styles."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise

from summarizers.errors import InputError

SUBTITLE_SUFFIXES = (".vtt", ".srt", ".sbv")
_TIME = r"(?:\d+:)?\d{1,2}:\d\d(?:[.,]\d{1,3})?"
_TIMING = re.compile(rf"\s*{_TIME}(?: *--> *|,){_TIME}(?: .*)?\s*")
_START = re.compile(
    rf"\s*(?:WEBVTT\b|(?:\d+\s*\n\s*|\[)?{_TIME} *--> *{_TIME}|{_TIME},{_TIME} *\n)"
)
# Speech recognizers print a cue on one line.
_BRACKETED = re.compile(rf"^\[({_TIME} *--> *{_TIME})\] *", re.MULTILINE)
# Meeting recorders put the speaker and the time on a line above each turn.
_TURN_HEAD = re.compile(rf"^([^\W\d][^\n:]{{0,40}}?)(?: {{2,}}|\t){_TIME} *\r?\n\s*", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[\w.-]+)?\s+([^<>]+)>")
_STYLE = re.compile(rf"<rt>.*?</rt>|</?[A-Za-z][^<>]*>|<{_TIME}>|\{{\\[^{{}}]*\}}")
_NEW_SPEAKER = re.compile(r"(?:[-–]|>>+) *(?=\D)")
_NAMED_SPEAKER = re.compile(r"([A-Z][\w.'-]*(?: [A-Z\d][\w.'-]*){0,2}): +")


def is_subtitles(text: str) -> bool:
    return bool(_START.match(text)) or _has_turn_heads(text)


def _has_turn_heads(text: str) -> bool:
    """One alone may be a title with a time."""
    first = _TURN_HEAD.match(text)
    return bool(first and _TURN_HEAD.search(text, first.end()))


def spoken_text(text: str, where: str) -> str:
    """A sentence may run over several cues. Another speaker starts a paragraph."""
    if _has_turn_heads(text):
        return _TURN_HEAD.sub(r"\n\1: ", text).strip()
    cues = list(_cues(_BRACKETED.sub(r"\n\1\n", text)))
    if not cues and not text.lstrip().startswith("WEBVTT"):
        raise InputError(f"{where} has no subtitle times, such as 00:00:01,000 --> 00:00:03,000.")
    said: list[str] = []
    speaker, shown, rolls = "", "", _rolls(cues)
    for cue in cues:
        for number, line in enumerate(cue):
            voice = _VOICE.search(line)
            plain = " ".join(html.unescape(_STYLE.sub("", line)).split())
            # Captions that roll repeat the line that is still on the screen.
            if not plain or (number == 0 and plain == shown and rolls):
                continue
            shown = plain
            if dash := _NEW_SPEAKER.match(plain):
                plain, speaker = plain[dash.end() :], ""
            name = voice[1].strip() if voice else ""
            if not voice and (named := _NAMED_SPEAKER.match(plain)):
                name, plain = named[1], plain[named.end() :]
            if name and name != speaker:
                said.append(f"\n\n{name}: {plain}")
                speaker = name
            else:
                said.append(f"\n\n{plain}" if dash else f" {plain}")
    return "".join(said).strip()


def _cues(text: str) -> Iterator[list[str]]:
    """The lines of each cue. Whatever stands between cues, such as a NOTE, is none."""
    cue: list[str] | None = None
    for line in [*text.split("\n"), ""]:
        if _TIMING.fullmatch(line):
            if cue:
                # With no blank line between them, the last line is the next cue's number.
                yield cue[:-1] if cue[-1].strip().isdigit() else cue
            cue = []
        elif cue is not None and line.strip():
            cue.append(line)
        elif cue is not None and (cue or not line):
            yield cue
            cue = None


def _rolls(cues: list[list[str]]) -> bool:
    first = [[_STYLE.sub("", line).strip() for line in cue] for cue in cues[:20] if cue]
    repeats = sum(before[-1] == after[0] for before, after in pairwise(first))
    return repeats >= max(2, len(first) / 3) or (repeats > 0 and any(len(cue) > 1 for cue in first))
