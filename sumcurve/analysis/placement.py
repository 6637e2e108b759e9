"""Where real noise lies on a simulated curve, by the rate of errors measured in both."""

from dataclasses import dataclass
from itertools import pairwise

import pandas as pd

from sumcurve.analysis.frames import at, row_means
from sumcurve.library.results.study import Study
from sumcurve.noise.registry import ORIGINAL
from sumcurve.noise.spoken import WORD_ERROR_RATE


@dataclass(frozen=True)
class Placement:
    variant: str
    rate: float
    noise: str
    """The simulated one."""
    below: tuple[str, float]
    above: tuple[str, float]
    onward: float
    """How far `rate` lies on the way from the level below to the one above."""

    def predicted(self, scores: pd.DataFrame, systems: list[str]) -> pd.DataFrame:
        """Systems by topics, on the straight line between the two levels."""
        below, above = (at(scores, systems, *level) for level in (self.below, self.above))
        return below + self.onward * (above - below)


def measured_rates(achieved: pd.DataFrame) -> dict[tuple[str, float], float]:
    """By noise and level, for those that garble words."""
    means = row_means(achieved).dropna()
    return {
        (noise, level): rate
        for (name, noise, level), rate in means.items()
        if name == WORD_ERROR_RATE
    }


def variant_rates(study: Study, rates: dict[tuple[str, float], float]) -> dict[str, float]:
    variants = [noise.name for noise in study.plan.noises if noise.is_variant]
    return {name: rate for (name, _), rate in rates.items() if name in variants}


def placements(study: Study, rates: dict[tuple[str, float], float]) -> list[Placement]:
    """Each variant on each curve that reaches its rate; first on one that changes only words."""
    variants, found = variant_rates(study, rates), []
    simulated = [noise for noise in study.plan.noises if noise.name not in variants]
    for variant, rate in variants.items():
        for noise in sorted(simulated, key=lambda noise: noise.unit != WORD_ERROR_RATE):
            levels = [(noise.name, level) for level in noise.levels]
            steps = {(ORIGINAL, 0.0): 0.0} | {each: rates[each] for each in levels if each in rates}
            for (below, start), (above, end) in pairwise(steps.items()):
                if start < rate <= end:
                    onward = (rate - start) / (end - start)
                    found.append(Placement(variant, rate, noise.name, below, above, onward))
                    break
    return found
