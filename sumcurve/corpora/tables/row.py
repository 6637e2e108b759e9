"""One record of a table, and its values as text."""

import datetime
import math
import unicodedata
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Any

from sumcurve.corpora.entry import HALF_CHARACTER
from sumcurve.corpora.options import UnclearColumns
from sumcurve.corpora.tables.nested import follow, looks_like_list, text_paths, written_list
from summarizers.errors import InputError
from summarizers.text.sentences import clean

SPREADSHEET_ERRORS = ("#NAME?", "#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#ERROR!")
_NAMES_SHOWN = 30


@lru_cache(maxsize=1024)
def column_key(name: str) -> str:
    """`Topic ID`, `topic_id` and `topicId` name one column, as do `Referência` and `referencia`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", str(name)).casefold()))


def is_known(name: object, keys: Collection[str]) -> bool:
    """True for a column among `keys`, also if it is numbered."""
    if not isinstance(name, str) or len(name) > 200:
        return False
    return column_key(name) in keys or column_key(name).rstrip("0123456789") in keys


def refuse_repeats(names: list[str], where: str) -> None:
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"{where}: two columns are named '{repeated[0]}'. Rename one.")


@dataclass(frozen=True)
class Expected:
    """What a reader looks for in a table. It tells the header from a title, and rows from parts."""

    usual: Collection[str]
    """The keys of columns that are read unasked."""
    named: Sequence[str | None] = ()
    """The columns that the user named."""
    rows: str | None = None

    @property
    def keys(self) -> set[str]:
        return {*self.usual, *(column_key(name) for name in self.named if name)}


@dataclass(frozen=True)
class Row:
    where: str
    fields: dict[str, Any]
    flat: bool = False
    """From a format that has no lists, so that a cell may spell one out."""

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.where}: {problem}")

    def unclear(self, problem: str) -> UnclearColumns:
        names = list(dict.fromkeys([*self.fields, *text_paths(self.fields)[:5]]))
        shown = ", ".join(name[:80] for name in names[:_NAMES_SHOWN])
        return UnclearColumns(f"{self.where}: {problem} The columns are: {shown}.", names)

    def find(self, keys: Sequence[str]) -> str | None:
        """The column that has the first of `keys` to occur."""
        for key in keys:
            names = [name for name in self.fields if column_key(name) == key]
            if len(names) > 1:
                raise self.error(f"'{names[0]}' and '{names[1]}' name the same field. Keep one.")
            if names:
                return names[0]
        return None

    def cell(self, column: str | None) -> Any:
        """What a column or a path holds. None if this row lacks it."""
        with suppress(LookupError):
            if column is not None:
                return self.fields[column] if column in self.fields else follow(self.fields, column)
        return None

    def label(self, column: str | None) -> str:
        """A short value such as an id, trimmed. Empty if there is none."""
        return clean(self.text(column or "", self.cell(column)))

    def value(self, column: str, strict: bool = True) -> Any:
        """The cell, as a list if it spells one out, as exports from pandas do."""
        value = self.cell(column)
        if not (self.flat and isinstance(value, str) and looks_like_list(value.strip())):
            return value
        items = written_list(value.strip())
        if items is None and strict:
            raise self.error(
                f"'{column}' looks like a list, but is cut short or broken. "
                """Write it as JSON: ["one", "two"]."""
            )
        return value if items is None else items

    def text(self, column: str, value: object) -> str:
        if isinstance(value, str):
            if self.flat and value in SPREADSHEET_ERRORS:
                raise self.error(
                    f"'{column}' holds the spreadsheet error {value}. Mend it or, in a corpus, "
                    "leave out such topics with --skip-incomplete."
                )
            if not value.isascii() and HALF_CHARACTER.search(value):
                raise self.error(f"'{column}' holds half of a Unicode character.")
            return str(value)
        if value is None or (isinstance(value, float) and math.isnan(value)):
            return ""
        if isinstance(value, int | float | Decimal | datetime.date | datetime.time):
            return str(value).lower().removesuffix(".0").removesuffix(" 00:00:00")
        kind = "an object" if isinstance(value, dict) else f"a {type(value).__name__} value"
        raise self.error(f"'{column}' holds {kind} where text is expected.")

    def lines(self, column: str, value: object) -> str:
        """Text as it is, or a list of sentences as one a line."""
        items = value if isinstance(value, list) else [value]
        return "\n".join(self.text(column, item) for item in items)
