import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from sumcurve.analysis import gaps
from sumcurve.analysis.statistics import (
    ALPHA,
    estimate,
    fewest_topics,
    holm,
    paired_p_values,
    topics_to_show,
)

TRIALS = 2000


def rouge_like(chance, *shape):
    """Skewed and bounded, with the mean 2/22."""
    return chance.beta(2, 20, shape).round(5)


def scipy_p(differences, resamples):
    test = stats.permutation_test(
        (differences,), np.mean, permutation_type="samples", n_resamples=resamples, rng=0
    )
    return test.pvalue


@given(st.lists(st.integers(-5, 5), min_size=2, max_size=9))
def test_few_topics_give_scipys_exact_p(steps):
    differences = np.array(steps) / 8
    assert paired_p_values(differences[None])[0] == pytest.approx(scipy_p(differences, np.inf))


@pytest.mark.parametrize("topics", [20, 50, 400])
def test_many_topics_give_scipys_sampled_p(topics):
    differences = np.random.default_rng(topics).normal(0.2 / topics**0.5, 0.15, topics)
    expected = scipy_p(differences, 20_000)
    assert paired_p_values(differences[None])[0] == pytest.approx(expected, abs=0.015)


@pytest.mark.parametrize("topics", [8, 20, 50, 250])
def test_no_true_difference_is_called_at_no_more_than_the_stated_rate(topics):
    a, b = rouge_like(np.random.default_rng(topics), 2, TRIALS, topics)
    rate = (paired_p_values(a - b) < ALPHA).mean()
    print(f"{topics} topics: {rate:.1%} false alarms")
    assert 0.03 < rate < 0.065


def exact_p(steps):
    """For whole numbers, by counting the arrangements that give each sum."""
    shares = np.ones(1)
    for size in np.abs(steps[steps != 0]):
        shares = np.convolve(shares, [0.5, *[0] * (size - 1), 0.5])
    sums = 2 * np.arange(len(shares)) - np.abs(steps).sum()
    return shares[np.abs(sums) >= abs(steps.sum())].sum()


@pytest.mark.parametrize("spread", [1, 40])
@pytest.mark.parametrize("topics", [16, 50, 200])
def test_a_p_as_small_as_many_systems_need_is_close_to_the_exact_one(topics, spread):
    chance = np.random.default_rng(topics)
    steps = (spread * chance.normal(4.5 / topics**0.5, 1, (60, topics))).round().astype(int)
    exact = np.array([exact_p(row) for row in steps])
    small = (exact > 1e-7) & (exact < 1e-3)
    errors = np.abs(paired_p_values(steps / 1000)[small] / exact[small] - 1)
    print(f"{topics} topics: a small p is off by {errors.mean():.1%}, at most {errors.max():.1%}")
    assert len(errors) > 10 and errors.max() < 0.2


@pytest.mark.parametrize("tests", [1, 3, 15, 153, 703, 5000])
def test_the_fewest_topics_are_those_on_which_winning_all_just_passes(tests):
    wins = np.random.default_rng(tests).uniform(0.01, 0.1, (1, fewest_topics(tests)))
    assert tests * paired_p_values(wins)[0] < ALPHA <= tests * paired_p_values(wins[:, 1:])[0]


def test_the_topics_said_to_show_a_gap_mostly_show_it():
    chance = np.random.default_rng(0)
    topics = topics_to_show(chance.normal(0.02, 0.05, 5000), tests=15)
    shown = 15 * paired_p_values(chance.normal(0.02, 0.05, (400, topics))) < ALPHA
    assert 0.7 < shown.mean() < 0.95


def test_holm_keeps_a_whole_family_to_the_stated_rate():
    chance, (first, second) = np.random.default_rng(0), np.triu_indices(5, 1)
    tables = rouge_like(chance, 600, 5, 50)
    rate = np.mean([holm(paired_p_values(t[first] - t[second])).min() < ALPHA for t in tables])
    print(f"all pairs of 5 systems: {rate:.1%} false alarms")
    assert rate < 0.065


@pytest.mark.parametrize("topics", [10, 50, 250, 2500])
def test_intervals_cover_at_about_their_rate(topics):
    a, b = rouge_like(np.random.default_rng(topics), 2, TRIALS, topics)
    cases = {"mean": (estimate(a), 2 / 22), "difference": (estimate(a - b), 0)}
    for name, (found, truth) in (cases | {"retention": (estimate(a, b), 1)}).items():
        covered = ((found.low <= truth) & (truth <= found.high)).mean()
        print(f"{topics} topics: {covered:.1%} of intervals cover the {name}")
        assert 0.92 < covered < 0.97


def test_holm_on_a_worked_example():
    assert holm(np.array([0.01, 0.04, 0.03, 0.005])) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_the_same_scores_give_the_same_interval_alone_and_in_company():
    scores = rouge_like(np.random.default_rng(0), 3, 30)
    scores[1, 4] = np.nan
    together = np.array(estimate(scores))
    assert np.array_equal(together, np.array(estimate(scores.copy())))
    alone = estimate(np.delete(scores[1], 4)[None])
    assert together[:, 1] == pytest.approx(np.ravel(alone))


def test_scores_compared_with_themselves_are_all_ties():
    scores = np.array([0.3, 0.4, 0.5])
    (gap,) = gaps.tested_gaps(scores, scores + 0.1 - 0.1)
    assert (gap.p, gap.wins, gap.ties, gap.losses, gap.verdict) == (1, 0, 3, 0, "the same")
    assert gap.difference == pytest.approx(0)


def test_one_topic_has_a_mean_but_no_interval_and_no_verdict():
    (gap,) = gaps.tested_gaps(np.array([0.2, np.nan]), np.zeros(2))
    assert (
        gap.difference == 0.2 and np.isnan(gap.low) and (gap.p, gap.verdict) == (1, "cannot tell")
    )


@pytest.mark.parametrize("systems", [3, 8, 18])
def test_one_of_many_equal_systems_seldom_beats_all_the_others(systems):
    """The pairs are not corrected for each other, but "best" takes a win in every one."""
    tables = rouge_like(np.random.default_rng(systems), 300, systems, 12)
    best = tables[np.arange(len(tables)), tables.mean(axis=2).argmax(axis=1)]
    p_values = paired_p_values((best[:, None] - tables).reshape(-1, 12)).reshape(-1, systems)
    rate = ((p_values < ALPHA).sum(axis=1) == systems - 1).mean()
    print(f"{systems} equal systems: one is called best in {rate:.1%}")
    assert rate < ALPHA
