import numpy as np
import pytest
from pytest import approx

from calibration import Item, Link, Part, Reason, Responses, UnconnectedDesignError, calibrate
from tests.calibration.samples import answer, make_items


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def chain(rng, model, persons):
    """Five groups, each 0.6 abler than the last, with 30 items of which ten are the next one's."""
    items = [item for form in range(5) for item in make_items(rng, 20, model, 0.6 * form)]
    items += make_items(rng, 10, model, 2.4)
    groups = np.arange(5).repeat(persons)
    table = answer(rng, items, rng.normal(0.6 * groups))
    place = np.arange(len(items)) - 20 * groups[:, None]
    return items, Responses.from_wide(np.where((place >= 0) & (place < 30), table, np.nan)), groups


@pytest.mark.parametrize("model", ["rasch", "2pl", "3pl"])
def test_a_new_cohort_is_recovered_on_the_scale_of_the_anchors(rng, model):
    items = make_items(rng, 30, model, 0.5)
    responses = Responses.from_wide(answer(rng, items, rng.normal(1, 1.5, 4000)))
    anchors = dict(enumerate(items[:15]))
    fit = calibrate(responses, model, anchors=anchors)
    errors = fit.population_errors[None]
    assert errors.mean < 0.04
    assert fit.mean == approx(1, abs=3 * errors.mean)
    assert fit.variance == approx(2.25, abs=3 * errors.variance)
    assert {label: fit.items[label] for label in anchors} == anchors
    assert all(abs(fit.items[j].b - items[j].b) < 4 * fit.errors[j].b for j in range(15, 30))


def test_a_cohort_without_answers_to_anchors_is_refused(rng):
    table = answer(rng, make_items(rng, 6), rng.normal(1, 1.5, 200))
    with pytest.raises(UnconnectedDesignError, match="to the anchors") as refusal:
        calibrate(Responses.from_wide(table), anchors={99: Item((0.0,))})
    assert refusal.value.parts == (Part((0, 1, 2, 3, 4, 5), ()),)


@pytest.mark.parametrize("anchored", [False, True])
def test_unconnected_parts_are_named_with_their_items_and_groups(rng, anchored):
    table = answer(rng, make_items(rng, 7), rng.normal(size=200))
    table[:100, 3:] = table[100:, :3] = np.nan
    with pytest.raises(UnconnectedDesignError, match=r"items d, e, f, g \(groups new\)") as refusal:
        calibrate(
            Responses.from_wide(table, items=list("abcdefg")),
            groups=["old"] * 100 + ["new"] * 100,
            anchors={"a": Item((0.0,))} if anchored else None,
        )
    assert set(refusal.value.parts) == {
        Part(("a", "b", "c"), ("old",), anchored),
        Part(("d", "e", "f", "g"), ("new",)),
    }


def test_an_item_that_everybody_solved_links_nothing(rng):
    table = answer(rng, make_items(rng, 7), rng.normal(size=200))
    table[:100, 3:] = table[100:, :3] = np.nan
    table[:, 3] = 1
    with pytest.raises(UnconnectedDesignError):
        calibrate(Responses.from_wide(table))


def test_forms_with_different_anchors_are_connected_through_the_scale(rng):
    items = make_items(rng, 20, "rasch")
    table = answer(rng, items, rng.normal(np.repeat([0, 1], 1000)))
    table[:1000, 10:] = table[1000:, :10] = np.nan
    anchors = dict(list(enumerate(items))[::2])
    fit = calibrate(Responses.from_wide(table), anchors=anchors, groups=np.repeat([0, 1], 1000))
    means = [population.mean for population in fit.populations.values()]
    assert means == approx([0, 1], abs=0.15)  # three standard errors


@pytest.mark.parametrize("model", ["rasch", "2pl"])
def test_a_chain_of_rising_groups_gives_true_values_at_the_far_end(rng, model):
    items, responses, groups = chain(rng, model, 3000)
    fit = calibrate(responses, model, groups=groups)
    assert fit.converged
    assert fit.populations[0].mean == 0
    assert fit.population_errors[4].mean < 0.12
    assert fit.populations[4].mean == approx(2.4, abs=3 * fit.population_errors[4].mean)
    assert all(abs(fit.items[j].b - items[j].b) < 3.5 * fit.errors[j].b for j in range(100, 110))


def test_priors_do_not_stretch_a_chain(rng):
    shifts = []
    for _ in range(8):
        _, responses, groups = chain(rng, "2pl", 500)
        fit, plain = (calibrate(responses, "2pl", groups=groups, priors=on) for on in (True, False))
        shifts.append(fit.populations[4].mean - plain.populations[4].mean)
    assert abs(np.mean(shifts)) < 0.08  # half the standard error of one fit


def test_weak_links_are_reported(rng):
    _, responses, groups = chain(rng, "rasch", 200)
    assert calibrate(responses, groups=groups).weak_links == tuple(
        Link(g, 10, 30) for g in range(1, 5)
    )


def test_groups_that_took_the_same_short_test_are_firmly_linked(rng):
    responses = Responses.from_wide(answer(rng, make_items(rng, 8), rng.normal(size=200)))
    fit = calibrate(responses, groups=["b", "a"] * 100)
    assert (fit.links, fit.weak_links) == ((Link("b", 8, 8),), ())


def test_the_whole_sample_is_the_mixture_of_its_groups(rng):
    groups = np.repeat([0, 2], 2000)
    items = make_items(rng, 20, "rasch", 1)
    fit = calibrate(Responses.from_wide(answer(rng, items, rng.normal(groups))), groups=groups)
    assert (fit.mean, fit.variance) == approx((1, 2), abs=0.15)  # three standard errors of 2


@pytest.mark.parametrize("model", ["rasch", "2pl", "3pl"])
def test_new_items_beside_3pl_anchors_get_the_model_asked_for(rng, model):
    items = make_items(rng, 12, "3pl")
    responses = Responses.from_wide(answer(rng, items, rng.normal(size=500)))
    fit = calibrate(responses, model, anchors=dict(enumerate(items[:8])))
    new = fit.items[10]
    assert fit.items[0] == items[0]
    assert (new.model, new.a == 1, new.c == 0) == (model, model == "rasch", model != "3pl")


def test_a_tiny_group_shares_the_variance_of_the_largest(rng):
    responses = Responses.from_wide(answer(rng, make_items(rng, 20), rng.normal(size=300)))
    fit = calibrate(responses, "2pl", groups=[0] * 2 + [1] * 298)
    assert fit.converged
    assert [population.variance for population in fit.populations.values()] == approx([1, 1])


@pytest.mark.parametrize(
    ("scores", "reason"),
    [(1, Reason.ALL_RIGHT), (0, Reason.ALL_WRONG), (np.eye(20)[0], Reason.RUNAWAY)],
)
def test_a_group_without_a_finite_mean_is_labelled_and_the_rest_completes(rng, scores, reason):
    items = sorted(make_items(rng, 20, "3pl"), key=lambda item: -item.b)
    table = answer(rng, items, rng.normal(size=300))
    table[0] = scores
    fit = calibrate(
        Responses.from_wide(table), anchors=dict(enumerate(items)), groups=["one"] + ["rest"] * 299
    )
    assert fit.converged
    assert (fit.unestimable_groups, list(fit.populations)) == ({"one": reason}, ["rest"])
