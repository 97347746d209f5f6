import numpy as np
import pytest

from calibration import Item, Reason, Responses, StandardErrors, calibrate
from tests.calibration.samples import answer, make_items


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    return answer(rng, make_items(rng, 12, several_points=2), rng.normal(size=2000))


@pytest.mark.parametrize(
    ("scores", "reason"),
    [
        ([np.nan], Reason.NO_ANSWERS),
        ([2], Reason.ALL_RIGHT),
        ([0], Reason.ALL_WRONG),
        ([0, 2], Reason.EMPTY_CATEGORY),
        ([1, 2], Reason.EMPTY_CATEGORY),
        ([0, 1], Reason.EMPTY_CATEGORY),
    ],
)
def test_an_item_is_labelled_and_the_rest_is_as_without_it(table, scores, reason):
    without = calibrate(Responses.from_wide(table[:, 1:], items=range(1, 12)), "2pl")
    table[:, 0] = np.resize(scores, len(table))
    fit = calibrate(Responses.from_wide(table), "2pl", max_scores={0: 2})
    assert fit.converged
    assert fit.unestimable == {0: reason}
    assert fit.items == without.items


def test_a_runaway_slope_is_labelled_and_the_rest_completes(table):
    order = np.argsort(table.sum(axis=1))
    table[:, 5] = np.nan
    table[order[:3], 5], table[order[-3:], 5] = 0, 1
    fit = calibrate(Responses.from_wide(table), "2pl", priors=False)
    assert fit.converged
    assert (fit.unestimable, len(fit.items), fit.counts[5]) == ({5: Reason.RUNAWAY}, 11, 6)


def test_an_anchor_takes_part_whatever_its_answers(table):
    table[:, 5] = 1
    anchors = {5: Item((-6.0,)), 6: Item((0.0,)), 7: Item((0.0, 1.0, 2.0, 3.0)), 99: Item((0.0,))}
    fit = calibrate(Responses.from_wide(table), anchors=anchors)
    assert fit.unestimable == {}
    assert (fit.counts[99], fit.items[99], fit.errors[99]) == (0, anchors[99], StandardErrors())
    assert set(fit.item_fit) == set(range(12))


def test_thin_items_have_their_count_and_a_large_error_beside_them(table):
    table[5:, 5] = table[50:, 6] = np.nan
    table[:5, 5] = [0, 1, 0, 1, 1]
    fit = calibrate(Responses.from_wide(table), max_scores={99: 1})
    assert [fit.counts[label] for label in (99, 5, 6, 7)] == [0, 5, 50, 2000]
    assert fit.unestimable == {99: Reason.NO_ANSWERS}
    assert fit.errors[5].b > 0.8 > fit.errors[6].b > 0.25 > 0.08 > fit.errors[7].b


def test_persons_without_answers_count_nowhere(table):
    table[:500] = np.nan
    fit = calibrate(Responses.from_wide(table), groups=["absent"] * 500 + ["present"] * 1500)
    assert (fit.criteria.n, list(fit.populations)) == (1500, ["present"])
