"""What the registry knows of a system, and the one way to run it."""

import importlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from summarizers.budget import Budget
from summarizers.errors import InputError
from summarizers.extract import Extract
from summarizers.filters import FILTERS, filtered
from summarizers.model_words import as_models_read_it
from summarizers.parameters import Parameter

if TYPE_CHECKING:
    from summarizers.text.source import Source

USUAL_COST = 0.03


@dataclass(frozen=True)
class BuiltIn:
    name: str
    label: str
    citation: str
    function: str
    """`module:function` within this package; imported on first use, to keep start-up light.

    It is called as `function(source, budget, **parameters)` and returns an `Extract`.
    """
    own_parameters: tuple[Parameter, ...] = ()
    version: int = 1
    """Raise it when results change, so that stored cells are not reused."""
    shipped_data: str = ""
    """A folder within this package whose files also decide the results."""
    libraries: tuple[str, ...] = ()
    """The distributions whose versions decide its results, beyond those of the text analysis."""
    cost: float = USUAL_COST
    """About the CPU seconds that it takes for 1,000 distinct sentences of news."""
    ignores_position: bool = False
    """Moving sentences within their documents changes nothing."""
    content_only: bool = False
    """Only the set of distinct sentences matters: neither copies nor order."""
    is_oracle: bool = False
    max_sentences: int | None = None
    """The most distinct sentences that it accepts in a topic."""
    colour: str = field(kw_only=True)
    """Of its line: one of `colours` that no other system has."""
    shape: str = field(kw_only=True)
    """Of its markers, as Vega names it."""

    @property
    def parameters(self) -> dict[str, Parameter]:
        return {parameter.name: parameter for parameter in self.own_parameters} | FILTERS

    def run(self, source: "Source", budget: Budget, arguments: Mapping[str, Any]) -> Extract:
        if not source.sentences:
            raise InputError("There is no text to summarize.")
        if self.max_sentences and len(source.distinct) > self.max_sentences:
            raise InputError(
                f"{self.name} takes at most {self.max_sentences:,} distinct sentences a topic; "
                f"this one has {len(source.distinct):,}."
            )
        module, name = self.function.split(":")
        function = getattr(importlib.import_module(f"summarizers.{module}"), name)
        own = {key: value for key, value in arguments.items() if key not in FILTERS}
        shown = filtered(source, arguments)
        given, notes = as_models_read_it(shown.source, own.values())
        summary = function(given, budget, **own)
        return replace(
            summary,
            indices=[shown.indices[index] for index in summary.indices],
            warnings=[*shown.notes, *notes, *summary.warnings],
        )
