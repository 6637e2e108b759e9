"""In how many topics a system made an error, with the way to those topics."""

from collections.abc import Iterator

import numpy as np

from sumcurve.analysis import figures
from sumcurve.analysis.frames import at
from sumcurve.analysis.statistics import TIE
from sumcurve.pages import run_facts
from sumcurve.pages.blocks import Span, Text, joined
from sumcurve.pages.charts.palette import named
from sumcurve.pages.overview.findings import Finding
from sumcurve.pages.overview.results import Results

UNSUPPORTED = "unsupported"
KINDS = ("invented", "misheard")
_MOST_NAMED = 3


def error_counts(results: Results, kind: str) -> dict[str, tuple[int, int]]:
    """By system: the topics with such an error in any seed or sample, and those with a summary."""
    study = results.study
    metric = study.plan.metrics.get(UNSUPPORTED)
    if not metric or kind not in metric.statistics:
        return {}
    systems = [system for system in study.labels if system not in study.oracles]
    values = at(
        results.library.scores(study, UNSUPPORTED, kind), systems, *results.level
    ).to_numpy()
    counts = zip((values > TIE).sum(axis=1), (~np.isnan(values)).sum(axis=1), strict=True)
    return {s: (int(n), int(of)) for s, (n, of) in zip(systems, counts, strict=True) if of}


def count_link(results: Results, system: str, kind: str, text: str) -> Span:
    changes = {"metric": UNSUPPORTED, "field": kind, "flawed": True}
    return Span(text, link=run_facts.topics_link(results.query, system, results.level, **changes))


def inventions(results: Results) -> Iterator[Finding]:
    """Such as: new has an invented name or number in 9 of 20 topics; old in 1 of 20."""
    study, counts = results.study, error_counts(results, "invented")
    worst = sorted(counts, key=lambda system: -counts[system][0])
    if not (worst and counts[worst[0]][0]):
        return
    shown = [system for system in worst if counts[system][0] or len(worst) <= _MOST_NAMED]
    finding, parts = study.plan.metrics[UNSUPPORTED].finding("invented"), list[Text]()
    for system in shown[:_MOST_NAMED]:
        found, topics = counts[system]
        count: Text = "none"
        if found:
            total = f"{topics:,}" if parts else figures.counted(topics, "topic")
            count = count_link(results, system, "invented", f"{found:,} of {total}")
        parts.append([named(study, system), " in " if parts else f" has {finding} in ", count])
    if more := len(shown[_MOST_NAMED:]):
        parts.append(f"{more} more on Diagnostics")
    yield Finding([f"{run_facts.opening(study, results.level)}, ", joined(parts, "; ")])
