"""What the noise did, where a loss came from, and what `denoise` made of it."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from sumcurve.analysis.frames import Level, at, row_means
from sumcurve.library.results.study import Study
from sumcurve.noise.registry import ORIGINAL, SIZE_MULTIPLE, find_noise

_BEFORE = " before"


def achieved_levels(achieved: pd.DataFrame) -> pd.DataFrame:
    """measure, noise, level, value. A measure that was also taken beforehand gets a level 0."""
    rows = row_means(achieved).rename("value").reset_index().rename(columns={"system": "measure"})
    measures = rows["measure"].astype(str)
    rows.loc[measures.str.endswith(_BEFORE), "level"] = 0.0
    rows["measure"] = measures.str.removesuffix(_BEFORE)
    return rows.groupby(["noise", "measure", "level"], as_index=False)["value"].mean()


def means_at(study: Study, frames: Mapping[str, pd.DataFrame], level: Level) -> pd.DataFrame:
    """A row for each system, and a column for each frame: its mean over the topics."""
    systems = list(study.labels)
    means = {name: row_means(at(frame, systems, *level)) for name, frame in frames.items()}
    return pd.DataFrame(means, index=systems)


def split_change(
    study: Study, scores: pd.DataFrame, level: Level, halfway: pd.DataFrame
) -> pd.DataFrame:
    """By system, the change from the original in two parts: `first` to `halfway`, then the `rest`.

    Both are over the topics that have all three scores, so they add up.
    """
    original, noisy = (at(scores, list(study.labels), *each) for each in ((ORIGINAL, 0.0), level))
    first, rest = (halfway - original).to_numpy(), (noisy - halfway).to_numpy()
    parts = np.where(np.isnan(first + rest), np.nan, [first, rest])
    means = [row_means(pd.DataFrame(part, original.index)) for part in parts]
    return pd.DataFrame({"first": means[0], "rest": means[1]})


def shuffle_alone(study: Study, noise: str) -> Level | None:
    """For a noise that adds text and shuffles: the run's level that only shuffles, if any."""
    if not (_shuffles(study, noise) and find_noise(noise).unit == SIZE_MULTIPLE):
        return None
    names = [noise, *(each.name for each in study.plan.noises if _shuffles(study, each.name))]
    return next(((name, 1.0) for name in names if (name, 1.0) in study.levels), None)


def filter_hits(study: Study, counts: Mapping[str, pd.DataFrame], level: Level) -> pd.DataFrame:
    """For each system with `denoise=true`, over all the sentences of a level.

    `precision` is the share of the dropped that was noise, `recall` the share of the noise that
    was dropped, and `harm` the share of the topics' own sentences that was dropped.
    """
    mean = means_at(study, counts, level).dropna()
    ratios = {
        "precision": (mean["rightly"], mean["dropped"]),
        "recall": (mean["rightly"], mean["added"]),
        "harm": (mean["dropped"] - mean["rightly"], mean["sentences"] - mean["added"]),
    }
    return mean.assign(**{name: a / b.replace(0, np.nan) for name, (a, b) in ratios.items()})


def answer_times(study: Study, seconds: pd.DataFrame, level: Level) -> pd.Series:
    """By system, the median time of its single answers. `seconds` is as `Study.seconds` has it."""
    keys, values = [key[:3] for key in seconds.index], seconds.to_numpy()
    medians = {}
    for system in study.labels:
        own = values[[key == (system, *level) for key in keys]]
        medians[system] = np.nanmedian(own) if np.isfinite(own).any() else np.nan
    return pd.Series(medians)


def _shuffles(study: Study, noise: str) -> bool:
    is_simulated = noise != ORIGINAL and not study.plan.noise(noise).is_variant
    return is_simulated and find_noise(noise).shuffles
