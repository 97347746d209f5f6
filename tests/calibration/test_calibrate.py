from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from calibration import CalibrationError, Item, Responses, calibrate, compare
from tests.calibration.samples import adaptive_test, answer, make_items, slow_deviance, thin_out

MODELS = ["rasch", "2pl", "3pl"]


def sample(model="2pl", persons=1000, count=12, seed=0, **options):
    rng = np.random.default_rng(seed)
    items = make_items(rng, count, model, **options)
    return items, answer(rng, items, rng.normal(size=persons))


def z_of_difficulties(fit, items):
    estimated = [label for label in fit.items if fit.errors[label].b]
    return np.array([(fit.items[j].b - items[j].b) / fit.errors[j].b for j in estimated])


@pytest.mark.parametrize("model", MODELS)
def test_mixed_formats_are_recovered_within_four_standard_errors(model):
    items, table = sample(model, 5000, 20, several_points=4)
    fit = calibrate(Responses.from_wide(table), model)
    assert fit.converged
    assert np.abs(z_of_difficulties(fit, items)).max() < 4
    assert [(item.model, item.max_score) for item in fit.items.values()] == [
        (item.model, item.max_score) for item in items
    ]


@pytest.mark.parametrize("seed", range(6))
def test_no_nearby_parameters_have_a_lower_deviance(seed):
    model, rng = MODELS[seed % 3], np.random.default_rng(seed)
    _, table = sample(model, 600, 8, seed, several_points=2)
    responses = Responses.from_wide(thin_out(rng, table, 6))
    fit = calibrate(responses, model, priors=False)
    best = slow_deviance(responses, fit.items, 0, fit.variance, 101)
    assert fit.deviance == approx(best, abs=0.02)  # the grid's error
    for label, item in fit.items.items():
        for nudge in (-0.02, 0.02):
            moved = replace(item, steps=(item.steps[0] + nudge, *item.steps[1:]))
            assert slow_deviance(responses, fit.items | {label: moved}, 0, fit.variance, 101) > best


@pytest.mark.parametrize(("count", "centre", "sd"), [(1500, 0, 1), (30, 8, 3), (30, -5, 0.3)])
def test_the_grid_suits_long_tests_and_far_wide_or_narrow_groups(count, centre, sd):
    rng = np.random.default_rng(1)
    items = make_items(rng, count, centre=centre)
    responses = Responses.from_wide(answer(rng, items, rng.normal(centre, sd, 100)))
    fit = calibrate(responses, "2pl", anchors=dict(enumerate(items)))
    assert fit.converged
    assert fit.deviance == approx(
        slow_deviance(responses, fit.items, fit.mean, fit.variance), abs=0.02
    )


def test_the_grid_reaches_a_person_far_outside_the_population():
    rng = np.random.default_rng(1)
    items = make_items(rng, 30) + make_items(rng, 100, centre=9)
    table = answer(rng, items, np.append(rng.normal(size=500), 9))
    table[:-1, 30:] = np.nan
    responses = Responses.from_wide(table)
    fit = calibrate(responses, "2pl", anchors=dict(enumerate(items)))
    assert fit.deviance == approx(
        slow_deviance(responses, fit.items, fit.mean, fit.variance), abs=0.02
    )


@pytest.mark.parametrize(
    ("model", "seed"),
    [(model, 0) for model in MODELS]
    + [pytest.param(m, seed, marks=pytest.mark.slow) for m in MODELS[1:] for seed in range(1, 10)],
)
def test_an_adaptive_test_alone_gives_the_pool_and_no_flat_or_reversed_slopes(model, seed):
    rng = np.random.default_rng(seed)
    items = make_items(rng, 150, model)
    responses = adaptive_test(rng, items, rng.normal(size=2500), 20)
    fit = calibrate(responses, model)
    assert fit.converged
    assert min(item.a for item in fit.items.values()) > 0.25  # the true ones are from 0.8
    assert fit.deviance < slow_deviance(responses, dict(enumerate(items)), 0, 1, 101)
    assert (np.abs(z_of_difficulties(fit, items)) < 3).mean() > 0.97


def test_the_order_of_the_answers_does_not_matter():
    rng = np.random.default_rng(0)
    ordered = Responses.from_wide(thin_out(rng, sample()[1], 6))
    order = rng.permutation(len(ordered.score))
    shuffled = Responses.from_long(ordered.person[order], ordered.item[order], ordered.score[order])
    assert calibrate(shuffled, "2pl").items == calibrate(ordered, "2pl").items


def test_a_repeated_run_gives_the_same_numbers_and_leaves_the_answers_alone():
    responses = Responses.from_wide(sample("3pl")[1], items=list("lkjihgfedcba"))
    before = responses.score.copy(), responses.item.copy()
    first, second = calibrate(responses, "3pl"), calibrate(responses, "3pl")
    assert (first.items, first.errors, first.item_fit) == (
        second.items,
        second.errors,
        second.item_fit,
    )
    assert np.array_equal(before, (responses.score, responses.item))
    assert {type(label) for label in first.items} == {str}


@pytest.mark.parametrize("model", MODELS[1:])
@pytest.mark.parametrize(("persons", "count"), [(1000, 12), (1000, 30)])
def test_a_miskeyed_item_gets_a_negative_slope(model, persons, count):
    items, table = sample(model, persons, count)
    label = min(range(count), key=lambda j: abs(items[j].b))
    table[:, label] = (1 - table[:, label]) * (np.arange(persons) % 3 == 0)  # one of 3 distractors
    assert calibrate(Responses.from_wide(table), model).items[label].a < -0.3


