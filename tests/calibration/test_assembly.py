from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from calibration import Item
from calibration.assembly import (
    Demand,
    InfeasibleError,
    OutOfTimeError,
    Quota,
    Specification,
    assemble,
    violations,
)


def pool(size, seed=0):
    rng = np.random.default_rng(seed)
    return [Item((rng.normal(),), rng.uniform(0.8, 2), model="2pl") for _ in range(size)]


SMALL = Specification(
    pool(12),
    4,
    quotas=[Quota("first", range(5), 2, 2)],
    enemies=[(0, 1), (6, 7)],
    seconds=[30, 60, 90] * 4,
    max_seconds=210,
)


@pytest.mark.parametrize("seed", range(3))
def test_a_form_is_as_good_as_the_best_of_all_combinations(seed):
    wanted = replace(SMALL, items=pool(12, seed))
    allowed = [list(f) for f in combinations(range(12), 4) if not violations(wanted, [f])]
    best = max(wanted.information[form].sum(axis=0).min() for form in allowed)
    (form,) = assemble(wanted).forms
    assert list(form.items) in allowed
    assert min(form.information) >= 0.98 * best  # the solver's gap


@pytest.mark.parametrize("seed", range(4))
def test_a_shortlist_of_a_larger_pool_loses_nothing(seed):
    seconds = np.random.default_rng(seed).integers(20, 100, 24)
    wanted = Specification(pool(24, seed), 3, seconds=seconds, max_seconds=130)
    allowed = [list(f) for f in combinations(range(24), 3) if seconds[list(f)].sum() <= 130]
    best = max(wanted.information[form].sum(axis=0).min() for form in allowed)
    found = assemble(wanted)
    assert found.optimal
    assert min(found.forms[0].information) >= 0.98 * best
    with pytest.raises(InfeasibleError):
        assemble(replace(wanted, max_seconds=50))


def test_parallel_forms_share_no_item_and_lie_just_above_the_target():
    wanted = Specification(pool(30), 6, forms=2, theta=[0], target=[2])
    first, second = assemble(wanted).forms
    assert not set(first.items) & set(second.items)
    assert all(2 - 1e-6 <= form.information[0] <= 2.05 for form in (first, second))


def test_the_check_names_each_broken_demand():
    wanted = replace(SMALL, theta=[0], target=[9])
    kinds = {demand.kind for demand in violations(wanted, [[0, 1, 2, 5, 8], [0, 3, 6, 9]])}
    assert kinds == {"uses", "length", "enemies", "quota", "time", "information"}


@pytest.mark.parametrize(
    ("change", "demands"),
    [
        ({"quotas": [Quota("x", [0, 1], 2, 2)]}, [("quota", "x"), ("enemies", None)]),
        ({"max_seconds": 100}, [("length", None), ("time", None)]),
        ({"forms": 3}, [("uses", None), ("quota", "first")]),
        ({"theta": [0, 1], "target": [0.1, 50]}, [("information", 1)]),
    ],
)
def test_an_impossible_specification_names_only_the_demands_that_conflict(change, demands):
    with pytest.raises(InfeasibleError) as refusal:
        assemble(replace(SMALL, **change))
    assert list(refusal.value.demands) == [Demand(*demand) for demand in demands]


def test_running_out_of_time_is_not_called_impossible():
    with pytest.raises(OutOfTimeError):
        assemble(Specification(pool(200), 20, forms=4), seconds=0)


def test_uncalibrated_items_make_forms_too():
    forms = assemble(Specification([None] * 6, 3, forms=2)).forms
    assert sorted(item for form in forms for item in form.items) == list(range(6))
