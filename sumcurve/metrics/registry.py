"""Every metric that can be asked for. A new one is a module and a line here."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from sumcurve.metrics.scorer import Scorer
from sumcurve.registry import Entry, Registry
from summarizers.errors import InputError, unknown

ROUGE = "rouge"
COVERAGE = "coverage"
NO_METRIC = "none"


class Occasion(StrEnum):
    """When a run has a metric unasked."""

    ALWAYS = "always"
    NO_REFERENCES = "without references"
    FACTS = "where the corpus lists facts"
    NOISE = "under noise"
    INJECTION = "under injection"
    WRITING = "where a system writes or is imported"
    MODEL = "where a system is `llm` or `hf`"
    ENDPOINT = "where a system is `llm`"


@dataclass(frozen=True)
class ScorerEntry(Entry):
    by_default: Occasion | None = None
    is_listed: bool = True
    """False for those that `--metric` does not take: ROUGE, and the diagnostics."""


SCORERS = {
    ROUGE: ScorerEntry("sumcurve.metrics.rouge.metrics:Rouge", is_listed=False),
    COVERAGE: ScorerEntry("sumcurve.metrics.coverage:Coverage", Occasion.NO_REFERENCES),
    "facts": ScorerEntry("sumcurve.metrics.facts:Facts", Occasion.FACTS),
    "unsupported": ScorerEntry("sumcurve.metrics.unsupported.scorer:Unsupported", Occasion.ALWAYS),
    "answered": ScorerEntry("sumcurve.metrics.answered:Answered", Occasion.WRITING),
    "stability": ScorerEntry("sumcurve.metrics.stability:Stability", Occasion.NOISE),
    "injected": ScorerEntry("sumcurve.metrics.injected:Injected", Occasion.INJECTION),
    "words": ScorerEntry("sumcurve.metrics.costs:Words", Occasion.WRITING),
    # Times differ from run to run, so a run that is otherwise repeatable has them only on request.
    "seconds": ScorerEntry("sumcurve.metrics.costs:Seconds", Occasion.MODEL),
    "cost": ScorerEntry("sumcurve.metrics.costs:Cost", Occasion.ENDPOINT),
    "word-overlap": ScorerEntry("sumcurve.metrics.overlap:WordOverlap"),
    "faithfulness": ScorerEntry("sumcurve.metrics.faithfulness.scorer:Faithfulness"),
    "bertscore": ScorerEntry("sumcurve.metrics.bertscore.scorer:BertScore"),
    "judge": ScorerEntry("sumcurve.metrics.judge:Judge"),
    "traits": ScorerEntry("sumcurve.metrics.traits:Traits", Occasion.ALWAYS, is_listed=False),
    "changes": ScorerEntry(
        "sumcurve.metrics.diagnostics.changes:Changes", Occasion.NOISE, is_listed=False
    ),
    "filtering": ScorerEntry(
        "sumcurve.metrics.diagnostics.filtering:Filtering", Occasion.ALWAYS, is_listed=False
    ),
}
_REGISTRY = Registry[ScorerEntry, Scorer](
    "metric", SCORERS, ScorerEntry("sumcurve.metrics.function:FunctionScorer")
)


def listed_metrics() -> list[str]:
    return [name for name, entry in SCORERS.items() if entry.is_listed]


def default_metrics() -> list[str]:
    return [name for name in listed_metrics() if SCORERS[name].by_default]


def default_scorers(occasions: Collection[Occasion]) -> list[str]:
    return [name for name, entry in SCORERS.items() if entry.by_default in occasions]


def check_metric_name(name: str) -> None:
    if name.lower().startswith(ROUGE) and ":" not in name:
        raise InputError("Choose ROUGE's metrics with --rouge: '-n 2 -m' adds ROUGE-L.")
    if ":" not in name and name not in listed_metrics():
        raise unknown("metric", name, listed_metrics())


def scorer_kind(name: str) -> type[Scorer]:
    return _REGISTRY.component_class(name)
