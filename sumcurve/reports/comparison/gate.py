"""A comparison with its gate, as text, Markdown or JSON."""

import json
import math
from collections.abc import Iterator, Sequence

from sumcurve.analysis import figures
from sumcurve.analysis.comparison import Comparison
from sumcurve.analysis.comparison.gate import Gate
from sumcurve.analysis.comparison.rows import BETTER, SAME, UNSURE, WORSE
from sumcurve.analysis.statistics import POWER, fewest_topics
from sumcurve.library.results.slices import Slice
from sumcurve.reports.comparison import sentences
from sumcurve.reports.comparison.passages import (
    Heading,
    Passage,
    Remark,
    Sentence,
    as_markdown,
    as_text,
)
from sumcurve.reports.comparison.slice_tables import gap_table, slice_notice

_REGRESSIONS_NAMED = 5


def gate_passages(gate: Gate) -> Iterator[Passage]:
    """The answer, its reasons, and how far a pass can be trusted."""
    comparison, rows = gate.comparison, gate.rows
    a, b = sentences.names(comparison.a, comparison.b)
    titles = {reading.metric.name: reading.title for reading in comparison.readings}
    worse = rows[rows["is_regression"]]
    yield from _verdict(gate)
    for _, row in worse.sort_values("p", kind="stable").head(_REGRESSIONS_NAMED).iterrows():
        yield sentences.who_is_better(row, a, b, f"{titles[row['metric']]}, {row['place']}")
    if len(rows):
        yield _missable(gate, titles)
    yield from (Remark(f"Left out. {reason}", "warning") for reason in comparison.left_out)


def gate_verdict(gate: Gate) -> str:
    return " ".join(remark.text for remark in _verdict(gate))


def document(gate: Gate, slices: Sequence[Slice]) -> Iterator[Passage]:
    """`slices` are those of A's run. Their table is of the first metric, at its last level."""
    comparison = gate.comparison
    a, b = sentences.names(comparison.a, comparison.b)
    yield Heading(f"{a.label} against {b.label}")
    yield from slice_notice(comparison.a.study)
    yield from gate_passages(gate)
    outcomes = list(gate.rows["outcome"])
    words = {BETTER: "ahead", WORSE: "behind", SAME: "the same", UNSURE: "too close to tell"}
    if tally := [f"{text} in {n}" for key, text in words.items() if (n := outcomes.count(key))]:
        among = figures.counted(len(outcomes), "comparison")
        yield Sentence([f"Of {among}, ", a, f" is {', '.join(tally)}"])
    yield from sentences.facts(comparison)
    if len(gate.rows):
        yield from sentences.tables(comparison)
    first = gate.rows[gate.rows["metric"] == comparison.readings[0].metric.name]
    for last in first.tail(1).itertuples():
        yield from gap_table(comparison, slices, (last.noise, last.level))
    if not comparison.is_one_run:
        yield Heading("The two runs")
        yield sentences.differences_table(comparison.pairing.studies)


def gate_text(gate: Gate, slices: Sequence[Slice]) -> str:
    return as_text(document(gate, slices))


def gate_markdown(gate: Gate, slices: Sequence[Slice]) -> str:
    return as_markdown(document(gate, slices))


def gate_json(gate: Gate) -> str:
    comparison = gate.comparison
    rows = [
        {name: _plain(value) for name, value in row.items()}
        for row in comparison.frame().to_dict("records")
    ]
    keys = [{name: row[name] for name in ("noise", "level", "metric", "field")} for row in rows]
    remarks = [
        *slice_notice(comparison.a.study),
        *sentences.facts(comparison),
        *map(Remark, comparison.left_out),
    ]
    answer = {
        "regression": gate.fails,
        "rows": rows,
        "a": {"run": comparison.a.study.run.id, "system": comparison.a.system},
        "b": {"run": comparison.b.study.run.id, "system": comparison.b.system},
        "shared_topics": len(comparison.pairing),
        "margin": gate.margin,
        "worse": [key for key, flag in zip(keys, gate.rows["is_regression"], strict=True) if flag],
        "lacking": [
            {"noise": noise, "level": _plain(level), "metric": metric, "cells": cells}
            for metric, levels in comparison.lacking.items()
            for (noise, level), cells in levels.items()
        ],
        "missable": {name: _plain(loss) for name, loss in _missable_by_metric(gate).items()},
        "remarks": [as_text([remark]).strip() for remark in remarks],
    }
    return json.dumps(answer, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def _verdict(gate: Gate) -> Iterator[Remark]:
    a, b = sentences.names(gate.comparison.a, gate.comparison.b)
    beyond = f" by more than {gate.margin:g}" if gate.margin else ""
    among = figures.counted(len(gate.rows), "comparison")
    if worse := gate.rows["is_regression"].sum():
        claim = f"{a.label} is worse than {b.label}{beyond} in {worse} of {among}"
        yield Remark(f"Regression: {claim}.", "error")
    elif not gate.fails:
        claim = f"{a.label} is not significantly worse than {b.label}{beyond} in {among}"
        yield Remark(f"No regression found: {claim}.", "success")
    yield from lack_passages(gate.comparison, "error")


def lack_passages(comparison: Comparison, kind: str) -> Iterator[Remark]:
    a, b = sentences.names(comparison.a, comparison.b)
    ours, theirs = comparison.a.study, comparison.b.study
    alike: dict[tuple, list[str]] = {}
    for metric, levels in comparison.lacking.items():
        alike.setdefault(tuple(levels.items()), []).append(metric)
    for lack, metrics in alike.items():
        cells = figures.counted(sum(count for _, count in lack), "cell")
        what = (
            cells
            if len(metrics) == len(comparison.readings)
            else f"{', '.join(metrics)} in {cells}"
        )
        places = ", ".join(theirs.plan.condition_label(*level) for level, _ in lack)
        text = f"Incomplete: {a.label} lacks {what} that {b.label} has, at {places}."
        if any(level not in ours.levels for level, _ in lack):
            text += f" Run {ours.run.id} does not have all of those levels."
        if ours.plan.seeds < theirs.plan.seeds:
            text += f" Run {ours.run.id} has fewer seeds."
        yield Remark(text, kind)


def _missable_by_metric(gate: Gate) -> dict[str, float]:
    """At the level where it is largest."""
    return gate.rows.groupby("metric", sort=False)["missable"].max().to_dict()


def _missable(gate: Gate, titles: dict[str, str]) -> Remark:
    losses = _missable_by_metric(gate)
    places = dict(zip(gate.rows["metric"], gate.rows["places"], strict=True))
    if (gate.rows["outcome"] == SAME).all():
        return Remark("Every score is the same on every topic, so no loss on them was missed.")
    if math.inf in losses.values():
        where = "" if (gate.rows["missable"] == math.inf).all() else " at some levels"
        return Remark(
            f"These topics could have missed a loss of any size{where}: "
            f"the gate needs at least {fewest_topics(len(gate.rows))} that both systems have.",
            "warning",
        )
    sizes = (f"{figures.score(loss, places[m])} in {titles[m]}" for m, loss in losses.items())
    return Remark(
        f"These topics could have missed a loss below about {', '.join(sizes)}. "
        f"A loss of that size is caught about {POWER:.0%} of the time."
    )


def _plain(value: object) -> object:
    """JSON has no NaN, and a whole level is written as the exports write it."""
    if not isinstance(value, float):
        return value
    return None if not math.isfinite(value) else int(value) if value.is_integer() else value
