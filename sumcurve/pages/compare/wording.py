"""How sides, conditions and gaps are named, marked and linked."""

from collections.abc import Sequence
from string import Formatter

import numpy as np

from sumcurve.analysis import figures
from sumcurve.analysis.compare import Comparison
from sumcurve.analysis.faults import INVENTION, NO_SUMMARY, Fault, FaultCount
from sumcurve.analysis.frames import CLEAN, Level
from sumcurve.analysis.gaps import Verdict
from sumcurve.analysis.sides import Side
from sumcurve.analysis.statistics import TIE
from sumcurve.pages.blocks import Mark, Span, Text, joined, system_name
from sumcurve.pages.charts.palette import Look, side_looks
from sumcurve.pages.query import Link, level_key

MARKS = {Verdict.BETTER: Mark.BETTER, Verdict.WORSE: Mark.WORSE, Verdict.UNSURE: Mark.UNSURE}


def phrase(template: str, **parts: Text) -> list[Text]:
    """As `str.format`, for parts that may have a colour or a link."""
    pieces = Formatter().parse(template)
    return [[literal, parts[name] if name else ""] for literal, name, _, _ in pieces]


def fault_evidence(count: FaultCount, name: str) -> str:
    ours, theirs = (int((count.differences == sign).sum()) for sign in (1, -1))
    where = ", counted over all conditions" if len(count.levels) > 1 else ""
    topics = figures.counted(ours, "topic")
    return f"Only {name} has it in {topics}, and only the other in {theirs:,}{where}"


class Wording:
    def __init__(self, comparison: Comparison, where: Sequence[str] = ()) -> None:
        """`where` is the filter as a URL has it, for the links."""
        self.comparison, self.where = comparison, tuple(where) or None
        looks = side_looks([(side.study, side.system) for side in comparison.sides])
        self.looks: dict[Side, Look] = dict(zip(comparison.sides, looks, strict=True))

    def name(self, side: Side) -> Span:
        return system_name(self.comparison.names[side], self.looks[side].colour)

    def names(self, sides: Sequence[Side]) -> Text:
        *first, last = map(self.name, sides)
        return [joined(first, ", "), " and ", last] if first else last

    def condition(self, level: Level) -> str:
        """As it stands within a sentence: on the original, with word errors at 20%."""
        if level == CLEAN:
            return "on the original"
        plan = next(s.study.plan for s in self.comparison.sides if level in s.study.levels)
        noise = plan.noise(level[0])
        if noise.is_variant:
            return f"on {noise.label}"
        # Only a capital that merely begins the label goes, not that of OCR.
        label = noise.label.lower() if noise.label[1:].islower() else noise.label
        return f"with {label} at {plan.level_label(*level)}"

    def curve_link(self, a: Side, b: Side, metric: str, statistic: str, level: Level) -> Link:
        """Compare, which has their curves and their topics."""
        sides = list(dict.fromkeys([a.key, b.key]))
        return Link.to(
            "compare", run=self._run(a), side=sides, against=b.key, metric=metric,
            field=statistic, level=level_key(*level), where=self.where,
        )  # fmt: skip

    def topic_link(
        self,
        sides: Sequence[Side],
        metric: str,
        statistic: str,
        levels: Sequence[Level],
        flawed: bool | None = None,
    ) -> Link:
        return Link.to(
            "topic", run=self._run(sides[0]), side=[side.key for side in sides], metric=metric,
            field=statistic, at=[level_key(*at) for at in levels], where=self.where, flawed=flawed,
        )  # fmt: skip

    def fault_link(
        self, side: Side, fault: Fault, levels: Sequence[Level], sizes: np.ndarray
    ) -> Link | None:
        """The list of the topics that have it, in as few conditions as show them all."""
        left, chosen = sizes > TIE, []
        while left.any():
            chosen.append(most := int(left.sum(axis=1).argmax()))
            left = left & ~left[most]
        if not chosen or fault.metric not in side.study.plan.metrics:
            return None
        shown = [levels[number] for number in sorted(chosen)]
        flawed = fault in (NO_SUMMARY, INVENTION) or None
        return self.topic_link([side], fault.metric, fault.statistic, shown, flawed)

    def vote_link(self, a: Side, b: Side) -> Link:
        return Link.to("votes", run=a.study.run.id, side=[a.key, b.key])

    def _run(self, side: Side) -> int:
        """A filter names the columns of the first side's corpus."""
        return (self.comparison.sides[0] if self.where else side).study.run.id
