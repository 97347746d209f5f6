from dataclasses import replace

import numpy as np
import pytest

from calibration import CalibrationError, Item, Responses, cat
from calibration.items import probabilities
from calibration.persons import estimate_abilities, total_information
from tests.calibration.cat.pools import mixed, rasch, run, take

METHODS = ["map", "eap", "wle", "ml"]


@pytest.mark.parametrize("method", METHODS)
def test_the_running_estimate_ends_where_the_estimator_does_on_all_answers(method):
    items = mixed()
    log, _ = run(cat.Pool(items, 0.3, 1.4), cat.Rules(20, estimator=method), 100)
    person = np.tile(np.arange(100), 20)
    responses = Responses.from_long(person, log.items.ravel(), log.scores.ravel())
    exact = estimate_abilities(responses, dict(enumerate(items)), method, mean=0.3, variance=1.4)
    inside = np.abs(exact.theta) < 5
    assert inside.sum() > 95
    # Both interpolate, on grids that differ.
    assert log.theta[-1][inside] == pytest.approx(exact.theta[inside], abs=1e-3)
    if method == "eap":
        assert log.se[-1] == pytest.approx(exact.se, abs=1e-3)


def test_the_standard_error_is_one_over_the_root_of_the_test_information():
    items = mixed()
    log, _ = run(cat.Pool(items), cat.Rules(12), 10)
    for given, theta, se in zip(log.items.T, log.theta[-1], log.se[-1], strict=True):
        assert se == pytest.approx(
            total_information([items[i] for i in given], theta)[0] ** -0.5, 1e-3
        )


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("c", [0, 0.25])
@pytest.mark.parametrize("side", [1, -1])
def test_on_only_hard_items_all_wrong_stays_finite_and_never_rises_nor_the_reverse(method, c, side):
    items = [Item((side * b,), 1.5, c, "3pl") for b in np.linspace(2, 4, 30)]
    log = take(cat.Pool(items), cat.Rules(30, estimator=method), [side < 0] * 30).log
    assert np.isfinite([log.theta, log.se]).all()
    assert (side * np.diff(log.theta[:, 0], prepend=0) <= 1e-6).all()


def test_a_pool_of_hard_items_is_found_to_lack_easy_ones():
    easy, hard = cat.uncovered(cat.Pool(rasch(30, 2, 4)))
    assert (easy, hard) == pytest.approx((0.872, 0), abs=0.002)  # Φ(1.138), by the third easiest
    assert cat.uncovered(cat.Pool(rasch())) == (0, 0)


@pytest.mark.parametrize("method", METHODS)
def test_a_long_test_of_steep_items_with_erratic_answers_stays_finite(method):
    items = [Item((b,), 5, 0, "2pl") for b in np.linspace(-5, 5, 200)]
    log = take(cat.Pool(items), cat.Rules(200, estimator=method), [0] * 100 + [1] * 100).log
    assert np.isfinite([log.theta, log.se]).all()


def test_simulated_scores_follow_each_model():
    for item in mixed(3):
        log, _ = run(cat.Pool([item]), cat.Rules(1), theta=np.full(10_000, 0.4))
        shares = np.bincount(log.scores[0], minlength=item.max_score + 1) / 10_000
        assert shares == pytest.approx(probabilities([item], 0.4).ravel(), abs=0.02)  # 4 SE


def test_position_effects_bias_the_scores_unless_the_test_allows_for_them():
    pool, rules = (
        cat.Pool(rasch(), position_effects=[(11, 20, 0.8)]),
        cat.Rules(20, estimator="wle"),
    )
    assert run(pool, rules, 2000)[1].bias == pytest.approx(0, abs=0.04)
    ignored = run(pool, replace(rules, position_effects=False), 2000)[1]
    assert ignored.bias == pytest.approx(-0.4, abs=0.06)


@pytest.mark.parametrize("scores", [[2], [-1], [0.5], [1, 1]])
def test_an_impossible_score_is_refused_and_changes_nothing(scores):
    tests = take(cat.Pool(rasch()), cat.Rules(5), [])
    with pytest.raises(CalibrationError, match="score from 0"):
        tests.answer(scores)
    assert tests.answered == 0


@pytest.mark.parametrize("method", METHODS)
def test_items_far_beyond_everyone_give_a_report_of_finite_figures(method):
    pool = cat.Pool([Item((b,), 4, 0, "2pl") for b in (90, 100, 110)])
    _, report = run(pool, cat.Rules(3, estimator=method), 20)
    assert np.isfinite([report.mean_se, report.rmse, report.empirical_reliability]).all()
    assert report.reliability < 0.3  # no more than chance gives 20 examinees
