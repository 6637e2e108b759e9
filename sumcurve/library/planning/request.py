"""What a user asks of a run, by flags, a config file, a page or Python."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sumcurve.backends.component import DEFAULT_TIMEOUT
from sumcurve.backends.functions.process import PickledFunction
from sumcurve.corpora import builtin
from summarizers.budget import Budget
from summarizers.errors import InputError

MAX_SEEDS = 1000
MAX_BUDGET = 1_000_000
BUDGET_OPTIONS = ("words", "sentences", "reference_length")


@dataclass(frozen=True)
class Request:
    corpus: str = builtin.NAME
    systems: Sequence[str] = ()
    noises: Sequence[str] = ()
    seeds: int = 1
    topics: int | None = None
    words: int | None = None
    sentences: int | None = None
    reference_length: bool = False
    rouge: str | None = None
    tokens: str | None = None
    name: str | None = None
    timeout: float = DEFAULT_TIMEOUT
    metrics: Sequence[str] = ()
    variants: Sequence[str] = ()
    preset: str | None = None
    background: str | None = None
    extractor: str | None = None
    learning_curve: bool = True
    """Whether a preset that has one adds it, given a background."""
    dedupe: bool = False
    denoise: bool = False
    folders: Mapping[str, Path] = field(default_factory=dict)
    """For `systems`, `noises` or `metrics`, where their files lie, if not in the current folder."""
    pickled_functions: Mapping[str, PickledFunction] = field(default_factory=dict)

    @property
    def budget(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in BUDGET_OPTIONS}

    def folder_of(self, option: str) -> Path:
        return self.folders.get(option) or Path.cwd()

    def check_numbers(self) -> None:
        if not 1 <= self.seeds <= MAX_SEEDS:
            raise InputError(f"Seeds must number from 1 to {MAX_SEEDS}, not {self.seeds}.")
        if self.topics is not None and self.topics < 1:
            raise InputError(f"A run needs at least 1 topic, not {self.topics}.")
        if not 0 < self.timeout <= 1e6:
            raise InputError("The timeout must be above 0 and at most 1,000,000 seconds.")
        sizes = [size for size in (self.words, self.sentences) if size is not None]
        if len(sizes) + self.reference_length > 1:
            raise InputError("Give one budget: words, sentences or the reference's length.")
        for size in sizes:
            Budget(words=size)
            if size > MAX_BUDGET:
                raise InputError(f"A budget may be at most {MAX_BUDGET:,}, not {size:,}.")
