import numpy as np
import polars as pl
import pytest
from pytest import approx

from calibration import CalibrationError, Item
from calibration.classical import Answers, Thresholds, analyse
from tests.calibration.reference.datasets import Dataset
from tests.calibration.reference.simulate import draw, pool

NAN = np.nan


def long(scores, **columns):
    """From persons × items, with −1 for not presented and NaN for unscored."""
    scores = np.asarray(scores, dtype=float)
    shown = scores != -1
    others = {name: np.asarray(values)[shown] for name, values in columns.items()}
    return Answers(*np.nonzero(shown), scores[shown], **others)


def form(persons=400, items=12, seed=0):
    rng = np.random.default_rng(seed)
    return draw(pool(rng, items), rng.normal(size=persons), rng)


def adaptive_test(length, randomness):
    """Each next item is the unused one nearest to a running estimate."""
    rng = np.random.default_rng(1)
    b, theta = np.linspace(-3, 3, 100), rng.normal(size=1000)
    scores, estimate = np.full((1000, 100), -1.0), np.zeros(1000)
    for step in range(length):
        distance = np.abs(estimate[:, None] - b) + randomness * rng.random(scores.shape)
        item = np.where(scores < 0, distance, np.inf).argmin(axis=1)
        right = draw([Item((0.0,))], theta - b[item], rng)[:, 0]
        scores[np.arange(1000), item] = right
        estimate += (right - 0.5) / (1 + (step + 1) / 4)
    return scores


def test_the_test_figures_are_percentages_with_divisor_n():
    test = analyse(long([[2, 1, 1], [1, 1, 0], [0, 1, 0], [0, 0, 0]]), max_scores={0: 2}).test
    assert (test.highest, test.lowest, test.mean, test.median) == (100, 0, 43.75, 37.5)
    assert test.sd == approx(np.std([100, 50, 25, 0]))
    assert test.histogram == (1, 0, 1, 0, 0, 1, 0, 0, 0, 1)


def test_an_item_counts_each_kind_of_answer():
    answers = long(
        [[2], [2], [0.5], [0], [NAN], [NAN]],
        omitted=np.eye(6)[:, [4]],
        missing=np.eye(6)[:, [5]],
    )
    item = analyse(answers, max_scores={0: 2}).items[0]
    assert (item.n, item.right, item.partial, item.wrong) == (5, 2, 1, 1)
    assert (item.omitted, item.missing) == (1, 1)
    assert (item.mean, item.median, item.p) == (0.9, 0.5, 0.4)


@pytest.mark.parametrize("seed", range(3))
def test_one_booklet_gives_the_textbook_figures(seed):
    rng = np.random.default_rng(seed)
    items = pool(rng, 8, partial_credit=3)
    scores = draw(items, rng.normal(size=50), rng)
    report = analyse(long(scores), max_scores={at: x.max_score for at, x in enumerate(items)})
    total = scores.sum(axis=1)
    assert report.test.alpha == approx(8 / 7 * (1 - scores.var(axis=0).sum() / total.var()))
    for item, column in zip(report.items.values(), scores.T, strict=True):
        assert item.item_total == approx(np.corrcoef(column, total - column)[0, 1])
        assert item.median == np.median(column)


def test_the_index_compares_the_top_and_bottom_27_percent():
    rank = np.arange(100)
    right = (rank >= 80) | (rank < 2) | (rank == 72)
    item = analyse(long(np.column_stack([right, 2 * rank])), max_scores={1: 200}).items[0]
    assert (item.discrimination, item.band) == (approx(20 / 27 - 2 / 27), "very_good")


def test_persons_tied_at_a_cut_share_the_places():
    scores = [[1, 0]] * 25 + [[0, 1]] * 25 + [[0, 0]] * 30 + [[1, 1]] * 20
    assert analyse(long(scores)).items[0].discrimination == approx((20 + 7 / 2) / 27)


def test_the_order_of_the_answers_changes_nothing():
    answers = long(form())
    order = np.random.default_rng(0).permutation(len(answers.score))
    shuffled = analyse(Answers(answers.person[order], answers.item[order], answers.score[order]))
    for item, other in zip(analyse(answers).items.values(), shuffled.items.values(), strict=True):
        assert (item.item_total, item.discrimination) == approx(
            (other.item_total, other.discrimination)
        )


def test_an_easier_booklet_does_not_dilute_the_figures():
    scores = form()
    hard = np.column_stack([scores, np.zeros((400, 6)), np.full((400, 6), -1)])
    easy = np.column_stack([scores, np.full((400, 6), -1), np.ones((400, 6))])
    alone, pooled = analyse(long(hard)), analyse(long(np.vstack([hard, easy])))
    assert (pooled.test.booklets, pooled.test.adaptive) == (2, False)
    assert pooled.test.alpha == approx(alone.test.alpha)
    assert pooled.items[0].item_total == approx(alone.items[0].item_total)
    assert pooled.items[0].discrimination == approx(alone.items[0].discrimination)


