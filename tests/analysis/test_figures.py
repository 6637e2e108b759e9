import numpy as np
import pytest

from sumcurve.analysis import figures
from sumcurve.metrics.metric import Metric


@pytest.mark.parametrize(
    ("value", "places", "plain", "signed"),
    [
        (0.2955, 3, ".296", "+.296"),
        (-0.12, 3, "−.120", "−.120"),
        (-0.0001, 3, ".000", ".000"),
        (3.456, 2, "3.46", "+3.46"),
        (-1250.2, 0, "−1,250", "−1,250"),
        (0.2, 0, "0", "0"),
    ],
)
def test_a_number_keeps_its_sign(value, places, plain, signed):
    assert (figures.score(value, places), figures.signed(value, places)) == (plain, signed)


@pytest.mark.parametrize(
    ("highest", "typical", "places"),
    [(1, 0.001, 3), (5, 3, 2), (100, 40, 1), (None, 0.05, 3), (None, -1250, 0), (None, 3e-5, 7)],
)
def test_decimals_follow_the_size_of_a_metric(highest, typical, places):
    metric = Metric("m", "", lowest=None, highest=highest)
    assert figures.places_for(metric, np.array([typical, np.nan])) == places


def test_a_p_that_passed_is_not_rounded_up_to_the_threshold():
    assert [figures.p_value(p) for p in (0.0498, 0.0502)] == ["< .05", ".050"]
