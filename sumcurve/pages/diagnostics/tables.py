"""The tables of the Diagnostics page, each with its key. Their frames have a row a system."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from sumcurve.analysis import diagnostics, figures, published
from sumcurve.analysis.frames import CLEAN, at
from sumcurve.analysis.statistics import TIE
from sumcurve.metrics.diagnostics.changes import CHANGED, PARTS
from sumcurve.noise.adding.similarity import MEAN_SIMILARITY
from sumcurve.noise.model import EDITED, INJECTED, KEPT
from sumcurve.noise.registry import NOISES, ORIGINAL, SHARE_LOST, SIZE_MULTIPLE
from sumcurve.pages import run_facts
from sumcurve.pages.blocks import Block, Span, Table, Text, Tone, joined
from sumcurve.pages.charts.palette import named
from sumcurve.pages.overview.results import Results
from sumcurve.summary import Outcome


class Figure(NamedTuple):
    title: str
    meaning: str = ""
    write: Callable[[float], Text] = figures.part


def _flag(share: float) -> Text:
    return Span(figures.part(share), Tone.STRONG if share > 0 else None)


def _number(form: str) -> Callable[[float], str]:
    return lambda value: figures.MISSING if math.isnan(value) else form.format(value)


_CHANGES = {
    CHANGED: Figure(
        "Changed", "the share of a summary's words that its clean summary lacks", _flag
    ),
    "shuffled": Figure("Shuffled to the front", "from sentences that now open a document"),
    "repeated": Figure("Repeated", "from a sentence that the summary has already, or its copy"),
    "injected": Figure("Injected", "from foreign text that the noise added"),
    "other": Figure("Other", "from other parts of the topic's own text, or worded anew"),
}
_HITS = {
    "dropped": Figure("Dropped", "sentences a topic", _number("{:,.1f}")),
    "added": Figure("Added by the noise", write=_number("{:,.1f}")),
    "precision": Figure("Precision", "the share of the dropped sentences that were noise"),
    "recall": Figure(
        "Recall",
        "the share of the noise that was dropped (of a sentence and its copies, any one may stay)",
    ),
    "harm": Figure("Own text lost", "the share of the topic's own sentences that was dropped"),
}
_TRAITS = {
    "words": Figure("Words", write=_number("{:,.0f}")),
    "seen": Figure("Input seen", "the share that fitted into the model, of what any filter left"),
    "tokens": Figure("Tokens", "read and written for one summary", _number("{:,.0f}")),
    "is_short": Figure("Short", "under 90% of the word budget, or too few sentences", _flag),
    "has_repeat": Figure("Repeats", "the very same sentence twice", _flag),
    "is_lead": Figure("Same as Lead", "just the documents' opening sentences", _flag),
}
_TIME = Figure(
    "Median time",
    "for one summary; text analysis that systems share counts for the first that needs it",
    lambda seconds: figures.MISSING if math.isnan(seconds) else figures.seconds(seconds),
)
_FLAGS = ("is_short", "has_repeat", "is_lead")
_NOTICEABLE = 0.005
_UNSUPPORTED = "unsupported"
_ERRORS = {
    "invented": "topics with a name or number that is in neither the clean source nor the input",
    "misheard": "topics with a wrong name or number that came from the noisy input",
}
_ACHIEVED = {
    SIZE_MULTIPLE: Figure(
        "Sentences for every 100 of the original", "", lambda n: f"{n * 100:,.0f}"
    ),
    f"share {KEPT}": Figure("Sentences that are unchanged"),
    f"share {EDITED}": Figure("Sentences that are altered"),
    f"share {INJECTED}": Figure("Sentences that the original lacks"),
    "share moved": Figure("Sentences that moved"),
    SHARE_LOST: Figure("Words that were lost"),
    MEAN_SIMILARITY: Figure(
        "Mean similarity", "how alike two of the input's sentences are, from 0 to 1", figures.score
    ),
}
_RATES = {
    "word error rate": "wrong, lost and extra words, as a share of the original's words",
    "character error rate": "wrong, lost and extra characters, as a share of the original's",
    "slot error rate": "missed and false sentence ends, as a share of the true ones",
}


def answers(results: Results) -> Iterator[Block]:
    """How the answers turned out, and their errors. What never happened gets no column."""
    study, level, systems = results.study, results.level, list(results.study.labels)
    frames = run_facts.outcomes_by_topic(results.library, study)
    counts = {
        name: np.nansum(at(frame, systems, *level).to_numpy(), axis=1).astype(int).tolist()
        for name, frame in frames.items()
    }
    columns: dict[str, list[Text]] = {}
    for name in Outcome:
        if name != Outcome.ANSWERED and any(counts[name]):
            columns[name.capitalize()] = [f"{n:,}" if n else "none" for n in counts[name]]
    for kind in _ERRORS:
        if cells := _error_counts(results, kind):
            columns[kind.capitalize()] = cells
    inputs = study.plan.topics_at(level[0]) * study.plan.seeds_of(level[0])
    asked = [inputs * study.plan.samples_of(system) for system in systems]
    if not study.run.is_finished:
        asked = [sum(own) for own in zip(*counts.values(), strict=True)]
    if not columns and counts[Outcome.ANSWERED] == asked:
        return
    whole = zip(systems, counts[Outcome.ANSWERED], asked, strict=True)
    columns = {"Answered": [_answered(results, *each) for each in whole]} | columns
    rows = [[named(study, s), *cells] for s, *cells in zip(systems, *columns.values(), strict=True)]
    key = _key(
        {kind.capitalize(): text for kind, text in _ERRORS.items() if kind.capitalize() in columns}
    )
    yield Table(["System", *columns], rows, _titled("Answers and their errors", results), key)


def changed_words(results: Results) -> Iterator[Block]:
    """The system that changed most comes first. A cause that nobody has is left out."""
    if results.level == CLEAN or not (frames := results.statistics("changes")):
        return
    shares = diagnostics.means_at(results.study, frames, results.level)
    parts = [name for name in PARTS if shares[name].max() > _NOTICEABLE]
    names = [CHANGED] if parts == ["other"] else [CHANGED, *parts]
    ranked = shares.sort_values(CHANGED, ascending=False, kind="stable")
    yield _table(results, "How the summaries changed", ranked, {n: _CHANGES[n] for n in names})


def denoise_hits(results: Results) -> Iterator[Block]:
    if not (frames := results.statistics("filtering")):
        return
    hits, note = diagnostics.filter_hits(results.study, frames, results.level), ""
    if results.level != CLEAN and results.noise.partition(":")[0] not in NOISES:
        note = "This noise keeps no record, so what it added was found by aligning the two texts."
    if hits.empty:
        return
    table = _table(results, "What denoise dropped", hits, _HITS, note)
    if len(hits) > 1 == len(hits.round(6).drop_duplicates()):
        table = replace(table, rows=[["Each system with denoise", *table.rows[0][1:]]])
    yield table


def what_the_noise_did(results: Results) -> Iterator[Block]:
    """For `oversample`, this holds the first paper's Table 1."""
    if results.noise == ORIGINAL:
        return
    study, measured = results.study, diagnostics.achieved_levels(results.achieved)
    noise, rows, meanings = study.plan.noise(results.noise), [], {}
    measured = measured[measured["noise"] == noise.name]
    levels = dict(zip(noise.levels, noise.level_labels, strict=True))
    if (measured["level"] == 0).any():
        levels = {0.0: "Original"} | levels
    for name, found in measured.groupby("measure"):
        rate = Figure(str(name).capitalize(), _RATES.get(str(name), ""), "{:.1%}".format)
        figure = _ACHIEVED.get(str(name), rate)
        values = dict(zip(found["level"], found["value"], strict=True))
        if name == SIZE_MULTIPLE and all(round(n, 2) == 1 for n in values.values()):
            continue
        rows.append([figure.title, *(_written(figure, values.get(n)) for n in levels)])
        meanings[figure.title] = figure.meaning
        if name == MEAN_SIMILARITY and published.is_the_papers_setting(study):
            theirs = (_written(figure, published.MEAN_SIMILARITY.get(n)) for n in levels)
            rows.append([f"Published by {published.SOURCE}", *theirs])
    if rows:
        key = joined([run_facts.about_noise(study, noise.name), _key(meanings)])
        header = ["" if noise.is_variant else noise.label, *levels.values()]
        yield Table(header, rows, "What the noise did", key, name="what-the-noise-did")


