"""What a user may say about a corpus that its files do not."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from summarizers.errors import InputError


class ListAs(StrEnum):
    REFERENCES = "references"
    SENTENCES = "sentences"


@dataclass(frozen=True)
class ReadOptions:
    references: Path | None = None
    language: str | None = None
    sentence_per_line: bool = False
    document_column: str | None = None
    reference_columns: tuple[str, ...] = ()
    id_column: str | None = None
    encoding: str | None = None
    no_references: bool = False
    skip_incomplete: bool = False
    list_as: ListAs | None = None
    """What a list of texts in a column of references holds. None goes by the column's name."""


@dataclass(frozen=True)
class SummaryOptions:
    """The same for summaries that were made elsewhere."""

    summary_column: str | None = None
    score_columns: tuple[str, ...] = ()
    id_column: str | None = None
    encoding: str | None = None


DEFAULTS = ReadOptions()


class UnclearColumns(InputError):
    """The user has to say which of `columns` hold the documents and the references."""

    def __init__(self, message: str, columns: list[str] | None = None) -> None:
        super().__init__(message)
        self.columns = columns or []
