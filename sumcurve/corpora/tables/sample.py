"""A table's rows, whatever its format, and what its first rows show of each column."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import chain, islice
from typing import TypeVar

from sumcurve.corpora.account import Account
from sumcurve.corpora.disk.nodes import Node
from sumcurve.corpora.tables.grids import csv_rows, excel_rows
from sumcurve.corpora.tables.json_rows import json_lines_rows, json_rows
from sumcurve.corpora.tables.nested import leaves
from sumcurve.corpora.tables.parquet_rows import parquet_rows
from sumcurve.corpora.tables.row import Expected, Row, column_key, is_known
from summarizers.errors import InputError
from summarizers.text.segmenter import UNSPACED_LETTER

T = TypeVar("T")

SAMPLE_ROWS = 50
TABLE_FORMATS = {
    ".jsonl": "JSON Lines", ".ndjson": "JSON Lines", ".json": "JSON", ".csv": "CSV", ".tsv": "TSV",
    ".xlsx": "Excel", ".xlsm": "Excel", ".parquet": "Parquet",
}  # fmt: skip
_READERS = {
    "JSON Lines": json_lines_rows, "JSON": json_rows, "CSV": csv_rows, "TSV": csv_rows,
    "Excel": excel_rows, "Parquet": parquet_rows,
}  # fmt: skip
# Not the bracket of a transcript, as in [Music] or [09:15].
_JSON_START = re.compile(r"\{|\[\s*(?:[{\[\"]|\]?$)")
_ADDRESS = re.compile(
    r"(?:\w+://|www\.|doi:|10\.\d{4,}/)[^\s]+|[!-~]*[/\\][!-~]*\w|[\w.-]+@[\w.-]+"
    r"|[\w-]+(?:\.[\w-]+)*\.[a-z]{2,4}|.{1,120}\w\.(?:txt|pdf|html?|docx?|xml|json|md|wav|mp[34])"
    r"|(?=.*\d)[A-Za-z\d_-]{6,}"
)
_NUMBER = re.compile(r"[-+−]?[\d.,:/ %TZ+-]*\d[%Z]?|[Tt]rue|[Ff]alse")
_HAS_A_SENTENCE = re.compile(r"[.!?。！？]$|[a-z]{3}[.!?] ")
_SAMPLE_TEXTS = 200
_MOST_SMALL_WORDS = 3
_LONGEST_LABEL = 64
_LONGEST_UNSPACED_LABEL = 8


class Content(StrEnum):
    TEXT = "running text"
    LABELS = "short labels"
    ADDRESSES = "links, file names or codes"
    NUMBERS = "numbers"
    NOTHING = "nothing"


NO_TEXT = (Content.ADDRESSES, Content.NUMBERS)


@dataclass(frozen=True)
class Sample(Row):
    """A row whose columns are to be chosen, with the table's first rows to judge them by."""

    rows: tuple[Row, ...] = ()
    account: Account = field(default_factory=Account)

    def warn(self, message: str) -> None:
        self.account.warn(self.where, message)

    def pick(self, named: str | None, keys: Sequence[str] = ()) -> str | None:
        """The column that the user named, none if that name is empty, or else the usual one."""
        if named is None:
            return self.find(keys)
        return self.named(named) if named else None

    def named(self, name: str) -> str:
        """The column or path that the user named."""
        if name in self.fields or any(row.cell(name) is not None for row in self.rows):
            return name
        if found := self.find([column_key(name)]):
            return found
        raise self.unclear(f"there is no column '{name}'.")

    def texts(self, column: str) -> Iterator[list[str]]:
        """Those of each filled cell."""
        for row in self.rows:
            values = (value for _, value in leaves(row.value(column, strict=False)))
            found = (str(value).strip() for value in values if value is not None and value == value)
            if texts := list(islice(filter(None, found), _SAMPLE_TEXTS)):
                yield texts

    def content(self, column: str) -> Content:
        """What most of its filled cells hold."""
        kinds = list(map(_content, self.texts(column)))
        return max(Content, key=kinds.count) if kinds else Content.NOTHING

    def length(self, column: str) -> int:
        return sum(len(text) for texts in self.texts(column) for text in texts)


def table_format(file: Node) -> str:
    """By the file's suffix or, for one such as Excel's "Unicode text" .txt, by how it starts."""
    file.check_file(streamed=True)
    if file.suffix in TABLE_FORMATS:
        return TABLE_FORMATS[file.suffix]
    start = next((line.lstrip() for line in file.lines() if line.strip()), "")
    return "JSON Lines" if _JSON_START.match(start) else "CSV"


def read_rows(file: Node, expected: Expected) -> Iterator[Row]:
    """The file's rows, at least one."""
    empty = True
    name, account = table_format(file), file.owner.account
    account.format = account.format or name
    for row in _READERS[name](file, expected):
        if row.fields and all(value is None for value in row.fields.values()):
            # An empty row of a spreadsheet, as pandas passes it on to JSON or Parquet.
            account.warn(row.where, "Every field is null, so the row was not read.")
        else:
            empty = False
            yield row
    if empty:
        raise InputError(f"{file.label} holds no rows.")


def with_columns(
    rows: Iterable[Row], expected: Expected, account: Account, choose: Callable[[Sample], T]
) -> Iterator[tuple[Row, T]]:
    """Each row, with the columns that `choose` picks from a sample.

    JSON records may leave a key out, which is then empty. Only a record that has another of the
    usual names, such as `summary` in place of `references`, gets a choice of its own.
    """
    rest, keys = iter(rows), expected.keys
    first = tuple(islice(rest, SAMPLE_ROWS))
    fullest = max(
        first, key=lambda row: (sum(is_known(n, keys) for n in row.fields), len(row.fields))
    )
    chosen: dict[tuple[str, ...], T] = {}
    for row in chain(first, rest):
        has_own = any(name not in fullest.fields and is_known(name, keys) for name in row.fields)
        model = row if has_own else fullest
        if (names := tuple(model.fields)) not in chosen:
            account.columns += [name for name in names if name not in account.columns]
            sample = Sample(model.where, model.fields, model.flat, (model, *first), account)
            chosen[names] = choose(sample)
        yield row, chosen[names]


def _content(texts: list[str]) -> Content:
    if all(len(text) < 40 and _NUMBER.fullmatch(text) for text in texts):
        return Content.NUMBERS
    if all(len(text) < 2000 and _ADDRESS.fullmatch(text) for text in texts):
        return Content.ADDRESSES
    text = " ".join(texts)
    # The capitals of a name, such as a newspaper's, do not count against it.
    words = [word for word in text[:200].split() if not word[0].isupper()]
    is_label = (
        len(text) <= _LONGEST_LABEL
        and len(words) <= _MOST_SMALL_WORDS
        and len(UNSPACED_LETTER.findall(text)) <= _LONGEST_UNSPACED_LABEL
        and not _HAS_A_SENTENCE.search(text)
    )
    return Content.LABELS if is_label else Content.TEXT
