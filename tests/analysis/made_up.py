"""Scores with known means, for the tests of what is said about them."""

import numpy as np
import pandas as pd

from sumcurve.metrics.metric import Metric

TOPICS = 40
METRIC = Metric("made up", "")


def made_up(study, means, seed=0, topics=TOPICS, scatter=0.02):
    """Each system has exactly these means at the study's levels. The oracle has .9."""
    chance, rows = np.random.default_rng(seed), {}
    oracles = dict.fromkeys(study.oracles, (0.9,) * len(study.levels))
    for system, values in (oracles | means).items():
        for level, mean in zip(study.levels, values, strict=True):
            errors = chance.normal(0, scatter, topics)
            rows[system, *level] = mean + errors - errors.mean()
    return pd.DataFrame(rows).T.rename_axis(["system", "noise", "level"])
