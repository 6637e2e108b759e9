"""How much the summaries change as the noise grows."""

from collections.abc import Iterator, Sequence

from sumcurve.analysis import figures
from sumcurve.analysis.curves import mean_points
from sumcurve.metrics.diagnostics.changes import CHANGED
from sumcurve.noise.registry import ORIGINAL
from sumcurve.pages.blocks import Block, Chart, Columns
from sumcurve.pages.charts.curve_charts import Curves
from sumcurve.pages.overview.results import Results

_FLAT = 0.85
_TITLES = {
    CHANGED: ("How much of a summary the noise changes", "Share of the summary's words"),
    "seen": ("Share of the input that the model saw", "Share of the input"),
    "words": ("Words in a summary", "Words"),
}


def cause_charts(results: Results, systems: Sequence[str]) -> Iterator[Block]:
    """Those in which some line moves. For a noise of one level, the tables say it all."""
    if sum(noise == results.noise for noise, _ in results.study.levels) < 2:
        return
    frames = results.figures("seen", "words") | results.statistics("changes")
    charts = []
    for name, (title, y_title) in _TITLES.items():
        if name not in frames:
            continue
        points = mean_points(frames[name])
        points = points[points["noise"].isin([results.noise, ORIGINAL])]
        points = points[points["system"].isin(systems)]
        lines = points.groupby("system")["value"]
        least = 0 if name == CHANGED else lines.min()
        if (least < _FLAT * lines.max()).any():
            write, form = ("{:.0f}".format, "f") if name == "words" else (figures.percent, ".0%")
            curves = Curves(results.study, points, y_title, write, form, height=340)
            charts.append([Chart(curves.by_level(results.noise, title), name)])
    if charts:
        yield Columns(charts)
