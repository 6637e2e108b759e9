import numpy as np
import pandas as pd
import pytest

from sumcurve.analysis.curves import curve_points, topic_losses
from sumcurve.analysis.diagnostics import length_spread
from sumcurve.analysis.sweeps import find_sweeps
from sumcurve.analysis.table import results_table
from sumcurve.analysis.verdict import verdict
from sumcurve.library.study import Study
from sumcurve.metrics.metric import Metric
from tests.support import run_now

TOPICS = 40
METRIC = Metric("made up", "")


@pytest.fixture
def study(towns, db):
    return Study.load(
        db, run_now(systems=["optimal", "lead", "lexrank"], noises=["oversample=2,5"])[0]
    )


def made_up(study, means):
    """Scores with exactly these means at the original, 2× and 5×."""
    chance, rows = np.random.default_rng(0), {}
    for system, values in {"optimal": (0.9, 0.9, 0.9), **means}.items():
        for level, mean in zip(study.levels, values, strict=True):
            scatter = chance.normal(0, 0.02, TOPICS)
            rows[system, *level] = mean + scatter - scatter.mean()
    return pd.DataFrame(rows).T.rename_axis(["system", "noise", "level"])


def sentences(study, means):
    return list(
        map(str, verdict(study, results_table(study, made_up(study, means), "oversample", METRIC)))
    )


def test_the_verdict_names_both_leaders_and_the_crossing(study):
    first, second, third = sentences(study, {"lead": (0.4, 0.38, 0.2), "lexrank": (0.35,) * 3})
    assert first.startswith("On the original, Lead leads with .400, ahead of LexRank: +.050 (+.0")
    assert second.startswith(
        "Under oversampling at 5×, LexRank leads with .350, ahead of Lead: +.150"
    )
    assert third.startswith("LexRank overtakes Lead between 2× and 5×: the gap moves by +.180 (")


def test_a_difference_within_the_noise_cannot_be_told(study):
    first, _, third = sentences(study, {"lead": (0.352, 0.3, 0.2), "lexrank": (0.35,) * 3})
    assert "Lead is highest with .352, but we cannot tell it from LexRank: +.002 (−" in first
    assert "between the original and 2×, but we cannot tell them apart on the original" in third


def test_curves_that_keep_their_order(study):
    third = sentences(study, {"lead": (0.3, 0.25, 0.2), "lexrank": (0.35,) * 3})[2]
    assert third == "The systems end in the order in which they began."


def test_the_table_has_marks_a_mean_and_retention(study):
    scores = made_up(study, {"lead": (0.4, 0.351, 0.2), "lexrank": (0.35,) * 3})
    table = results_table(study, scores, "oversample", METRIC)
    assert table.systems == ["optimal", "lexrank", "lead"]
    assert [column.title for column in table.columns] == ["Original", "2×", "5×", "Mean"]
    assert [column.mark("lexrank") for column in table.columns] == ["", "level", "leads", "leads"]
    assert {column.mark("optimal") for column in table.columns} == {""}
    assert table.columns[-1].estimates.value[2] == pytest.approx(0.2755)
    assert table.retained.value == pytest.approx([1, 1, 0.5])
    assert curve_points(scores, retained=True)["value"][5] == pytest.approx(0.5)


def test_topics_are_listed_worst_loss_first(study):
    scores = made_up(study, {"lead": (0.4, 0.3, 0.2)})
    scores.iloc[-1, 7] = 0
    assert topic_losses(scores, "lead", "oversample", 5.0)["topic"][0] == 7


def test_seeds_are_averaged_within_a_topic_first(towns, db, sumcurve):
    run, _ = run_now(systems=["random"], seeds=3)
    rows = [r for r in sumcurve("export", run.id).rows if r["metric"] == "ROUGE-1"]
    own = [float(r["recall"]) for r in rows if (r["topic"], r["noise"]) == ("comet", "oversample")]
    scores = Study.load(db, run).scores(db, "ROUGE-1", "recall")
    assert len(own) == 3 and len(set(own)) > 1
    assert scores.loc[("random", "oversample", 2.0), "comet"] == pytest.approx(np.mean(own))
    assert set(curve_points(scores)["topics"]) == {3}


def test_lengths_that_differ_by_over_a_tenth_are_found(study):
    assert length_spread(study, made_up(study, {"lead": (0.95,) * 3})) is None
    shortest, _, longest, _ = length_spread(study, made_up(study, {"lead": (0.9, 0.9, 1.0)}))
    assert (shortest, longest) == ("optimal", "lead")


def test_a_sweep_has_its_parameter_and_level_lines(towns, db):
    run, _ = run_now(systems=["lexrank", "centrality", "lead", "kp-centrality:phrases=5,10"])
    (sweep,) = find_sweeps(Study.load(db, run))
    assert sweep.parameter == "phrases" and sweep.baselines == ["lexrank", "centrality"]
    specs = {"kp-centrality:phrases=5": 5, "kp-centrality:phrases=10": 10}
    assert sweep.lines == {"KP-Centrality": specs}


def test_a_twin_with_the_same_scores_changes_no_test_and_is_no_rival(towns, db):
    systems = ["optimal", "lead", "lexrank", "lead:dedupe=true"]
    study = Study.load(db, run_now(systems=systems, noises=["oversample=2,5"])[0])
    scores = made_up(study, {"lead": (0.365,) * 3, "lexrank": (0.35,) * 3})
    twin = scores.loc[["lead"]].rename({"lead": "lead:dedupe=true"})
    alone, joined = (
        str(verdict(study, results_table(study, frame, "oversample", METRIC))[0])
        for frame in (scores, pd.concat([scores, twin]))
    )
    assert "Lead leads with .365, ahead of LexRank" in alone
    assert joined == alone.replace("leads with", "is highest with")


def test_a_system_with_a_few_easy_topics_does_not_lead(study):
    scores = made_up(study, {"lead": (0.6,) * 3, "lexrank": (0.35,) * 3})
    scores.iloc[3:6, 2:] = np.nan
    table = results_table(study, scores, "oversample", METRIC)
    assert str(verdict(study, table)[0]) == (
        "On the original, LexRank scores .350: Lead has too few topics to be ranked."
    )
    assert table.original.mark("lead") == ""
