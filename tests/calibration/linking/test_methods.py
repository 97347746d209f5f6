from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize

from calibration import CalibrationError, Item, StandardErrors
from calibration.items import probabilities
from calibration.linking import link
from tests.calibration.drift.simulation import adopted, bank, pool

METHODS = ["mean_mean", "mean_sigma", "haebara", "stocking_lord"]


def on_another_scale(items, slope, intercept):
    return {
        label: replace(
            item, steps=tuple((step - intercept) / slope for step in item.steps), a=item.a * slope
        )
        for label, item in items.items()
    }


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("kind", "slope"), [("rasch", 1), ("partial_credit", 1), ("2pl", 1.3), ("3pl", 0.7)]
)
def test_an_exact_transformation_is_undone(method, kind, slope):
    banked = pool(np.random.default_rng(1), kind, 8)
    new = on_another_scale(banked, slope, -0.8)
    found = link(new | {"fresh": Item((0.0,))}, banked, method)
    assert (found.slope, found.intercept, found.error) == pytest.approx((slope, -0.8, 0), abs=1e-6)
    assert found.anchors == tuple(banked)
    assert found.transform(new[3]).steps == pytest.approx(banked[3].steps)
    assert found.transform(new[3]).a == pytest.approx(banked[3].a)


@pytest.mark.parametrize("method", METHODS)
def test_rasch_items_are_only_shifted(method):
    rng = np.random.default_rng(2)
    items = pool(rng)
    found = link(adopted(bank(rng, items, 0.3)), items, method)
    assert (found.slope, found.slope_se) == (1, 0)


def test_the_rasch_linking_error_is_the_standard_error_of_the_mean_difference():
    gaps = [0.1, 0.5, 0.2, 0.6]
    found = link({k: Item((0.0,)) for k in range(4)}, {k: Item((b,)) for k, b in enumerate(gaps)})
    assert (found.intercept, found.error) == pytest.approx((0.35, np.std(gaps, ddof=1) / 2))


def test_the_moment_methods_match_a_calculation_by_hand():
    new = {k: Item((b,), a, model="2pl") for k, (a, b) in enumerate([(1, -1), (2, 0), (3, 1)])}
    banked = {k: Item((b,), a, model="2pl") for k, (a, b) in enumerate([(1, -2), (1, 1), (1, 4)])}
    by_means, by_spread = link(new, banked), link(new, banked, "mean_sigma")
    assert (by_means.slope, by_means.intercept) == pytest.approx((2, 1))
    assert (by_spread.slope, by_spread.intercept) == pytest.approx((3, 1))


@pytest.mark.parametrize(("method", "summed"), [("haebara", False), ("stocking_lord", True)])
def test_the_curve_methods_minimise_their_criterion(method, summed):
    rng = np.random.default_rng(3)
    banked = pool(rng, "3pl", 10)
    new = on_another_scale(adopted(bank(rng, banked, 0.2)), 1.2, 0.5)
    theta = np.linspace(-4, 4, 41)

    def criterion(constants):
        linked = on_another_scale(new, 1 / constants[0], -constants[1] / constants[0])
        gap = probabilities([*linked.values()], theta) - probabilities([*banked.values()], theta)
        gap = gap[:, 1].sum(axis=0) if summed else gap[:, 1]
        return (gap**2 * np.exp(-(theta**2) / 2)).sum()

    found = link(new, banked, method)
    best = minimize(criterion, [1, 0]).x
    assert (found.slope, found.intercept) == pytest.approx(best, abs=1e-4)  # the optimisers' own


@pytest.mark.parametrize("method", METHODS)
def test_the_linking_error_is_how_far_links_scatter(method):
    rng = np.random.default_rng(4)
    items = pool(rng, "2pl", 15)
    links = [link(adopted(bank(rng, items, 0.1)), items, method) for _ in range(120)]
    values = np.array([(each.slope, each.ability(1.5)) for each in links])
    errors = np.array([(each.slope_se, each.error_at(1.5)) for each in links])
    # An SD from 120 values is good to 6.5%.
    assert np.sqrt((errors**2).mean(axis=0)) == pytest.approx(values.std(axis=0), rel=0.2)


def test_standard_errors_are_rescaled_and_take_on_the_links_error():
    banked = pool(np.random.default_rng(5), "2pl", 5)
    exact = link(on_another_scale(banked, 2, 1), banked)
    item, errors = Item((0.0,), 1.0, 0.2, "3pl"), StandardErrors(0.15, 0.2, 0.03, (0.15,), 0.01)
    linked = replace(exact, intercept_se=0.4).transform_errors(errors, item)
    assert (linked.b, linked.a, linked.c) == pytest.approx((0.5, 0.1, 0.03))
    assert (*linked.steps, linked.covariance_ab) == pytest.approx((0.5, 0.01))
    assert exact.transform_errors(StandardErrors(), item) == StandardErrors()


def test_too_few_common_items_are_refused():
    with pytest.raises(CalibrationError, match="2 common items or more, and there are 1"):
        link({1: Item((0.0,)), 2: Item((1.0,))}, {1: Item((0.0,))})


def test_an_item_with_another_top_score_is_refused_by_name():
    items = {"A": Item((0.0,)), "B": Item((1.0,))}
    with pytest.raises(CalibrationError, match="Item B has a top score of 1 here and of 2"):
        link(items, items | {"B": Item((0.0, 1.0))})


def test_mean_sigma_refuses_items_of_one_difficulty():
    items = dict.fromkeys("ABC", Item((0.5,), model="2pl"))
    with pytest.raises(CalibrationError, match="different difficulty"):
        link(items, items, "mean_sigma")
