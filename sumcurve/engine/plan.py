"""A run's grid and settings, as stored with it. Pages read this, never today's registries."""

from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from statistics import fmean
from typing import Any

from store.records import Condition, Place, Run
from sumcurve.backends.component import QUICK, Pace
from sumcurve.metrics.metric import Metric
from sumcurve.metrics.rouge.settings import Settings, parse_flags
from sumcurve.metrics.scorer import Reads
from sumcurve.noise.registry import ORIGINAL
from summarizers.budget import Budget
from summarizers.registry import OTHER_TOPICS
from summarizers.text.words import word_count

ORIGINAL_CONDITION = Condition(ORIGINAL, 0.0, 0)


@dataclass(frozen=True, kw_only=True)
class Planned:
    """All that is needed to make a component again, and to prove that it is the same one."""

    spec: str
    """What its results are called."""
    typed: str
    name: str
    """As in a registry, or `module:function`."""
    folder: str = ""
    """Where the modules and files that it names lie."""
    identity: str
    """A digest of all that decides its results. Empty where that was not recorded."""
    resolved: dict[str, Any] = field(default_factory=dict)
    pace: Pace = QUICK
    models: dict[str, str] = field(default_factory=dict)
    """Parameter to the name of a trained model."""
    is_reusable: bool = True
    """False where the identity may not cover all that decides results: no other run gets them."""

    @property
    def is_users_function(self) -> bool:
        return bool(self.typed) and ":" in self.name


@dataclass(frozen=True, kw_only=True)
class PlannedSystem(Planned):
    label: str
    settings: dict[str, str]
    """As typed."""
    is_oracle: bool = False
    can_vary: bool = False
    """It is asked once for each sample."""

    @property
    def is_named(self) -> bool:
        """By `NAME=SPEC`."""
        return self.typed != self.spec

    @property
    def family(self) -> str:
        """What it shares with its twins, and with the rest of its sweep."""
        return self.label if self.is_named else self.name

    @property
    def learns_from_corpus(self) -> bool:
        return OTHER_TOPICS in self.models.values()


@dataclass(frozen=True, kw_only=True)
class PlannedScorer(Planned):
    """Imported ratings have nothing `typed`, since nothing here can compute them."""

    metrics: list[Metric]
    reads: list[Reads] = field(default_factory=list)

    @property
    def is_diagnostic(self) -> bool:
        return all(metric.is_diagnostic for metric in self.metrics)

    @property
    def counts_failures(self) -> bool:
        """It gives a failed cell the value 0. No other scorer gives such a cell a value."""
        return self.name == "answered"

    @cached_property
    def layout(self) -> list[tuple[str, str]]:
        """The metric and the statistic of each of its stored numbers."""
        return [(metric.name, name) for metric in self.metrics for name in metric.statistics]

    def named(self, numbers: list[float | None]) -> dict[str, dict[str, float]]:
        found: dict[str, dict[str, float]] = {}
        for (metric, name), number in zip(self.layout, numbers, strict=False):
            if number is not None:
                found.setdefault(metric, {})[name] = number
        return found


@dataclass(frozen=True, kw_only=True)
class PlannedNoise:
    name: str
    label: str
    unit: str
    levels: list[float]
    level_labels: list[str]
    code: str
    """A digest of the versions of all code that decides its result."""
    borrows: bool = False
    """It draws on the corpus's other topics."""
    component: Planned | None = None
    """What makes it. A variant has none."""
    variant: int | None = None
    """For a second version of the corpus, that one's id. It has one level and one seed."""
    variant_name: str = ""
    variant_hash: str = ""
    absent: list[int] = field(default_factory=list)
    """The positions of the topics that a variant lacks."""

    def lacks(self, position: int) -> bool:
        return position in self._absent

    @cached_property
    def _absent(self) -> frozenset[int]:
        return frozenset(self.absent)

    @property
    def is_variant(self) -> bool:
        return self.variant is not None

    @property
    def is_fitted(self) -> bool:
        return bool(self.component and self.component.models)

    @property
    def identity(self) -> tuple[str, str]:
        return self.code, self.variant_hash


@dataclass(frozen=True)
class Scoring:
    """The budget, and ROUGE's first settings. With no words or sentences, references set it."""

    words: int | None
    sentences: int | None
    flags: str
    tokens: str
    cuts_at_reference: bool = False

    @cached_property
    def rouge(self) -> Settings:
        return parse_flags(self.flags, self.tokens)

    @property
    def is_uncut(self) -> bool:
        """ROUGE reads past a budget in words, as `-l 0` asks."""
        limits = self.rouge.word_limit, self.rouge.byte_limit, self.cuts_at_reference
        return not self.sentences and not any(limits)

    @property
    def budget_label(self) -> str:
        if self.words:
            return f"{self.words} words"
        if self.sentences:
            return "1 sentence" if self.sentences == 1 else f"{self.sentences} sentences"
        return "reference length"

    def for_topic(self, references: list[str], language: str = "en") -> tuple[Budget, Settings]:
        if self.words or self.sentences:
            return Budget(words=self.words, sentences=self.sentences), self.rouge
        words = max(1, round(fmean(word_count(text, language) for text in references)))
        rouge = replace(self.rouge, word_limit=words) if self.cuts_at_reference else self.rouge
        return Budget(words=words), rouge


