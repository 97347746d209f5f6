"""The errors of large pools, which come from a few eigenvectors, against the exact inverse."""

import numpy as np
import pytest
from pytest import approx

from calibration import Responses, calibrate, dif, position_effects
from calibration.inverses import Spectral
from calibration.threads import RowParts
from tests.calibration.samples import adaptive_test, answer, make_items, thin_out


@pytest.fixture
def agree(monkeypatch):
    """Compares a function's errors by both ways, and tells whether the spectral one took them."""

    def compare(errors):
        exact, found, of = errors(), [], Spectral.of
        monkeypatch.setattr("calibration.information.SCATTERED_FROM", 1)
        monkeypatch.setattr(Spectral, "of", lambda given: found.append(of(given)) or found[-1])
        # The aim is 0.5% for 99 in 100 errors, and the worst of hundreds is three times as far off.
        assert errors() == approx(exact, rel=0.015)
        return found[-1] is not None

    return compare


def errors_of(fit):
    own = [error for each in fit.errors.values() for error in (each.a, each.b, each.c)]
    groups = [error for each in fit.population_errors.values() for error in vars(each).values()]
    return [error or 0.0 for error in own + groups]


def scattered(model, persons=3000, count=130, each=10, several_points=0):
    rng, groups = np.random.default_rng(0), np.arange(persons) % 2
    items = make_items(rng, count, model, several_points=several_points)
    table = thin_out(rng, answer(rng, items, rng.normal(groups / 2)), each)
    return Responses.from_wide(table), groups


@pytest.mark.parametrize("model", ["rasch", "2pl", "3pl"])
def test_items_and_groups(agree, model):
    responses, groups = scattered(model, several_points=5)
    assert agree(lambda: errors_of(calibrate(responses, model, groups=groups)))


def test_an_adaptive_test(agree):
    rng = np.random.default_rng(0)
    responses = adaptive_test(rng, make_items(rng, 200, "rasch"), rng.normal(size=1500), 12, 12)
    assert agree(lambda: errors_of(calibrate(responses)))


def test_dif(agree):
    def errors():
        found = dif(*scattered("rasch"))
        return [found.group_effects[1].se, *(item.largest.se for item in found.items.values())]

    assert agree(errors)


def test_position_effects(agree):
    responses, _ = scattered("rasch")
    position = np.random.default_rng(1).integers(3, size=len(responses.score))
    assert agree(lambda: [band.effect.se for band in position_effects(responses, position).bands])


def test_thin_data_get_the_exact_inverse(agree, monkeypatch):
    monkeypatch.setattr("calibration.slopes.FEWEST_ITEMS", 301)  # so that the slopes stay loose
    responses, _ = scattered("2pl", persons=900, count=300)
    assert not agree(lambda: errors_of(calibrate(responses, "2pl")))


def test_products_in_threads_give_the_same_fit(monkeypatch):
    responses, groups = scattered("2pl", persons=1000, count=200)
    whole = calibrate(responses, groups=groups)
    monkeypatch.setattr("calibration.design.PARTS_FROM", 1)
    parts = calibrate(responses, groups=groups)
    assert isinstance(parts.problem.design.presented, RowParts)
    assert (parts.deviance, *errors_of(parts)) == approx((whole.deviance, *errors_of(whole)))
