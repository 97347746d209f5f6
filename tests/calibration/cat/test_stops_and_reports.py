import csv
from itertools import combinations

import numpy as np
import pytest

from calibration import Item, cat
from tests.calibration.cat.pools import mixed, rasch, run


def test_a_test_stops_at_the_first_small_enough_error_past_its_minimum_length():
    log, report = run(cat.Pool(mixed()), cat.Rules(25, min_length=6, max_se=0.33))
    small = (log.se <= 0.33) & (np.arange(25) >= 5)[:, None]
    assert (log.lengths == np.where(small.any(axis=0), small.argmax(axis=0) + 1, 25)).all()
    assert report.stops["precision"] == small.any(axis=0).mean() > 0.5


def test_a_pass_mark_stops_those_far_from_it_early():
    theta = np.repeat([0.5, 3], 200)
    log, _ = run(cat.Pool(rasch()), cat.Rules(40, pass_mark=0.5), theta=theta)
    decided = log.stop == cat.Stop.DECISION
    assert (np.abs(log.theta[-1] - 0.5) > 1.9599 * log.se[-1]).tolist() == decided.tolist()
    assert log.lengths[200:].mean() < log.lengths[:200].mean() / 2


def test_the_item_on_the_screen_when_time_is_up_is_the_last():
    pool = cat.Pool(rasch(), seconds=[50] * 60)
    _, timed = run(pool, cat.Rules(20, min_length=10, max_seconds=240))
    assert (timed.mean_length, timed.stops) == (5, {"time": 1})
    _, untimed = run(pool, cat.Rules(20))
    assert untimed.by_time[3].mean_length == 5
    assert untimed.by_time[3].reliability == untimed.by_length[4].reliability == timed.reliability


def test_a_pool_that_runs_out_ends_the_test_and_the_table_goes_on_level():
    _, report = run(cat.Pool(rasch(5), enemies=[(0, 1)]), cat.Rules(8))
    assert (report.mean_length, report.stops) == (4, {"exhausted": 1})
    assert [row.reliability for row in report.by_length[3:]] == [report.reliability] * 5


def test_overlap_is_the_mean_share_of_items_that_two_examinees_have_in_common():
    log, report = run(cat.Pool(mixed()), cat.Rules(10), 40)
    shared = [len(set(one) & set(other)) for one, other in combinations(log.items.T, 2)]
    assert report.overlap == pytest.approx(np.mean(shared) / 10)


def test_the_adaptive_test_beats_a_fixed_form_at_the_extremes():
    test = cat.Cat(cat.Pool(rasch(200, -4, 4)), cat.Rules(20))
    low, *_, high = points = cat.along_theta(test, 20, 200, np.random.default_rng(1))
    assert points[6].fixed_se == pytest.approx((20 / 4) ** -0.5, abs=0.02)
    assert max(low.se, high.se) < 0.8 * min(low.fixed_se, high.fixed_se)
    assert low.fixed_bias > low.bias > 0 > high.bias > high.fixed_bias


def test_the_recommended_length_gives_the_wanted_reliability_even_beyond_the_simulated_one():
    pool, rules = cat.Pool(rasch(150), seconds=[60] * 150), cat.Rules(10)
    _, report = run(pool, rules, 3000)
    advice = cat.recommend(cat.Cat(pool, rules), report, 0.85, np.random.default_rng(1))
    assert advice.length == advice.minutes == advice.minutes_alone
    check = run(pool, cat.Rules(advice.length), 3000, seed=2)[1]
    assert check.reliability == pytest.approx(0.85, abs=0.02)
    assert check.empirical_reliability == pytest.approx(check.reliability, abs=0.03)


def test_a_reliability_out_of_reach_gets_no_length():
    pool, rules = cat.Pool(rasch(12)), cat.Rules(4)
    advice = cat.recommend(cat.Cat(pool, rules), run(pool, rules)[1], 0.9, np.random.default_rng(1))
    assert (advice.length, advice.longest) == (None, 12)


@pytest.mark.shared
def test_the_mak_adapt_pool_gives_its_published_reliabilities_with_even_subdomains(shared):
    items, table = (
        list(csv.DictReader((shared / "data/mak-adapt-math" / name).read_text().splitlines()))
        for name in ("items.csv", "reference_reliability.csv")
    )
    pool = cat.Pool([Item((float(row["b"]),)) for row in items], variance=0.954)
    classes = [row["subdomain"] for row in items]
    theta = cat.population(cat.Pool(pool.items), 5000, np.random.default_rng(1))
    for length in 30, 92:
        rules = cat.Rules(length, balances=[cat.Balance(classes)])
        _, report = run(pool, rules, theta=theta, classes=classes)
        assert report.spread <= 1
    ours = [report.by_length[int(row["length"]) - 1].reliability for row in table]
    assert ours == pytest.approx([float(row["reliability"]) for row in table], abs=0.02)
