"""Paragraphs, headings, the items of lists and the turns of a conversation."""

import re
from collections import Counter

_HEADING = re.compile(r"#{1,6} +\S|={2,6} ?[^=]+={2,6}$|\|.*\|$|\*\*[^*]+\*\*:?$")
_RULE = re.compile(r"([-=*_~`])\1{2,}|\|?(?: ?:?-{3,}:? ?\|)+(?: ?:?-{3,}:?)?")
_ITEM = re.compile(
    r"(?:[-*+–]|\d{1,3}(?:\.\d{1,3})*[.)]|\d{1,2}(?:\.\d{1,2})+(?= +[A-Z])|[a-z][.)]"
    r"|\((?:\d{1,2}|[a-z]|[ivx]{1,4})\)) +\S|[•‣◦▪●■・]|\d{1,2}、"
)
_TIME = r"[\[(]?(?:[\d/.-]{6,10},? )?\d{1,2}:\d\d(?::\d\d)?(?: ?[APap][Mm])?[\])]?"
_SPEAKER = re.compile(
    rf"(?:{_TIME} (?:- )?)?(?:<(?P<nick>[\w-]{{1,30}})> |"
    rf"[*\[]{{0,2}}(?P<name>[#@]?[^\W\d][\w.'’#-]{{0,29}}(?: [\w.'’#-]{{1,20}}){{0,3}})[*\]]{{0,2}}"
    rf"(?: {_TIME}| \([^()]{{1,30}}\))?(?: ?:\**(?: |$|(?=[^\W\d]))|：))"
)
_SHORT_LINE = 50


def blocks(text: str) -> list[str]:
    """Stretches that no sentence runs beyond. Any other line break is where a line wrapped."""
    written = text.splitlines()
    lines = [line.strip() for line in written]
    if len(lines) < 2:
        return lines
    items, turns = _items(lines), _turns(lines)
    found: list[list[str]] = []
    is_open = False
    for number, line in enumerate(lines):
        if not line or _RULE.fullmatch(line):
            is_open = False
            continue
        is_heading = bool(_HEADING.match(line))
        follows_item = number - 1 in items and _is_whole_item(*written[number - 1 : number + 1])
        if not is_open or is_heading or follows_item or number in items or number in turns:
            found.append([])
        found[-1].append(line)
        is_open = not is_heading
    return ["\n".join(block) for block in found]


def _items(lines: list[str]) -> set[int]:
    """A wrapped line may start with a dash or a number by chance, but seldom two that are near."""
    marked = {number for number, line in enumerate(lines) if _ITEM.match(line)}
    return {
        number
        for number in marked
        if not number
        or not lines[number - 1]
        or lines[number - 1].endswith((":", ".", ";", "!", "?"))
        or not marked.isdisjoint((number - 2, number - 1, number + 1, number + 2))
    }


def _is_whole_item(item: str, below: str) -> bool:
    """True if the line below is no part of it: the item is too short to have wrapped."""
    return len(item) < _SHORT_LINE and below[0].isupper()


def _turns(lines: list[str]) -> set[int]:
    """Lines that start with a speaker: most lines do, or several speakers each return."""
    matches = {number: _SPEAKER.match(line) for number, line in enumerate(lines)}
    names = {number: match["nick"] or match["name"] for number, match in matches.items() if match}
    if len(names) > 1 and 2 * len(names) >= sum(map(bool, lines)):
        return set(names)
    returning = {name for name, count in Counter(names.values()).items() if count > 1}
    if len(returning) < 2 and not any(name[0].isupper() for name in returning):
        return set()
    return {number for number, name in names.items() if name in returning or name[0].isupper()}
