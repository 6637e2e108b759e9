"""Two systems against each other, and whether two runs can be compared at all."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from sumcurve.analysis.frames import at
from sumcurve.analysis.standing import paired
from sumcurve.analysis.statistics import estimate
from sumcurve.library.study import Study
from sumcurve.noise.registry import ORIGINAL


@dataclass(frozen=True)
class Side:
    study: Study
    scores: pd.DataFrame
    system: str


@dataclass(frozen=True)
class Comparison:
    """Two systems on the levels and topics that both have."""

    levels: list[tuple[str, float]]
    topics: list[str]
    a: np.ndarray
    b: np.ndarray
    """Levels by topics; the first level is the original."""
    places: list[str]
    """The levels in words."""

    @classmethod
    def of(cls, a: Side, b: Side) -> "Comparison":
        levels = [level for level in a.study.levels if level in b.study.levels]
        topics = a.scores.columns.intersection(b.scores.columns, sort=False)

        def values(side: Side) -> np.ndarray:
            rows = [at(side.scores, [side.system], *level).to_numpy()[0] for level in levels]
            return np.array(rows)[:, side.scores.columns.get_indexer(topics)]

        first, second = values(a), values(b)
        kept = ~np.isnan(first + second).all(axis=1) | [noise == ORIGINAL for noise, _ in levels]
        levels = [level for level, keep in zip(levels, kept, strict=True) if keep]
        places = [a.study.plan.condition_label(*level) for level in levels]
        return cls(levels, list(topics), first[kept], second[kept], places)

    def differences(self) -> pd.DataFrame:
        """A minus B at each level, with both means over the topics that both have."""
        gaps = self.a - self.b
        means = {name: estimate(side + 0 * gaps).value for name, side in self._sides.items()}
        return paired(gaps).assign(**means, place=self.places)

    def loss_differences(self) -> pd.DataFrame:
        """What A loses from the original, minus what B loses, at each noisy level."""
        losses = {name: side[:1] - side[1:] for name, side in self._sides.items()}
        gaps = losses["a"] - losses["b"]
        means = {name: estimate(loss + 0 * gaps).value for name, loss in losses.items()}
        return paired(gaps).assign(**means, place=self.places[1:])

    def by_topic(self, level: tuple[str, float]) -> pd.DataFrame:
        row = self.levels.index(level)
        return pd.DataFrame({"topic": self.topics, "a": self.a[row], "b": self.b[row]}).dropna()

    @property
    def _sides(self) -> dict[str, np.ndarray]:
        return {"a": self.a, "b": self.b}


@dataclass(frozen=True)
class Change:
    setting: str
    a: str
    b: str
    bars_tests: bool


def changes(a: Study, b: Study) -> list[Change]:
    """What differs between two runs' settings."""
    first, second = _settings(a), _settings(b)
    found = [
        Change(name, first[name][0], second[name][0], name in ("Corpus", "Budget", "ROUGE"))
        for name in first
        if first[name][1] != second[name][1]
    ]
    only_a = ", ".join(spec for spec in a.labels if spec not in b.labels)
    only_b = ", ".join(spec for spec in b.labels if spec not in a.labels)
    if only_a or only_b:
        found.append(Change("Systems that the other lacks", only_a, only_b, False))
    identities = {system.spec: system.identity for system in b.plan.systems}
    for system in a.plan.systems:
        if (other := identities.get(system.spec, system.identity)) != system.identity:
            name = f"Code or model of {system.spec}"
            found.append(Change(name, system.identity[:8], other[:8], False))
    return found


def _settings(study: Study) -> dict[str, tuple[str, object]]:
    """Each as shown, and as compared."""
    plan, scoring = study.plan, study.plan.scoring
    rouge = f"{scoring.flags}, {scoring.tokens} tokens"
    noises = "; ".join(f"{noise.name} {', '.join(noise.level_labels)}" for noise in plan.noises)
    return {
        "Corpus": (f"{plan.corpus}@{plan.corpus_hash[:8]}", plan.corpus_hash),
        "Budget": (scoring.budget_label, scoring.budget_label),
        "ROUGE": (rouge, (rouge, scoring.cuts_at_reference)),
        "Topics": (f"{plan.topics:,}", plan.topics),
        "Noise": (noises or "none", plan.noises),
        "Seeds": (str(plan.seeds), plan.seeds),
        "Version of sumcurve": (plan.version, plan.version),
    }
