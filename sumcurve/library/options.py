"""What a user asks of a run. The command line, a config file, Python and the form all fill it."""

import math
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SkipValidation,
    ValidationError,
)

from sumcurve.backends.component import DEFAULT_TIMEOUT
from sumcurve.backends.functions.process import PickledFunction
from sumcurve.corpora import builtin
from summarizers.budget import Budget
from summarizers.errors import InputError, unknown

MAX_SEEDS = MAX_SAMPLES = 1000
MAX_BUDGET = 1_000_000
MAX_TIMEOUT = 1_000_000
BUDGET_OPTIONS = ("words", "sentences", "reference_length")

_EXPECTED = {
    "string_type": "text in quotes",
    "list_type": 'a list of texts, such as ["a", "b"]',
    "int_type": "a whole number",
    "float_type": "a number",
    "bool_type": "true or false",
    "is_instance_of": "a file's name",
}


def _plain_integer(value: object) -> object:
    """NumPy's integers are integers, and `True` is not."""
    return int(value) if isinstance(value, Integral) and not isinstance(value, bool) else value


def _plain_number(value: object) -> object:
    return float(value) if isinstance(value, Real) and not isinstance(value, bool) else value


def _as_list(value: object) -> object:
    """One text stands for a list of one."""
    if isinstance(value, str):
        return [value]
    return list(value) if isinstance(value, Iterable) and not isinstance(value, Mapping) else value


def _as_path(value: object) -> object:
    return Path(value) if isinstance(value, str) else value


Integer = Annotated[int, BeforeValidator(_plain_integer)]
Number = Annotated[float, BeforeValidator(_plain_number)]
Texts = Annotated[list[str], BeforeValidator(_as_list)]


class RunOptions(BaseModel):
    """`sumcurve run --help` describes each option. A wrong one raises `InputError`."""

    model_config = ConfigDict(frozen=True, strict=True, extra="forbid", populate_by_name=True)

    corpus: str = builtin.NAME
    systems: Texts = []
    noises: Texts = []
    seeds: Integer = 1
    samples: Integer = 1
    topics: Integer | None = None
    words: Integer | None = None
    sentences: Integer | None = None
    reference_length: bool = False
    rouge: str | None = None
    tokens: str | None = None
    statistic: str | None = Field(None, alias="field")
    name: str | None = None
    timeout: Number = DEFAULT_TIMEOUT
    metrics: Texts = []
    variants: Texts = []
    preset: str | None = None
    background: str | None = None
    extractor: str | None = None
    dedupe: bool = False
    denoise: bool = False

    # How the run is carried out. These change none of its results.
    max_cost: Number | None = None
    report: Annotated[Path, BeforeValidator(_as_path)] | None = None
    jobs: Integer | None = None
    scheduler: str | None = None
    fail_on_error: bool = False

    # No user writes these, so no config file has them.
    learning_curve: bool = Field(True, exclude=True)
    """Whether a preset that has one adds it, given a background."""
    folders: dict[str, Path] = Field({}, exclude=True)
    """For `systems`, `noises` or `metrics`, where their files lie, if not in the current folder."""
    pickled_functions: SkipValidation[Mapping[str, PickledFunction]] = Field({}, exclude=True)

    def __init__(self, **options: Any) -> None:
        try:
            super().__init__(**options)
        except ValidationError as error:
            raise _explained(error, options) from None
        self._check_ranges()

    @classmethod
    def names(cls) -> list[str]:
        """As users write them."""
        return [each.alias or name for name, each in cls.model_fields.items() if not each.exclude]

    def replaced(self, **changes: Any) -> Self:
        given = {name: getattr(self, name) for name in self.model_fields_set}
        return type(self)(**given | changes)

    @property
    def budget(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in BUDGET_OPTIONS}

    def folder_of(self, option: str) -> Path:
        return self.folders.get(option) or Path.cwd()

    def _check_ranges(self) -> None:
        if not 1 <= self.seeds <= MAX_SEEDS:
            raise InputError(f"Seeds must number from 1 to {MAX_SEEDS}, not {self.seeds}.")
        if not 1 <= self.samples <= MAX_SAMPLES:
            raise InputError(f"Samples must number from 1 to {MAX_SAMPLES}, not {self.samples}.")
        if self.topics is not None and self.topics < 1:
            raise InputError(f"A run needs at least 1 topic, not {self.topics}.")
        if not 0 < self.timeout <= MAX_TIMEOUT:
            raise InputError(f"The timeout must be above 0 and at most {MAX_TIMEOUT:,} seconds.")
        if self.max_cost is not None and not 0 <= self.max_cost < math.inf:
            raise InputError(f"--max-cost must be 0 or more US dollars, not {self.max_cost:g}.")
        sizes = [size for size in (self.words, self.sentences) if size is not None]
        if len(sizes) > 1 or (sizes and self.reference_length):
            raise InputError("Give one budget: words, sentences or the reference's length.")
        for size in sizes:
            Budget(words=size)
            if size > MAX_BUDGET:
                raise InputError(f"A budget may be at most {MAX_BUDGET:,}, not {size:,}.")


def _explained(error: ValidationError, options: Mapping[str, Any]) -> InputError:
    first = error.errors()[0]
    name, *within = first["loc"]
    if first["type"] == "extra_forbidden":
        return unknown("option", str(name), RunOptions.names())
    is_item = any(isinstance(part, int) for part in within)
    expected = _EXPECTED.get("list_type" if is_item else first["type"], "something else")
    return InputError(f"{name} must be {expected}, not {options.get(str(name), first['input'])!r}.")
