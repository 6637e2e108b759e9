import numpy as np
import pandas as pd
import pytest

from sumcurve.analysis.curves import curve_points, topic_losses
from sumcurve.analysis.lengths import length_spread
from sumcurve.analysis.sweeps import find_sweeps
from sumcurve.analysis.table import results_table
from sumcurve.analysis.verdict import verdict
from sumcurve.library.results.study import Study
from sumcurve.metrics.metric import Metric
from tests.analysis.made_up import METRIC, made_up
from tests.support import run_now


@pytest.fixture
def study(towns, db):
    return Study.load(
        db, run_now(systems=["optimal", "lead", "lexrank"], noises=["oversample=2,5"])[0]
    )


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


def test_lengths_matter_sooner_for_a_field_that_favours_the_longer(study):
    def spread(field, words, noise="oversample"):
        frame = made_up(study, {"lead": (50, 50, words), "lexrank": (50,) * 3})
        table = results_table(study, frame, noise, study.plan.metrics["ROUGE-1"], field)
        found = length_spread(study, table, frame)
        return found and (found.level, found.shortest, found.longest)

    expected = ("oversample", 5), "lexrank", "lead"
    assert spread("recall", 56) == spread("precision", 80) == expected
    assert spread("recall", 54) is spread("precision", 56) is spread("f1", 80) is None
    assert spread("recall", 80, noise="none") is None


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
    alone = alone.replace("; Lead + dedupe has too few topics to be ranked", "")
    assert joined == alone.replace("leads with", "is highest with")


def test_a_system_with_a_few_easy_topics_does_not_lead(study):
    scores = made_up(study, {"lead": (0.6,) * 3, "lexrank": (0.35,) * 3})
    scores.iloc[3:6, 2:] = np.nan
    table = results_table(study, scores, "oversample", METRIC)
    assert str(verdict(study, table)[0]) == (
        "On the original, LexRank scores .350: Lead has too few topics to be ranked."
    )
    assert table.original.mark("lead") == ""


def test_systems_are_ranked_on_the_topics_that_they_share(study):
    scores = made_up(study, {"lead": (0.35,) * 3, "lexrank": (0.36,) * 3}, scatter=0.001)
    # Lead has no summary of the hardest topic, which lifts its own mean above LexRank's.
    scores.iloc[3:6, 0], scores.iloc[6:, 0] = np.nan, -0.4
    table = results_table(study, scores, "oversample", METRIC)
    own = dict(zip(table.systems, table.original.estimates.value, strict=True))
    assert own["lead"] > own["lexrank"] and table.original.mark("lexrank") == "leads"
    assert "LexRank leads with .360, ahead of Lead: +.010" in str(verdict(study, table)[0])


def test_too_few_topics_are_named_with_how_many_would_do(study):
    scores = made_up(study, {"lead": (0.4,) * 3, "lexrank": (0.39,) * 3}, topics=5)
    said = str(verdict(study, results_table(study, scores, "oversample", METRIC))[2])
    assert said.startswith(
        "With 5 topics, no difference among 2 systems can pass the test: that takes at least 6 "
        "topics, and roughly "
    )


def test_lower_may_be_better_and_below_zero(study):
    metric = Metric("cost", "", higher_is_better=False, lowest=None, highest=None)
    scores = made_up(study, {"lead": (-0.4, -0.38, 0.2), "lexrank": (-0.35,) * 3})
    table = results_table(study, scores, "oversample", metric)
    first, second, third = map(str, verdict(study, table))
    assert "Lead leads with −.400, ahead of LexRank: −.050" in first
    assert "LexRank leads with −.350" in second and "LexRank overtakes Lead between 2×" in third
    assert table.systems[0] == "lexrank" and table.retained is None


def test_systems_that_began_level_had_no_order_to_keep(study):
    scores = made_up(study, {"lead": (1, 0.5, 0.4), "lexrank": (1, 0.9, 0.8)}, scatter=0)
    said = list(map(str, verdict(study, results_table(study, scores, "oversample", METRIC))))
    assert len(said) == 2 and "score the same on every topic, 1.000" in said[0]
