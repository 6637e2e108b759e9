"""What a user may say about files that they do not say themselves.

A message names an option by its flag, as in "Choose with --document-column." A page puts the
name of its own control there with `for_page`.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from summarizers.errors import InputError

# The folder that uploads are saved in. Messages name them from there on.
UPLOAD = "The upload"
FLAG = re.compile(r"(?<![\w-])--[a-z]+(?:-[a-z]+)*")


class ListAs(StrEnum):
    """What each text is in a list of the references' column."""

    REFERENCES = "references"
    SENTENCES = "sentences"
    WORDS = "words"


class DocumentsAs(StrEnum):
    """The same for the documents' column."""

    DOCUMENTS = "documents"
    PARAGRAPHS = "paragraphs"
    SENTENCES = "sentences"
    WORDS = "words"


@dataclass(frozen=True)
class ReadOptions:
    references: Path | None = None
    language: str | None = None
    sentence_per_line: bool = False
    document_column: str | None = None
    reference_columns: tuple[str, ...] = ()
    id_column: str | None = None
    """Empty numbers the rows instead."""
    encoding: str | None = None
    no_references: bool = False
    skip_incomplete: bool = False
    list_as: ListAs | None = None
    documents_as: DocumentsAs | None = None
    facts_column: str | None = None
    """Empty reads no facts."""
    rows: str | None = None
    """The path to the list of rows in a JSON file. Empty makes the whole file one row."""

    def __post_init__(self) -> None:
        if self.no_references and (self.references or self.reference_columns):
            other = "--references" if self.references else "--reference-column"
            raise InputError(f"--no-references and {other} contradict each other.")


@dataclass(frozen=True)
class SummaryOptions:
    """For summaries that were made elsewhere."""

    summary_column: str | None = None
    score_columns: tuple[str, ...] = ()
    id_column: str | None = None
    encoding: str | None = None
    rater_column: str | None = None
    rows: str | None = None
    leave_out: str | None = None
    """A regular expression for what another tool wrote into each cell, beside the answer."""


DEFAULTS = ReadOptions()


class UnclearColumns(InputError):
    """The user has to say which of `columns` hold what."""

    def __init__(self, message: str, columns: list[str] | None = None) -> None:
        super().__init__(message)
        self.columns = columns or []


def for_page(message: str, controls: Mapping[str, str], uploads: Path | None = None) -> str:
    """With each flag's control in its place, and without the folder that uploads were saved in.

    >>> for_page("Choose with --id-column.", {"--id-column": "Ids are in"})
    'Choose with “Ids are in”.'
    """
    if uploads:
        message = re.sub(rf"{re.escape(str(uploads))}[/\\]({UPLOAD}[/\\])?", "", message)
    return FLAG.sub(
        lambda flag: f"“{controls[flag[0]]}”" if flag[0] in controls else flag[0], message
    )
