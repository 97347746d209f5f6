"""Unless noted, a shift has a standard error of about 0.07, and tolerances are three of those."""

import json
from dataclasses import asdict, replace

import numpy as np
import pytest

from calibration import StandardErrors, drift
from tests.calibration.drift.simulation import (
    MONTHS,
    adopted,
    answers,
    bank,
    moved,
    pool,
    watch,
    with_status,
)

KINDS = ["rasch", "2pl", "3pl", "partial_credit"]


@pytest.fixture
def rng():
    return np.random.default_rng(2)


def changed(items, labels, shift=0.0, slope=1.0):
    return items | {label: moved(items[label], shift, slope) for label in labels}


@pytest.fixture(scope="module")
def leak():
    """Item 0 turns 0.8 easier in the fourth of six months."""
    rng = np.random.default_rng(3)
    items = pool(rng)
    banked = bank(rng, items)
    leaked = changed(items, [0], -0.8)
    return leaked, banked, watch(rng, banked, [items] * 3 + [leaked] * 3, persons=1500)


def test_a_leak_is_reported_with_its_size_and_start(leak):
    _, banked, periods = leak
    report = drift.judge(periods, banked)
    item = report.items[0]
    assert with_status(report, "drifted") == {0}
    assert (item.kind, item.since, item.may_anchor) == ("difficulty", MONTHS[3], False)
    assert item.interval[0] < -0.8 < item.interval[1] < -0.5
    assert item.n_since == sum(item.timeline.n[3:])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("shift", [-0.7, 0.7])
def test_a_change_either_way_is_found_in_every_model(rng, kind, shift):
    items = pool(rng, kind)
    banked = bank(rng, items)
    truths = [items] * 2 + [changed(items, [0], shift)] * 2
    report = drift.judge(watch(rng, banked, truths, persons=1500), banked)
    assert with_status(report, "drifted") == {0}
    assert report.items[0].shift == pytest.approx(shift, abs=0.21)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("healthy_months", [0, 2])
def test_a_fifth_of_the_pool_turning_easier_does_not_flag_the_rest(rng, kind, healthy_months):
    items = pool(rng, kind)
    banked = bank(rng, items, se=0.04)
    truths = [items] * healthy_months + [changed(items, range(6), -0.6)] * 2
    report = drift.judge(watch(rng, banked, truths, persons=3000), banked)
    assert with_status(report, "drifted") == set(range(6))
    healthy = [report.items[label].displacement for label in range(6, 30)]
    assert abs(np.mean(healthy)) < 0.03  # linking on every item would give 0.12


@pytest.mark.parametrize("kind", KINDS)
def test_a_rising_and_widening_cohort_is_a_trend_and_not_drift(rng, kind):
    items = pool(rng, kind)
    banked = bank(rng, items)
    periods = {
        MONTHS[3 * step]: drift.measure(
            answers(rng, items, 1500, mean=0.25 * step, sd=1 + 0.1 * step), adopted(banked)
        )
        for step in range(5)
    }
    report = drift.judge(periods, banked)
    assert not with_status(report, "drifted")
    # Over seeds the trend has an SD of 0.07: its own error, and that of the banked scale's unit.
    assert report.cohort_trend == pytest.approx(1.0, abs=0.2)
    assert report.cohort_trend_se < 0.1
    assert report.cohorts[-1].sd == pytest.approx(1.4, abs=0.12)


@pytest.mark.parametrize("kind", KINDS)
def test_a_flatter_item_is_a_change_of_slope(rng, kind):
    items = pool(rng, kind)
    items[0] = moved(items[0], -items[0].b)
    banked = bank(rng, items)
    truths = [items] * 2 + [changed(items, [0], slope=0.4)] * 2
    item = drift.judge(watch(rng, banked, truths, persons=2000), banked).items[0]
    assert (item.status, item.kind, item.since) == ("drifted", "slope", MONTHS[2])
    assert item.slope_shift == item.shift == pytest.approx(-0.6 * items[0].a, abs=3 * item.se)


def test_a_gradual_change_is_creep_and_has_the_size_it_has_reached(rng):
    items = pool(rng)
    banked = bank(rng, items)
    truths = [changed(items, [0], -0.08 * max(month - 1, 0)) for month in range(12)]
    item = drift.judge(watch(rng, banked, truths, persons=2500), banked).items[0]
    assert (item.status, item.kind) == ("drifted", "creep")
    assert item.shift == pytest.approx(-0.8, abs=0.21)


