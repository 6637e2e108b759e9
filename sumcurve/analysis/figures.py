"""Numbers as they are written in sentences and tables."""

import math

import numpy as np
import pandas as pd

from sumcurve.analysis.gaps import Gap
from sumcurve.analysis.statistics import ALPHA
from sumcurve.metrics.metric import Metric

MISSING = "–"
PLACES = 3
_MOST_PLACES = 9


def places_for(metric: Metric, values: pd.DataFrame | np.ndarray) -> int:
    """The decimals that give three figures to the metric's top or, with none, to its mean size."""
    sizes = np.abs(np.asarray(values, dtype=float)) if metric.highest is None else np.empty(0)
    sizes = sizes[np.isfinite(sizes)]
    top = sizes.mean() if len(sizes) else max(abs(metric.highest or 0), abs(metric.lowest or 0))
    # A user's metric between 0 and 1 reads like ROUGE, unless that would leave only zeros.
    if top == 0 or 0.01 < top <= 1:
        return PLACES
    return min(max(PLACES - math.ceil(math.log10(top)), 0), _MOST_PLACES)


def score(value: float, places: int = PLACES) -> str:
    """As the papers print ROUGE, .398; or −.120, or 1,250."""
    if math.isnan(value):
        return MISSING
    # The nudge rounds .2955 up, as people do, though its nearest float lies below.
    size = f"{abs(value) + 1e-12:,.{places}f}"
    sign = "−" if value < 0 and not _is_zero(size) else ""
    return sign + (size.removeprefix("0") if places else size)


def signed(value: float, places: int = PLACES) -> str:
    text = score(value, places)
    return f"+{text}" if value > 0 and not _is_zero(text) else text


def _is_zero(text: str) -> bool:
    return not text.strip("0.")


def span(low: float, high: float, places: int = PLACES) -> str:
    """A dash beside a minus would be misread."""
    return f"{score(low, places)}{' to ' if low < 0 else '–'}{score(high, places)}"


def percent(value: float) -> str:
    return MISSING if math.isnan(value) else f"{value:z.0%}".replace("-", "−")


def part(share: float) -> str:
    """A percentage that says none or all only when it is so."""
    return (
        "< 1%" if 0 < share <= 0.005 else "> 99%" if 0.995 <= share < 1 - 1e-9 else percent(share)
    )


def p_value(value: float) -> str:
    # Rounded up to .050, a p that passed would look as if it had not.
    if ALPHA - 0.0005 <= value < ALPHA:
        return "< .05"
    return "< .001" if value < 0.001 else "1" if value >= 0.9995 else score(value)


def gap_interval(gap: Gap, places: int = PLACES) -> str:
    if math.isnan(gap.low):
        return MISSING
    return f"{signed(gap.low, places)} to {signed(gap.high, places)}"


def evidence(gap: Gap, places: int = PLACES) -> str:
    """What stands behind a verdict: +.036 on 20 topics (95% interval +.021 to +.050, p < .001)"""
    if not gap.topics:
        return "no topic in common"
    size, p = f"{signed(gap.difference, places)} on {counted(gap.topics, 'topic')}", p_value(gap.p)
    if gap.topics == 1:
        return size
    return f"{size} (95% interval {gap_interval(gap, places)}, p {p if p[0] == '<' else f'= {p}'})"


def seconds(value: float) -> str:
    if value < 1:
        return f"{1000 * value:.0f} ms" if value >= 0.001 else "< 1 ms"
    return f"{value:.1f} s" if value < 100 else f"{value:,.0f} s"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
