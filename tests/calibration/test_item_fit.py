import numpy as np
import pytest
from pytest import approx

from calibration import CalibrationError, Responses, calibrate
from calibration.items import probabilities
from tests.calibration.samples import adaptive_test, answer, make_items, thin_out


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def table(rng):
    return answer(rng, make_items(rng, 20, "rasch", several_points=3), rng.normal(size=3000))


def test_only_an_item_answered_at_random_misfits(rng, table):
    table[:, 7] = rng.integers(2, size=len(table))
    fit = calibrate(Responses.from_wide(table))
    assert [label for label, item in fit.item_fit.items() if item.misfits] == [7]
    assert fit.item_fit[7].outfit_t > 5


@pytest.mark.parametrize("model", ["rasch", "3pl"])
def test_true_items_fit_in_an_adaptive_test(rng, model):
    items = make_items(rng, 60, model)
    responses = adaptive_test(rng, items, rng.normal(size=2000), 15)
    fit = calibrate(responses, anchors=dict(enumerate(items)))
    assert np.mean([item.infit for item in fit.item_fit.values()]) == approx(1, abs=0.01)
    assert not any(item.misfits for item in fit.item_fit.values())


@pytest.mark.parametrize("label", [1, 7])
def test_observed_points_lie_on_the_curve_of_a_true_item(table, label):
    fit = calibrate(Responses.from_wide(table))
    points, item = fit.curve(label), fit.items[label]
    curve = np.arange(item.max_score + 1) @ probabilities([item], [p.theta for p in points])[0]
    assert 6 <= len(points) <= 10
    assert sum(point.n for point in points) == approx(3000)
    # Three standard errors of a mean of 300 scores.
    assert [point.observed for point in points] == approx(curve, abs=0.09 * item.max_score)
    assert [point.expected for point in points] == approx(curve, abs=0.02 * item.max_score)


def test_observed_points_of_a_miskeyed_item_fall_where_the_curve_rises(table):
    table[:, 7] = 1 - table[:, 7]
    first, *_, last = calibrate(Responses.from_wide(table)).curve(7)
    assert first.observed > last.observed
    assert first.expected < last.expected


def test_an_unknown_item_has_no_curve(table):
    with pytest.raises(CalibrationError, match="Item 99"):
        calibrate(Responses.from_wide(table)).curve(99)


@pytest.mark.parametrize("each", [20, 6])
def test_q3_finds_only_the_dependent_pair(rng, table, each):
    table[::2, 8] = table[::2, 9]
    pairs = calibrate(Responses.from_wide(thin_out(rng, table, each))).q3.pairs()
    assert [(pair.first, pair.second) for pair in pairs] == [(8, 9)]


def test_one_person_who_solves_two_hard_items_does_not_make_them_dependent(rng):
    table = answer(rng, make_items(rng, 12), rng.normal(size=300))
    table[:, :2] = 0
    table[table.sum(axis=1).argsort()[150], :2] = 1
    q3 = calibrate(Responses.from_wide(table)).q3
    assert q3.matrix()[0, 1] > 0.9 and not q3.pairs()


def test_q3_correlates_the_residuals_of_those_who_answered_both(rng):
    table = answer(rng, make_items(rng, 6, "3pl", several_points=1), rng.normal(size=500))
    table[:200, 1] = table[220:, 2] = np.nan
    fit = calibrate(Responses.from_wide(table), "3pl")
    expected = np.arange(3) @ probabilities([fit.items[0], fit.items[1]], fit.posterior.eap)
    q3 = fit.q3.matrix()
    assert q3[0, 1] == approx(np.corrcoef((table[:, :2].T - expected)[:, 200:])[0, 1])
    assert fit.q3.n[0] == 300
    assert np.isnan(q3[1, 2])  # only 20 persons answered both


@pytest.mark.parametrize(("name", "value"), [("BLOCK", 7), ("is_dense", lambda _answers: False)])
def test_q3_is_the_same_in_blocks_and_item_by_item(rng, table, monkeypatch, name, value):
    responses = Responses.from_wide(thin_out(rng, table, 6))
    whole = calibrate(responses).q3.matrix()
    monkeypatch.setattr(f"calibration.local_dependence.{name}", value)
    assert calibrate(responses).q3.matrix() == approx(whole, abs=1e-6, nan_ok=True)


def test_eap_reliability_is_the_squared_correlation_with_the_truth(rng):
    theta = rng.normal(size=5000)
    fit = calibrate(Responses.from_wide(answer(rng, make_items(rng, 15), theta)), "2pl")
    # The sampling error of the squared correlation is 0.006.
    assert fit.eap_reliability == approx(np.corrcoef(theta, fit.posterior.eap)[0, 1] ** 2, abs=0.02)
