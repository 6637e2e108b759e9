"""Degradation curves and parameter sweeps."""

from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd

from sumcurve.analysis import figures
from sumcurve.analysis.frames import row_means
from sumcurve.analysis.published import SOURCE
from sumcurve.analysis.sweeps import Sweep
from sumcurve.library.study import Study
from sumcurve.noise.registry import ORIGINAL
from sumcurve.reports.line_chart import Axes, ChartSpec, line_chart, y_domain
from sumcurve.reports.palette import DASHED, TWIN, Look, look, run_looks

_FEW_SYSTEMS = 7


def first_systems(study: Study, ranked: Sequence[str], mentioned: Sequence[str]) -> list[str]:
    """Floor, ceiling, those that the verdict names, and the best of the other kinds."""
    if len(ranked) <= _FEW_SYSTEMS:
        return list(study.labels)
    kinds = study.kinds
    chosen = {*study.oracles, *mentioned, *({"random"} & set(ranked))}
    # A learning curve's members have a chart of their own.
    for spec in sorted(ranked, key=lambda spec: ":pairs=" in spec):
        if len(chosen) < _FEW_SYSTEMS and kinds[spec] not in map(kinds.get, chosen):
            chosen.add(spec)
    # A system and its twin without copies mean most side by side.
    plain = {spec.removesuffix(TWIN) for spec in chosen}
    return [spec for spec in study.labels if spec.removesuffix(TWIN) in plain]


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
) -> dict[str, ChartSpec]:
    """One chart for each noise, all on one scale. `points` are `curve_points`, perhaps noted."""
    plan, charts = study.plan, {}
    write = write or (figures.percent if share else figures.score)
    wanted = points[points["noise"].isin([ORIGINAL, *noises])] if noises else points
    drawn = _dressed(study, wanted, write)
    if overlay is not None:
        shared = [level in study.levels for level in overlay[["noise", "level"]].itertuples(False)]
        overlay = _dressed(study, overlay.loc[shared], write, overlay_name)
    domain = y_domain(drawn, overlay)
    for name in noises or [noise.name for noise in plan.noises] or [ORIGINAL]:
        noise = None if name == ORIGINAL else plan.noise(name)
        axes = Axes(
            x_title=noise.unit.capitalize() if noise else "",
            y_title=y_title,
            x_values=["Original", *(noise.level_labels if noise else [])],
            title=noise.label if noise else "",
            y_format=".0%" if share else "f",
            y_domain=domain,
            height=height,
        )
        here = None if overlay is None else overlay[overlay["noise"].isin([ORIGINAL, name])]
        panel = drawn[drawn["noise"].isin([ORIGINAL, name])]
        charts[name] = line_chart(panel, axes, here, clickable)
    return charts


def note_failures(points: pd.DataFrame, failed: pd.DataFrame) -> pd.DataFrame:
    counts = pd.Series((failed.to_numpy() > 0).sum(axis=1), failed.index)
    keys = pd.MultiIndex.from_frame(points[["system", "noise", "level"]])
    topics = counts.reindex(keys, fill_value=0)
    return points.assign(note=[f"✕ {count} failed" if count else "" for count in topics])


def sweep_chart(
    study: Study,
    sweep: Sweep,
    points: pd.DataFrame,
    level: tuple[str, float],
    y_title: str,
    places: int = figures.PLACES,
) -> ChartSpec:
    here = points[(points["noise"] == level[0]) & (points["level"] == level[1])]
    dressed = _dressed(study, here, partial(figures.score, places=places)).set_index(
        "series", drop=False
    )
    values = sorted({value for line in sweep.lines.values() for value in line.values()})
    rows = [
        {
            **dressed.loc[spec],
            "series": label,
            "label": label,
            "x": value,
            "shape": look(spec).shape,
        }
        for label, line in sweep.lines.items()
        for spec, value in line.items()
        if spec in dressed.index
    ]
    level_line = {"shape": "", "stroke": DASHED, "low": None, "high": None}
    rows += [
        {**dressed.loc[spec], **level_line, "x": value}
        for spec in sweep.baselines
        if spec in dressed.index
        for value in (values[0], values[-1])
    ]
    axes = Axes(sweep.parameter, y_title, values, study.plan.condition_label(*level))
    return line_chart(pd.DataFrame(rows, columns=dressed.columns), axes)


def mean_points(frame: pd.DataFrame) -> pd.DataFrame:
    """Like `curve_points`, without intervals."""
    return row_means(frame).rename("value").reset_index()


def _dressed(
    study: Study, points: pd.DataFrame, write: Callable[[float], str], remark: str = ""
) -> pd.DataFrame:
    absent = {"low": float("nan"), "high": float("nan"), "note": ""}
    looks, rows = run_looks(study.kinds), []
    for point in points.to_dict("records"):
        row, spec = absent | point, point["system"]
        label, place = study.labels.get(spec, spec), (row["noise"], row["level"])
        tip = f"{label}, {study.plan.condition_label(*place)}: {write(row['value'])}"
        if remark:
            tip += f" ({remark})"
        elif pd.notna(row["low"]):
            tip += f" ({write(row['low'])} to {write(row['high'])}, {row['topics']:,} topics)"
        named = {"series": spec, "label": label, "x": study.plan.level_label(*place), "tip": tip}
        rows.append(row | named | looks.get(spec, look(spec))._asdict())
    columns = ["series", "label", "x", "tip", "noise", "level", "value", *absent, *Look._fields]
    return pd.DataFrame(rows, columns=columns)