def test_booklets_for_grades_a_whole_sd_apart_are_not_adaptive():
    rng = np.random.default_rng(0)
    scores = draw(pool(rng, 20), rng.normal(np.repeat([-1, 0, 1], 200)), rng)
    scores[:200, 0] = scores[200:400, 1] = -1
    assert not analyse(long(scores)).test.adaptive


def test_answers_that_are_missing_by_rule_stay_in_their_booklet():
    scores = form(items=40)
    missing = np.random.default_rng(0).random(scores.shape) < 0.1
    report = analyse(long(scores, missing=missing))
    rest, seen = (scores * ~missing)[:, 1:].sum(axis=1), ~missing[:, 0]
    assert report.test.booklets == 1
    assert report.items[0].item_total == approx(np.corrcoef(scores[seen, 0], rest[seen])[0, 1])


@pytest.mark.parametrize(("length", "randomness"), [(4, 0), (8, 0), (5, 0.1), (30, 0), (20, 0.5)])
def test_an_adaptive_test_has_no_alpha_correlations_or_flags(length, randomness):
    report = analyse(long(adaptive_test(length, randomness)))
    assert (report.test.adaptive, report.test.undefined["alpha"]) == (True, "adaptive")
    for item in report.items.values():
        assert item.undefined["item_total"] == item.undefined["discrimination"] == "adaptive"
        assert item.p is not None and item.flags == ()


def test_an_item_unscored_for_half_goes_first_and_then_the_attempts_still_waiting():
    report = analyse(long([[NAN, 1, 1], [NAN, 0, 1], [1, NAN, 0], [1, 1, 0]]))
    assert (report.unscored_items, report.unscored_persons) == ((0,), 1)
    assert (list(report.items), report.test.persons, report.items[2].n) == ([1, 2], 3, 3)


@pytest.mark.parametrize("scores", [np.empty((0, 2)), [[NAN, NAN]], [[NAN, 1], [1, NAN]]])
def test_nothing_scored_gives_an_empty_report(scores):
    test = analyse(long(scores)).test
    assert (test.persons, test.mean, test.undefined["mean"]) == (0, None, "no_answers")


@pytest.mark.parametrize(
    ("scores", "reason"),
    [
        ([[1, 0], [0, 0]], "too_few_persons"),
        ([[1], [0], [1], [0]], "one_item"),
        ([[1, 1, 0]] * 7, "no_variance"),
    ],
)
def test_a_figure_without_meaning_gives_its_reason(scores, reason):
    report = analyse(long(scores))
    assert (report.test.alpha, report.test.undefined["alpha"]) == (None, reason)
    assert (report.items[0].item_total, report.items[0].undefined["item_total"]) == (None, reason)


@pytest.mark.parametrize("scores", [[[1, 1], [0, 0], [1, 0]], [[1, 0], [0, 1]] * 5])
def test_too_few_persons_or_equal_totals_form_no_groups(scores):
    item = analyse(long(scores)).items[0]
    assert (item.band, item.undefined["discrimination"]) == (None, "no_groups")


def test_times_are_averaged_over_those_who_have_them():
    report = analyse(long([[1, 0]] * 3, seconds=[[10, 20], [30, 40], [NAN, NAN]]))
    assert (report.test.mean_seconds, report.items[1].mean_seconds) == (50, 30)


def test_flags_follow_the_thresholds():
    answers = long([[1, 1, 1]] * 2 + [[0, 1, 1]] * 3 + [[0, 1, 0]] * 4 + [[0, 0, 0]])
    flags = [item.flags for item in analyse(answers).items.values()]
    assert flags == [("too_hard",), ("too_easy",), ()]
    strict = Thresholds(too_hard=0.2, low_item_total=0.9)
    assert analyse(answers, thresholds=strict).items[0].flags == ("low_item_total",)


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        (Answers(["P1"], ["Q1"], [2]), "P1 has 2 points on item Q1"),
        (Answers(["P1", "P1"], ["Q1", "Q1"], [0, 1]), "P1 has two answers to item Q1"),
        (Answers(["P1"], ["Q1"], [0, 1]), "`score` has the shape"),
    ],
)
def test_bad_answers_are_refused_by_name(answers, message):
    with pytest.raises(CalibrationError, match=message):
        analyse(answers)


@pytest.mark.shared
def test_sat12_agrees_with_plain_r(shared):
    report = analyse(long(Dataset.shared(shared / "data/sat12").scores))
    expected = pl.read_csv(shared / "data/sat12/reference_classical.csv").drop("source_id")
    ours = np.array([(item.p, item.item_total) for item in report.items.values()])
    # The reference has five decimals.
    assert ours == approx(expected.to_numpy(), abs=5.1e-6)
    assert report.test.alpha == approx(0.79789, abs=5.1e-6)
