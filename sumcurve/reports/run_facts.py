"""What a reader must know before trusting a run's figures."""

import pandas as pd

from sumcurve.analysis import figures
from sumcurve.analysis.lengths import length_spread
from sumcurve.analysis.table import ResultsTable
from sumcurve.library.results.study import Study
from sumcurve.library.runs import progress_label
from sumcurve.metrics.metric import Metric
from sumcurve.noise.registry import NOISES, ORIGINAL
from sumcurve.reports import markup
from sumcurve.reports.markup import Html
from sumcurve.sharing import shareable

_REMARKS_SHOWN = 30
_NO_REFERENCES = "ROUGE and the oracle are absent: they need references, and this corpus has none."
_TERMS = {
    "topics": "A topic is one set of documents to summarize.",
    "seeds": "A seed is one random draw of the noise.",
    "budget": "The length that each summary is allowed.",
}


def facts(study: Study) -> Html:
    plan, run = study.plan, study.run
    parts = [
        plan.corpus,
        markup.term(figures.counted(plan.topics, "topic"), _TERMS["topics"]),
        markup.term(figures.counted(plan.seeds, "seed"), _TERMS["seeds"]),
        markup.term(plan.scoring.budget_label, _TERMS["budget"]),
        f"{run.failed:,} of {run.total:,} summaries failed" if run.failed else "no summary failed",
    ]
    if not run.is_finished:
        parts.append(markup.tag("b", progress_label(run)))
    return markup.caption(markup.join(parts, " · "))


def about(study: Study, metric: Metric, field: str) -> Html:
    sentences = [
        metric.about,
        metric.statistic_about(field),
        "Lower is better." * (not metric.higher_is_better),
        _NO_REFERENCES * (not study.plan.has_references),
    ]
    return markup.caption(markup.tag("b", metric.name), ": ", " ".join(filter(None, sentences)))


def about_noise(study: Study, name: str) -> Html:
    if name in NOISES:
        return markup.caption(NOISES[name].about)
    if name == ORIGINAL or not (noise := study.plan.noise(name)).is_variant:
        return Html()
    lacks = study.plan.topics - study.plan.topics_at(name)
    return markup.caption(
        f"{noise.label} is the corpus {noise.variant_name}: another version of the same topics.",
        f" It lacks {lacks:,} of them." * bool(lacks),
    )


def no_scores(study: Study, metric: Metric) -> Html:
    if study.run.is_active:
        return markup.notice("The first curves will appear here in a moment.")
    return markup.notice(f"No summary of this run has a value of {metric.name}.")


def signature(study: Study) -> Html:
    return markup.caption("Signature: ", study.plan.signature)


def length_warning(study: Study, table: ResultsTable, words: pd.DataFrame) -> str | None:
    if not (spread := length_spread(study, table, words)):
        return None
    metric, effect = table.metric, "That alone may move this score."
    if metric.length_bias and table.field == metric.length_bias[0]:
        biased, fairer = map(metric.statistic_label, metric.length_bias)
        effect = f"{biased.capitalize()} favours the longer; {fairer} less so."
    return (
        f"Summary lengths differ by over {spread.tolerance:.0%} "
        f"({study.plan.condition_label(*spread.level)}): {study.labels[spread.longest]} has "
        f"{spread.most:.0f} words where {study.labels[spread.shortest]} has {spread.fewest:.0f}. "
        f"{effect}"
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
    return markup.join([markup.table(["System", "How often", "Message"], rows, "sc-prose"), rest])
