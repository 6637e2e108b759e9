"""What a reader must know before trusting a run's figures. Several pages say it."""

from collections.abc import Iterator

import pandas as pd

from sumcurve.analysis import figures
from sumcurve.analysis.frames import Level
from sumcurve.library.library import Library
from sumcurve.library.results.study import Study
from sumcurve.library.runs import progress_label
from sumcurve.metrics.registry import COVERAGE
from sumcurve.noise.registry import ORIGINAL, find_noise
from sumcurve.pages.blocks import Block, Caption, Notice, Span, Table, Text, Tone, joined
from sumcurve.pages.charts.palette import named
from sumcurve.pages.query import Link, RunQuery, level_key
from sumcurve.pages.selection import Selection
from sumcurve.sharing import shareable
from sumcurve.summary import Outcome

_REMARKS_SHOWN = 30
_NO_REFERENCES = "This corpus has no references, so there is no ROUGE."


def footer(library: Library, study: Study) -> Caption:
    """What was run, and how its answers turned out."""
    plan, run = study.plan, study.run
    topic = "A topic is one set of documents to summarize."
    parts: list[Text] = [plan.corpus, Span(figures.counted(plan.topics, "topic"), hover=topic)]
    if plan.draws_noise:
        seed = "A seed is one random draw of the noise."
        parts.append(Span(figures.counted(plan.seeds, "seed"), hover=seed))
    if sampled := [label for s, label in study.labels.items() if plan.samples_of(s) > 1]:
        sample = "A sample is one more answer of a system to the same input."
        parts.append(Span(f"{plan.samples} samples of {listed(sampled)}", hover=sample))
    parts.append(Span(plan.scoring.budget_label, hover="The length that each summary is allowed."))
    parts.append(_outcomes(library, study))
    if not run.is_finished:
        parts.append(Span(progress_label(run), Tone.STRONG))
    return Caption(joined(parts, " · "))


def outcomes_by_topic(library: Library, study: Study) -> dict[str, pd.DataFrame]:
    return library.cached(study, "outcomes", lambda: study.outcomes_by_topic(library.db))


def about_metric(chosen: Selection) -> Text:
    metric = chosen.metric
    sentences = [metric.about, metric.statistic_about(chosen.statistic)]
    if not metric.higher_is_better and metric.role != "cost":
        sentences.append("Lower is better.")
    if metric.name == COVERAGE and not chosen.study.plan.has_references:
        sentences.append(_NO_REFERENCES)
    return [Span(metric.name, Tone.STRONG), ": ", joined(sentences)]


def about_noise(study: Study, name: str) -> str:
    if name == ORIGINAL:
        return ""
    if not (noise := study.plan.noise(name)).is_variant:
        return find_noise(name).about
    about = f"{noise.label} is the corpus {noise.variant_name}: another version of the same topics."
    lacks = study.plan.topics - study.plan.topics_at(name)
    return f"{about} It lacks {lacks:,} of them." if lacks else about


def no_scores(chosen: Selection) -> Notice:
    if chosen.study.run.is_active:
        return Notice("The first curves will appear here in a moment.")
    return Notice(f"No summary of this run has a value of {chosen.metric.name}.")


def remarks(library: Library, study: Study, errors_only: bool = False) -> Iterator[Block]:
    """The messages of the whole run, errors first."""
    found = library.cached(study, "remarks", lambda: study.remarks(library.db))
    found = found[found["kind"] == "error"] if errors_only else found
    rows: list[list[Text]] = [
        [
            named(study, row.system),
            f"{row.cells:,} {'failed' if row.kind == 'error' else 'warned'}",
            shareable(row.text),
        ]
        for row in found.sort_values("kind", kind="stable").head(_REMARKS_SHOWN).itertuples()
    ]
    if rows:
        more = len(found) - len(rows)
        rest = f"And {figures.counted(more, 'other message')}." if more else ""
        title = "Failures" if errors_only else "Failures and warnings, over the whole run"
        yield Table(["System", "How often", "Message"], rows, title, rest, is_prose=True)


def opening(study: Study, level: Level) -> str:
    """The words that open a sentence about this condition."""
    if level[0] == ORIGINAL:
        return "On the original"
    noise = study.plan.noise(level[0])
    if noise.is_variant:
        return f"On {noise.label}"
    return f"Under {within_sentence(noise.label)} at {study.plan.level_label(*level)}"


def within_sentence(label: str) -> str:
    """Lowers a capital that merely begins the label, but not that of OCR."""
    return label.lower() if label[1:].islower() else label


def listed(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


def topics_link(query: RunQuery, system: str, *levels: Level, **changes: object) -> Link:
    """To the list of a system's topics at these levels. `changes` are named as in the URL."""
    values = {
        "run": query.run,
        "metric": query.metric,
        "field": query.statistic,
        "where": query.where or None,
        "side": f"{query.run}:{system}",
        "at": [level_key(*level) for level in dict.fromkeys(levels)],
    }
    return Link.to("topic", **values | changes)


def _outcomes(library: Library, study: Study) -> Text:
    counts = library.cached(study, "outcome totals", lambda: dict(study.outcomes(library.db).sum()))
    total = sum(counts.values())
    others = [f"{n:,} {name}" for name, n in counts.items() if n and name != Outcome.ANSWERED]
    if others:
        return Span(f"of {figures.counted(total, 'answer')}, {listed(others)}", Tone.STRONG)
    return f"{figures.counted(total, 'answer')}, each with a summary" if total else ""
