"""Errors against a numerical Hessian of the slow likelihood, taken directly in a, steps and c."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from calibration import Responses, calibrate
from tests.calibration.samples import answer, make_items, slow_deviance, thin_out

STEP = 1e-3


def numerical_covariance(deviance, values):
    moves = np.eye(len(values)) * STEP
    single = [deviance(values + move) + deviance(values - move) for move in moves]
    centre, hessian = 2 * deviance(values), np.empty_like(moves)
    for i, j in zip(*np.triu_indices(len(values)), strict=True):
        both = deviance(values + moves[i] + moves[j]) + deviance(values - moves[i] - moves[j])
        hessian[i, j] = hessian[j, i] = (both - single[i] - single[j] + centre) / (2 * STEP**2)
    return np.linalg.inv(hessian / 2)


@pytest.mark.parametrize(
    ("count", "each", "persons", "dense_within"), [(12, 12, 600, 99), (60, 6, 1500, 0)]
)
def test_errors_of_items_and_groups_equal_a_numerical_hessian(
    count, each, persons, dense_within, monkeypatch
):
    monkeypatch.setattr("calibration.missing_information.DENSE_WITHIN", dense_within)
    rng = np.random.default_rng(3)
    items, groups = make_items(rng, count, "3pl", several_points=1), np.arange(persons) % 2
    items[1] = replace(items[1], steps=(0.8,), a=2)
    table = answer(rng, items, rng.normal(groups / 2))
    table[:, 2:] = thin_out(rng, table[:, 2:], each - 2)
    responses, anchors = Responses.from_wide(table), dict(list(enumerate(items))[2:])
    fit = calibrate(responses, "3pl", anchors=anchors, groups=groups, priors=False)

    def deviance(v):
        new = {
            0: replace(items[0], a=v[0], steps=(v[1], v[2])),
            1: replace(items[1], a=v[3], steps=(v[4],), c=v[5]),
        }
        return slow_deviance(responses, anchors | new, v[6:8][groups], v[8:][groups], 41)

    def listed(items, populations):
        moments = [getattr(p, name) for name in ("mean", "variance") for p in populations.values()]
        return [items[0].a, *items[0].steps, items[1].a, items[1].b, items[1].c, *moments]

    covariance = numerical_covariance(deviance, np.array(listed(fit.items, fit.populations)))
    # 1% is what the projection on a few polynomials may cost.
    assert listed(fit.errors, fit.population_errors) == approx(
        np.sqrt(covariance.diagonal()), rel=0.01
    )
    assert fit.errors[0].b == approx(np.sqrt(covariance[1:3, 1:3].mean()), rel=0.01)
    assert fit.errors[1].covariance_ab == approx(covariance[3, 4], rel=0.02)


@pytest.mark.parametrize(("model", "each"), [("rasch", 5), ("2pl", 15)])
def test_intervals_cover_the_truth_on_a_large_sparse_pool(model, each):
    rng = np.random.default_rng(0)
    items = make_items(rng, 400, model)
    table = thin_out(rng, answer(rng, items, rng.normal(size=8000)), each)
    fit = calibrate(Responses.from_wide(table), model)
    covered = [
        abs(fit.items[j].b - item.b) < 1.96 * fit.errors[j].b for j, item in enumerate(items)
    ]
    assert np.mean(covered) == approx(0.95, abs=0.03)  # three binomial standard errors


def test_what_defines_the_scale_has_no_error():
    rng = np.random.default_rng(0)
    fit = calibrate(Responses.from_wide(answer(rng, make_items(rng, 8), rng.normal(size=300))))
    assert (fit.errors[0].a, fit.errors[0].c, fit.population_errors[None].mean) == (None,) * 3
    assert fit.population_errors[None].variance > 0
