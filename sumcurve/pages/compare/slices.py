"""Where a side does worst: against another, or against the noise."""

from collections.abc import Iterator

import pandas as pd

from sumcurve.analysis import figures
from sumcurve.analysis.compare import Comparison
from sumcurve.analysis.frames import CLEAN, Level
from sumcurve.analysis.sides import Side
from sumcurve.analysis.slices import FEWEST_TOPICS, gaps_by_slice, losses_by_slice
from sumcurve.analysis.statistics import ALPHA, TIE
from sumcurve.library.results.slices import telling_slices
from sumcurve.library.results.study import Study
from sumcurve.pages.blocks import Block, Cell, Notice, Table
from sumcurve.pages.compare.gaps import GAP_HEADER, gap_cells
from sumcurve.pages.compare.wording import Wording

_ROWS_SHOWN = 8


def filter_notice(study: Study) -> list[Block]:
    total = figures.counted(study.run.settings["topics"], "topic")
    return (
        [Notice(f"Only where {study.where}: {len(study.topics):,} of {total}.")]
        if study.where
        else []
    )


def gap_slices(words: Wording, a: Side, b: Side, metric: str, level: Level) -> Iterator[Block]:
    """The slices are those of A's corpus."""
    comparison, names = words.comparison, words.comparison.names
    slices, positions = telling_slices(comparison.db, a.study), comparison.pair(a, b).positions[a]
    gaps = gaps_by_slice(slices, positions, comparison.gap(a, b, metric, level))
    if all(gap.ties == gap.topics for gap in gaps.values()):
        return
    places = comparison.places(metric)
    rows = [[label, *gap_cells(gap, places)] for label, gap in list(gaps.items())[:_ROWS_SHOWN]]
    yield Table(
        ["Topics with", names[a], names[b], *GAP_HEADER],
        rows,
        f"Where does {names[a]} do worst? {comparison.title(metric)} {words.condition(level)}",
        _extent(len(gaps)),
    )


def loss_slices(comparison: Comparison, side: Side, metric: str, level: Level) -> list[Block]:
    """What the noise costs in each slice or, on the original, where the score is worst."""
    clean, noisy = (comparison.values(side, metric, at) for at in (CLEAN, level))
    direction, places = comparison.metrics[metric].direction, comparison.places(metric)
    is_loss = level != CLEAN
    values, sign = (direction * (clean - noisy), 1) if is_loss else (clean, -direction)
    slices = losses_by_slice(telling_slices(comparison.db, side.study), values, sign)
    if slices.empty or (abs(slices["value"] - slices["elsewhere"]) <= TIE).all():
        return []
    write = figures.signed if is_loss else figures.score
    less, more = ("loses less", "loses more") if is_loss else ("better", "worse")

    def cells(row: pd.Series) -> list[Cell | str]:
        excess = sign * (row["value"] - row["elsewhere"])
        verdict = "as elsewhere" if abs(excess) <= TIE else "cannot tell"
        if row["p"] < ALPHA:
            verdict = f"{more if excess > 0 else less} than elsewhere"
        interval = f"95% interval {write(row['low'], places)} to {write(row['high'], places)}"
        return [
            row["slice"],
            f"{row['topics']:,}",
            Cell(write(row["value"], places), row["value"], hover=interval),
            Cell(write(row["elsewhere"], places), row["elsewhere"]),
            Cell(verdict, hover=f"p {figures.p_value(row['p'])}, corrected over the slices"),
        ]

    question = f"Where does {side.label} {'lose most' if is_loss else 'score worst'}?"
    caption = _extent(len(slices))
    if is_loss:
        condition = Wording(comparison).condition(level)
        caption = f"A loss is how much worse it scores {condition} than on the original. {caption}"
    header = ["Topics with", "Topics", "Loss" if is_loss else "Score", "Elsewhere", "Verdict"]
    rows = [cells(row) for _, row in slices.head(_ROWS_SHOWN).iterrows()]
    return [Table(header, rows, question, caption)]


def _extent(slices: int) -> str:
    text = f"{figures.counted(slices, 'slice')} with at least {FEWEST_TOPICS} topics."
    return f"The worst {_ROWS_SHOWN} of {text}" if slices > _ROWS_SHOWN else text
