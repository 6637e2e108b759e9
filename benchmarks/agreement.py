"""How well the metrics that need no model agree with ratings and labels."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from scipy.stats import spearmanr

from benchmarks.bench import Bench, markdown
from sumcurve.backends.component import Workspace
from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.reading import read_corpus
from sumcurve.metrics.clean_source import clean_source
from sumcurve.metrics.facts import FOUND_FROM, matches
from sumcurve.metrics.metric import VALUE
from sumcurve.metrics.registry import scorer_kind
from sumcurve.metrics.scorer import Scorer, Subject
from sumcurve.noise.model import NoisyTopic, untouched
from sumcurve.summary import Summary
from sumcurve.topic import Topic
from summarizers.budget import Budget
from summarizers.spec import parse_spec
from summarizers.text.sentences import split_sentences
from summarizers.text.written import written_sentences

MENTIONS = Path(__file__).with_name("mentions")
_BUDGET = Budget(words=100)
_THRESHOLDS = np.arange(0.2, 0.8, 0.05)
_RATINGS = (
    ("summeval", "coverage", "relevance"),
    ("summeval", "words", "relevance"),
    ("summeval", "unsupported", "consistency"),
    ("summeval", "word-overlap", "consistency"),
    ("dialsummeval", "coverage", "relevance"),
    ("dialsummeval", "unsupported", "consistency"),
    ("realsumm", "coverage", "found"),
    ("faithbench", "unsupported", "consistency"),
)


def ratings(bench: Bench) -> str:
    """SummEval is for reporting. The metrics were designed on the other three."""
    rows = []
    for data, metric, rating in _RATINGS:
        scorer = _scorer(bench, metric)
        subjects, rated = zip(*_rated(bench.data / "rated" / data), strict=True)
        values = [_value(scorer, subject) for subject in subjects]
        agreement = spearmanr(values, [row[rating] for row in rated]).statistic
        rows.append([data, metric, rating, f"{agreement:.3f}"])
    return markdown(["Data", "Metric", "Rating", "Spearman"], rows)


def facts(bench: Bench) -> str:
    """On REALSumm. Its raters read whole summaries, so there is no budget."""
    subjects, rated = zip(*_rated(bench.data / "rated/realsumm"), strict=True)
    matched = [
        np.array(matches(each.facts, each.summary.sentences, clean_source(each.source, "en")))
        for each in subjects
    ]
    people = np.array([row["found"] for row in rated])
    topics = np.array([row["topic"] for row in rated])

    def shares(threshold: float) -> np.ndarray:
        return np.array([np.mean(each >= threshold) for each in matched])

    candidates = list(map(shares, _THRESHOLDS))
    held_out = np.zeros(len(people))
    for topic in set(topics):
        others = topics != topic
        best = max(candidates, key=lambda each: spearmanr(each[others], people[others]).statistic)
        held_out[~others] = best[~others]
    ticks = np.concatenate(matched) >= FOUND_FROM
    alike = np.mean(ticks == np.concatenate([row["has"] for row in rated]))
    rows = [
        [name, f"{spearmanr(values, people).statistic:.3f}"]
        for name, values in (
            (f"Threshold {FOUND_FROM}, as shipped", shares(FOUND_FROM)),
            ("Each article with the threshold that suits the other 29", held_out),
        )
    ]
    table = markdown([f"{len(people)} summaries", "Spearman"], rows)
    return f"{table}\n\n{alike:.1%} of {len(ticks):,} facts are ticked as people ticked them."


def mentions(bench: Bench) -> str:
    """Model-labelled sentences. To mend a held-out error, first write a new held-out set."""
    scorer, rows = _scorer(bench, "unsupported"), []

    def flagged(cases: Sequence[dict[str, str]], kind: str) -> float:
        topics = [Topic("", [split_sentences(case["source"])], []) for case in cases]
        subjects = map(_subject, topics, (case[kind] for case in cases))
        return fmean(_value(scorer, subject) > 0 for subject in subjects)

    for name in ("design", "held-out"):
        cases = _lines(MENTIONS / f"{name}.jsonl")
        false_alarms, misses = flagged(cases, "faithful"), 1 - flagged(cases, "altered")
        rows.append([name, len(cases), f"{false_alarms:.1%}", f"{misses:.1%}"])
    return markdown(["Set", "Sentences of each sort", "False alarms", "Misses"], rows)


def _rated(folder: Path) -> Iterator[tuple[Subject, dict[str, Any]]]:
    """Each summary with its ratings, topic by topic."""
    corpus = read_corpus(folder / "corpus.jsonl", ReadOptions(no_references=True))
    topics = {topic.id: topic for topic in corpus.topics}
    for row in sorted(_lines(folder / "summaries.jsonl"), key=lambda row: row["topic"]):
        yield _subject(topics[row["topic"]], row["summary"]), row


def _subject(topic: Topic, text: str) -> Subject:
    summary, clean = Summary(written_sentences(text)), NoisyTopic(untouched(topic))
    return Subject(summary, "en", [], topic.documents, clean, None, _BUDGET, facts=topic.facts)


def _scorer(bench: Bench, name: str) -> Scorer:
    return scorer_kind(name)(parse_spec(name), Workspace(bench.empty_home(), Path()))


def _value(scorer: Scorer, subject: Subject) -> float:
    return scorer.score(subject).numbers[scorer.spec.key][VALUE]


def _lines(path: Path) -> list[dict[str, Any]]:
    return list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))
