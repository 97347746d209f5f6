import numpy as np
import pytest
from pytest import approx

from calibration import CalibrationError, Responses
from calibration.mantel_haenszel import mantel_haenszel
from tests.calibration.reference.simulate import draw, leave_out_a_block, pool


def compare(scores, groups):
    return mantel_haenszel(Responses.from_wide(scores), groups, reference=0, focal=1)


def biased(bias, persons=8000, seed=0):
    """Thirty items, the last two with partial credit. The focal group is less able, too."""
    rng = np.random.default_rng(seed)
    group, shift = rng.integers(2, size=persons), np.zeros(30)
    shift[list(bias)] = list(bias.values())
    theta = rng.normal(-0.5 * group)[:, None] - np.outer(group, shift)
    return draw(pool(rng, 30, partial_credit=2), theta, rng), group


def test_the_classes_follow_the_size_of_the_bias():
    items = compare(*biased({0: 1.0, 1: -0.53, 2: -0.2})).items
    assert [items[at].ets_class for at in range(4)] == ["C", "B", "A", "A"]
    assert items[0].delta == approx(-2.35, abs=3 * items[0].delta_se)


def test_a_partial_credit_item_is_classed_by_its_standardised_mean_difference():
    item = compare(*biased({29: 0.8})).items[29]
    assert (item.ets_class, item.delta) == ("C", None)
    assert item.effect_size < -0.25


def test_mantels_statistic_in_one_stratum_is_the_squared_correlation_times_n_minus_1():
    rng = np.random.default_rng(0)
    score, group = rng.integers(3, size=60), rng.integers(2, size=60)
    item = compare(np.column_stack([score, 2 - score]), group).items[0]
    assert item.chi_square == approx(59 * np.corrcoef(score, group)[0, 1] ** 2)


def test_booklets_that_go_mostly_to_one_group_raise_no_false_alarm():
    results = []
    for seed in range(10):
        scores, group = biased({}, 1500, seed)
        scores = leave_out_a_block(scores, 3)
        scores[np.random.default_rng(seed).random(1500) < 0.2 + 0.6 * group, :8] = np.nan
        results += compare(scores, group).items.values()
    # 5% of 300 tests, plus two standard errors.
    assert np.mean([item.p < 0.05 for item in results]) < 0.075


def test_swapping_the_groups_turns_the_sign():
    scores, group = biased({0: 1.0}, 500)
    assert compare(scores, group).items[0].delta == approx(
        -compare(scores, 1 - group).items[0].delta
    )


def test_a_third_group_changes_nothing():
    scores, group = biased({0: 1.0}, 500)
    group[400:] = 2
    assert compare(scores, group) == compare(scores[:400], group[:400])


def test_an_item_that_all_solved_or_one_group_saw_is_untestable():
    scores, group = biased({}, 300)
    scores[:, 0] = 1
    scores[(group == 1) | (np.arange(300) < 150), 1] = np.nan
    assert compare(scores, group).untestable == (0, 1)


def test_an_item_that_only_one_group_solved_is_class_c_without_an_odds_ratio():
    scores, group = biased({}, 300)
    scores[:, 0] = group
    item = compare(scores, group).items[0]
    assert (item.ets_class, item.odds_ratio) == ("C", None)


def test_a_group_without_persons_is_refused():
    with pytest.raises(CalibrationError, match="Nobody is in the group 1"):
        compare([[1], [0]], [0, 2])
