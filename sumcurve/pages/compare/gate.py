"""The gate's result in words, and all that `sumcurve compare` prints."""

import json
import math
from collections.abc import Iterator

from sumcurve.analysis import figures
from sumcurve.analysis.advice import advise
from sumcurve.analysis.faults import fewest_faults
from sumcurve.analysis.frames import CLEAN, Level
from sumcurve.analysis.gate import Gate
from sumcurve.analysis.pair import Row
from sumcurve.analysis.sides import side_names
from sumcurve.pages.blocks import Block, Caption, Heading, Notice, plain
from sumcurve.pages.compare.changes import (
    caveats,
    changes_section,
    left_out,
    shared_topics,
)
from sumcurve.pages.compare.gaps import gap_details, gap_sentences
from sumcurve.pages.compare.sentences import advice_sentence, trade_offs
from sumcurve.pages.compare.slices import filter_notice
from sumcurve.pages.compare.table import Scorecard
from sumcurve.pages.compare.wording import Wording


def gate_verdict(gate: Gate) -> list[Notice]:
    names = side_names([gate.a, gate.b])
    a, b = names[gate.a], names[gate.b]
    beyond = f" by more than {gate.margin:g}" if gate.margin else ""
    among = figures.counted(len(gate.rows), "comparison")
    if gate.passes:
        among = figures.counted(len(gate.rows) - len(gate.excused), "comparison")
        claim = f"{a} is not significantly worse than {b}{beyond} in {among}"
        return [Notice(f"No regression found: {claim}.", "success")]
    faults = []
    if worse := gate.regressions:
        titles = ", ".join(dict.fromkeys(row.title for row in worse))
        faults.append(
            f"Regression: {a} is worse than {b}{beyond} in {len(worse)} of {among} ({titles})."
        )
    for count in gate.faults:
        faults.append(
            f"Regression: {a} has {count.fault.finding} in {count.ours:,} of "
            f"{figures.counted(count.topics, 'topic')}, and {b} in {count.theirs or 'none'}."
        )
    for by in dict.fromkeys(each.by for each in gate.lost_votes):
        faults.append(f"Regression: {a} loses to {b} in the vote by {by}.")
    faults += _lacks(gate, a, b)
    # Where A has no results at all, that every metric is without values follows.
    if silent := [name for name in gate.without_values if name not in gate.lacking]:
        faults.append(f"Not checked: {', '.join(silent)} gave too few values to compare the two.")
    if gate.changed_metrics:
        faults.append(
            f"Not checked: the runs have {', '.join(gate.changed_metrics)} in different versions "
            "or settings. Run the older one again, or name the metrics to check with --metric."
        )
    if not faults:
        faults.append(
            f"Too few topics: on {figures.counted(gate.topics, 'topic')}, not even a loss on every "
            f"one could fail the gate. It needs at least {gate.fewest_topics} that both have."
        )
    return [Notice(text, "error") for text in faults]


def gate_blocks(gate: Gate) -> Iterator[Block]:
    """The verdict, and how far a pass can be trusted."""
    yield from gate_verdict(gate)
    yield Caption(_topics(gate))
    if gate.passes:
        yield Caption(_missable(gate))
    if reasons := _not_counted(gate):
        yield Caption(" ".join(["Left out.", *reasons]))


def report(gate: Gate, level: Level) -> Iterator[Block]:
    comparison, a, b = gate.comparison, gate.a, gate.b
    words, advice = Wording(comparison), advise(gate)
    yield Heading(f"{comparison.names[a]} against {comparison.names[b]}")
    yield from filter_notice(a.study)
    yield advice_sentence(words, gate, advice)
    yield from trade_offs(words, gate, advice)
    yield from gate_blocks(gate)
    yield from caveats(comparison, a, b)
    if isinstance(advice.finding, Row) and advice.finding.level in set(gate.levels) - {CLEAN}:
        level = advice.finding.level
    yield Heading("Scorecard")
    yield Scorecard(words, [a, b], b, level, a, preferences={a: gate.preferences}).narrow_table()
    rows = comparison.rows(a, b)
    first = rows[0].metric.name if rows else None
    if first and a.study.plan.samples + b.study.plan.samples > 2:
        yield from gap_sentences(words, a, b, first, level)
    yield from changes_section([a, b], (a, b))
    if first:
        yield from gap_details(words, a, b, first, level)


