"""The topics that a filter left, and the slices in which a side loses most to the noise."""

import pandas as pd

from sumcurve.analysis import figures
from sumcurve.analysis.compare import Comparison
from sumcurve.analysis.frames import CLEAN, Level
from sumcurve.analysis.sides import Side
from sumcurve.analysis.slices import FEWEST_TOPICS, losses_by_slice
from sumcurve.analysis.statistics import ALPHA, TIE
from sumcurve.library.results.slices import telling_slices
from sumcurve.library.results.study import Study
from sumcurve.pages.blocks import Block, Cell, Notice, Table
from sumcurve.pages.compare.wording import Wording

SLICES_SHOWN = 8


def filter_notice(study: Study) -> list[Notice]:
    total = figures.counted(study.run.settings["topics"], "topic")
    return (
        [Notice(f"Only where {study.where}: {len(study.topics):,} of {total}.")]
        if study.where
        else []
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
    caption = slices_caption(len(slices))
    if is_loss:
        condition = Wording(comparison).condition(level)
        caption = f"A loss is how much worse it scores {condition} than on the original. {caption}"
    header = ["Topics with", "Topics", "Loss" if is_loss else "Score", "Elsewhere", "Verdict"]
    rows = [cells(row) for _, row in slices.head(SLICES_SHOWN).iterrows()]
    return [Table(header, rows, question, caption)]


def slices_caption(slices: int) -> str:
    text = f"{figures.counted(slices, 'slice')} with at least {FEWEST_TOPICS} topics."
    return f"The worst {SLICES_SHOWN} of {text}" if slices > SLICES_SHOWN else text