def test_creep_that_recalibrations_took_up_is_found_against_the_first_value(rng):
    items = pool(rng)
    banked = bank(rng, items, se=0.05)
    now = changed(items, [0], -0.5)
    periods = watch(rng, banked, [now] * 2)
    recalibrated = drift.Banked(now[0], StandardErrors(b=0.05))
    alone = drift.judge(periods, banked | {0: recalibrated}).items[0]
    item = drift.judge(periods, banked | {0: replace(recalibrated, first=banked[0])}).items[0]
    assert (alone.status, item.status, item.kind) == ("stable", "drifted", "creep")
    assert item.shift == pytest.approx(-0.5, abs=0.21)


def test_a_certain_but_small_shift_is_on_watch_unless_the_bank_says_it_matters(rng):
    items = pool(rng, size=15)
    banked = bank(rng, items, se=0.01)
    truths = [items, changed(items, [0], -0.17)]
    periods = watch(rng, banked, truths, persons=25_000, share=1)
    assert drift.judge(periods, banked).items[0].status == "watch"
    assert drift.judge(periods, banked, drift.Rules(size=0.1)).items[0].status == "drifted"


def test_a_gap_within_the_banked_values_own_error_is_no_drift(rng):
    items = pool(rng)
    banked = bank(rng, items, se=0.02)
    periods = watch(rng, banked, [changed(items, [0], -0.45)] * 2, persons=3000)
    vague = banked | {0: replace(banked[0], errors=StandardErrors(b=0.3))}
    assert drift.judge(periods, banked).items[0].status == "drifted"
    assert drift.judge(periods, vague).items[0].status == "stable"


def test_a_missing_standard_error_is_derived_from_the_sample_size(leak):
    _, banked, periods = leak
    found = drift.judge(periods, banked | {5: drift.Banked(banked[5].item, n=200)}).items[5]
    chance = 1 / (1 + np.exp(banked[5].item.b - np.random.default_rng(0).normal(size=100_000)))
    expected = 1 / (200 * np.mean(chance * (1 - chance)))
    assert found.error_basis == "sample_size"
    assert found.se**2 - found.current_se**2 == pytest.approx(expected, rel=0.02)


def test_without_error_or_sample_size_the_spread_of_the_shifts_stands_in(rng):
    items = pool(rng, size=60)
    banked = {label: drift.Banked(each.item) for label, each in bank(rng, items, 0.2).items()}
    report = drift.judge(watch(rng, banked, [changed(items, [0], -1.5)], persons=2000), banked)
    assert with_status(report, "drifted") == {0}
    assert report.items[1].error_basis == "spread"
    assert report.items[1].se == pytest.approx(0.21, abs=0.06)  # an SD from 60 values


def test_items_that_scatter_from_month_to_month_raise_no_alarms(rng):
    items = pool(rng)
    banked = bank(rng, items, se=0.03)
    truths = [{k: moved(item, rng.normal(0, 0.2)) for k, item in items.items()} for _ in range(8)]
    report = drift.judge(watch(rng, banked, truths, persons=3000), banked)
    assert not with_status(report, "drifted")
    assert report.period_sd == pytest.approx(0.2, abs=0.05)  # a median of 210 differences


def test_banked_errors_that_are_far_too_small_raise_no_alarms(rng):
    items = pool(rng, size=60)
    banked = {
        label: replace(each, errors=StandardErrors(b=0.02))
        for label, each in bank(rng, items, se=0.25).items()
    }
    report = drift.judge(watch(rng, banked, [items] * 2, persons=2000), banked)
    assert not with_status(report, "drifted")
    assert report.banked_sd == pytest.approx(0.25, abs=0.07)


def test_items_that_misfit_the_rasch_model_raise_no_alarms(rng):
    items = pool(rng)
    banked = bank(rng, items)
    truth = {label: moved(item, slope=rng.uniform(0.6, 1.5)) for label, item in items.items()}
    assert not with_status(drift.judge(watch(rng, banked, [truth] * 6), banked), "drifted")


@pytest.mark.parametrize("persons", [1, 20, 120])
def test_few_answers_are_never_shown_as_stable(rng, persons):
    items = pool(rng)
    banked = bank(rng, items)
    report = drift.judge(watch(rng, banked, [items], persons=persons), banked)
    assert not with_status(report, "stable") | with_status(report, "drifted")


