"""Where real noise lies on a simulated curve, by the rate of word errors measured in both."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import pandas as pd

from sumcurve.analysis.frames import CLEAN, Level, row_means
from sumcurve.engine.plan import Plan
from sumcurve.noise.spoken import WORD_ERROR_RATE


class Placement(NamedTuple):
    below: Level
    above: Level
    onward: float
    """How far the variant's rate lies on the way from the level below to the one above."""


@dataclass(frozen=True)
class ErrorRates:
    plan: Plan
    by_level: dict[Level, float]
    """For the noises and variants that garble words."""

    @classmethod
    def measured(cls, plan: Plan, achieved: pd.DataFrame) -> "ErrorRates":
        means = row_means(achieved).dropna().to_dict()
        return cls(plan, {key[1:]: n for key, n in means.items() if key[0] == WORD_ERROR_RATE})

    def of(self, level: Level) -> float:
        return 0.0 if level == CLEAN else self.by_level.get(level, math.nan)

    @cached_property
    def variants(self) -> dict[str, float]:
        """In the order in which the user named them."""
        rates = {n.name: self.of((n.name, n.levels[0])) for n in self.plan.noises if n.is_variant}
        return {name: rate for name, rate in rates.items() if rate > 0}

    def curve(self, preferred: str) -> str | None:
        """The simulated noise to set beside the variants.

        Unless the preferred one garbles words, it is a fitted one, or one that changes only words.
        """
        garbling = {name for name, _ in self.by_level}
        noises = [n for n in self.plan.noises if n.name in garbling and not n.is_variant]
        noises.sort(key=lambda n: (n.name != preferred, not n.is_fitted, n.unit != WORD_ERROR_RATE))
        return noises[0].name if noises else None

    def placement(self, variant: str, noise: str) -> Placement | None:
        """None if the noise's levels do not reach the variant's rate."""
        rate, levels = self.variants[variant], [(noise, n) for n in self.plan.noise(noise).levels]
        for below, above in pairwise([CLEAN, *(n for n in levels if n in self.by_level)]):
            start, end = self.of(below), self.of(above)
            if start < rate <= end:
                return Placement(below, above, (rate - start) / (end - start))
        return None
