"""Degradation curves and parameter sweeps."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial

import pandas as pd

from sumcurve.analysis import figures
from sumcurve.analysis.frames import row_means
from sumcurve.analysis.placement import Placement
from sumcurve.analysis.published import SOURCE
from sumcurve.analysis.relatives import families, twins
from sumcurve.analysis.sweeps import Sweep
from sumcurve.library.results.study import Study
from sumcurve.noise.registry import ORIGINAL
from sumcurve.pages.charts.line_chart import MOST_BANDS, Axes, ChartSpec, line_chart, y_domain
from sumcurve.pages.charts.line_marks import BANDED, FAINT, NAMED, STRONG
from sumcurve.pages.charts.palette import DASHED, Look, looks
from summarizers.filters import FILTERS
from summarizers.registry import SYSTEMS

_FEW_SYSTEMS = 7
_MOST_STRONG = 10
_KEYS = ["system", "noise", "level"]


def first_systems(study: Study, ranked: Sequence[str], mentioned: Sequence[str]) -> list[str]:
    """Floor, ceiling, those that the verdict names, the team's own, and the best of the rest."""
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


def line_weights(
    named: Sequence[str], first: Collection[str], banded: Sequence[str] = ()
) -> dict[str, int]:
    """Of many named lines only the `first` are strong, and only a few have bands."""
    strong = [spec for spec in named if len(named) <= _MOST_STRONG or spec in first]
    banded = strong if len(strong) <= MOST_BANDS else [spec for spec in banded if spec in strong]
    weights = dict.fromkeys(named, NAMED) | dict.fromkeys(strong, STRONG)
    return weights | dict.fromkeys(banded[:MOST_BANDS], BANDED)


def curve_charts(
    study: Study,
    points: pd.DataFrame,
    y_title: str,
    *,
    share: bool = False,
    write: Callable[[float], str] | None = None,
    overlay: pd.DataFrame | None = None,
    overlay_name: str = f"published by {SOURCE}",
    noises: Sequence[str] | None = None,
    clickable: bool = False,
    height: int = 380,
    title: str = "",
    weights: Mapping[str, int] | None = None,
    placements: Sequence[Placement] = (),
) -> dict[str, ChartSpec]:
    """One chart for each noise, all on one scale. `points` are `curve_points`, perhaps noted.

    A system that `weights` lacks is faint. A chart's title is its noise, unless one is given.
    """
    plan, charts = study.plan, {}
    write = write or (figures.percent if share else figures.score)
    wanted = points[points["noise"].isin([ORIGINAL, *noises])] if noises else points
    drawn = _dressed(study, wanted, write)
    if weights is None:
        present = [spec for spec in study.labels if spec in set(drawn["series"])]
        weights = line_weights(present, first_systems(study, present, []))
    drawn["weight"] = [weights.get(spec, FAINT) for spec in drawn["series"]]
    if overlay is not None:
        shared = [level in study.levels for level in overlay[["noise", "level"]].itertuples(False)]
        overlay = _dressed(study, overlay.loc[shared], write, overlay_name)
    domain = y_domain(drawn, overlay)
    for name in noises or [noise.name for noise in plan.noises] or [ORIGINAL]:
        noise = None if name == ORIGINAL else plan.noise(name)
        axes = Axes(
            x_title=noise.unit[:1].upper() + noise.unit[1:] if noise else "",
            y_title=y_title,
            x_values=["Original", *(noise.level_labels if noise else [])],
            title=title or (noise.label if noise else ""),
            y_format=".0%" if share else "f",
            y_domain=domain,
            height=height,
        )
        here = None if overlay is None else overlay[overlay["noise"].isin([ORIGINAL, name])]
        panel = drawn[drawn["noise"].isin([ORIGINAL, name])]
        pins = [_pins(study, drawn, each) for each in placements if each.noise == name]
        charts[name] = line_chart(panel, axes, here, clickable, pd.concat(pins) if pins else None)
    return charts


