"""What other metrics, twins and variants add to the verdict."""

import pytest

from sumcurve.analysis.placement import measured_rates, placements
from sumcurve.analysis.table import results_table
from sumcurve.analysis.verdict.disagreement import disagreements
from sumcurve.analysis.verdict.recovery import recoveries
from sumcurve.analysis.verdict.simulation import predictions
from sumcurve.library.results.study import Study
from sumcurve.metrics.metric import Metric
from tests.analysis.made_up import METRIC, made_up
from tests.support import TOWNS, run_now

INVENTED = Metric("invented", "", higher_is_better=False, counts="invented names")
TWINS = ["lead", "lexrank", "lead:denoise=true", "lexrank:denoise=true"]


@pytest.fixture
def study(towns, db):
    return Study.load(db, run_now(systems=["lead", "lexrank"])[0])


def dissent(study, shown, other, metric=INVENTED, shown_metric=METRIC):
    first = results_table(study, made_up(study, shown), "oversample", shown_metric)
    second = results_table(study, made_up(study, other, seed=1), "oversample", metric)
    return list(map(str, disagreements(study, first, [second])))


def test_a_leader_that_invents_more_is_named(study):
    ahead = {"lead": (0.4, 0.4), "lexrank": (0.3, 0.3)}
    assert dissent(study, ahead, {"lead": (0.3, 0.3), "lexrank": (0.1, 0.1)}) == [
        "Under oversampling at 2×, Lead is ahead of LexRank on made up, but has 3.0 times the "
        "share of invented names: invented .300 against .100 (Holm p < .001)."
    ]
    (said,) = dissent(study, ahead, {"lead": (0.1, 0.2), "lexrank": (0.2, 0.2)}, Metric("b", ""))
    assert said.startswith(
        "On the original, Lead is ahead of LexRank on made up, but is behind on b"
    )


def test_a_difference_that_only_the_other_metric_sees_is_named(study):
    level = {"lead": (0.4, 0.4), "lexrank": (0.399, 0.399)}
    (said,) = dissent(study, level, {"lead": (0, 0), "lexrank": (0.1, 0.1)})
    assert "made up cannot tell LexRank from Lead, but LexRank has a larger share of" in said
    kin = Metric("one", "", "same flags"), Metric("two", "", "same flags")
    assert dissent(study, level, {"lead": (0.1, 0.1), "lexrank": (0.2, 0.2)}, *kin) == []


@pytest.mark.parametrize("invented", [0.05, 0.103])
def test_metrics_that_agree_or_differ_by_chance_get_no_word(study, invented):
    ahead = {"lead": (0.4, 0.4), "lexrank": (0.3, 0.3)}
    assert dissent(study, ahead, {"lead": (invented,) * 2, "lexrank": (0.1, 0.1)}) == []


def recovery(db, means, metric=METRIC):
    study = Study.load(db, run_now(systems=TWINS)[0])
    scores = made_up(study, dict(zip(TWINS, means, strict=True)))
    (finding,) = recoveries(study, results_table(study, scores, "oversample", metric))
    return str(finding)


def test_the_share_won_back_is_of_the_systems_that_lose(towns, db):
    said = recovery(db, [(0.4, 0.2), (0.35, 0.35), (0.39, 0.35), (0.35, 0.35)])
    assert said.startswith("Under oversampling at 2×, denoising wins back 75% of what Lead loses")
    assert said.endswith("it moves the score on the original by −.010.")
    said = recovery(db, [(0.4, 0.2), (0.4, 0.3), (0.4, 0.38), (0.4, 0.33)])
    assert "wins back 70% of what 2 systems lose" in said
    assert "from 30% for LexRank to 90% for Lead" in said


@pytest.mark.parametrize(
    ("twin", "expected"),
    [(0.201, "we cannot tell that denoising wins back any"), (0.1, "denoising adds 50% to what")],
)
def test_a_twin_that_does_not_help_is_not_praised(towns, db, twin, expected):
    assert expected in recovery(db, [(0.4, 0.2), (0.35, 0.35), (0.4, twin), (0.35, 0.35)])


def test_a_loss_is_a_rise_where_lower_is_better(towns, db):
    means = [(0.1, 0.5), (0.1, 0.1), (0.1, 0.2), (0.1, 0.1)]
    assert "wins back 75% of what Lead loses" in recovery(db, means, INVENTED)
    assert "no sure loss for denoising to win back" in recovery(db, means)


@pytest.fixture
def heard(towns, db, sumcurve, tmp_path):
    """A run with a variant that has a few wrong words, and the rates that were measured."""
    (tmp_path / "heard.jsonl").write_text(TOWNS.read_text().replace(" the ", " thee "))
    sumcurve("corpus", "add", "heard", tmp_path / "heard.jsonl")
    run, _ = run_now(noises=["word-errors=0.02,0.4"], variants=["asr=heard"])
    study = Study.load(db, run)
    return study, measured_rates(study.achieved(db))


def test_a_variant_is_placed_by_its_measured_rate(heard):
    study, rates = heard
    (found,) = placements(study, rates)
    low, high = rates["word-errors", 0.02], rates["word-errors", 0.4]
    assert (found.below, found.above) == (("word-errors", 0.02), ("word-errors", 0.4))
    assert low < found.rate == rates["asr", 1] == pytest.approx(low + found.onward * (high - low))


@pytest.mark.parametrize(
    ("rate", "real", "expected"),
    [
        (
            0.2,
            0.2,
            "they cost more than the simulation (word errors) predicts: −.200 against −.100",
        ),
        (0.2, 0.38, "they cost less than the simulation"),
        (0.2, 0.3, "we cannot tell their effect from that of the simulation"),
        (0.57, 0.3, "no simulated curve of this run reaches: add the noise word-errors=0.6"),
    ],
)
def test_real_noise_is_set_against_the_line_between_two_levels(heard, rate, real, expected):
    study, _ = heard
    rates = {("word-errors", 0.02): 0.1, ("word-errors", 0.4): 0.5, ("asr", 1.0): rate}
    scores = made_up(study, dict.fromkeys(study.labels, (0.4, 0.35, 0.15, real)))
    for noise in ("asr", "word-errors"):
        (said,) = predictions(study, results_table(study, scores, noise, METRIC), scores, rates)
        assert str(said).startswith(f"asr has {rate:.1%} word errors") and expected in str(said)
