"""What the noise did, why the summaries changed, and what `denoise` made of it."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from sumcurve.analysis.frames import Level, at, row_means
from sumcurve.library.results.study import Study
from sumcurve.noise.registry import NOISES, ORIGINAL, SIZE_MULTIPLE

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
    return pd.DataFrame({name: row_means(at(f, systems, *level)) for name, f in frames.items()})


def split_change(
    study: Study, scores: pd.DataFrame, level: Level, halfway: pd.DataFrame
) -> pd.DataFrame:
    """By system, the change from the original in two parts: `first` to `halfway`, then the `rest`.

    Both are over the topics that have all three scores, so they add up.
    """
    original, noisy = (at(scores, list(study.labels), *each) for each in ((ORIGINAL, 0.0), level))
    first, rest = halfway - original, noisy - halfway
    is_whole = first.notna() & rest.notna()
    parts = {"first": first.where(is_whole), "rest": rest.where(is_whole)}
    return pd.DataFrame({name: row_means(part) for name, part in parts.items()})


def adds_and_shuffles(noise: str) -> bool:
    return noise in NOISES and NOISES[noise].shuffles and NOISES[noise].unit == SIZE_MULTIPLE


def shuffle_alone(study: Study, noise: str) -> Level | None:
    """The run's level that does all of this noise's shuffling, and adds nothing."""
    names = [noise, *(name for name, entry in NOISES.items() if entry.shuffles)]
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


def system_summary(study: Study, figures: Mapping[str, pd.DataFrame], level: Level) -> pd.DataFrame:
    """By system, at one level: the mean of each figure, but cells in all and the median time."""
    scored, seconds = (at(figures[n], list(study.labels), *level) for n in ("scored", "seconds"))
    timed = (row[~np.isnan(row)] for row in seconds.to_numpy())
    medians = [np.median(row) if len(row) else np.nan for row in timed]
    return means_at(study, figures, level).assign(
        scored=np.nansum(scored.to_numpy(), axis=1), seconds=medians
    )
