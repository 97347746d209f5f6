from dataclasses import replace

import numpy as np
import pytest

from calibration import CalibrationError, Item, cat
from calibration.persons import information
from tests.calibration.cat.pools import mixed, rasch, run, take

CONTROLS = ["none", "randomesque", "randomesque_ties", "sympson_hetter"]


def test_the_first_item_is_any_of_the_ten_best_at_the_start():
    items = mixed()
    log, _ = run(cat.Pool(items), cat.Rules(1, start_theta=0.555))
    assert set(log.items[0]) == set(information(items, 0.555)[:, 0].argsort()[-10:])


def test_each_later_item_is_the_most_informative_one_left():
    items = mixed()
    log, _ = run(cat.Pool(items), cat.Rules(10), 50)
    for position in range(1, 10):
        table = information(items, log.theta[position - 1])
        table[log.items[:position], np.arange(50)] = 0
        chosen = table[log.items[position], np.arange(50)]
        assert (chosen > 0.98 * table.max(axis=0)).all()  # θ is rounded to 0.01


def test_a_live_test_goes_the_way_of_a_simulated_one():
    pool = cat.Pool(mixed())
    rules = cat.Rules(15, start_among_best=1, balances=[cat.Balance(np.arange(60) % 4)])
    log, _ = run(pool, rules, 20)
    live = take(pool, rules, log.scores[:, 7]).log
    assert live.items[:, 0].tolist() == log.items[:, 7].tolist()
    assert live.theta[:, 0] == pytest.approx(log.theta[:, 7], abs=1e-6)


@pytest.mark.parametrize("seed", range(12))
def test_whatever_the_rules_subdomains_differ_by_one_at_most_and_enemies_never_meet(seed):
    rng = np.random.default_rng(seed)
    classes = rng.permutation(120) % rng.integers(2, 6)
    enemies = rng.permutation(120)[:30].reshape(-1, 2).tolist()
    rules = cat.Rules(
        int(rng.integers(5, 24)),
        balances=[cat.Balance(classes)],
        exposure_control=CONTROLS[seed % 3],
        max_se=[None, 0.4][seed % 2],
        easy_items=int(rng.integers(3)),
        rare_slots=int(rng.integers(3)),
        estimator=["map", "eap", "wle", "ml"][seed % 4],
    )
    log, report = run(cat.Pool(mixed(120, seed), enemies=enemies), rules, classes=classes)
    assert report.spread <= 1
    times = np.array([(log.items == item).sum(axis=0) for item in range(120)])
    assert times.max() == times[enemies].sum(axis=1).max() == 1


def test_unequal_shares_are_met_on_two_classifications_at_once():
    subdomains, demands = np.arange(120) % 3, np.arange(120) // 3 % 2
    balances = [cat.Balance(subdomains, {0: 3, 1: 1}), cat.Balance(demands, {0: 1, 1: 3})]
    log, _ = run(cat.Pool(mixed(120)), cat.Rules(16, balances=balances))
    assert {tuple(np.bincount(subdomains[given], minlength=3)) for given in log.items.T} == {
        (12, 4, 0)
    }
    assert set(demands[log.items].sum(axis=0)) == {12}


def test_a_heavier_class_comes_first():
    balance = cat.Balance(np.arange(60) % 2, weights={1: 100})
    log, _ = run(cat.Pool(rasch()), cat.Rules(10, balances=[balance]))
    assert (log.items[:4] % 2 == 1).all()


def test_when_a_subdomain_runs_out_the_others_share_its_places():
    classes = [0, *(1 + np.arange(59) % 2)]
    _, report = run(
        cat.Pool(rasch()), cat.Rules(21, balances=[cat.Balance(classes)]), classes=classes
    )
    assert [(share.fewest, share.most) for share in report.shares] == [(1, 1), (10, 10), (10, 10)]


def test_only_drawing_ties_spreads_equal_items_evenly():
    pool, rules = cat.Pool([Item((0.0,))] * 40), cat.Rules(4, exposure_control="randomesque")
    assert run(pool, rules, 2000)[1].unused >= 25
    even = run(pool, replace(rules, exposure_control="randomesque_ties"), 2000)[1]
    assert even.exposure == pytest.approx([0.1] * 40, abs=0.027)  # 4 SE


@pytest.mark.parametrize("ceiling", [0.12, 0.3])
def test_sympson_hetter_holds_its_ceiling_on_new_examinees(ceiling):
    classes = np.arange(120) % 4
    pool, rules = cat.Pool(mixed(120)), cat.Rules(12, balances=[cat.Balance(classes)])
    assert run(pool, rules)[1].max_exposure > 0.6
    rules = replace(rules, exposure_control="sympson_hetter", max_exposure=ceiling)
    _, report = run(pool, rules, 20_000, classes=classes)
    assert ceiling - 0.04 < report.max_exposure <= ceiling
    assert (report.mean_length, report.spread) == (12, 0)


def test_rules_that_need_tuning_do_not_run_without_it():
    with pytest.raises(CalibrationError, match="tune"):
        cat.Cat(cat.Pool(rasch()), cat.Rules(5, exposure_control="sympson_hetter"))


@pytest.mark.parametrize("chance", [0.5, 0.7])
def test_the_share_of_right_answers_is_the_target(chance):
    log, _ = run(cat.Pool(rasch(300, -5, 5)), cat.Rules(30, target_chance=chance))
    assert log.scores.mean() == pytest.approx(chance, abs=0.02)


def test_easy_opening_items_are_mostly_solved():
    log, _ = run(cat.Pool(rasch(200)), cat.Rules(6, easy_items=3), 2000)
    assert log.scores[:3].mean() == pytest.approx(
        0.77, abs=0.03
    )  # 80% at the estimate, less spread
    assert log.scores[3:].mean() == pytest.approx(0.5, abs=0.03)


def test_pretest_items_are_shared_out_evenly_unscored_and_kept_from_their_enemies():
    pool = cat.Pool(rasch(), pretest=5, enemies=[(30, 60)])
    log, report = run(pool, cat.Rules(9, pretest_slots=2), 2000)
    assert np.flatnonzero((log.items >= 60).any(axis=1)).tolist() == [3, 7]
    assert (log.theta[3] == log.theta[2]).all()
    assert (report.mean_length, len(report.by_length)) == (9, 9)
    assert np.ptp(report.exposure[61:]) < 0.06
    assert not ((log.items == 30).any(axis=0) & (log.items == 60).any(axis=0)).any()


def test_slots_for_rarely_seen_items_leave_none_of_the_extreme_ones_unused():
    pool = cat.Pool(rasch(40, -5, 5))
    assert run(pool, cat.Rules(10), 1000)[1].exposure[0] == 0
    assert run(pool, cat.Rules(10, rare_slots=1), 1000)[1].exposure[0] == pytest.approx(
        0.1, abs=0.04
    )
