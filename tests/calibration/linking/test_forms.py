from dataclasses import replace

import numpy as np
import pytest

from calibration import CalibrationError, Item, StandardErrors
from calibration.linking import link_form, screen_anchors
from tests.calibration.drift.simulation import adopted, answers, bank, moved, pool


def linked_form(kind="rasch", leak=0.0, **options):
    """Twenty banked items open the form and ten new ones, made harder by their place, close it."""
    rng = np.random.default_rng(1)
    items = pool(rng, kind)
    banked = bank(rng, {label: items[label] for label in range(20)}, se=0.05)
    effects = {label: -0.2 if label < 20 else 0.4 for label in items}
    truth = items | {label: moved(items[label], leak) for label in (0, 1)}
    form = {label: moved(item, effects[label]) for label, item in truth.items()}
    result = link_form(
        answers(rng, form, 3000, mean=0.7, sd=1.2, share=1),
        adopted(banked),
        {label: each.errors for label, each in banked.items()},
        items[0].model,
        position_effects=effects,
        **options,
    )
    return truth, result


@pytest.mark.parametrize(
    ("kind", "method"),
    [("rasch", "mean_mean"), ("partial_credit", "mean_mean"), ("2pl", "stocking_lord")],
)
def test_new_items_reach_the_scale_free_of_position_effects(kind, method):
    truth, result = linked_form(kind, leak=-0.8, method=method)
    errors = [result.items[label].b - truth[label].b for label in range(20, 30)]
    # Three standard errors of the mean of ten items, the link's error included.
    assert np.mean(errors) == pytest.approx(0, abs=0.07)
    assert result.anchored.mean == pytest.approx(0.7, abs=0.09)
    assert set(result.dropped[:2]) == {0, 1}


def test_a_banked_item_that_the_form_keys_the_wrong_way_round_is_no_anchor():
    rng = np.random.default_rng(1)
    items = pool(rng, "2pl")
    form = items | {0: replace(items[0], a=-items[0].a)}
    result = link_form(answers(rng, form, 3000, share=1), items, {}, "2pl")
    assert result.items[0].a < 0
    assert 0 not in result.rounds[0].anchors
    assert result.link.slope == pytest.approx(1, abs=0.05)  # three errors of the sample's SD


def test_each_round_drops_its_worst_anchor_and_the_last_drops_none():
    _, result = linked_form(leak=-0.8)
    for each, following in zip(result.rounds, result.rounds[1:], strict=False):
        worst = max(each.anchors, key=lambda label: abs(each.anchors[label].z))
        assert each.dropped == (worst,)
        assert set(following.anchors) == set(each.anchors) - {worst}
    assert result.rounds[-1].dropped == ()
    assert set(result.items) == set(range(20, 30)) | set(result.dropped)


def test_errors_for_adoption_include_the_anchors_own():
    _, result = linked_form()
    inherited = result.errors[25].b ** 2 - result.anchored.errors[25].b ** 2
    assert inherited == pytest.approx(0.05**2 / len(result.link.anchors))


def test_the_published_rule_drops_many_healthy_anchors_and_the_default_few():
    rng = np.random.default_rng(2)
    items = pool(rng, size=200)
    new, banked = (adopted(bank(rng, items, se)) for se in (0.1, 0.15))
    errors, banked_errors = (dict.fromkeys(items, StandardErrors(se)) for se in (0.1, 0.15))
    default, published = (
        screen_anchors(new, errors, banked, banked_errors, rule=rule)
        for rule in ("both_errors", "published")
    )
    # 5% and 28% are expected, with binomial errors of 1.5% and 3%.
    assert 1 - len(default[-1].anchors) / 200 == pytest.approx(0.05, abs=0.045)
    assert len(published[0].dropped) / 200 == pytest.approx(0.28, abs=0.09)


def test_a_value_without_an_error_is_as_uncertain_as_the_other():
    items = pool(np.random.default_rng(3), size=5)
    errors = dict.fromkeys(items, StandardErrors(0.1))
    assert screen_anchors(items, errors, items, {}) == screen_anchors(items, errors, items, errors)
    with pytest.raises(CalibrationError, match="Item 0 has no standard error on either side"):
        screen_anchors(items, {}, items, {})


def test_anchors_that_all_disagree_are_refused_by_name():
    new = {label: Item((b,)) for label, b in zip("ABC", (-1.0, 0.0, 3.0), strict=True)}
    errors = dict.fromkeys(new, StandardErrors(0.1))
    with pytest.raises(CalibrationError, match="differ from their banked values: C"):
        screen_anchors(new, errors, dict.fromkeys(new, Item((0.0,))), errors)
