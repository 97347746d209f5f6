import numpy as np
from pytest import approx

from calibration import Item
from calibration.persons import expected_score, information, total_information

ITEMS = [Item((0.5,), 2.0), Item((0.5,), 2.0, 0.2), Item((0.5, 0.5), 1.5)]


def test_information_at_the_difficulty_has_its_closed_form():
    expected = [2**2 / 4, 2**2 / 4 * 0.8 / 1.2, 1.5**2 * 2 / 3]
    assert information(ITEMS, 0.5)[:, 0] == approx(expected)
    assert total_information(ITEMS, [0.5]) == approx([sum(expected)])


def test_information_vanishes_at_infinity():
    assert information(ITEMS, [-np.inf, np.inf]) == approx(np.zeros((3, 2)))


def test_the_expected_score_runs_from_guessing_to_full_marks():
    assert expected_score(ITEMS, [-np.inf, 0.5, np.inf]) == approx([0.2, 2.1, 4])


def test_many_persons_each_get_their_own_expected_score():
    theta = np.linspace(-3, 3, 100_001)
    assert expected_score(ITEMS, theta)[::50_000] == approx(expected_score(ITEMS, [-3, 0, 3]))