@dataclass(frozen=True, kw_only=True)
class Plan:
    corpus: str
    corpus_hash: str
    topics: int
    systems: list[PlannedSystem]
    noises: list[PlannedNoise]
    scorers: list[PlannedScorer]
    seeds: int
    samples: int = 1
    imported_samples: dict[str, int] = field(default_factory=dict)
    """For each imported system that has several for an input."""
    scoring: Scoring
    has_references: bool = True
    has_facts: bool = False
    original: str
    """The identity of what every input goes through, the original too."""
    version: str
    timeout: float
    scope: str = ""
    """Unique to the run. It joins the keys of results that no other run may reuse."""

    @classmethod
    def from_settings(cls, settings: dict[str, Any]) -> "Plan":
        nested: dict[str, Any] = {
            "systems": [PlannedSystem(**_paced(system)) for system in settings["systems"]],
            "noises": list(map(_noise, settings["noises"])),
            "scorers": list(map(_scorer, settings["scorers"])),
            "scoring": Scoring(**settings["scoring"]),
        }
        return cls(**settings | nested)

    def to_settings(self) -> dict[str, Any]:
        return asdict(self)

    @cached_property
    def all_metrics(self) -> dict[str, Metric]:
        return {metric.name: metric for scorer in self.scorers for metric in scorer.metrics}

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        """By name, without the diagnostic ones. The first is the one that pages open with."""
        return {name: each for name, each in self.all_metrics.items() if not each.is_diagnostic}

    @property
    def slow_scorers(self) -> list[PlannedScorer]:
        return [scorer for scorer in self.scorers if scorer.typed and scorer.pace != QUICK]

    @cached_property
    def conditions(self) -> list[Condition]:
        noisy = [
            Condition(noise.name, level, seed)
            for noise in self.noises
            for level in noise.levels
            for seed in range(self.seeds_of(noise.name))
        ]
        return [ORIGINAL_CONDITION, *noisy]

    def conditions_of(self, position: int) -> list[Condition]:
        lacking = [noise.name for noise in self.noises if noise.lacks(position)]
        return [condition for condition in self.conditions if condition.noise not in lacking]

    @property
    def draws_noise(self) -> bool:
        """Otherwise its seeds have no effect."""
        return any(not noise.is_variant for noise in self.noises)

    @property
    def has_samples(self) -> bool:
        return any(self.samples_of(system.spec) > 1 for system in self.systems)

    @property
    def components(self) -> list[Planned]:
        noises = [noise.component for noise in self.noises if noise.component]
        return [*self.systems, *noises, *self.scorers]

    def seeds_of(self, noise: str) -> int:
        return 1 if noise == ORIGINAL or self.noise(noise).variant else self.seeds

    def topics_at(self, noise: str) -> int:
        absent = [] if noise == ORIGINAL else self.noise(noise).absent
        return self.topics - sum(position < self.topics for position in absent)

    @property
    def inputs(self) -> int:
        counts = {name: self.topics_at(name) for name in {each.noise for each in self.conditions}}
        return sum(counts[condition.noise] for condition in self.conditions)

    @property
    def cells(self) -> int:
        return self.inputs * sum(self.samples_of(system.spec) for system in self.systems)

    def samples_of(self, system: str) -> int:
        """A system that cannot vary has one."""
        can_vary = any(each.spec == system and each.can_vary for each in self.systems)
        return self.samples if can_vary else self.imported_samples.get(system, 1)

    def places(self, position: int, system: str, condition: Condition) -> list[Place]:
        return [Place(position, system, *condition, n) for n in range(self.samples_of(system))]

    def scope_of(self, component: Planned) -> tuple[str, ...]:
        """What joins its keys if nothing else may reuse its results.

        That includes the same function under a new name: the files that it reads may have changed.
        """
        return () if component.is_reusable else (self.scope, component.spec)

    @property
    def signature(self) -> str:
        rouge = {"rouge": self.scoring.flags, "tokens": self.scoring.tokens}
        parts = {
            "corpus": f"{self.corpus}@{self.corpus_hash[:8]}",
            "topics": self.topics,
            "budget": self.scoring.budget_label,
            **(rouge if self.has_references else {}),
            "seeds": self.seeds if self.draws_noise else 1,
            **({"samples": self.samples} if self.has_samples else {}),
            "sumcurve": self.version,
        }
        return " | ".join(f"{name}: {value}" for name, value in parts.items())

    def scorer_of(self, metric: str) -> PlannedScorer:
        return next(s for s in self.scorers if any(each.name == metric for each in s.metrics))

    def noise(self, name: str) -> PlannedNoise:
        return next(noise for noise in self.noises if noise.name == name)

    def level_label(self, name: str, level: float) -> str:
        if name == ORIGINAL:
            return "Original"
        noise = self.noise(name)
        return noise.level_labels[noise.levels.index(level)]

    def condition_label(self, name: str, level: float) -> str:
        is_alone = name == ORIGINAL or self.noise(name).variant
        return ("" if is_alone else f"{self.noise(name).label} ") + self.level_label(name, level)


def plan_of(run: Run) -> Plan:
    return Plan.from_settings(run.settings)


def original_of(place: Place) -> Place:
    """The same system's cell on the clean topic."""
    return Place(place.topic, place.system, *ORIGINAL_CONDITION, place.sample)


def _paced(written: dict[str, Any]) -> dict[str, Any]:
    return written | {"pace": Pace(*written.get("pace", ()))}


def _noise(written: dict[str, Any]) -> PlannedNoise:
    noise, component = PlannedNoise(**written), written["component"]
    return replace(noise, component=Planned(**_paced(component)) if component else None)


def _scorer(written: dict[str, Any]) -> PlannedScorer:
    def with_tuples(metric: dict[str, Any]) -> dict[str, Any]:
        return {name: tuple(v) if isinstance(v, list) else v for name, v in metric.items()}

    metrics = [Metric(**with_tuples(metric)) for metric in written["metrics"]]
    reads = list(map(Reads, written["reads"]))
    return replace(PlannedScorer(**_paced(written)), metrics=metrics, reads=reads)
