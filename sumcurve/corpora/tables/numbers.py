"""Numbers in cells, as spreadsheets of any country write them."""

import math
import re
from collections.abc import Sequence

from sumcurve.corpora.tables.row import Row

_NO_RATING = {"", "na", "n/a", "nan", "null", "none", "-", "#n/a", "<na>"}
# Either a decimal fraction or a thousand.
_DOUBTFUL = re.compile(r"-?[1-9]\d{0,2}(?P<mark>[.,])\d{3}")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}(?P<mark>[., '’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_DECIMAL_COMMA = re.compile(r"[^,]*\d,\d+")
_PLAIN_SIGNS = str.maketrans("−．", "-.")


def read_rating(row: Row, column: str) -> float | None:
    written = str(row.fields[column]).strip().lower()
    if written in ("true", "false"):
        return float(written == "true")
    return None if written in _NO_RATING else read_number(row, column, f"'{column}' rating")


def read_number(row: Row, column: str | None, what: str, lowest: float = -math.inf) -> float | None:
    written = row.label(column)
    if not written:
        return None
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


def check_points(rows: Sequence[Row], columns: Sequence[str]) -> None:
    """Beside decimal commas, 1.250 is likely a thousand."""
    cells = [
        (row, name, text.strip())
        for row in rows
        for name in columns
        if isinstance(text := row.fields.get(name), str)
    ]
    if comma := next((text for *_, text in cells if _DECIMAL_COMMA.fullmatch(text)), None):
        for row, name, text in cells:
            if _DOUBTFUL.fullmatch(text):
                raise row.error(
                    f"the '{name}' rating '{text}' is ambiguous beside '{comma}'. "
                    "Save the numbers with one decimal mark, and no separator of thousands."
                )
