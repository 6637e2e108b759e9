"""Numbers and ratings in cells, as spreadsheets of any country and labelling tools write them."""

import math
import re
from collections.abc import Sequence

from sumcurve.corpora.tables.nested import leaves, written_value
from sumcurve.corpora.tables.row import Row, column_key

_NO_RATING = ("", "na", "n/a", "nan", "null", "none", "-", "–", "?", "#n/a", "<na>")
_WORDS = dict.fromkeys(("true", "yes", "y", "pass", "👍"), 1.0)
_WORDS |= dict.fromkeys(("false", "no", "n", "fail", "👎"), 0.0)
_RATING_KEYS = ("rating", "score", "value", "number", "choices")
# 4/5, 80%, 4 stars, 4 - Good and 4 (good).
_LABELLED = re.compile(
    r"(?P<number>\d[\d.,]*) *(?:(?P<scale>%|(?:/|out of) *\d+)|stars?|[-–:=(] *[^\W\d]\D*)"
)
# Either a decimal fraction or a thousand.
_DOUBTFUL = re.compile(r"-?[1-9]\d{0,2}(?P<mark>[.,])\d{3}")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}(?P<mark>[., '’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_DECIMAL_COMMA = re.compile(r"[^,]*\d,\d+")
_PLAIN_SIGNS = str.maketrans("−．", "-.")


def read_number(row: Row, written: str, what: str, lowest: float = -math.inf) -> float:
    plain = written.translate(_PLAIN_SIGNS)
    if doubtful := _DOUBTFUL.fullmatch(plain):
        plain = plain if doubtful["mark"] == "." else "nan"
    elif grouped := _GROUPED.fullmatch(plain):
        plain = plain.replace(grouped["mark"], "")
    try:
        number = float(plain.replace(",", "."))
    except ValueError:
        number = math.nan
    if not (math.isfinite(number) and number >= lowest):
        raise row.error(f"the {what} '{written}' is not a plain number such as 2 or 0.25.")
    return number


def read_ratings(rows: Sequence[Row], column: str) -> list[list[float]]:
    """Each row's: none for a blank cell, and several where a list holds several raters'."""
    cells = [(row, _written_ratings(row, column)) for row in rows]
    typed = [text for row, texts in cells for text in texts if isinstance(row.cell(column), str)]
    comma = next(filter(_DECIMAL_COMMA.fullmatch, typed), None)
    scales: dict[str, str] = {}

    def rating(row: Row, text: str) -> float:
        labelled = _LABELLED.fullmatch(text)
        if labelled and labelled["scale"]:
            scales[re.sub(r"[^\d%]", "", labelled["scale"])] = text
        if len(scales) > 1 or (comma and _DOUBTFUL.fullmatch(text) and text in typed):
            raise row.error(
                f"the '{column}' rating '{text}' is ambiguous beside "
                f"'{next(iter(scales.values()), comma)}'. Save the numbers on one scale, with one "
                "decimal mark and no separator of thousands."
            )
        number = labelled["number"] if labelled else text
        return _WORDS[text] if text in _WORDS else read_number(row, number, f"'{column}' rating")

    return [[rating(row, text) for text in texts] for row, texts in cells]


def _written_ratings(row: Row, column: str) -> list[str]:
    found = list(leaves(written_value(row.cell(column))))
    if len({path for path, _ in found}) > 1:
        keyed = [(p, v) for p, v in found if column_key(p.rpartition(".")[2]) in _RATING_KEYS]
        if len({path for path, _ in keyed}) != 1:
            raise row.error(
                f"'{column}' holds several values. Name one, as '{column}.{found[0][0]}'."
            )
        found = keyed
    texts = (" ".join(str(value).lower().split()) for _, value in found)
    return [text for text in texts if text not in _NO_RATING]
