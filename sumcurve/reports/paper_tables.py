"""What the noise achieved and, on DUC 2004, our figures beside the first paper's."""

import pandas as pd

from sumcurve.analysis import figures, published
from sumcurve.analysis.diagnostics import achieved_levels
from sumcurve.library.results.study import Study
from sumcurve.noise.registry import SIZE_MULTIPLE
from sumcurve.reports import markup
from sumcurve.reports.markup import Html, tag

_SIMILARITY = "mean similarity"


def achieved_tables(study: Study, achieved: pd.DataFrame) -> dict[str, Html]:
    """One for each noise. That of `oversample` holds the first paper's Table 1."""
    measured, tables = achieved_levels(achieved), {}
    for noise in study.plan.noises:
        levels, rows = [0.0, *noise.levels], []
        for measure, found in measured[measured["noise"] == noise.name].groupby("measure"):
            values = dict(zip(found["level"], found["value"], strict=True))
            rows.append([measure.capitalize(), *(_write(measure, values.get(n)) for n in levels)])
            if measure == _SIMILARITY and published.is_the_papers_setting(study):
                theirs = (_write(measure, published.MEAN_SIMILARITY.get(n)) for n in levels)
                rows.append([tag("i", f"Published by {published.SOURCE}"), *theirs])
        if rows:
            tables[noise.name] = markup.table([noise.label, "Original", *noise.level_labels], rows)
    return tables


def beside_published(study: Study, points: pd.DataFrame, theirs: pd.DataFrame) -> Html:
    """The first paper's Table 2."""
    ours = points.set_index(["system", "noise", "level"])["value"]
    levels = [level for level in published.LEVELS if level in study.levels]
    rows = [
        [
            markup.system_name(system, study.labels[system]),
            *(
                tag(
                    "span",
                    figures.score(ours.get((system, row.noise, row.level), float("nan"))),
                    tag("small", f"published {figures.score(row.value)}"),
                )
                for row in found.itertuples()
            ),
        ]
        for system, found in theirs.groupby("system", sort=False)
    ]
    titles = [study.plan.level_label(*level) for level in levels]
    return markup.table([f"Ours, and {published.SOURCE}", *titles], rows)


def _write(measure: str, value: float | None) -> str:
    if value is None:
        return figures.MISSING
    if measure == _SIMILARITY:
        return figures.score(value)
    return f"{value:.2f}×" if measure == SIZE_MULTIPLE else f"{value:.1%}"