def test_a_thin_slope_leans_on_the_pool_and_a_firm_one_does_not():
    rng = np.random.default_rng(0)
    items = [Item((b,), 2.0, model="2pl") for b in np.linspace(-1, 1, 24)]
    items[0] = Item((0.0,), 0.1, model="2pl")
    table = answer(rng, items, rng.normal(size=2000))
    table[4:, 1], table[:4, 1] = np.nan, [0, 1, 0, 1]
    fit = calibrate(Responses.from_wide(table), "2pl")
    plain = calibrate(Responses.from_wide(np.delete(table, 1, axis=1)), "2pl", priors=False)
    assert fit.items[0].a == approx(plain.items[0].a, abs=0.005)
    assert fit.errors[1].a == approx(0.35 * 2, rel=0.15)  # four answers add next to nothing


def test_priors_leave_a_rasch_fit_alone():
    responses = Responses.from_wide(sample()[1])
    assert calibrate(responses).items == calibrate(responses, priors=False).items


def test_priors_keep_a_small_sample_finite():
    responses = Responses.from_wide(sample("3pl", 30, 30)[1])
    with_priors, without = (calibrate(responses, "3pl", priors=on) for on in (True, False))
    assert with_priors.converged
    assert "runaway" not in with_priors.unestimable.values()
    assert "runaway" in without.unestimable.values()


@pytest.mark.parametrize("seed", range(5))
def test_3pl_items_with_a_handful_of_answers_do_not_hold_up_the_fit(seed):
    _, table = sample("3pl", 500, 60, seed)
    table[4:, 20:] = np.nan
    fit = calibrate(Responses.from_wide(table), "3pl", max_iterations=60)
    assert fit.converged


def test_guessing_follows_its_prior_mode_and_zero_fixes_it():
    responses = Responses.from_wide(sample("3pl", 200)[1])
    fit = calibrate(responses, "3pl", guessing={0: 0, 1: 0.5})
    assert (fit.items[0].c, fit.errors[0].c) == (0, None)
    assert fit.items[1].c > calibrate(responses, "3pl").items[1].c + 0.1


def test_running_out_of_iterations_is_stated():
    fit = calibrate(Responses.from_wide(sample()[1]), "2pl", max_iterations=2)
    assert (fit.converged, fit.iterations) == (False, 2)


def test_a_variance_without_end_is_not_converged():
    guttman = np.linspace(-2, 2, 200)[:, None] > np.linspace(-1, 1, 8)
    assert not calibrate(Responses.from_wide(guttman)).converged


def test_progress_rises_to_one():
    shares = []
    calibrate(Responses.from_wide(sample()[1]), "2pl", progress=shares.append)
    assert shares == sorted(shares)
    assert shares[0] >= 0
    assert shares[-1] == 1


def test_progress_can_cancel():
    def cancel(_):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        calibrate(Responses.from_wide(sample()[1]), progress=cancel)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "4pl"}, "rasch, 2pl or 3pl"),
        ({"groups": [1, 2]}, "2 values for 50 persons"),
        ({"max_scores": {0: 1}}, r"item 0: the score 2 is above the item's maximum of 1"),
        ({"max_scores": {0: 0}}, "maximum score 0"),
        ({"anchors": {0: Item((0.0,))}}, "item 0: the score 2 is above"),
        ({"anchors": {3: Item((np.nan,))}}, "Anchor 3 needs finite"),
        ({"anchors": {3: Item((0.0,), c=1)}}, "Anchor 3 has c = 1"),
        ({"anchors": {3: Item((0.0,))}, "max_scores": {3: 2}}, "Anchor 3 has 1 steps"),
        ({"guessing": {3: 4}}, "Item 3: the guessing chance 4"),
        ({"max_iterations": 0}, "max_iterations"),
    ],
)
def test_faulty_settings_are_refused_with_the_cause(options, message):
    with pytest.raises(CalibrationError, match=message):
        calibrate(Responses.from_wide(sample(persons=50, several_points=1)[1]), **options)


@pytest.mark.parametrize("table", [np.empty((0, 0)), [[np.nan]], [[1, 0, 1]], [[0], [1]]])
def test_too_little_to_estimate_is_refused(table):
    with pytest.raises(CalibrationError, match="needs at least 2"):
        calibrate(Responses.from_wide(table))


@pytest.mark.parametrize(("truth", "rejected"), [("rasch", False), ("2pl", True)])
def test_the_likelihood_ratio_test_finds_unequal_slopes(truth, rejected):
    responses = Responses.from_wide(sample(truth, 3000)[1])
    comparison = compare(calibrate(responses, "2pl"), calibrate(responses))
    assert (comparison.simple.parameters, comparison.df) == (13, 11)
    assert (comparison.p < 0.01) == rejected
    assert (comparison.general.bic < comparison.simple.bic) == rejected


def test_criteria_follow_their_formulas():
    fit = calibrate(Responses.from_wide(sample(persons=100)[1]))
    criteria = fit.criteria
    penalties = np.array([criteria.aic, criteria.bic, criteria.caic, criteria.aicc]) - fit.deviance
    assert penalties == approx([26, 59.867, 72.867, 30.233], abs=0.001)  # k = 13, N = 100


def test_fits_to_different_answers_are_not_compared():
    _, table = sample()
    with pytest.raises(CalibrationError, match="differ in item 11"):
        compare(
            calibrate(Responses.from_wide(table)), calibrate(Responses.from_wide(table[:, :11]))
        )