def note_failures(points: pd.DataFrame, failed: pd.DataFrame) -> pd.DataFrame:
    """Where every topic of a drawn system failed, this adds a point without a value."""
    counts = pd.Series((failed.to_numpy() > 0).sum(axis=1), failed.index)
    notes = counts[counts > 0].map("✕ {} failed".format).rename("note").reset_index()
    if notes.empty:
        return points
    return points.merge(notes, on=_KEYS, how="outer").fillna({"note": ""})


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


def sweep_charts(
    study: Study,
    sweep: Sweep,
    points: pd.DataFrame,
    levels: Sequence[tuple[str, float]],
    y_title: str,
    places: int = figures.PLACES,
) -> list[ChartSpec]:
    """One for each level, all on one scale."""
    values = sorted({value for line in sweep.lines.values() for value in line.values()})
    dressed = _dressed(study, points, partial(figures.score, places=places))
    panels = [
        _sweep_rows(
            study, sweep, dressed[(dressed["noise"] == noise) & (dressed["level"] == n)], values
        )
        for noise, n in levels
    ]
    domain = y_domain(pd.concat(panels))
    titles = (f"{study.plan.condition_label(*level)}, by {sweep.parameter}" for level in levels)
    return [
        line_chart(panel, Axes(sweep.parameter, y_title, values, title, y_domain=domain))
        for panel, title in zip(panels, titles, strict=True)
    ]


def mean_points(frame: pd.DataFrame) -> pd.DataFrame:
    """Like `curve_points`, without intervals."""
    return row_means(frame).rename("value").reset_index()


def _sweep_rows(
    study: Study, sweep: Sweep, dressed: pd.DataFrame, values: list[float]
) -> pd.DataFrame:
    found = {row["series"]: row for row in dressed.to_dict("records")}
    # A line has the look of its middle member.
    line_looks = [looks(study)[list(line)[len(line) // 2]] for line in sweep.lines.values()]
    rows = [
        found[spec] | {"series": label, "label": label, "x": value} | line_look._asdict()
        for (label, line), line_look in zip(sweep.lines.items(), line_looks, strict=True)
        for spec, value in line.items()
        if spec in found
    ]
    level_line = {"shape": "", "stroke": DASHED, "low": None, "high": None}
    rows += [
        found[spec] | level_line | {"x": value}
        for spec in sweep.baselines
        if spec in found
        for value in (values[0], values[-1])
    ]
    weight = BANDED if len(sweep.lines) <= MOST_BANDS else STRONG
    return pd.DataFrame(rows, columns=dressed.columns).assign(weight=weight)


def _pins(study: Study, drawn: pd.DataFrame, placement: Placement) -> pd.DataFrame:
    """A variant's points, moved to where its rate of errors lies on a simulated curve."""
    own = drawn[(drawn["noise"] == placement.variant) & (drawn["weight"] >= STRONG)]
    name = f"{study.plan.noise(placement.variant).label}, {placement.rate:.1%}"
    x = study.plan.level_label(*placement.below)
    return own.assign(x=x, onward=placement.onward, note=name)


def _dressed(
    study: Study, points: pd.DataFrame, write: Callable[[float], str], remark: str = ""
) -> pd.DataFrame:
    absent = {"low": float("nan"), "high": float("nan"), "note": ""}
    rows = []
    for point in points.to_dict("records"):
        row, spec = absent | point, point["system"]
        label, place = study.labels.get(spec, spec), (row["noise"], row["level"])
        tip = f"{label}, {study.plan.condition_label(*place)}: {write(row['value'])}"
        if remark:
            tip += f" ({remark})"
        elif pd.notna(row["low"]):
            tip += f" ({write(row['low'])} to {write(row['high'])}, {row['topics']:,.0f} topics)"
        named = {"series": spec, "label": label, "x": study.plan.level_label(*place), "tip": tip}
        rows.append(row | named | looks(study)[spec]._asdict())
    columns = ["series", "label", "x", "tip", "noise", "level", "value", *absent, *Look._fields]
    return pd.DataFrame(rows, columns=columns)
