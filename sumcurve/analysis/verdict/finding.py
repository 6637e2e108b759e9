"""One sentence of a verdict."""

from dataclasses import dataclass
from typing import NamedTuple

from sumcurve.analysis.table import ALL_NOISES, Column, ResultsTable
from sumcurve.library.results.study import Study


class Mention(NamedTuple):
    """A system's name within a sentence."""

    system: str
    label: str


@dataclass(frozen=True)
class Finding:
    parts: list[str | Mention]
    evidence: str = ""

    def __str__(self) -> str:
        claim = "".join(part.label if isinstance(part, Mention) else part for part in self.parts)
        return f"{claim}: {self.evidence}." if self.evidence else f"{claim}."

    @property
    def systems(self) -> list[str]:
        return [part.system for part in self.parts if isinstance(part, Mention)]


def mention(study: Study, system: str) -> Mention:
    return Mention(system, study.labels[system])


def place(study: Study, table: ResultsTable, column: Column) -> str:
    """The words that open a sentence about this column."""
    if column is table.original:
        return "On the original"
    if table.noise == ALL_NOISES:
        return "Over all noises"
    noise = study.plan.noise(table.noise)
    if noise.is_variant:
        return f"On {noise.label}"
    return f"Under {within_sentence(noise.label)} at {column.title}"


def within_sentence(label: str) -> str:
    """Only a capital that merely begins the label goes: not that of OCR."""
    return label.lower() if label[1:].islower() else label
