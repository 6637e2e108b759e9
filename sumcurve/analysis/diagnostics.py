"""What the noise did, and what became of the summaries."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from sumcurve.analysis.frames import at, row_means
from sumcurve.library.study import Study
from sumcurve.noise.registry import ORIGINAL

_BEFORE = " before"


def achieved_levels(achieved: pd.DataFrame) -> pd.DataFrame:
    """measure, noise, level, value. A measure that was also taken beforehand gets a level 0."""
    rows = row_means(achieved).rename("value").reset_index().rename(columns={"system": "measure"})
    measures = rows["measure"].astype(str)
    rows.loc[measures.str.endswith(_BEFORE), "level"] = 0.0
    rows["measure"] = measures.str.removesuffix(_BEFORE)
    return rows.groupby(["noise", "measure", "level"], as_index=False)["value"].mean()


def system_summary(study: Study, figures: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """By system: cells, failures, the median time, the mean length and the share of each flag."""

    def by_system(name: str, reduce: Callable[..., Any]) -> list[float]:
        frame, results = figures[name], []
        systems = frame.index.get_level_values("system")
        for system in study.labels:
            values = frame.to_numpy()[systems == system]
            values = values[~np.isnan(values)]
            results.append(float(reduce(values)) if len(values) else np.nan)
        return results

    reducers: dict[str, Callable[..., Any]] = {
        "scored": np.sum,
        "failed": np.sum,
        "seconds": np.median,
    }
    reducers |= dict.fromkeys(("words", "is_short", "has_repeat", "is_lead"), np.mean)
    columns = {name: by_system(name, reduce) for name, reduce in reducers.items()}
    return pd.DataFrame(columns, index=list(study.labels))


def with_restored(scores: pd.DataFrame, restored: pd.DataFrame) -> pd.DataFrame:
    """Each loss in two parts: from choosing other sentences, and from their garbled words."""
    rows = row_means(restored).rename("restored").reset_index()
    original = row_means(at(scores, list(rows["system"]), ORIGINAL, 0.0)).to_numpy()
    noisy = row_means(scores).reindex(restored.index).to_numpy()
    return rows.assign(choice=original - rows["restored"], garbling=rows["restored"] - noisy)
