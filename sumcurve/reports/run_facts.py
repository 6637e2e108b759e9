"""What a reader must know before trusting a run's figures."""

import pandas as pd

from sumcurve.analysis import figures
from sumcurve.analysis.diagnostics import length_spread
from sumcurve.library.runs import progress_label
from sumcurve.library.study import Study
from sumcurve.metrics.metric import Metric
from sumcurve.reports import markup
from sumcurve.reports.markup import Html
from sumcurve.sharing import shareable

_REMARKS_SHOWN = 30


def facts(study: Study) -> Html:
    plan, run = study.plan, study.run
    parts = [
        plan.corpus,
        figures.counted(plan.topics, "topic"),
        figures.counted(plan.seeds, "seed"),
        plan.scoring.budget_label,
        figures.counted(run.failed, "failed cell") if run.failed else "no failed cells",
    ]
    if not run.is_finished:
        parts.append(markup.tag("b", progress_label(run)))
    return markup.caption(markup.join(parts, " · "))


def about(study: Study, metric: Metric) -> Html:
    lower = " Lower is better." * (not metric.higher_is_better)
    return markup.caption(markup.tag("b", metric.name), ": ", metric.about, lower)


def no_scores(study: Study, metric: Metric) -> Html:
    if study.run.is_active:
        return markup.notice("The first curves will appear here in a moment.")
    return markup.notice(f"No summary of this run has a value of {metric.name}.")


def signature(study: Study) -> Html:
    return markup.caption("Signature: ", study.plan.signature)


def length_warning(
    study: Study, scored_words: pd.DataFrame, metric: Metric, field: str
) -> str | None:
    biased, fairer = metric.length_bias or ("", "")
    if field != biased or not (spread := length_spread(study, scored_words)):
        return None
    shortest, fewest, longest, most = spread
    return (
        f"Summary lengths differ by over 10%: {study.labels[longest]} has {most:.0f} words where "
        f"{study.labels[shortest]} has {fewest:.0f}. "
        f"{metric.field_label(biased).capitalize()} favours the longer; "
        f"{metric.field_label(fairer)} less so."
    )


def remarks_table(study: Study, remarks: pd.DataFrame) -> Html:
    rows = [
        [
            markup.system_name(row.system, study.labels[row.system]),
            f"{row.cells:,} {'failed' if row.kind == 'error' else 'warned'}",
            shareable(row.text),
        ]
        for row in remarks.sort_values("kind", kind="stable").head(_REMARKS_SHOWN).itertuples()
    ]
    more = len(remarks) - len(rows)
    rest = markup.caption(f"And {figures.counted(more, 'other message')}.") if more else ""
    return markup.join([markup.table(["System", "Cells", "Message"], rows, "sc-prose"), rest])
