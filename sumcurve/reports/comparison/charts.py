"""Two systems: their difference at each level, and topic by topic."""

from functools import partial

import altair as alt
import pandas as pd
from altair.utils.schemapi import debug_mode

from sumcurve.analysis import figures
from sumcurve.analysis.comparison.rows import BETTER, WORSE
from sumcurve.analysis.comparison.two_systems import Reading
from sumcurve.analysis.statistics import TIE
from sumcurve.reports.charts.line_chart import SELECTION, ChartSpec, finish, inline
from sumcurve.reports.comparison.passages import Name
from sumcurve.reports.palette import GREY

MAX_DOTS = 2000


def difference_chart(rows: pd.DataFrame, colours: tuple[str, str], title: str) -> ChartSpec:
    """`rows` are a comparison's. A sure difference has the colour of the better system."""
    winners = {BETTER: colours[0], WORSE: colours[1]}
    shown = pd.DataFrame(
        {
            **{name: rows[name] for name in ("place", "value", "low", "high")},
            "tip": [figures.difference(row, row["places"]) for _, row in rows.iterrows()],
            "colour": [winners.get(outcome, GREY) for outcome in rows["outcome"]],
        }
    )
    with debug_mode(False):
        y = alt.Y("place:N", sort=None, title=None)
        base = alt.Chart(inline(shown)).encode(y=y, color=alt.Color("colour:N", scale=None))
        x = alt.X("value:Q", title=title, axis=alt.Axis(tickCount=5, grid=True))
        chart = alt.layer(
            alt.Chart({"values": [{"value": 0}]}).mark_rule(color=GREY, strokeWidth=2).encode(x=x),
            base.mark_rule(strokeWidth=4).encode(x=alt.X("low:Q", title=title), x2="high:Q"),
            base.mark_point(filled=True, size=170, opacity=1).encode(x=x, tooltip="tip:N"),
        )
        return finish(chart.to_dict(validate=False), "", max(300, 80 + 30 * len(rows)))


def topic_scatter(
    topics: pd.DataFrame, a: Name, b: Name, reading: Reading, title: str
) -> ChartSpec:
    """A dot has the colour of who wins there. Beyond `MAX_DOTS` topics, a sample is drawn."""
    shown = topics.iloc[:: -(-len(topics) // MAX_DOTS) or 1]
    if len(shown) < len(topics):
        title += f" ({len(shown):,} of {len(topics):,} topics)"
    rows = list(shown.itertuples())
    gains = reading.metric.direction * (shown["a"] - shown["b"])
    write = partial(figures.score, places=reading.places)
    shown = shown.assign(
        colour=[GREY if abs(gain) <= TIE else (a if gain > 0 else b).colour for gain in gains],
        tip=[f"{r.title}: {write(r.a)} against {write(r.b)}" for r in rows],
    )
    values = [*shown["a"], *shown["b"]] or [0.0]
    room = 0.04 * (max(values) - min(values) or abs(values[0]) or 1)
    ends = [min(values) - room, max(values) + room]
    with debug_mode(False):
        scale, axis = alt.Scale(domain=ends, nice=False), alt.Axis(tickCount=5)
        position = {
            "x": alt.X("b:Q", title=f"B: {b.label}", scale=scale, axis=axis),
            "y": alt.Y("a:Q", title=f"A: {a.label}", scale=scale, axis=axis),
        }
        diagonal = alt.Chart({"values": [{"a": end, "b": end} for end in ends]})
        dots = alt.Chart(alt.NamedData("dots")).mark_circle(size=90, opacity=0.7, cursor="pointer")
        chart = alt.layer(
            diagonal.mark_line(color=GREY, strokeDash=[5, 4], strokeWidth=1).encode(**position),
            dots.encode(
                **position, color=alt.Color("colour:N", scale=None), tooltip="tip:N"
            ).add_params(alt.selection_point(name=SELECTION, fields=["topic"])),
        )
        spec = chart.to_dict(validate=False)
    # Altair would copy the rows several times over.
    spec["layer"][-1]["data"] = inline(shown)
    return finish(spec, title, 380)
