"""Against TAM, mirt and plain R. The limits and their reasons are in reference/comparisons.py."""

import pytest

from tests.calibration.reference.comparisons import (
    PUBLIC_DATA,
    against_saved,
    against_shared,
    saved_analyses,
)


def beyond_the_limit(differences):
    assert differences
    return [found for found in differences if not found.largest <= found.limit]


@pytest.mark.parametrize(("dataset", "analysis"), saved_analyses())
def test_our_own_data_give_what_r_gave(dataset, analysis):
    assert beyond_the_limit(against_saved(dataset, analysis)) == []


@pytest.mark.shared
@pytest.mark.parametrize("model", ["rasch", "2pl"])
@pytest.mark.parametrize("dataset", PUBLIC_DATA)
def test_public_data_give_what_tam_gave(shared, dataset, model):
    assert beyond_the_limit(against_shared(shared / "data" / dataset, model)) == []
