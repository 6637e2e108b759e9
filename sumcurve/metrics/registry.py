"""Every metric that can be asked for. A new one is a module and a line here."""

from collections.abc import Collection
from pkgutil import resolve_name
from typing import NamedTuple

from sumcurve.metrics.scorer import Scorer
from summarizers.errors import InputError, unknown

ROUGE = "rouge"
NO_METRIC = "none"
ALWAYS, UNDER_NOISE, UNDER_INJECTION = "always", "under noise", "under injection"


class Entry(NamedTuple):
    scorer: str
    """`module:Class`, which is imported on first use."""
    by_default: str = ""
    """When a run has it unasked."""
    is_listed: bool = True
    """False for those that `--metric` does not take: ROUGE, and the diagnostics."""


SCORERS = {
    ROUGE: Entry("sumcurve.metrics.rouge.metrics:Rouge", is_listed=False),
    "unsupported": Entry("sumcurve.metrics.unsupported.scorer:Unsupported", ALWAYS),
    "stability": Entry("sumcurve.metrics.stability:Stability", UNDER_NOISE),
    "injected": Entry("sumcurve.metrics.injected:Injected", UNDER_INJECTION),
    "word-overlap": Entry("sumcurve.metrics.overlap:WordOverlap"),
    "faithfulness": Entry("sumcurve.metrics.faithfulness.scorer:Faithfulness"),
    "bertscore": Entry("sumcurve.metrics.bertscore.scorer:BertScore"),
    "judge": Entry("sumcurve.metrics.judge:Judge"),
    "traits": Entry("sumcurve.metrics.traits:Traits", ALWAYS, is_listed=False),
    "changes": Entry("sumcurve.metrics.diagnostics.changes:Changes", UNDER_NOISE, is_listed=False),
    "filtering": Entry("sumcurve.metrics.diagnostics.filtering:Filtering", ALWAYS, is_listed=False),
}


def listed_metrics() -> list[str]:
    return [name for name, entry in SCORERS.items() if entry.is_listed]


def default_metrics() -> list[str]:
    return [name for name in listed_metrics() if SCORERS[name].by_default]


def default_scorers(occasions: Collection[str]) -> list[str]:
    return [name for name, entry in SCORERS.items() if entry.by_default in occasions]


def check_metric_name(name: str) -> None:
    if name.lower().startswith(ROUGE) and ":" not in name:
        raise InputError("Choose ROUGE's metrics with --rouge: '-n 2 -m' adds ROUGE-L.")
    if ":" not in name and name not in listed_metrics():
        raise unknown("metric", name, listed_metrics())


def scorer_kind(name: str) -> type[Scorer]:
    is_function = ":" in name
    return resolve_name(
        "sumcurve.metrics.function:FunctionScorer" if is_function else SCORERS[name].scorer
    )
