"""Where a system loses most: against another, or to the noise."""

from collections.abc import Iterator, Sequence

import pandas as pd

from sumcurve.analysis import figures
from sumcurve.analysis.comparison import Comparison, Side
from sumcurve.analysis.comparison.rows import BETTER, WORSE
from sumcurve.analysis.comparison.slices import FEWEST_TOPICS, gaps_by_slice, losses_by_slice
from sumcurve.analysis.frames import Level, at
from sumcurve.analysis.statistics import ALPHA, TIE
from sumcurve.library.results.slices import Slice
from sumcurve.library.results.study import Study
from sumcurve.metrics.metric import Metric
from sumcurve.noise.registry import ORIGINAL
from sumcurve.reports.comparison.passages import Heading, Passage, Phrase, Remark, Table
from sumcurve.reports.comparison.sentences import names

_ROWS_SHOWN = 8


def slice_notice(study: Study) -> list[Passage]:
    total = figures.counted(study.run.settings["topics"], "topic")
    text = f"Only where {study.where}: {len(study.topics):,} of run {study.run.id}'s {total}."
    return [Remark(text, "info")] if study.where else []


def gap_table(comparison: Comparison, slices: Sequence[Slice], level: Level) -> Iterator[Passage]:
    """In the comparison's first metric. `slices` are those of A's run."""
    reading, row = comparison.readings[0], comparison.levels.index(level)
    shared = comparison.pairing.positions[0]
    rows = gaps_by_slice(slices, shared, reading.a[row], reading.b[row], reading.metric.direction)
    if rows.empty:
        return
    (a, b), places = names(comparison.a, comparison.b), reading.places
    answers: dict[str, Phrase] = {BETTER: [a, " is ahead"], WORSE: [b, " is ahead"]}
    body = [
        [
            each["slice"],
            f"{each['topics']:,}",
            *(figures.score(each[side], places) for side in "ab"),
            figures.signed(each["value"], places),
            figures.interval(each, places),
            figures.p_value(each["p"]),
            answers.get(each["outcome"], each["outcome"]),
        ]
        for _, each in rows.head(_ROWS_SHOWN).iterrows()
    ]
    place = comparison.a.study.plan.condition_label(*level)
    yield Heading(f"Where does A do worst against B? {reading.title}, {place}")
    yield Table(["Topics with", "Topics", "A", "B", "A − B", "95% interval", "p", "Verdict"], body)
    yield Remark(f"{_scope(rows)} Paired permutation tests, Holm-corrected over the slices.")


def loss_table(
    side: Side, scores: pd.DataFrame, metric: Metric, slices: Sequence[Slice], level: Level
) -> Iterator[Passage]:
    """What the noise costs in each slice or, on the original, where the score is worst."""
    clean, noisy = (at(scores, [side.system], *n).to_numpy()[0] for n in ((ORIGINAL, 0.0), level))
    is_loss, places = level[0] != ORIGINAL, figures.places_for(metric, scores)
    values = metric.direction * (clean - noisy) if is_loss else clean
    sign = 1 if is_loss else -metric.direction
    rows = losses_by_slice(slices, values, sign)
    if rows.empty:
        yield Remark(f"No slice has {FEWEST_TOPICS} scored topics inside it and outside it.")
        return
    write = figures.signed if is_loss else figures.score
    words = ("loses less", "loses more") if is_loss else ("better", "worse")

    def answer(row: pd.Series) -> str:
        excess = sign * (row["value"] - row["elsewhere"])
        if abs(excess) <= TIE:
            return "as elsewhere"
        return f"{words[int(excess > 0)]} than elsewhere" if row["p"] < ALPHA else "cannot tell"

    body = [
        [
            row["slice"],
            f"{row['topics']:,}",
            write(row["value"], places),
            " to ".join(write(row[end], places) for end in ("low", "high")),
            write(row["elsewhere"], places),
            figures.p_value(row["p"]),
            answer(row),
        ]
        for _, row in rows.head(_ROWS_SHOWN).iterrows()
    ]
    what = "Loss" if is_loss else "Score"
    yield Table(["Topics with", "Topics", what, "95% interval", "Elsewhere", "p", "Verdict"], body)
    place = side.study.plan.condition_label(*level)
    loss = f"A loss is how much worse {side.label} scores at {place} than on the original. "
    method = "Each is tested against all other topics by shuffling, corrected for their number."
    yield Remark(f"{loss * is_loss}{_scope(rows)} {method}")


def _scope(rows: pd.DataFrame) -> str:
    shown = f"The worst {_ROWS_SHOWN} of " if len(rows) > _ROWS_SHOWN else ""
    return f"{shown}{figures.counted(len(rows), 'slice')} with at least {FEWEST_TOPICS} topics."
