"""The first paper's experiment on real text, against figures that were worked out apart."""

import json
import re
from collections import Counter, defaultdict
from functools import cache
from statistics import fmean

import pytest
from nltk.stem import PorterStemmer

from sumcurve.analysis.frames import row_means
from sumcurve.corpora.builtin import aclsum_topics
from sumcurve.library.results.study import Study
from tests.support import run_now

TOLERANCE = 0.016
ACLSUM_WORDS = 75
stem = cache(PorterStemmer().stem)


def recalls(db, run):
    scores = Study.load(db, run).scores(db, "ROUGE-1", "recall")
    return {system: scores.loc[system] for system in scores.index.unique("system")}


def stems(words):
    tokens = re.findall("[a-z0-9]+", " ".join(words).lower())
    return Counter(stem(token) if len(token) > 3 else token for token in tokens)


def plain_recall(summary, reference):
    """ROUGE-1 by its definition, cut at the budget, without Perl's list of irregular forms."""
    written, wanted = stems(summary.split()[:ACLSUM_WORDS]), stems(reference.split()[:ACLSUM_WORDS])
    return (written & wanted).total() / wanted.total()


def test_on_aclsum_the_baselines_fall_and_cpsum_and_optimal_do_not_move(db, sumcurve):
    baselines = ["lead", "centroid", "random"]
    run, _ = run_now("aclsum", baselines, ["oversample=10"], topics=100, metrics=["none"])
    means = {system: list(row_means(scores)) for system, scores in recalls(db, run).items()}
    references = {topic.id: topic.references for topic in aclsum_topics()}
    found = defaultdict(list)
    for line in map(json.loads, sumcurve("export", 1, "--format", "summaries").out.splitlines()):
        (reference,) = references[line["topic"]]
        found[line["system"], line["noise"]].append(plain_recall(line["summary"], reference))
        assert " , " not in line["summary"], "a lone comma would use up the budget"
    for system in baselines:
        clean, noisy = (fmean(found[system, noise]) for noise in ("none", "oversample"))
        assert means[system] == pytest.approx([clean, noisy], abs=TOLERANCE)
        assert noisy < clean - TOLERANCE
    run, _ = run_now("aclsum", ["cpsum", "optimal"], ["oversample=10"], topics=20, metrics=["none"])
    assert all(scores.iloc[0].equals(scores.iloc[1]) for scores in recalls(db, run).values())


def test_on_duc_2004_the_baselines_fall(sumcurve, shared, db):
    duc = shared / "duc2004"
    sumcurve("corpus", "add", "duc", duc / "docs", "--references", duc / "models")
    trial = {
        "random": (0.299, 0.309, 0.288, 0.265, 0.253),
        "lead": (0.343, 0.314, 0.279, 0.251, 0.253),
        "centroid": (0.378, 0.345, 0.337, 0.275, 0.259),
    }
    found = recalls(db, run_now("duc", list(trial), ["oversample"], words=100, metrics=["none"])[0])
    for system, expected in trial.items():
        assert list(row_means(found[system])) == pytest.approx(expected, abs=TOLERANCE)
