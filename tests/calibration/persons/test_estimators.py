import numpy as np
import pytest
from pytest import approx
from scipy.optimize import brentq

from calibration import CalibrationError, Item, Responses
from calibration.items import probabilities
from calibration.persons import estimate_abilities, total_information
from tests.calibration.reference.simulate import draw, pool

METHODS = ["ml", "wle", "map", "eap"]
FINE = np.linspace(-14, 14, 28_001)


def estimate(scores, items, method, **prior):
    return estimate_abilities(Responses.from_wide(scores), dict(enumerate(items)), method, **prior)


def by_brute_force(scores, items, method, mean, variance):
    """On a grid of 0.001 logits, with numerical derivatives."""
    answered = np.flatnonzero(~np.isnan(scores))
    chance = probabilities([items[at] for at in answered], FINE)
    objective = np.log(chance[np.arange(len(answered)), scores[answered].astype(int)]).sum(axis=0)
    first = np.gradient(chance, FINE, axis=2)
    ratio = first / np.maximum(chance, 1e-300)
    fisher = (ratio * first).sum(axis=(0, 1))
    if method == "wle":
        warm = (ratio * np.gradient(first, FINE, axis=2)).sum(axis=(0, 1))
        objective += np.cumsum(warm / (2 * fisher)) * 0.001
    elif method != "ml":
        objective -= (FINE - mean) ** 2 / (2 * variance)
        fisher += 1 / variance
    if method == "eap":
        weights = np.exp(objective - objective.max())
        return np.average(FINE, weights=weights), np.sqrt(np.cov(FINE, aweights=weights, ddof=0))
    best = objective.argmax()
    if abs(FINE[best]) > 13:
        return FINE[best] * np.inf, np.inf
    return FINE[best], fisher[best] ** -0.5


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("model", ["rasch", "2pl", "3pl"])
def test_estimates_are_those_of_a_brute_force_search(model, method):
    rng = np.random.default_rng(3)
    items = pool(rng, 9, model, partial_credit=2)
    scores = draw(items, rng.normal(0, 2, size=12), rng)
    scores[rng.random(scores.shape) < 0.3] = np.nan
    mean, variance = rng.normal(size=12), rng.uniform(0.3, 3, size=12)
    ours = estimate(scores, items, method, mean=mean, variance=variance)
    theta, se = np.transpose(
        [by_brute_force(scores[at], items, method, mean[at], variance[at]) for at in range(12)]
    )
    # The search is good to its grid.
    assert ours.theta == approx(theta, abs=2e-3)
    assert ours.se == approx(se, rel=2e-3)


def test_ml_is_infinite_for_all_right_and_all_wrong():
    ours = estimate([[1, 1], [0, 0], [1, 0]], [Item((-1.0,), 25), Item((1.0,), 25)], "ml")
    assert ours.theta[:2].tolist() == [np.inf, -np.inf]
    assert ours.se[:2].tolist() == [np.inf, np.inf]


@pytest.mark.parametrize(("a", "b"), [(1, 0), (0.1, 2), (6, -1), (-1.5, 0.5), (1, 30)])
def test_the_wle_from_one_item_is_where_the_chance_is_three_in_four(a, b):
    theta = estimate([[1], [0]], [Item((b,), a)], "wle").theta
    assert theta == approx([b + np.log(3) / a, b - np.log(3) / a], abs=1e-4)


def test_the_higher_of_two_peaks_is_found():
    items = [Item((-2.0,), 2)] * 2 + [Item((2.0,), 3, 0.2)] * 9
    scores = np.array([[1, 0] + [1] * solved + [0] * (9 - solved) for solved in (5, 9)], float)
    expected = [by_brute_force(row, items, "ml", 0, 1)[0] for row in scores]
    assert expected[0] < 0 < expected[1]
    assert estimate(scores, items, "ml").theta == approx(expected, abs=2e-3)


