"""One record of a table, and its values as text."""

import datetime
import math
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from typing import Any

from sumcurve.corpora.options import UnclearColumns
from sumcurve.corpora.tables.written_lists import looks_like_list, written_list
from summarizers.errors import InputError

SPREADSHEET_ERRORS = {"#NAME?", "#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#ERROR!"}


@lru_cache(maxsize=1024)
def column_key(name: str) -> str:
    """`Topic ID`, `topic_id` and `topicId` name one column, as do `Referência` and `referencia`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def is_known(name: object, keys: Collection[str]) -> bool:
    """True for a column among `keys`, also if it is numbered."""
    if not isinstance(name, str) or len(name) > 200:
        return False
    return column_key(name) in keys or column_key(name).rstrip("0123456789") in keys


@dataclass(frozen=True)
class Row:
    where: str
    fields: dict[str, Any]
    flat: bool = False
    """From a format that has no lists, so that a cell may spell one out."""

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.where}: {problem}")

    def unclear(self, problem: str) -> UnclearColumns:
        names = list(self.fields)
        shown = ", ".join(name if len(name) <= 40 else name[:40] + "…" for name in names[:30])
        return UnclearColumns(f"{self.where}: {problem} The columns are: {shown}.", names)

    def named(self, name: str) -> str:
        """The column that the user named."""
        if found := name if name in self.fields else self.find([column_key(name)]):
            return found
        raise self.unclear(f"there is no column '{name}'.")

    def find(self, keys: Sequence[str]) -> str | None:
        """The column that has the first of `keys` to occur."""
        for key in keys:
            names = [name for name in self.fields if column_key(name) == key]
            if len(names) > 1:
                raise self.error(f"'{names[0]}' and '{names[1]}' name the same field. Keep one.")
            if names:
                return names[0]
        return None

    def label(self, column: str | None) -> str:
        """A short value such as an id, trimmed. Empty if there is none."""
        text = self.text(column, self.fields[column]) if column else ""
        return " ".join(unicodedata.normalize("NFC", text).split())

    def value(self, column: str, strict: bool = True) -> Any:
        """The cell, as a list if it spells one out, as exports from pandas do."""
        value = self.fields[column]
        if not (self.flat and isinstance(value, str) and looks_like_list(value.strip())):
            return value
        if (items := written_list(value.strip())) is not None:
            return items
        if not strict:
            return value
        raise self.error(
            f"'{column}' looks like a list, but is cut short or broken. "
            """Write it as JSON: ["one", "two"]."""
        )

    def with_parts(self, names: Iterable[str | None]) -> "Row":
        """With a column for each name such as `info.post`, which leads into an object."""
        parts = {}
        for name in names:
            column, dot, path = (name or "").partition(".")
            if name and dot and name not in self.fields and column in self.fields:
                with suppress(LookupError):
                    parts[name] = _part(self.value(column), path.split("."))
        return replace(self, fields=self.fields | parts) if parts else self

    def without_errors(self) -> "Row":
        """With a spreadsheet's errors as empty cells."""
        errors = [
            n for n, v in self.fields.items() if isinstance(v, str) and v in SPREADSHEET_ERRORS
        ]
        return replace(self, fields=self.fields | dict.fromkeys(errors))

    def text(self, column: str, value: object) -> str:
        if isinstance(value, str):
            if self.flat and value in SPREADSHEET_ERRORS:
                raise self.error(f"'{column}' holds the spreadsheet error {value}.")
            try:
                value.encode()
            except UnicodeEncodeError as error:
                raise self.error(f"'{column}' holds half of a Unicode character.") from error
            return value
        if value is None or (isinstance(value, float) and math.isnan(value)):
            return ""
        if isinstance(value, int | float | Decimal) and not isinstance(value, bool):
            return str(value).removesuffix(".0")
        if isinstance(value, datetime.date | datetime.time):
            return str(value).removesuffix(" 00:00:00")
        kind = "an object" if isinstance(value, dict) else f"a {type(value).__name__} value"
        raise self.error(f"'{column}' holds {kind} where text is expected.")

    def lines(self, column: str, value: object) -> str:
        """Text as it is, or a list of sentences as one a line."""
        if isinstance(value, list):
            return "\n".join(self.text(column, item) for item in value)
        return self.text(column, value)


def _part(value: object, keys: list[str]) -> object:
    if not keys or value is None:
        return value
    if isinstance(value, list):
        return [_part(item, keys) for item in value]
    if isinstance(value, dict):
        return _part(value[keys[0]], keys[1:])
    raise LookupError(keys[0])
