"""The tables of the Diagnostics page, each with its key. Their frames have a row a system."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from sumcurve.analysis import figures
from sumcurve.library.results.study import Study
from sumcurve.metrics.diagnostics.changes import CHANGED, PARTS
from sumcurve.reports import markup
from sumcurve.reports.markup import Html, join, tag


class Column(NamedTuple):
    title: str
    meaning: str = ""
    write: Callable[[float], object] = figures.part


def _flag(share: float) -> Html:
    return tag("b" if share > 0 else "span", figures.part(share))


def _number(form: str) -> Callable[[float], str]:
    return lambda value: figures.MISSING if math.isnan(value) else form.format(value)


CAUSES = {
    CHANGED: Column(
        "Changed", "the share of a summary's words that its clean summary lacks", _flag
    ),
    "shuffled": Column("Shuffled to the front", "from sentences that now open a document"),
    "repeated": Column("Repeated", "from a sentence that the summary has already, or its copy"),
    "injected": Column("Injected", "from foreign text that the noise added"),
    "other": Column("Other", "from other parts of the topic's own text, or worded anew"),
}
_HITS = {
    "dropped": Column("Dropped", "sentences a topic", _number("{:,.1f}")),
    "added": Column("Added by the noise", write=_number("{:,.1f}")),
    "precision": Column("Precision", "the share of the dropped sentences that were noise"),
    "recall": Column(
        "Recall",
        "the share of the noise that was dropped (of a sentence and its copies, any one may stay)",
    ),
    "harm": Column("Own text lost", "the share of the topic's own sentences that was dropped"),
}
_TRAITS = {
    "words": Column("Words", write=_number("{:,.0f}")),
    "seen": Column("Input seen", "the share that fitted into the model, of what any filter left"),
    "tokens": Column("Tokens", "read and written for one summary", _number("{:,.0f}")),
    "milliseconds": Column(
        "Median time",
        "it includes the shared text analysis, for the first system that needs it",
        _number("{:,.1f} ms"),
    ),
    "is_short": Column("Short", "under 90% of the word budget, or too few sentences", _flag),
    "has_repeat": Column("Repeats", "the very same sentence twice", _flag),
    "is_lead": Column("Same as Lead", "just the documents' opening sentences", _flag),
}
TRAITS_READ = ("scored", "seconds", *(name for name in _TRAITS if name != "milliseconds"))


def causes_table(study: Study, causes: pd.DataFrame) -> Html:
    """The system that changed most comes first. A cause that nobody has is left out."""
    parts = [name for name in PARTS if causes[name].max() > 0]
    names = [CHANGED] if parts == ["other"] else [CHANGED, *parts]
    ranked = causes.sort_values(CHANGED, ascending=False, kind="stable")
    return _table(study, ranked, {name: CAUSES[name] for name in names})


def hits_table(study: Study, hits: pd.DataFrame) -> Html:
    return _table(study, hits, _HITS)


def systems_table(study: Study, summary: pd.DataFrame, planned: int) -> Html:
    summary = summary.assign(milliseconds=summary["seconds"] * 1000)
    made = Column("Summaries", write=lambda count: f"{count:,.0f} of {planned:,}")
    known = {name: column for name, column in _TRAITS.items() if summary[name].notna().any()}
    return _table(study, summary, {"scored": made} | known)


def split_table(
    study: Study, splits: Mapping[str, pd.DataFrame], parts: Sequence[str], places: int
) -> Html:
    """`splits` has two columns, the `parts` of a change, for each level's label."""
    titles = [tag("span", level, tag("small", part)) for level in splits for part in parts]
    joined = pd.concat(splits.values(), axis=1).dropna(how="all")
    rows = [
        [_name(study, system), *(figures.signed(change, places) for change in changes)]
        for system, *changes in joined.itertuples()
    ]
    return markup.table(["System", *titles], rows)


def key(meanings: Mapping[str, str]) -> Html:
    explained = (tag("b", term) + f": {meaning}." for term, meaning in meanings.items() if meaning)
    return markup.caption(join(explained, " "))


def _table(study: Study, frame: pd.DataFrame, columns: Mapping[str, Column]) -> Html:
    rows = [
        [_name(study, system), *(column.write(row[name]) for name, column in columns.items())]
        for system, row in frame.to_dict("index").items()
    ]
    meanings = {column.title: column.meaning for column in columns.values()}
    return markup.table(["System", *meanings], rows) + key(meanings)


def _name(study: Study, system: str) -> Html:
    return markup.system_name(system, study.labels[system])