def test_without_evidence_every_item_has_too_little_data(rng):
    banked = bank(rng, pool(rng))
    assert with_status(drift.judge({}, banked), "too_little_data") == set(banked)


def test_an_item_not_answered_for_a_year_is_no_longer_stable(rng, leak):
    items, banked, periods = leak
    rest = {label: item for label, item in items.items() if label != 9}
    later = {MONTHS[17]: drift.measure(answers(rng, rest), adopted(banked))}
    assert drift.judge(periods, banked).items[9].status == "stable"
    assert drift.judge(periods | later, banked).items[9].status == "too_little_data"


def test_the_order_of_batches_does_not_matter(leak):
    _, banked, periods = leak
    first, second, *_ = periods.values()
    one = periods | {MONTHS[0]: [first, second]}
    other = dict(reversed((periods | {MONTHS[0]: [second, first]}).items()))
    assert drift.judge(one, banked) == drift.judge(other, banked)


def test_many_small_batches_say_what_one_large_one_does(rng):
    items = pool(rng)
    banked = bank(rng, items)
    periods = {
        month: [drift.measure(answers(rng, truth, 40), adopted(banked)) for _ in range(30)]
        for month, truth in zip(MONTHS, [items, changed(items, [0], -0.9)], strict=False)
    }
    report = drift.judge(periods, banked)
    assert with_status(report, "drifted") == {0}
    assert [cohort.persons for cohort in report.cohorts] == [1200, 1200]


def test_the_batch_a_value_came_from_is_not_evidence_but_its_neighbour_is(leak):
    _, banked, periods = leak
    own, neighbour = periods[MONTHS[0]], periods[MONTHS[1]]
    banked = {label: replace(each, sources={own.source}) for label, each in banked.items()}
    alone = drift.judge({MONTHS[0]: own}, banked)
    both = drift.judge({MONTHS[0]: [own, neighbour]}, banked)
    assert with_status(alone, "too_little_data") == set(banked)
    assert alone.cohorts[0].mean == pytest.approx(0, abs=0.1)
    assert [item.n for item in both.items.values()] == list(neighbour.answers)


def test_answers_from_before_the_banked_value_are_shown_but_not_judged(leak):
    _, banked, periods = leak
    banked = {label: replace(each, through=MONTHS[9]) for label, each in banked.items()}
    item = drift.judge(periods, banked).items[0]
    assert (item.status, item.n, item.timeline.new) == ("too_little_data", 0, (False,) * 6)


def test_a_recalibrated_item_starts_afresh_without_measuring_again(leak):
    leaked, banked, periods = leak
    again = drift.Banked(leaked[0], StandardErrors(b=0.08), sources={MONTHS[3]}, through=MONTHS[2])
    report = drift.judge(periods, banked | {0: again})
    assert (report.items[0].status, with_status(report, "drifted")) == ("stable", set())


def test_old_answers_to_recalibrated_items_do_not_pull_the_scale(rng):
    items = pool(rng)
    banked = bank(rng, items, se=0.1)
    periods = watch(rng, banked, [items] * 24, persons=300)
    again = {
        label: replace(banked[label], item=moved(items[label], -0.6), through=MONTHS[23])
        for label in range(10)
    }
    before, after = (drift.judge(periods, each).cohorts[-1] for each in (banked, banked | again))
    assert after.mean == pytest.approx(before.mean, abs=0.04)  # 3 SE of losing ten banked values


def test_a_sharp_step_in_a_large_volume_is_not_taken_for_creep(rng):
    items = pool(rng, size=15)
    banked = bank(rng, items, se=0.02)
    truths = [items] * 5 + [changed(items, [0], -0.7)] * 5
    item = drift.judge(watch(rng, banked, truths, persons=4000, share=1), banked).items[0]
    assert (item.kind, item.since) == ("difficulty", MONTHS[5])


@pytest.mark.parametrize(("further", "status"), [(0, "stable"), (0.8, "stable"), (-0.7, "drifted")])
def test_an_accepted_alarm_comes_back_only_with_a_further_change(rng, leak, further, status):
    leaked, banked, periods = leak
    banked = banked | {0: replace(banked[0], accepted=drift.Accepted(MONTHS[3], MONTHS[5]))}
    later = drift.measure(answers(rng, changed(leaked, [0], further), 3000), adopted(banked))
    assert drift.judge(periods, banked).items[0].status == "stable"
    item = drift.judge(periods | {MONTHS[6]: later}, banked).items[0]
    assert (item.status, item.may_anchor) == (status, False)