def traits(results: Results) -> Iterator[Block]:
    library, study, chosen, level = results.library, results.study, results.chosen, results.level
    means = diagnostics.means_at(study, results.figures(*_TRAITS), level)
    means.loc[[s for s in means.index if study.kinds[s] == "lead"], "is_lead"] = math.nan
    seconds = library.cached(study, "seconds", lambda: study.seconds(library.db))
    means["seconds"] = diagnostics.answer_times(study, seconds, level)
    spread = study.sample_spread(library.db, chosen.metric.name, chosen.statistic)
    means["spread"] = [spread.get((system, *level), math.nan) for system in means.index]
    places = figures.places_for(chosen.metric, chosen.scores)
    own = Figure(
        "Differs from itself",
        f"the standard deviation of {chosen.metric.name} between its samples of one input",
        lambda value: figures.score(value, places),
    )
    known = _TRAITS | {"seconds": _TIME, "spread": own}
    columns = {name: figure for name, figure in known.items() if _says_something(means[name])}
    yield _table(results, "Length and time", means, columns)


def _says_something(column: pd.Series) -> bool:
    """Not a flag that nobody has, nor that every model saw all of its input."""
    if column.name in _FLAGS:
        return bool(column.max() > 0)
    return bool(column.min() < 1 if column.name == "seen" else column.notna().any())


