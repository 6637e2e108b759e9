import numpy as np
import pytest
from scipy import stats

from sumcurve.analysis.agreement import correlations
from sumcurve.analysis.agreement.correlations import of_summaries, of_systems

TOPICS, SYSTEMS = np.divmod(np.arange(12 * 5), 5)


def sample(seed):
    """Ratings with many ties, and a metric that follows them loosely."""
    rng = np.random.default_rng(seed)
    ratings = rng.integers(1, 4, len(TOPICS)) + SYSTEMS // 2
    return (ratings + rng.normal(0, 2, len(TOPICS))).round(1), ratings.astype(float)


def system_means(values, rows):
    return [values[rows][SYSTEMS[rows] == system].mean().round(10) for system in range(5)]


@pytest.mark.parametrize("seed", range(2))
def test_values_and_intervals_equal_scipys_on_topics_drawn_one_by_one(seed, monkeypatch):
    monkeypatch.setattr(correlations, "RESAMPLES", 40)
    monkeypatch.setattr(correlations, "_NUMBERS_A_BLOCK", 500)
    a, b = sample(seed)
    drawn = [
        np.repeat(np.arange(len(a)), counts[TOPICS].astype(int))
        for counts in correlations._draws(TOPICS)
    ]
    for found, points in (
        (of_summaries(a, b, TOPICS), lambda values, rows: values[rows]),
        (of_systems(a, b, TOPICS, SYSTEMS), system_means),
    ):
        for ours, theirs in ((found.spearman, stats.spearmanr), (found.pearson, stats.pearsonr)):
            whole, *resampled = (theirs(points(a, rows), points(b, rows))[0] for rows in drawn)
            assert ours == pytest.approx((whole, *np.quantile(resampled, [0.025, 0.975])))


def test_more_summaries_of_the_same_topics_do_not_narrow_the_interval():
    a, b = sample(0)
    tenfold = of_summaries(*(np.tile(each, 10) for each in (a, b, TOPICS)))
    assert tenfold.spearman == pytest.approx(of_summaries(a, b, TOPICS).spearman)


def test_there_is_no_correlation_with_a_constant_or_of_two_systems():
    a, b = sample(0)
    assert np.isnan(of_summaries(a, np.full(len(a), 0.1), TOPICS)[:2]).all()
    assert np.isnan(of_systems(a, b, TOPICS, SYSTEMS % 2)[:2]).all()


def test_a_few_topics_give_no_interval():
    value, low, high = of_summaries(*sample(0), TOPICS % 3).spearman
    assert value > 0
    assert np.isnan([low, high]).all()
