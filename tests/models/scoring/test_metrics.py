import numpy as np
import pytest

from tellwise.models.scoring.metrics import calibration_error, log_losses, mean_interval
from tellwise.models.training.train import split_at


def test_log_loss_is_in_nats():
    assert log_losses(np.array([[0.5, 0.25, 0.25]] * 2), np.array([0, 2])) == pytest.approx(
        [np.log(2), np.log(4)]
    )


def test_calibration_error_is_the_gap_between_confidence_and_hits():
    assert calibration_error(
        np.array([[0.9, 0.05, 0.05]] * 10), np.array([0] * 7 + [1] * 3)
    ) == pytest.approx(0.2)


def test_repeating_each_decision_within_its_hand_does_not_narrow_the_interval():
    values = np.random.default_rng(0).normal(size=10_000)
    low, high = mean_interval(np.repeat(values, 5), np.repeat(np.arange(10_000), 5))
    assert high - low == pytest.approx(2 * 1.96 / 100, rel=0.15)


@pytest.mark.parametrize("percent", [1, 7, 29, 57, 70, 90])
def test_first_and_last_shares_meet(percent):
    for n_hands in (10, 100, 1000, 32_547):
        assert (
            split_at(n_hands, percent / 100)
            == split_at(n_hands, 1 - (100 - percent) / 100)
            == n_hands * percent // 100
        )