def test_the_same_change_weighs_less_among_more_looks(leak):
    _, banked, periods = leak
    faint = replace(periods[MONTHS[0]], logit_information=(1e-9,) * 30)
    padded = dict.fromkeys(MONTHS[6:48], faint)
    few, many = (drift.judge(each, banked).items[0].odds for each in (periods, periods | padded))
    assert many < few / 2


def test_the_timeline_shows_the_step_and_the_cusum_crosses_its_limit(leak):
    leaked, banked, periods = leak
    timeline = drift.judge(periods, banked).items[0].timeline
    truth = np.repeat([leaked[0].b + 0.8, leaked[0].b], 3)
    assert timeline.period == tuple(MONTHS[:6])
    assert (np.abs(timeline.estimate - truth) < 3 * np.array(timeline.se)).all()
    assert timeline.exposure == pytest.approx([0.6] * 6, abs=0.04)
    assert max(timeline.cusum[:3]) < drift.CUSUM_LIMIT < timeline.cusum[-1]


@pytest.mark.parametrize(("kind", "df"), [("rasch", 1), ("2pl", 2)])
def test_the_lagrange_statistic_is_chi_square_without_drift(rng, kind, df):
    items = pool(rng, kind, size=200)
    banked = bank(rng, items)
    report = drift.judge(watch(rng, banked, [items] * 2, persons=1500, share=0.2), banked)
    tests = [item.lagrange for item in report.items.values()]
    assert {test.df for test in tests} == {df}
    assert np.mean([test.statistic for test in tests]) == pytest.approx(
        df, abs=3 * (df / 100) ** 0.5
    )


def test_the_scale_as_a_whole_is_flagged_only_with_drift(leak):
    _, banked, periods = leak
    before = drift.judge({month: periods[month] for month in MONTHS[:3]}, banked).scale
    after = drift.judge({month: periods[month] for month in MONTHS[3:6]}, banked).scale
    assert before.rms_change < before.rms_limit
    assert after.p < 0.01


def test_the_score_bias_is_what_the_leak_adds_to_the_cohort(rng):
    items = pool(rng)
    banked = bank(rng, items, se=0.03)
    truths = [items, changed(items, range(6), -0.8)]
    first, second = drift.judge(watch(rng, banked, truths, persons=3000), banked).cohorts
    assert (first.score_bias, first.drifted_share) == (0, 0)
    assert second.drifted_share == pytest.approx(0.2, abs=0.01)
    assert second.score_bias == pytest.approx(0.2 * 0.8, abs=0.03)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(25))
def test_any_history_gives_a_report_of_finite_numbers(seed):
    rng = np.random.default_rng(seed)
    items = {label: pool(rng, rng.choice(KINDS), 1)[0] for label in range(rng.integers(1, 25))}
    banked = {
        label: drift.Banked(
            moved(item, rng.normal(0, rng.choice([0.1, 3]))),
            errors=[None, StandardErrors(), StandardErrors(0.1, 0.1)][rng.integers(3)],
            n=[None, 1, 500][rng.integers(3)],
            through=[None, None, MONTHS[1]][rng.integers(3)],
            accepted=[None, None, drift.Accepted(MONTHS[0], MONTHS[2])][rng.integers(3)],
            first=[None, drift.Banked(item)][rng.integers(2)],
        )
        for label, item in items.items()
    }
    cohort = {
        "persons": rng.choice([6, 400]),
        "mean": rng.normal(0, 3),
        "share": rng.uniform(0.2, 1),
    }
    report = drift.judge(watch(rng, banked, [items] * rng.integers(1, 6), **cohort), banked)
    assert list(json.loads(json.dumps(asdict(report), allow_nan=False))["items"]) == list(
        map(str, items)
    )


def test_a_period_that_is_not_a_month_is_refused(leak):
    _, banked, periods = leak
    with pytest.raises(ValueError, match="YYYY-MM, not '2030-13'"):
        drift.judge({"2030-13": periods[MONTHS[0]]}, banked)


def test_a_rule_that_is_not_positive_is_refused():
    with pytest.raises(ValueError, match="size must be above 0"):
        drift.Rules(size=0)
