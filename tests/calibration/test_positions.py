import numpy as np
import pytest
from pytest import approx
from scipy.special import expit

from calibration import CalibrationError, Reason, Responses, position_effects

ITEMS = 12
DIFFICULTIES = np.linspace(-1.5, 1.5, ITEMS)
COMMON = np.array([-0.25, 0.05, 0.2])
BANDS = [1, 5, 9]


def rotated(effects, persons=4000, slopes=1.0):
    """Everyone answers all items in their own order. `effects` is by band, or items × bands."""
    rng = np.random.default_rng(0)
    position = rng.permuted(np.tile(np.arange(ITEMS), (persons, 1)), axis=1)
    shift = np.broadcast_to(effects, (ITEMS, 3))[np.arange(ITEMS), position // 4]
    chance = expit(slopes * (rng.normal(size=(persons, 1)) - DIFFICULTIES - shift))
    return (rng.random(chance.shape) < chance).astype(float), position.ravel() + 1


@pytest.mark.parametrize(
    ("effects", "best"),
    [(0, "none"), (COMMON, "common"), (np.outer(np.resize([2, -2], ITEMS), COMMON), "by_item")],
)
def test_bic_picks_the_true_model(effects, best):
    table, positions = rotated(effects)
    result = position_effects(Responses.from_wide(table), positions, bands=BANDS)
    assert (result.converged, result.best) == (True, best)
    assert [criteria.parameters for criteria in result.criteria.values()] == [13, 15, 37]
    assert (result.by_item_test.p < 0.001) == (best == "by_item")


@pytest.mark.parametrize(("model", "slopes"), [("rasch", 1), ("2pl", np.resize([0.8, 1.8], ITEMS))])
def test_common_effects_and_difficulties_are_recovered(model, slopes):
    table, positions = rotated(COMMON, slopes=slopes)
    result = position_effects(Responses.from_wide(table), positions, bands=BANDS, model=model)
    assert [(band.first, band.last, band.n) for band in result.bands] == [
        (first, first + 3, 16000) for first in BANDS
    ]
    for band, truth in zip(result.bands, COMMON, strict=True):
        assert band.effect.estimate == approx(truth, abs=3 * band.effect.se)
    # Three standard errors of the mean difficulty, and of one item's effect.
    assert np.mean([item.b for item in result.items.values()]) == approx(0, abs=0.06)
    assert result.item_effects[5] == approx(COMMON, abs=0.15)


@pytest.mark.parametrize("model", ["rasch", "2pl"])
def test_the_standard_error_agrees_with_the_likelihood_ratio_test(model):
    table, positions = rotated(COMMON / 2, slopes=np.resize([0.8, 1.8], ITEMS))
    result = position_effects(Responses.from_wide(table), positions, bands=[1, 5], model=model)
    effect = result.bands[0].effect
    # The two tests are equal in large samples.
    assert (effect.estimate / effect.se) ** 2 == approx(result.common_test.chi_square, rel=0.03)


def test_default_bands_are_equal_and_a_few_late_answers_join_the_last():
    table, positions = rotated(0, 300)
    positions[0] = 14
    bands = position_effects(Responses.from_wide(table), positions).bands
    assert [(band.first, band.last) for band in bands] == [
        (1, 2),
        (3, 4),
        (5, 6),
        (7, 8),
        (9, 10),
        (11, 14),
    ]


def test_all_three_models_rest_on_the_same_answers():
    table, positions = rotated(0, 300)
    table[:, 0] = 1
    table[positions.reshape(table.shape)[:, 1] < 5, 1] = 1
    result = position_effects(Responses.from_wide(table), positions, bands=BANDS)
    deviances = [criteria.deviance for criteria in result.criteria.values()]
    assert result.unestimable == {0: Reason.ALL_RIGHT}
    assert result.item_effects[1][0] is None
    assert deviances == sorted(deviances, reverse=True)


def test_a_band_with_only_wrong_answers_is_refused():
    table, positions = rotated(0, 100)
    table[positions.reshape(table.shape) > 8] = 0
    with pytest.raises(CalibrationError, match="band that starts at position 9"):
        position_effects(Responses.from_wide(table), positions, bands=BANDS)


@pytest.mark.parametrize(
    ("positions", "bands", "message"),
    [
        (np.tile(np.arange(ITEMS), 100), None, "cannot be told apart from difficulty"),
        (np.arange(5), None, "5 positions for 1200 answers"),
        (np.full(1200, np.nan), None, "Person 0, item 0: the position nan"),
        (np.ones(1200), None, "not in 1"),
        (np.ones(1200), [2, 5], "at or before 1"),
    ],
)
def test_positions_that_say_nothing_are_refused_with_the_cause(positions, bands, message):
    with pytest.raises(CalibrationError, match=message):
        position_effects(Responses.from_wide(rotated(0, 100)[0]), positions, bands=bands)
