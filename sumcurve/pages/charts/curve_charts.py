"""Degradation curves, real noise beside simulated noise, and parameter sweeps."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from sumcurve.analysis import figures
from sumcurve.analysis.frames import Level
from sumcurve.analysis.placement import ErrorRates
from sumcurve.analysis.published import SOURCE
from sumcurve.analysis.relatives import families, twins
from sumcurve.analysis.sweeps import Sweep
from sumcurve.engine.plan import PlannedNoise
from sumcurve.library.results.study import Study
from sumcurve.noise.registry import NOISES, ORIGINAL, SIZE_MULTIPLE
from sumcurve.pages.charts.line_chart import MOST_BANDS, Axes, ChartSpec, line_chart, y_domain
from sumcurve.pages.charts.line_marks import BANDED, STRONG
from sumcurve.pages.charts.palette import DASHED, Look, looks
from sumcurve.pages.query import Link
from summarizers.filters import FILTERS
from summarizers.registry import SYSTEMS

_FEW_SYSTEMS = 8
_KEYS = ["system", "noise", "level"]
_AXIS_TITLES = {
    SIZE_MULTIPLE: "Size of the input, where the original is 1×",
    NOISES["speech"].unit: "Recognition errors, where 1× is one word in six",
}


@dataclass(frozen=True)
class Curves:
    """One run's points, to be drawn on one scale."""

    study: Study
    points: pd.DataFrame
    """As `curve_points` gives them. The intervals may be lacking, and a `note` added."""
    y_title: str
    write: Callable[[float], str] = figures.score
    y_format: str = "f"
    published: pd.DataFrame | None = None
    link: Callable[[str, Level], Link] | None = None
    """Where a click on a system's point leads."""
    banded: Collection[str] = ()
    """The systems whose intervals are always drawn."""
    height: int = 380

    def by_level(self, noise: str, title: str = "") -> ChartSpec:
        """The levels are evenly spaced. Without a title, it has the noise's name."""
        if noise == ORIGINAL:
            axes = self._axes("", ["Original"], title)
        else:
            planned = self.study.plan.noise(noise)
            steps = ["Original", *planned.level_labels]
            axes = self._axes(level_axis_title(planned), steps, title or planned.label)
        overlay = None if self._overlay is None else _under(self._overlay, [noise])
        return line_chart(_under(self._rows, [noise]), axes, overlay)

    def by_error_rate(self, rates: ErrorRates, curve: str | None) -> ChartSpec:
        """Every variant at its measured rate. The lines are those of the simulated noise `curve`.

        Without one, they join the variants.
        """
        plan = self.study.plan
        rows = _under(self._rows, [*rates.variants, curve or ORIGINAL])
        x = [rates.of((row.noise, row.level)) for row in rows.itertuples()]
        names = {name: f"{plan.noise(name).label} {n:.0%}" for name, n in rates.variants.items()}
        real = rows["noise"].map(names).fillna("")
        rows = rows.assign(x=x, real=real, is_apart=(real != "") & bool(curve)).dropna(subset="x")
        title = "Real errors"
        if curve:
            title += f" (hollow markers), and simulated ones (lines): {plan.noise(curve).label}"
        steps = sorted({0.0, *rows["x"]})
        x_title = "Share of the input's words that are wrong"
        return line_chart(rows, self._axes(x_title, steps, title, x_format="~%", x_ticks=6))

    def sweep(self, sweep: Sweep, levels: Sequence[Level]) -> list[ChartSpec]:
        """One chart for each level."""
        values = sorted({value for line in sweep.lines.values() for value in line.values()})
        panels = [self._sweep_rows(sweep, level, values) for level in levels]
        domain, charts = y_domain(pd.concat(panels)), []
        for panel, level in zip(panels, levels, strict=True):
            title = f"{self.study.plan.condition_label(*level)}, by {sweep.parameter}"
            axes = Axes(sweep.parameter, self.y_title, values, title, y_domain=domain)
            charts.append(line_chart(panel, axes))
        return charts

    def _axes(
        self, x_title: str, steps: list, title: str, x_format: str = "", x_ticks: int | None = None
    ) -> Axes:
        scale = self.y_format, self._domain, self.height
        return Axes(x_title, self.y_title, steps, title, *scale, x_format, x_ticks)

    @cached_property
    def _domain(self) -> tuple[float, float]:
        return y_domain(self._rows, self._overlay)

    @cached_property
    def _rows(self) -> pd.DataFrame:
        rows = self._labelled(self.points)
        rows["weight"] = [BANDED if system in self.banded else STRONG for system in rows["series"]]
        if self.link:
            links = (self.link(row.series, (row.noise, row.level)) for row in rows.itertuples())
            rows["link"] = [link.address for link in links]
        return rows

    @cached_property
    def _overlay(self) -> pd.DataFrame | None:
        if self.published is None:
            return None
        return self._labelled(self.published, f"published by {SOURCE}")

    def _labelled(self, points: pd.DataFrame, remark: str = "") -> pd.DataFrame:
        """With each point's look, label and tooltip, as `line_chart` takes them."""
        plan, write, system_looks = self.study.plan, self.write, looks(self.study)
        absent, rows = {"low": float("nan"), "high": float("nan"), "note": ""}, []
        for point in points.to_dict("records"):
            row, system = absent | point, point["system"]
            label, level = self.study.labels[system], (row["noise"], row["level"])
            tip = f"{label}, {plan.condition_label(*level)}: {write(row['value'])}"
            if remark:
                tip += f" ({remark})"
            elif pd.notna(row["low"]):
                topics = figures.counted(int(row["topics"]), "topic")
                tip += f" ({write(row['low'])} to {write(row['high'])}, {topics})"
            names = {"series": system, "label": label, "x": plan.level_label(*level), "tip": tip}
            rows.append(row | names | system_looks[system]._asdict())
        columns = ["series", "label", "x", "tip", "noise", "level", "value", *absent, *Look._fields]
        return pd.DataFrame(rows, columns=columns)

    def _sweep_rows(self, sweep: Sweep, level: Level, values: list[float]) -> pd.DataFrame:
        here = self._rows[(self._rows["noise"] == level[0]) & (self._rows["level"] == level[1])]
        found, rows = {row["series"]: row for row in here.to_dict("records")}, []
        for label, line in sweep.lines.items():
            middle = list(line)[len(line) // 2]
            shared = {"series": label, "label": label} | looks(self.study)[middle]._asdict()
            rows += [found[spec] | shared | {"x": x} for spec, x in line.items() if spec in found]
        level_line = {"shape": "", "stroke": DASHED, "low": None, "high": None}
        rows += [
            found[spec] | level_line | {"x": x}
            for spec in sweep.baselines
            if spec in found
            for x in (values[0], values[-1])
        ]
        weight = BANDED if len(sweep.lines) <= MOST_BANDS else STRONG
        return pd.DataFrame(rows, columns=here.columns).assign(weight=weight)


def level_axis_title(noise: PlannedNoise) -> str:
    unit = "" if noise.is_variant else noise.unit
    return _AXIS_TITLES.get(unit, unit[:1].upper() + unit[1:])


def first_systems(study: Study, ranked: Sequence[str], mentioned: Sequence[str]) -> list[str]:
    """Floor, ceiling, those that the page names, the team's own, and the best of the rest."""
    if len(ranked) <= _FEW_SYSTEMS:
        return list(study.labels)
    family, pairs = families(study), [p for name in FILTERS for p in twins(study, name).items()]
    chosen = {*study.oracles, *({"random"} & set(ranked))}

    def add(spec: str) -> None:
        # A system and its twin mean most side by side.
        chosen.update([spec], *(pair for pair in pairs if spec in pair))

    for spec in mentioned:
        add(spec)
    # A learning curve's members have a chart of their own.
    for spec in sorted(ranked, key=lambda spec: (study.kinds[spec] in SYSTEMS, ":pairs=" in spec)):
        if len(chosen) < _FEW_SYSTEMS and family[spec] not in map(family.get, chosen):
            add(spec)
    return [spec for spec in study.labels if spec in chosen]


def note_failures(points: pd.DataFrame, failed: pd.DataFrame) -> pd.DataFrame:
    """Where every topic of a drawn system failed, this adds a point without a value."""
    counts = pd.Series((failed.to_numpy() > 0).sum(axis=1), failed.index)
    notes = counts[counts > 0].map("✕ {} failed".format).rename("note").reset_index()
    if notes.empty:
        return points
    noted = points.merge(notes, on=_KEYS, how="outer").fillna({"note": ""})
    # A system may also lack values for another cause, such as an unknown price.
    has_only_failed = noted.set_index(_KEYS).index.isin(counts.index[counts == failed.shape[1]])
    has_line = noted["system"].isin(points.dropna(subset="value")["system"])
    return noted[has_line | has_only_failed]


def note_unscored(points: pd.DataFrame, made: pd.DataFrame) -> pd.DataFrame:
    """Breaks a line at a level whose summaries all lack the metric."""
    valued = points.dropna(subset="value")
    known, systems = set(valued[_KEYS].itertuples(index=False)), set(valued["system"])
    levels = made.index[(made.to_numpy() > 0).any(axis=1)]
    gaps = pd.DataFrame(
        [key for key in levels if key[0] in systems and key not in known], columns=_KEYS
    )
    if gaps.empty:
        return points
    joined = pd.concat([points, gaps.assign(note="no value")]).fillna({"note": ""})
    return joined.drop_duplicates(_KEYS, keep="last")


def _under(rows: pd.DataFrame, noises: Sequence[str]) -> pd.DataFrame:
    """Those of the original, and of these noises."""
    return rows[rows["noise"].isin([ORIGINAL, *noises])]
