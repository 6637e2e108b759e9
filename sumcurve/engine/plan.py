"""A run's grid and settings, as stored with it. Pages read this, never today's registries."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import Any

from store.records import Condition
from sumcurve.metrics.metric import Metric
from sumcurve.metrics.rouge.declaration import declare
from sumcurve.metrics.rouge.settings import Settings, parse_flags
from sumcurve.noise.registry import ORIGINAL
from summarizers.budget import Budget
from summarizers.text.words import word_count

ORIGINAL_CONDITION = Condition(ORIGINAL, 0.0, 0)


@dataclass(frozen=True)
class PlannedSystem:
    spec: str
    name: str
    label: str
    settings: dict[str, str]
    """As typed."""
    identity: str
    """A digest of its code's version, parameters and models."""
    models: dict[str, str]
    """Parameter to model name."""
    is_oracle: bool = False
    function: str = ""
    """`module:function`, for a user's own system."""


@dataclass(frozen=True)
class PlannedNoise:
    name: str
    label: str
    unit: str
    levels: list[float]
    level_labels: list[str]
    version: int


@dataclass(frozen=True)
class Scoring:
    """The budget and the ROUGE settings. With neither words nor sentences, references set it."""

    words: int | None
    sentences: int | None
    flags: str
    tokens: str
    cuts_at_reference: bool = False

    @cached_property
    def rouge(self) -> Settings:
        return parse_flags(self.flags, self.tokens)

    @property
    def budget_label(self) -> str:
        if self.words:
            return f"{self.words} words"
        if self.sentences:
            return f"{self.sentences} sentence{'s' * (self.sentences != 1)}"
        return "reference length"

    def for_topic(self, references: list[str]) -> tuple[Budget, Settings]:
        if self.words or self.sentences:
            return Budget(words=self.words, sentences=self.sentences), self.rouge
        words = max(1, round(fmean(map(word_count, references))))
        rouge = replace(self.rouge, word_limit=words) if self.cuts_at_reference else self.rouge
        return Budget(words=words), rouge


@dataclass(frozen=True)
class Plan:
    corpus: str
    corpus_hash: str
    topics: int
    systems: list[PlannedSystem]
    noises: list[PlannedNoise]
    seeds: int
    scoring: Scoring
    version: str
    engine: list[int]
    """The versions of the text analysis and the scorer."""
    plugin_folder: str
    plugin_timeout: float

    @classmethod
    def from_settings(cls, settings: dict[str, Any]) -> "Plan":
        nested: dict[str, Any] = {
            "systems": [PlannedSystem(**system) for system in settings["systems"]],
            "noises": [PlannedNoise(**noise) for noise in settings["noises"]],
            "scoring": Scoring(**settings["scoring"]),
        }
        return cls(**{k: v for k, v in (settings | nested).items() if k != "metrics"})

    def to_settings(self) -> dict[str, Any]:
        return asdict(self)

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        """By name. The first is the one that pages open with."""
        return {metric.name: metric for metric in declare(self.scoring.rouge)}

    @cached_property
    def conditions(self) -> list[Condition]:
        noisy = [
            Condition(noise.name, level, seed)
            for noise in self.noises
            for level in noise.levels
            for seed in range(self.seeds)
        ]
        return [ORIGINAL_CONDITION, *noisy]

    @property
    def cells(self) -> int:
        return self.topics * len(self.systems) * len(self.conditions)

    @property
    def signature(self) -> str:
        parts = {
            "corpus": f"{self.corpus}@{self.corpus_hash[:8]}",
            "topics": self.topics,
            "budget": self.scoring.budget_label,
            "rouge": self.scoring.flags,
            "tokens": self.scoring.tokens,
            "seeds": self.seeds,
            "sumcurve": self.version,
        }
        return " | ".join(f"{name}: {value}" for name, value in parts.items())

    def noise(self, name: str) -> PlannedNoise:
        return next(noise for noise in self.noises if noise.name == name)

    def level_label(self, name: str, level: float) -> str:
        if name == ORIGINAL:
            return "Original"
        noise = self.noise(name)
        return noise.level_labels[noise.levels.index(level)]

    def condition_label(self, name: str, level: float) -> str:
        prefix = "" if name == ORIGINAL else f"{self.noise(name).label} "
        return prefix + self.level_label(name, level)
