from itertools import product

import numpy as np
import pytest
from numpy.polynomial.hermite_e import hermegauss
from pytest import approx

from calibration import CalibrationError, Responses, calibrate
from calibration.items import probabilities
from calibration.multidimensional import check_dimensions
from tests.calibration.reference.simulate import correlated, draw, leave_out_a_block, pool


def answers(sds, correlation, persons=1500, length=10, seed=0):
    """The items take the dimensions in turn."""
    rng = np.random.default_rng(seed)
    theta = np.tile(correlated(rng, persons, sds, correlation), length)
    return draw(pool(rng, theta.shape[1], partial_credit=2), theta, rng)


def check(scores, dimensions, **settings):
    of_item = {item: item % dimensions for item in range(scores.shape[1])}
    return check_dimensions(Responses.from_wide(scores), of_item, **settings)


def deviance_by_quadrature(scores, result):
    """Gauss–Hermite along the principal axes, with more nodes on the longer ones."""
    sds = np.sqrt(result.variances)
    lengths, axes = np.linalg.eigh(np.outer(sds, sds) * result.correlations)
    lengths = np.sqrt(lengths.clip(0))
    rules = [hermegauss(int(4 + 12 * length + 8 * length**2)) for length in lengths]
    theta = (axes * lengths) @ np.array(list(product(*(nodes for nodes, _ in rules)))).T
    weights = np.prod(list(product(*(weights for _, weights in rules))), axis=1)
    logs = [np.log(probabilities([x], theta[at % len(sds)])[0]) for at, x in result.items.items()]
    given = [scores[:, [at]] == np.arange(x.max_score + 1) for at, x in result.items.items()]
    likelihood = np.exp(np.hstack(given) @ np.vstack(logs)) @ weights / weights.sum()
    return -2 * np.log(likelihood).sum()


@pytest.mark.parametrize("correlation", [0.3, 0.9, 0.97])
def test_correlations_and_variances_are_recovered(correlation):
    result = check(answers([1.0, 1.5, 1.2], correlation, persons=4000, length=15), 3)
    found = np.array(result.correlations)[np.triu_indices(3, 1)]
    assert result.converged
    # About three standard errors.
    assert found == approx([correlation] * 3, abs=0.06 if correlation < 0.5 else 0.03)
    assert result.variances == approx([1.0, 2.25, 1.44], rel=0.12)


@pytest.mark.parametrize(
    ("dimensions", "correlation", "length"), [(2, 0.5, 3), (3, 0.9, 4), (4, 0.95, 8), (4, 1, 3)]
)
def test_the_deviance_is_that_of_full_quadrature(dimensions, correlation, length):
    scores = leave_out_a_block(answers([1.2] * dimensions, correlation, 300, length), 5)
    result = check(scores, dimensions)
    # Small against the 2 that one parameter costs in AIC.
    assert result.deviance == approx(deviance_by_quadrature(scores, result), abs=0.1)


def test_two_abilities_beat_one():
    scores = answers([1, 1], 0.6)
    comparison = check(scores, 2).comparison
    assert comparison.simple == calibrate(Responses.from_wide(scores)).criteria
    assert (comparison.df, comparison.p < 1e-6) == (2, True)
    assert comparison.general.bic < comparison.simple.bic


@pytest.mark.parametrize("seed", range(3))
def test_one_ability_split_in_four_is_still_one(seed):
    result = check(answers([1] * 4, 1, seed=seed), 4)
    assert result.converged and np.min(result.correlations) > 0.93
    assert result.comparison.df == 9
    assert result.deviance <= result.comparison.simple.deviance
    assert result.comparison.simple.bic < result.comparison.general.bic


def test_opposed_abilities_get_a_negative_correlation():
    scores = answers([1.5, -1.5], 0.7)
    assert check(scores, 2).correlations[0][1] == approx(-0.7, abs=0.06)


def test_an_item_everybody_solved_and_a_person_without_answers_are_left_out():
    scores = answers([1, 1], 0.8, persons=300)
    scores[:, 0], scores[0, 1:] = 1, np.nan
    result = check(scores, 2)
    assert (result.converged, result.unestimable) == (True, {0: "all_right"})
    assert (result.comparison.general.n, list(result.items)) == (299, list(range(1, 20)))


def test_progress_rises_and_a_search_cut_short_says_so():
    shares = []
    result = check(answers([1, 2], 0.4, 300), 2, progress=shares.append, max_iterations=3)
    assert (result.converged, len(shares)) == (False, 3)
    assert shares == sorted(shares) and 0 <= shares[0] <= shares[-1] < 1


@pytest.mark.parametrize("dimensions", [1, 5])
def test_too_few_or_too_many_dimensions_are_refused(dimensions):
    with pytest.raises(CalibrationError, match="takes 2 to 4 dimensions"):
        check(answers([1, 1], 1, persons=100), dimensions)


def test_dimensions_that_nobody_took_together_are_refused():
    scores = answers([1, 1, 1], 0.8, persons=200)
    scores[:100, 0::3] = scores[100:, 2::3] = np.nan
    with pytest.raises(CalibrationError, match="both 0 and 2"):
        check(scores, 3)


def test_the_result_is_the_same_in_many_blocks_of_persons(monkeypatch):
    scores = answers([1.0, 1.5], 0.7, persons=600)
    whole = check(scores, 2)
    monkeypatch.setattr("calibration.multidimensional.likelihood.CELLS_AT_ONCE", 400)
    parts = check(scores, 2)
    # Each block ends its sweeps by itself, within 0.001 of the posterior means.
    assert parts.deviance == approx(whole.deviance, abs=0.01)
    assert parts.eap_reliabilities == approx(whole.eap_reliabilities, abs=0.001)
