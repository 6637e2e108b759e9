"""Where punctuation ends a sentence, within one paragraph."""

import re
from collections.abc import Iterator

from summarizers.text.abbreviations import abbreviations_of

_OPENERS = "\"'`“”„‘‚«»([{¿¡*"
_FOOTNOTE = (
    r"\[(?:\^?[\d,–\- ]{1,20}|[a-z]|(?:note|nb|n) \d+|[a-z]+ needed|[a-z ]{3,20}\?)\](?::[\d–-]+)?"
)
# Text from a PDF has its footnotes as in "lanes.12 The".
_RAISED_NUMBER = r"(?<=[a-z]{3}\.)\d{1,3}(?:[,–-]\d{1,3})*(?= [A-Z])"
_END = re.compile(
    r"(?P<stop>[.!?…](?:[.!?…]| \.(?!\w))*+)"
    r"""(?P<closers>(?:["'”“’‘»«)\]}*_]| +(?:''|[”’»)\]])+(?= |$))*+)"""
    rf"(?:(?: ?{_FOOTNOTE}|[¹²³⁰-⁹†‡]|\^\d+|\(\d\d?\)(?= [A-Z]))+|{_RAISED_NUMBER})?+(?P<space> *)"
)
# Scripts whose sentences end with marks of their own. Japanese quotes with 「…。」と.
_OTHER_END = re.compile(
    r"(?:[。！？｡]|(?<=[\u3041-\u30ff\u3400-\u9fff])[!?．])[。！？!?]*+[」』”’）》】]*+"
    rf"(?:{_FOOTNOTE})*+(?!(?<=[」』）])(?:と|って))|[।॥؟۔։።။។][\"”’)]*+(?= )"
)
_THAI_SPACE = re.compile(r"(?<=[ก-๎]{15})(?<!ว่า)(?<!เช่น) +(?=[ก-๎]{15})(?!และ|หรือ|ซึ่ง|เพื่อ|โดย)")
_NEXT_WORD = re.compile(rf"[{re.escape(_OPENERS)} ]*+(\w*+)(\.?)")
_ITEM_NUMBER = re.compile(
    r"(?:[-*•#§]+ ?|.*: (?=1$))?(?:\d{1,3}(?:\.\d{1,3})*|[IVX]{1,5}|[ivx]{1,5}|[a-zA-Z])"
)
_TWO_ITEMS = re.compile(r"(?:.*: )?(\d\d?)\. [A-Z].* [a-z]+[,;]? (\d\d?)")
_DOTTED = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]|[^\W\d]")
_NO_VOWEL = re.compile(r"[B-DF-HJ-NP-TV-XZb-df-hj-np-tv-xz][b-df-hj-np-tv-xz]+")
_NUMBER = re.compile(r"[-−]?[\d.,]*\d")
_NUMERAL = re.compile(r"[\d§]|[IVX]+\b|\(\w\)|[A-Z]\d")
_ORDINAL = re.compile(r"(?:\d{1,2}[./–-]+)*\d{1,3}|[IVX]+")
_GERMAN_NOUN = re.compile(r" [A-ZÄÖÜ]\w+\.?$")
_GERMAN_MONTH = re.compile(r"J[aä]n|Feb|Mär|Apr|Mai|Ju[nl]i|Aug|Sep|Okt|Nov|Dez")
_AFTER_A_TIME = re.compile(
    r"[A-Z]{2}|(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?\b|[A-Z]\w+\.? \d"
    r"|(?:\w+ ){1,2}[Tt]ime\b|Eastern|Central|Mountain|Pacific|\("
)
# What follows a dot within a name, such as Amazon.Com, list.Add( or pandas.DataFrame, is none.
_GLUED_WORD = re.compile(
    r"(?!(?:Com|Net|Org|Js|Io|Txt|Pdf|Exe)\b)([^\W\d_]+)(?:['’-]\w+)*[,:;]?(?: |$|[.!?](?: |$))"
)
_GLUED_TO = re.compile(r"[^/\\@=`_]*")
_LOOK_BACK = 400
_LOOK_AHEAD = 80


def sentence_ends(text: str, language: str) -> list[int]:
    """Offsets in `text`, whose only white space is the space."""
    ends = set(_ends_at_stops(text, language))
    if not text.isascii():
        ends.update(match.end() for match in _OTHER_END.finditer(text))
    if language == "th":
        # Thai has no full stop. A space between two long phrases usually ends a sentence.
        ends.update(match.end() for match in _THAI_SPACE.finditer(text))
    return sorted(ends)


