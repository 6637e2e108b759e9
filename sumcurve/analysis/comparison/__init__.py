"""Systems and runs against each other, on the topics that they share."""

from sumcurve.analysis.comparison.choices import Side, find_levels, find_side
from sumcurve.analysis.comparison.two_systems import Comparison

__all__ = ["Comparison", "Side", "find_levels", "find_side"]
