"""The one way to run a system: filter its input, ask it, and time it."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sumcurve.backends.answer import WARNINGS
from sumcurve.summary import Outcome, Summary
from sumcurve.systems.system import Assignment, System
from summarizers.errors import InputError
from summarizers.filters import DENOISE, Filtered, filtered


def summaries_of(
    system: System, assignments: Sequence[Assignment]
) -> Iterator[tuple[int, Summary | Exception]]:
    """As `System.summarize_all`. A summary that was not timed gets its share of the time."""
    shown = [filtered(assignment.source, system.filters) for assignment in assignments]
    given = [replace(a, source=s.source) for a, s in zip(assignments, shown, strict=True)]
    started = time.perf_counter()
    for count, (number, result) in enumerate(system.summarize_all(given), 1):
        if isinstance(result, Summary) and result.outcome == Outcome.FAILED:
            result = InputError(
                f"{WARNINGS[Outcome.FAILED]} It began: {(result.answer or '')[:200]}"
            )
        elif isinstance(result, Summary):
            if result.seconds is None:
                result = replace(result, seconds=(time.perf_counter() - started) / count)
            result = _in_whole_input(result, shown[number], bool(system.filters[DENOISE.name]))
        yield number, result


def _in_whole_input(summary: Summary, shown: Filtered, denoises: bool) -> Summary:
    indices = summary.indices and [shown.indices[index] for index in summary.indices]
    detail = summary.detail | ({"dropped": shown.dropped} if denoises else {})
    warnings = [*shown.notes, *summary.warnings]
    return replace(summary, indices=indices, warnings=warnings, detail=detail)
