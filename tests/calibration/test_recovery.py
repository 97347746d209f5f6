"""Short, seeded runs of the studies that benchmarks/coverage.py repeats at length."""

import numpy as np
import pytest
from pytest import approx

from tests.calibration.reference import recovery


@pytest.mark.parametrize(
    ("study", "replications"),
    [
        (recovery.rasch, 60),
        (recovery.abilities, 10),
        # Their errors are also compared with mirt's and with a numerical Hessian, which is quick.
        pytest.param(recovery.two_parameters, 30, marks=pytest.mark.slow),
        pytest.param(recovery.three_parameters, 15, marks=pytest.mark.slow),
        pytest.param(recovery.anchored, 40, marks=pytest.mark.slow),
        pytest.param(recovery.two_groups, 60, marks=pytest.mark.slow),
    ],
)
def test_95_percent_intervals_cover_93_to_97_percent(study, replications):
    shares, trials = np.transpose(list(recovery.rates(study, replications).values()))
    # Over 1,300 intervals or more, this range is three binomial standard errors either way.
    assert trials.sum() >= 1300
    assert 0.93 <= np.average(shares, weights=trials) <= 0.97


@pytest.mark.slow
def test_dif_flags_on_clean_data_keep_their_rate():
    rates = recovery.rates(recovery.false_flags, 60)
    # Three binomial standard errors of 1,440 tests. The continuity correction errs on the low side.
    assert rates["facets"][0] == approx(0.01, abs=0.008)
    assert 0.02 < rates["mantel_haenszel"][0] < 0.05 + 0.017


def test_the_science_position_effects_are_recovered_on_the_youden_design():
    found, truth = recovery.youden_positions(np.random.default_rng(0))
    assert (found.converged, found.best) == (True, "common")
    for band, effect in zip(found.bands, truth, strict=True):
        assert band.effect.estimate == approx(effect, abs=3 * band.effect.se)
