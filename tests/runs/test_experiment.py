"""The first paper's experiment on real text, against the figures of an independent trial."""

import pytest

from sumcurve.analysis.frames import row_means
from sumcurve.library.results.study import Study
from tests.support import run_now

TOLERANCE = 0.016


def recalls(db, run):
    scores = Study.load(db, run).scores(db, "ROUGE-1", "recall")
    return {system: scores.loc[system] for system in scores.index.unique("system")}


def test_on_aclsum_the_baselines_fall_and_cpsum_and_optimal_do_not_move(db, monkeypatch):
    # The trial took the tokenized text as it is, so that lone commas used up the budget.
    monkeypatch.setattr("sumcurve.noise.registry.detokenized", lambda topic: topic)
    trial = {"lead": (0.418, 0.274), "centroid": (0.348, 0.236), "random": (0.320, 0.283)}
    found = recalls(db, run_now("aclsum", [*trial, "cpsum", "optimal"], ["oversample=10"])[0])
    for system, expected in trial.items():
        assert list(row_means(found[system])) == pytest.approx(expected, abs=TOLERANCE)
    for system in ("cpsum", "optimal"):
        assert found[system].iloc[0].equals(found[system].iloc[1])


def test_on_duc_2004_the_baselines_fall(sumcurve, shared, db):
    duc = shared / "duc2004"
    sumcurve("corpus", "add", "duc", duc / "docs", "--references", duc / "models")
    trial = {
        "random": (0.299, 0.309, 0.288, 0.265, 0.253),
        "lead": (0.343, 0.314, 0.279, 0.251, 0.253),
        "centroid": (0.378, 0.345, 0.337, 0.275, 0.259),
    }
    found = recalls(db, run_now("duc", list(trial), ["oversample"])[0])
    for system, expected in trial.items():
        assert list(row_means(found[system])) == pytest.approx(expected, abs=TOLERANCE)
