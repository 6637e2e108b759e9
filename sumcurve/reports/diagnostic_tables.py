"""The tables of the Diagnostics page."""

import math
from collections.abc import Sequence

import pandas as pd

from sumcurve.analysis import figures
from sumcurve.library.study import Study
from sumcurve.reports import markup
from sumcurve.reports.markup import Html, tag


def systems_table(study: Study, summary: pd.DataFrame) -> Html:
    planned = study.plan.topics * len(study.plan.conditions)
    rows = [
        [
            markup.system_name(row.Index, study.labels[row.Index]),
            f"{0 if math.isnan(row.scored) else row.scored:,.0f} of {planned:,}",
            figures.MISSING if math.isnan(row.words) else f"{row.words:.0f}",
            figures.MISSING if math.isnan(row.seconds) else f"{row.seconds * 1000:,.1f} ms",
            *map(_flag, (row.is_short, row.has_repeat, row.is_lead)),
        ]
        for row in summary.itertuples()
    ]
    header = ["System", "Cells scored", "Words", "Median time", "Short", "Repeats", "Same as Lead"]
    key = markup.caption(
        "Short: under 90% of the word budget, or too few sentences. Repeats: the same sentence "
        "twice. A time includes the shared text analysis for the first system that needs it."
    )
    return markup.join([markup.table(header, rows), key])


def garbling_table(study: Study, rows: pd.DataFrame, noise: str, systems: Sequence[str]) -> Html:
    planned = study.plan.noise(noise)
    losses = rows[rows["noise"] == noise].set_index(["system", "level"])
    parts = [(level, part) for level in planned.levels for part in ("choice", "garbling")]
    body = [
        [
            markup.system_name(system, study.labels[system]),
            *(
                figures.signed(-losses[part].get((system, level), math.nan))
                for level, part in parts
            ),
        ]
        for system in systems
    ]
    titles = [
        tag("span", study.plan.level_label(noise, n), tag("small", part)) for n, part in parts
    ]
    return markup.table(["System", *titles], body)


def _flag(share: float) -> Html:
    text = "< 1%" if 0 < share < 0.005 else figures.percent(share)
    return tag("b" if share > 0 else "span", text)
