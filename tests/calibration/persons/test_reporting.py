import numpy as np
from pytest import approx

from calibration.persons import ReportingScale, percentile_ranks


def test_one_population_sd_is_one_reporting_sd():
    scale = ReportingScale(500, 100, population_mean=1, population_variance=4)
    assert scale.score([1, 3]) == approx([500, 600])
    assert scale.standard_error(0.5) == approx(25)
    assert scale.percentile_rank([1, 3]) == approx([50, 84.1345])


def test_tied_scores_share_the_middle_rank():
    ranks = percentile_ranks([0.3, 0.1 + 0.2, -np.inf, 2, np.nan])
    assert ranks == approx([50, 50, 12.5, 87.5, np.nan], nan_ok=True)


def test_scores_can_be_ranked_in_another_group():
    assert percentile_ranks([0, 2.5, 9], norm_group=[1, 2, 3, 4]) == approx([0, 50, 100])