def gate_json(gate: Gate) -> str:
    comparison, a, b, advice = gate.comparison, gate.a, gate.b, advise(gate)
    remarks: list[Notice | Caption] = [
        *filter_notice(a.study),
        Caption(_topics(gate)),
        *caveats(comparison, a, b),
    ]
    answer = {
        "regression": gate.fails,
        "passed": gate.passes,
        "decision": advice.decision,
        "advice": plain(advice_sentence(Wording(comparison), gate, advice).text),
        "rows": comparison.frame(a, b).to_dict("records"),
        "preferences": [
            {"by": by, "noise": level[0], "level": level[1]}
            | {"wins": gap.wins, "ties": gap.ties, "losses": gap.losses, "p": gap.p}
            for by, level, gap in gate.preferences
        ],
        "a": {"run": a.study.run.id, "system": a.system},
        "b": {"run": b.study.run.id, "system": b.system},
        "shared_topics": gate.pair.topics,
        "margin": gate.margin,
        "worse": [
            {"noise": level[0], "level": level[1], "metric": metric.name, "field": statistic}
            for metric, statistic, level, _ in gate.regressions
        ],
        "lacking": [
            {"noise": noise, "level": level, "metric": metric, "cells": count}
            for metric, levels in gate.lacking.items()
            for (noise, level), count in levels.items()
        ],
        "faults": [
            {"fault": each.fault.finding, "topics": each.topics, "a": each.ours, "b": each.theirs}
            for each in gate.faults
        ],
        "without_values": gate.without_values,
        "missable": gate.missable,
        "remarks": [*(plain(each.text) for each in remarks), *_not_counted(gate)],
    }
    return json.dumps(_as_json(answer), indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def _topics(gate: Gate) -> str:
    shared = shared_topics(gate.comparison, gate.a, gate.b)
    if gate.topics < gate.pair.topics:
        return f"{shared} Both have results for {gate.topics:,} of them."
    return shared


def _not_counted(gate: Gate) -> list[str]:
    reasons = left_out(gate.comparison, gate.a, gate.b)
    if excused := ", ".join(dict.fromkeys(row.metric.name for row in gate.excused)):
        a, b = (gate.comparison.names[side] for side in (gate.a, gate.b))
        reasons.append(
            f"{a} is worse in {excused}. That does not count, since it summarizes better than {b}."
        )
    return reasons


def _lacks(gate: Gate, a: str, b: str) -> Iterator[str]:
    alike: dict[tuple, list[str]] = {}
    for metric, levels in gate.lacking.items():
        alike.setdefault(tuple(levels.items()), []).append(metric)
    for lack, metrics in alike.items():
        what = figures.counted(sum(count for _, count in lack), "result")
        conditions = ", ".join(gate.comparison.condition_label(level) for level, _ in lack)
        yield f"Incomplete: {a} lacks {what} that {b} has, in {', '.join(metrics)} at {conditions}."


def _missable(gate: Gate) -> str:
    comparison, sizes, thin = gate.comparison, [], []
    for name, loss in gate.missable.items():
        title, places = comparison.title(name), comparison.places(name)
        if loss == math.inf:
            thin.append(title)
        elif round(loss, places) > 0:
            sizes.append(f"{figures.score(loss, places)} in {title}")
    sentences = [
        f"A loss on fewer than {gate.fewest_topics} of the {gate.topics:,} topics could not "
        "have failed the gate, nor inventions or refusals on fewer than "
        f"{fewest_faults(gate.topics)}."
    ]
    if sizes:
        sentences.append(
            f"It could also have missed a loss below about {', '.join(sizes)}. "
            "A loss of that size is usually caught, but not always."
        )
    if thin:
        sentences.append(
            f"Some condition has too few topics to show any loss in {', '.join(thin)}."
        )
    return " ".join(sentences)


def _as_json(value: object) -> object:
    """JSON has no NaN, and a whole number is written as the exports write it."""
    match value:
        case dict():
            return {name: _as_json(each) for name, each in value.items()}
        case list():
            return list(map(_as_json, value))
        case float() if not math.isfinite(value):
            return None
        case float() if value.is_integer():
            return int(value)
    return value
