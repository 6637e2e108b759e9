"""How much the summaries change as the noise grows."""

from collections.abc import Iterator, Sequence

from sumcurve.analysis import figures
from sumcurve.analysis.curves import mean_points
from sumcurve.metrics.diagnostics.changes import CHANGED
from sumcurve.noise.registry import ORIGINAL
from sumcurve.pages.blocks import Block, Chart, Columns
from sumcurve.pages.charts.curve_charts import Curves, line_weights
from sumcurve.pages.overview.results import Results

_TITLES = {
    CHANGED: ("Words that the clean summary lacks", "Share of the summary's words"),
    "seen": ("Share of the input that the model saw", "Share of the input"),
    "words": ("Words in a summary", "Words"),
}


def cause_charts(results: Results, systems: Sequence[str]) -> Iterator[Block]:
    """Those that have something to show under this noise."""
    frames = results.figures("seen", "words") | results.statistics("changes")
    charts = []
    for name, (title, y_title) in _TITLES.items():
        if name not in frames or results.noise == ORIGINAL:
            continue
        points = mean_points(frames[name])
        points = points[points["noise"].isin([results.noise, ORIGINAL])]
        values = points["value"]
        if not (values.min() < 1 if name == "seen" else values.max() > 0):
            continue
        write, y_format = ("{:.0f}".format, "f") if name == "words" else (figures.percent, ".0%")
        shown, weights = points[points["system"].isin(systems)], line_weights(systems)
        curves = Curves(results.study, shown, y_title, weights, write, y_format, height=340)
        charts.append([Chart(curves.by_level(results.noise, title), name)])
    if charts:
        yield Columns(charts)
