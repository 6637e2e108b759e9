"""Scorers and their subjects, without a run."""

from pathlib import Path

from sumcurve.backends.component import Workspace
from sumcurve.home import Home
from sumcurve.metrics.detail import Detail
from sumcurve.metrics.scorer import Subject
from sumcurve.noise.model import NoisyTopic, untouched
from sumcurve.summary import Summary
from sumcurve.topic import Topic
from summarizers.budget import Budget
from summarizers.spec import parse_spec


def scorer(kind, spec, folder=Path(), **workspace):
    return kind(parse_spec(spec), Workspace(Home.current(), folder, **workspace))


def subject(summary, source=("Nothing happened.",), language="en", **parts):
    """A summary or a source may be one sentence, or a list of them."""
    documents = [[source] if isinstance(source, str) else list(source)]
    if not isinstance(summary, Summary):
        summary = Summary([summary] if isinstance(summary, str) else list(summary))
    defaults = {
        "references": [],
        "input": NoisyTopic(untouched(Topic("t", documents, []))),
        "clean_summary": None,
        "budget": Budget(words=100),
    }
    return Subject(summary=summary, language=language, source=documents, **defaults | parts)


def value(values):
    """Of a scorer with one metric and one field; None where it does not apply."""
    return next((fields["value"] for fields in values.numbers.values()), None)


def marked(values, scored):
    sentences = scored.summary.sentences
    return [sentences[m.sentence][m.start : m.end] for m in Detail.read(values.detail).marks]
