"""The one protocol of every kind of system."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sumcurve.backends.cache import Usage
from sumcurve.backends.component import Component, each_or_its_error, text_versions
from sumcurve.summary import Summary
from summarizers.budget import Budget
from summarizers.filters import DENOISE, DENOISE_VERSION, FILTERS
from summarizers.parameters import Parameter, Value
from summarizers.text import ANALYSIS_VERSION

if TYPE_CHECKING:
    from summarizers.optimal import Gauge
    from summarizers.text.source import Source


@dataclass(frozen=True)
class Assignment:
    """All that a system sees: neither references nor where a sentence came from."""

    source: "Source"
    budget: Budget
    models: Mapping[str, Path] = field(default_factory=dict)
    """The folders of the trained models that it named, by parameter."""
    gauge: "Gauge | None" = None
    """For an oracle alone."""
    topic_id: str = ""
    fields: Mapping[str, str] = field(default_factory=dict)
    """The topic's. A system reads its id and fields only through `System.topic_fields`."""
    sample: int = 0
    """Which repeat on the same input this is, from 0."""


class System(Component, ABC):
    """A kind need not think of the filters, which `running` applies."""

    @property
    def parameters(self) -> dict[str, Parameter]:
        return super().parameters | FILTERS

    @property
    def label(self) -> str:
        return self.spec.name

    @property
    def filters(self) -> dict[str, Value]:
        return {name: self.values[name] for name in FILTERS}

    @property
    def is_oracle(self) -> bool:
        return False

    @property
    def can_vary(self) -> bool:
        """It may answer one input in several ways, so it is asked once for each sample."""
        return False

    def topic_fields(self, topic_id: str, fields: Mapping[str, str]) -> dict[str, Any]:
        """What it reads of a topic's id and fields, as JSON. That joins its summaries' keys.

        Raises `InputError` if the topic lacks a field that it needs.
        """
        return {}

    def versions(self) -> list[Any]:
        denoiser = self.filters[DENOISE.name] and [DENOISE_VERSION, text_versions()]
        return [*super().versions(), ANALYSIS_VERSION, denoiser]

    @abstractmethod
    def summarize(self, assignment: Assignment) -> Summary: ...

    def summarize_all(
        self, assignments: Sequence[Assignment]
    ) -> Iterator[tuple[int, Summary | Exception]]:
        """Each result with its assignment's index, in any order, as soon as it is there."""
        return each_or_its_error(self.summarize, assignments)

    def first_request(self, assignment: Assignment) -> dict[str, Any] | None:
        """The body that it would send to an endpoint first. Nothing is sent."""
        return None

    def usage(self, input_words: float, summary_words: float) -> Usage:
        """About what an endpoint would charge for one summary."""
        return Usage()