def test_a_very_long_test_keeps_eap_exact():
    items = [Item((0.0,), 2)] * 1500
    ours = estimate([np.arange(1500) < 800], items, "eap")
    mode = brentq(lambda t: 2 * (800 - 1500 / (1 + np.exp(-2 * t))) - t, -1, 1)
    # The posterior is all but normal, with an SD of 0.026.
    assert ours.theta[0] == approx(mode, abs=1e-4)
    assert ours.se == approx((total_information(items, mode) + 1) ** -0.5, rel=1e-3)


@pytest.mark.parametrize("method", METHODS)
def test_a_person_without_answers_gets_the_prior_or_nothing(method):
    ours = estimate([[np.nan], [1]], [Item((0.0,))], method, mean=0.5, variance=4)
    expected = [0.5, 2] if method in ("map", "eap") else [np.nan, np.nan]
    assert [ours.theta[0], ours.se[0]] == approx(expected, abs=1e-5, nan_ok=True)
    assert ours.answers.tolist() == [0, 1]


@pytest.mark.parametrize("method", METHODS)
def test_an_estimate_does_not_depend_on_the_other_persons(method):
    rng = np.random.default_rng(0)
    items = pool(rng, 200, "2pl")
    scores = draw(items, rng.normal(size=2500), rng)
    scores[rng.random(scores.shape) < 0.92] = np.nan
    together, alone = estimate(scores, items, method), estimate(scores[-1:], items, method)
    assert together.theta[-1] == approx(alone.theta[0], abs=1e-4)


@pytest.mark.parametrize("method", ["wle", "eap"])
def test_reliability_is_the_squared_correlation_with_the_truth(method):
    rng = np.random.default_rng(0)
    items, theta = pool(rng, 30), rng.normal(size=4000)
    ours = estimate(draw(items, theta, rng), items, method)
    # Three standard errors of the squared correlation.
    assert ours.reliability == approx(np.corrcoef(theta, ours.theta)[0, 1] ** 2, abs=0.015)


def test_items_without_parameters_are_skipped_by_name():
    responses = Responses.from_long([1, 1, 1], ["a", "b", "c"], [1, 1, 0])
    ours = estimate_abilities(responses, {"a": Item((0.0,)), "c": Item((0.0,))}, "ml")
    assert (ours.skipped_items, ours.theta[0]) == (("b",), approx(0, abs=1e-6))


@pytest.mark.parametrize(
    ("items", "settings", "message"),
    [
        ([Item((0.0,))], {}, "item 0: the score 2 is above"),
        ([Item((0.0, np.nan))], {}, "Item 0 needs finite steps"),
        ([Item((0.0, 1.0), c=0.2)], {}, "Item 0 has c = 0.2"),
        ([], {}, "None of the items"),
        ([Item((0.0, 1.0))], {"variance": 0}, "variance above 0"),
        ([Item((0.0, 1.0))], {"mean": [0, 1]}, "`mean` has 2 values"),
    ],
)
def test_bad_input_is_refused_with_its_cause(items, settings, message):
    with pytest.raises(CalibrationError, match=message):
        estimate([[2]], items, "eap", **settings)


@pytest.mark.parametrize("method", METHODS)
def test_the_order_of_the_answers_changes_nothing(method):
    rng = np.random.default_rng(0)
    items = pool(rng, 10, "3pl", partial_credit=2)
    scores = draw(items, rng.normal(size=50), rng)
    person, item = np.divmod(rng.permutation(scores.size), 10)
    shuffled = Responses.from_long(person, item, scores[person, item])
    found = estimate_abilities(shuffled, dict(enumerate(items)), method)
    assert found.theta == approx(estimate(scores, items, method).theta)


def test_rounding_never_gives_a_long_perfect_test_a_finite_ml():
    rng = np.random.default_rng(0)
    items = pool(rng, 400, "2pl", partial_credit=100)
    scores = np.outer(np.arange(200) % 2, [item.max_score for item in items]).astype(float)
    scores[rng.random(scores.shape) < 0.2] = np.nan
    assert estimate(scores, items, "ml").theta.tolist() == [-np.inf, np.inf] * 100
