import numpy as np
import pytest
from pytest import approx

from calibration import Item, Responses
from calibration.persons import estimate_abilities, person_fit
from tests.calibration.reference.simulate import draw, pool


def fit_of(scores, items, method="wle"):
    responses, known = Responses.from_wide(scores), dict(enumerate(items))
    return person_fit(responses, known, estimate_abilities(responses, known, method).theta)


@pytest.mark.parametrize("model", ["rasch", "3pl"])
def test_the_corrected_statistic_flags_one_in_twenty_where_the_model_holds(model):
    rng = np.random.default_rng(0)
    items = pool(rng, 40, model, partial_credit=5)
    fit = fit_of(draw(items, rng.normal(size=3000), rng), items)
    # Three standard errors each. The mean is left out: at this length it is about 0.07.
    assert fit.lz_star.std() == approx(1, abs=0.04)
    assert np.mean(fit.lz_star < -1.645) == approx(0.05, abs=0.012)
    assert fit.lz.std() < fit.lz_star.std()


def test_solving_only_the_hard_items_misfits():
    b = np.linspace(-2, 2, 20)
    fit = fit_of([b > 0, b < 0], [Item((value,)) for value in b])
    assert fit.lz_star[0] < -3 and fit.infit[0] > 2 and fit.outfit[0] > 2
    assert fit.lz_star[1] > 0 and fit.infit[1] < 1


def test_an_infinite_estimate_or_no_answer_has_no_fit():
    fit = fit_of([[1, 1], [np.nan, np.nan]], [Item((0.0,)), Item((1.0,))], "ml")
    assert np.isnan([fit.infit, fit.outfit, fit.lz, fit.lz_star]).all()
