"""What a column holds, judged by a sample of its cells."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import islice

from sumcurve.corpora.tables.row import Row
from summarizers.text.segmenter import UNSPACED_LETTER

SAMPLE_ROWS = 50
_SAMPLE_TEXTS = 200
_ADDRESS = re.compile(
    r"(?:\w+://|www\.|doi:|10\.\d{4,}/)[^\s]+|[!-~]*[/\\][!-~]*\w|[\w.-]+@[\w.-]+"
    r"|[\w-]+(?:\.[\w-]+)*\.[a-z]{2,4}|.{1,120}\w\.(?:txt|pdf|html?|docx?|xml|json|md|wav|mp[34])"
    r"|(?=.*\d)[A-Za-z\d_-]{6,}"
)
_NUMBER = re.compile(r"[-+−]?[\d.,:/ %TZ+-]*\d[%Z]?|[Tt]rue|[Ff]alse")
_ENDS_A_SENTENCE = re.compile(r"""\w[.!?。！？]["'”’)]*$""")
_HAS_A_SENTENCE = re.compile(r"[.!?。！？]$|[a-z]{3}[.!?] ")
_MOST_SMALL_WORDS = 3
_LONGEST_LABEL_CHARACTERS = 64
_LONGEST_UNSPACED_LABEL = 8
_LONGEST_MEAN_WORD = 12
_FEWEST_WORDS = 3
_MOST_ANSWERS = 5


class Content(StrEnum):
    TEXT = "running text"
    LABELS = "short labels"
    ADDRESSES = "links, file names or codes"
    NUMBERS = "numbers"
    NOTHING = "nothing"


def content_of(column: str, sample: Sequence[Row]) -> Content:
    """What most of its filled cells hold."""
    kinds = [_content(texts) for texts in _cells(column, sample) if texts]
    return max(Content, key=kinds.count) if kinds else Content.NOTHING


def length_of(column: str, sample: Sequence[Row]) -> int:
    return sum(len(text) for texts in _cells(column, sample) for text in texts)


def holds_words(column: str, sample: Sequence[Row]) -> bool:
    """True if its lists hold single words, as a tokenizer leaves them."""
    cells = [texts for texts in _cells(column, sample) if len(texts) > 1]
    texts = [text for texts in cells for text in texts]
    if len(texts) < _FEWEST_WORDS or sum(map(len, texts)) > _LONGEST_MEAN_WORD * len(texts):
        return False
    spaced = sum(" " in text or len(UNSPACED_LETTER.findall(text)) > 6 for text in texts)
    ended = sum(bool(_ENDS_A_SENTENCE.search(text)) for text in texts)
    # A few one-word answers are no tokenizer's work, but a lone full stop is.
    is_cut = any(text in ".,!?。，" for text in texts) or max(map(len, cells)) > _MOST_ANSWERS
    is_one_text = not column.lower().endswith("s") or is_nested(sample[0], column)
    is_cut = is_cut or (is_one_text and any(map(str.islower, texts)))
    return is_cut and spaced <= len(texts) / 20 and ended < len(texts) / 2


def is_nested(row: Row, column: str) -> bool:
    value = row.value(column, strict=False)
    return isinstance(value, list) and any(isinstance(item, list) for item in value)


def _cells(column: str, sample: Sequence[Row]) -> Iterator[list[str]]:
    for row in sample:
        if column in row.fields:
            yield list(islice(_texts(row.value(column, strict=False)), _SAMPLE_TEXTS))


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
    elif value is not None and value == value and (text := str(value).strip()):
        yield text


def _content(texts: list[str]) -> Content:
    if all(len(text) < 40 and _NUMBER.fullmatch(text) for text in texts):
        return Content.NUMBERS
    if all(len(text) < 2000 and _ADDRESS.fullmatch(text) for text in texts):
        return Content.ADDRESSES
    text = " ".join(texts)
    # The capitals of a name, such as a newspaper's, do not count against it.
    words = [word for word in text[:200].split() if not word[0].isupper()]
    is_label = (
        len(text) <= _LONGEST_LABEL_CHARACTERS
        and len(words) <= _MOST_SMALL_WORDS
        and len(UNSPACED_LETTER.findall(text)) <= _LONGEST_UNSPACED_LABEL
        and not _HAS_A_SENTENCE.search(text)
    )
    return Content.LABELS if is_label else Content.TEXT