def _answered(results: Results, system: str, count: int, asked: int) -> Text:
    text = f"{count:,} of {asked:,}"
    if count < asked and "answered" in results.study.plan.metrics:
        return _to_flawed_topics(results, system, text, "answered")
    return text


def _error_counts(results: Results, kind: str) -> list[Text]:
    """For each system, its topics with such an error in any seed or sample. Empty if none has."""
    study = results.study
    metric = study.plan.metrics.get(_UNSUPPORTED)
    if not metric or kind not in metric.statistics:
        return []
    scores = results.library.scores(study, _UNSUPPORTED, kind)
    values = at(scores, list(study.labels), *results.level).to_numpy()
    if not (values > TIE).any():
        return []
    cells: list[Text] = []
    for system, own in zip(study.labels, values, strict=True):
        flawed, topics = (own > TIE).sum(), (~np.isnan(own)).sum()
        if flawed:
            text = f"{flawed:,} of {topics:,}"
            cells.append(_to_flawed_topics(results, system, text, _UNSUPPORTED, kind))
        else:
            cells.append("none" if topics else figures.MISSING)
    return cells


def _to_flawed_topics(
    results: Results, system: str, text: str, metric: str, statistic: str | None = None
) -> Span:
    changes = {"metric": metric, "field": statistic, "flawed": True}
    link = run_facts.topics_link(results.query, system, results.level, **changes)
    return Span(Span(text, link=link), Tone.STRONG)


def _written(figure: Figure, value: float | None) -> Text:
    return figures.MISSING if value is None else figure.write(value)


def _table(
    results: Results, title: str, frame: pd.DataFrame, columns: Mapping[str, Figure], note: str = ""
) -> Table:
    rows = [
        [named(results.study, str(system)), *(each.write(row[n]) for n, each in columns.items())]
        for system, row in frame.to_dict("index").items()
    ]
    meanings = {each.title: each.meaning for each in columns.values()}
    return Table(
        ["System", *meanings], rows, _titled(title, results), joined([_key(meanings), note])
    )


def _titled(title: str, results: Results) -> str:
    return f"{title}: {results.study.plan.condition_label(*results.level)}"


def _key(meanings: Mapping[str, str]) -> Text:
    return joined(
        [Span(term, Tone.STRONG), f": {text}."] for term, text in meanings.items() if text
    )
