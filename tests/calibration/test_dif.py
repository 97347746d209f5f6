from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from calibration import CalibrationError, Reason, Responses, dif
from tests.calibration.samples import answer, make_items

PERSONS = 6000


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def answers_with_dif(rng, theta, focal, model="rasch", size=0.6):
    """Item 0, which is worth two points, is harder by `size` for `focal`, and item 5 is easier."""
    items = make_items(rng, 16, model, 0.3, several_points=2)
    table = answer(rng, items, theta)
    for label, shift in (0, size), (5, -size):
        moved = replace(items[label], steps=tuple(np.add(items[label].steps, shift)))
        table[focal, label] = answer(rng, [moved], theta[focal])[:, 0]
    return table


def flagged(result):
    return [label for label, item in result.items.items() if item.flagged]


@pytest.mark.parametrize("model", ["rasch", "2pl"])
def test_dif_is_told_apart_from_differences_in_mean_and_spread(rng, model):
    focal = np.arange(PERSONS) % 2 == 1
    table = answers_with_dif(rng, rng.normal(0.7 * focal, 1 + 0.5 * focal), focal, model)
    result = dif(
        Responses.from_wide(table),
        np.where(focal, "f", "m"),
        reference="m",
        model=model,
        alpha=0.001,
    )
    assert result.converged
    assert (result.groups, flagged(result)) == (("m", "f"), [0, 5])
    found = result.items[0].largest, result.items[5].largest, result.group_effects["f"]
    for effect, truth in zip(found, (0.6, -0.6, 0.7), strict=True):
        assert effect.se < 0.08
        assert effect.estimate == approx(truth, abs=3 * effect.se)


def test_the_other_reference_group_turns_the_signs(rng):
    focal = np.arange(600) % 2 == 1
    responses = Responses.from_wide(answers_with_dif(rng, rng.normal(size=600), focal))
    one, other = (
        dif(responses, focal, reference=group).items[0].largest for group in (False, True)
    )
    assert (one.estimate, one.se) == approx((-other.estimate, other.se), abs=0.001)


def test_with_three_groups_the_one_that_differs_is_named(rng):
    groups = np.arange(PERSONS) % 3
    table = answers_with_dif(rng, rng.normal(0.3 * groups), groups == 2)
    result = dif(Responses.from_wide(table), groups, alpha=0.001)
    differences = result.items[0].differences
    assert flagged(result) == [0, 5]
    assert abs(differences[1].estimate) < 3 * differences[1].se
    assert result.items[0].largest == differences[2]


def test_covariates_are_main_effects(rng):
    focal, age = rng.random(PERSONS) < 0.5, rng.normal(15, 1, PERSONS)
    school = np.where(rng.random(PERSONS) < 0.3 + 0.4 * focal, "b", "a")
    table = answers_with_dif(rng, rng.normal(0.8 * (school == "b") + 0.3 * (age - 15)), focal)
    result = dif(Responses.from_wide(table), focal, covariates={"school": school, "age": age})
    effects = result.group_effects | result.covariate_effects
    for name, truth in {True: 0, ("school", "b"): 0.8, ("age", None): 0.3}.items():
        assert effects[name].se < 0.04
        assert effects[name].estimate == approx(truth, abs=3 * effects[name].se)


@pytest.mark.parametrize("model", ["rasch", "2pl"])
@pytest.mark.parametrize("options", [{}, {"common_variance": True}])
def test_errors_group_by_group_equal_those_of_the_whole_matrix(rng, monkeypatch, model, options):
    groups, age = np.arange(1500) % 20, rng.normal(size=1500)
    table = answers_with_dif(rng, rng.normal(age / 3), groups == 2, model)
    table[groups == 3, 7] = table[groups == 4, 8] = np.nan
    responses = Responses.from_wide(table)

    def errors():
        found = dif(responses, groups, covariates={"age": age}, model=model, **options)
        effects = [e for item in found.items.values() for e in item.differences.values()]
        effects += (found.group_effects | found.covariate_effects).values()
        return [effect.se for effect in effects] + [item.p for item in found.items.values()]

    grouped = errors()
    monkeypatch.setattr("calibration.dif_contrasts._groups", lambda *_: None)
    assert None not in grouped
    assert grouped == approx(errors(), rel=1e-3)  # sums in single precision


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ("facets.MOST_CELLS", "320 effects, and a model takes 100. Choose fewer than 40 groups"),
        ("covariance.MOST_GROUPED", "8 items in 40 groups would take too much memory"),
    ],
)
def test_a_model_too_large_for_memory_is_refused(rng, monkeypatch, limit, message):
    monkeypatch.setattr(f"calibration.{limit}", 100)
    monkeypatch.setattr("calibration.covariance.LARGEST_MATRIX", 100)
    responses = Responses.from_wide(answer(rng, make_items(rng, 8), rng.normal(size=4000)))
    with pytest.raises(CalibrationError, match=message):
        dif(responses, np.arange(4000) % 40, model="2pl")


def test_items_that_cannot_be_compared_are_labelled(rng):
    focal = np.arange(600) % 2 == 1
    table = answers_with_dif(rng, rng.normal(size=600), focal)
    table[focal, 7], table[~focal, 8], table[:, 9] = 1, np.nan, 0
    result = dif(Responses.from_wide(table), focal, max_scores={99: 1})
    assert result.untested == {
        7: Reason.ALL_RIGHT,
        8: Reason.NO_ANSWERS,
        9: Reason.ALL_WRONG,
        99: Reason.NO_ANSWERS,
    }
    assert (len(result.items), result.counts[8]) == (13, {False: 0, True: 300})


def test_a_group_too_small_to_compare_is_labelled_and_the_rest_completes(rng):
    groups = np.append(1 + np.arange(599) % 2, 0)
    responses = Responses.from_wide(answers_with_dif(rng, rng.normal(size=600), groups == 2))
    result = dif(responses, groups, reference=1)
    assert (result.groups, result.untested_groups) == ((1, 2), (0,))
    assert len(result.items) == 16


@pytest.mark.parametrize(
    ("groups", "options", "message"),
    [
        ([0] * 100, {}, "there are 1"),
        ([0, 1] * 50, {"reference": 2}, "reference group 2"),
        ([0, 1] * 50, {"covariates": {"class": ["a", "b"] * 50}}, "class cannot be told apart"),
        ([0, 1] * 50, {"covariates": {"age": [np.nan] * 100}}, "age has no value"),
        ([0, 1] * 50, {"model": "3pl"}, "rasch or 2pl"),
        ([0] * 99 + [1], {}, "two items in common"),
    ],
)
def test_what_cannot_be_analysed_is_refused_with_the_cause(rng, groups, options, message):
    responses = Responses.from_wide(answer(rng, make_items(rng, 8), rng.normal(size=100)))
    with pytest.raises(CalibrationError, match=message):
        dif(responses, groups, **options)
