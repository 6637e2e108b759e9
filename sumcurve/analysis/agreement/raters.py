"""How well the people who rated the same summaries agree with each other."""

import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import pandas as pd

from sumcurve.analysis.agreement.correlations import spearman
from sumcurve.analysis.statistics import TIE


class RaterAgreement(NamedTuple):
    summaries: int
    """Those with two ratings or more. The others are left out."""
    ratings: int
    alpha: float
    """Krippendorff's, for an interval scale: 1 is full agreement, and 0 is chance."""
    spearman: float
    """Of each rating with the mean of the same summary's other ratings."""


def rater_agreement(summaries: Sequence[Hashable], values: Sequence[float]) -> RaterAgreement:
    """`summaries` says which one each value rates. It does not matter who gave it."""
    numbers = {summary: number for number, summary in enumerate(dict.fromkeys(summaries))}
    ratings = pd.DataFrame({"summary": [numbers[each] for each in summaries], "value": values})
    ratings = ratings[ratings.duplicated("summary", keep=False)]
    if ratings.empty:
        return RaterAgreement(0, 0, math.nan, math.nan)
    own, grouped = ratings["value"], ratings.groupby("summary")["value"]
    within, overall = grouped.transform("var").mean(), own.var()
    alpha = 1 - within / overall if overall > TIE else math.nan
    others = (grouped.transform("sum") - own) / (grouped.transform("size") - 1)
    correlation = spearman(own.to_numpy(float), others.to_numpy(float))
    return RaterAgreement(grouped.ngroups, len(ratings), float(alpha), correlation)