def _ends_at_stops(text: str, language: str) -> Iterator[int]:
    start = 0
    for end in _END.finditer(text):
        before = text[max(start, end.start() - _LOOK_BACK) : end.start()].lstrip()
        after = text[end.end() : end.end() + _LOOK_AHEAD]
        if not after or not before or after[0] in ",;:.!?":
            continue
        if not end["space"] and not _hides_a_space(before, end["closers"], after, language):
            continue
        if end["stop"] == "." and (number := _next_item_number(before)):
            start = end.start() - len(number)
            yield start
        elif _ends_sentence(before, end["stop"], end["closers"], after, language):
            start = end.end()
            yield start


def _next_item_number(before: str) -> str | None:
    """The 2 of "1. Pay the rent 2. Keep the peace", where an item has no full stop."""
    items = _TWO_ITEMS.fullmatch(before) if before[-1].isdigit() else None
    return items[2] if items and int(items[2]) == int(items[1]) + 1 else None


def _hides_a_space(before: str, closers: str, after: str, language: str) -> bool:
    """True within "in March.Sales rose", as text from web pages often has it."""
    word, last = _GLUED_WORD.match(after), before.rpartition(" ")[2]
    if not word or not word[1].istitle() or not _GLUED_TO.fullmatch(last) or closers == "'":
        return False
    if word[1].lower() in abbreviations_of(language).starters and not word[0].endswith((".", ". ")):
        return len(last) > 1 and not _DOTTED.fullmatch(last)
    is_plain = last[-2:].islower() and "." not in last
    return len(word[1]) > 1 and len(last) > 1 and (is_plain or last.isdigit())


def _ends_sentence(before: str, stop: str, closers: str, after: str, language: str) -> bool:
    known = abbreviations_of(language)
    word, dot = _NEXT_WORD.match(after).groups()  # type: ignore[union-attr]
    is_capital = word[:1].isupper()
    is_starter = is_capital and word.lower() in known.starters and not (dot and len(word) == 1)
    # In text that is all lower case, a small letter says nothing.
    goes_on = word.islower() and after[0] not in "([" and not before.islower()
    if stop[-1] in "!?":
        return not goes_on
    if stop != ".":
        # An ellipsis has three dots, so a fourth is a full stop.
        return is_starter or (is_capital and (bool(closers) or stop.count(".") in (2, 4)))
    if _ITEM_NUMBER.fullmatch(before):
        return False

    earlier, _, last = before.rstrip().rpartition(" ")
    last = re.split(r"[-–—/(](?=\w\w|\w\.)", last.lstrip(_OPENERS))[-1]
    key = last.lower()
    if before.endswith(" "):
        # A tokenizer has set the dot apart.
        return key not in ("al", "e.g", "i.e", "vs", "cf", "fig", "eq") or is_starter
    if closers.strip(" )]*_") or (closers and goes_on):
        return not goes_on
    if key in known.leading and not (last.isupper() and is_starter):
        return False
    if (key in known.before_a_number or last == "No") and _NUMERAL.match(after):
        return False
    if key in ("etc", "usw", "ecc", "enz"):
        return is_capital
    if key in ("a.m", "p.m") and earlier.count(" ") > 2:
        return is_starter or (is_capital and not _AFTER_A_TIME.match(after))
    if language == "de" and _ORDINAL.fullmatch(last):
        # "auf Platz 3." counts something, whereas "am 3. Spieltag" is an ordinal.
        counts = last.isdigit() and " " in earlier and _GERMAN_NOUN.search(earlier)
        return is_starter or bool(counts and is_capital and not _GERMAN_MONTH.match(word))
    if language == "de" and key.endswith("str"):
        return is_starter
    if _is_unlisted(last) and earlier[-1:].isdigit() and key not in known.may_end:
        # A unit, as in "3 kg."
        return is_capital or not goes_on
    if key in known.may_end or _DOTTED.fullmatch(last) or _is_unlisted(last):
        return is_starter
    if word.islower() and _NUMBER.fullmatch(last):
        return False
    # Careless English starts sentences in lower case. Elsewhere an abbreviation is likelier.
    return not (goes_on and (language != "en" or (last.istitle() and len(last) <= 4)))


def _is_unlisted(word: str) -> bool:
    """True for the likes of mfg, which can only be abbreviations."""
    return bool(_NO_VOWEL.fullmatch(word)) and word.lower() not in ("hmm", "mm", "mhm", "pm")
