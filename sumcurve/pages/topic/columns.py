"""What stands side by side: each side in each condition, over all topics or in one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from store.records import Condition
from sumcurve.analysis.frames import CLEAN, Level, at
from sumcurve.analysis.sides import Side, partners, side_names
from sumcurve.library.library import Library
from sumcurve.library.results.case import Case, SystemResult
from sumcurve.pages.blocks import Span, Text, system_name
from sumcurve.pages.charts.palette import side_looks
from sumcurve.pages.selection import Selection


@dataclass(frozen=True, eq=False)
class Series:
    """One side in one condition."""

    side: Side
    name: str
    colour: str
    level: Level
    condition: str
    """The level in words."""
    positions: np.ndarray
    """For each topic of the page, where the side's run has it, or -1."""

    @property
    def is_planned(self) -> bool:
        return self.level in self.side.study.levels

    @property
    def seeds(self) -> int:
        return self.side.study.plan.seeds_of(self.level[0]) if self.is_planned else 1

    @property
    def samples(self) -> int:
        return self.side.study.plan.samples_of(self.side.system)

    @property
    def label(self) -> Span:
        return system_name(self.name, self.colour, self.side.system)

    @property
    def title(self) -> Text:
        return [self.label, f" · {self.condition}"]

    def row(self, frame: pd.DataFrame) -> np.ndarray:
        """Its row of a frame of the side's run, for each topic of the page."""
        values = at(frame, [self.side.system], *self.level).to_numpy()[0]
        return np.where(self.positions >= 0, values[self.positions], np.nan)


@dataclass(frozen=True, eq=False)
class SummaryColumn:
    """One answer to one topic. It has no case if its run lacks the topic or the level."""

    series: Series
    sample: int
    case: Case | None
    result: SystemResult

    @property
    def title(self) -> Text:
        sample = f" · sample {self.sample}" if self.series.samples > 1 else ""
        return [self.series.title, sample]

    def is_noisy_form_of(self, other: "SummaryColumn") -> bool:
        is_same = (self.series.side, self.sample) == (other.series.side, other.sample)
        return is_same and other.series.level == CLEAN != self.series.level


def series_of(
    library: Library, chosen: Selection, sides: Sequence[Side], levels: Sequence[Level]
) -> list[Series]:
    names, looks = side_names(sides), side_looks([(side.study, side.system) for side in sides])
    studies = [chosen.study, *(side.study for side in sides)]
    conditions = {n: study.plan.condition_label(*n) for study in studies for n in study.levels}
    found = []
    for side, look in zip(sides, looks, strict=True):
        match = partial(partners, library.db, chosen.study, side.study)
        positions = library.cached([chosen.study, side.study], "partners", match)
        found += [
            Series(side, names[side], look.colour, n, conditions[n], positions) for n in levels
        ]
    return found


def summary_columns(
    library: Library, series: Sequence[Series], position: int, seed: int, samples: Sequence[int]
) -> list[SummaryColumn]:
    """`position` is among the page's topics. A side that has fewer samples shows its first."""
    columns = []
    for each in series:
        column = SummaryColumn(each, 0, None, SystemResult(None, ""))
        if not each.is_planned or each.positions[position] < 0:
            columns.append(column)
            continue
        study, condition = each.side.study, Condition(*each.level, seed if seed < each.seeds else 0)
        case = Case(library.db, study, study.topics[each.positions[position]], condition)
        for sample in [n for n in samples if n < each.samples] or [0]:
            result = case.noisy(each.side.system, sample)
            columns.append(replace(column, sample=sample, case=case, result=result))
    return columns
