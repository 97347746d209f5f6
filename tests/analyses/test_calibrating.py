from datetime import date

import numpy as np
import pytest
from django.core.management import CommandError
from django.db import IntegrityError, transaction

from itembank.analyses.models import Run
from itembank.items.formats import Essay, ShortAnswer, SingleChoice
from itembank.parameters.models import ParameterRecord
from itembank.reviews.models import Task
from tests.analyses.data import DIFFICULTIES, by_id, column, draw, letters, store
from tests.builders import give_parameters, make_items, simulate_batch


def within_errors(result, versions, truth):
    """Four standard errors: a sound estimate misses that once in 15,000 times."""
    gap = column(result, "b", versions) - truth
    return (abs(gap) < 4 * column(result, "se_b", versions)).all()


def test_a_first_run_recovers_the_difficulties_around_mean_zero(items, pilot, calibrate):
    result = calibrate()
    assert result["converged"] and result["mean"] == pytest.approx(0, abs=1e-9)
    assert within_errors(result, items, DIFFICULTIES)
    keys = {"id", "source_id", "n", "a", "b", "c", "steps", "se_b", "infit", "flags"}
    assert keys <= result["items"][0].keys()


def test_repeating_a_run_gives_the_same_numbers(items, pilot, calibrate, command):
    simulate_batch(items, DIFFICULTIES, name="second", seed=2, mean=0.5)
    first = calibrate(model="2pl")
    again = command("run-again", "main", first["run"])
    assert again["run"] != first["run"]
    assert (again["items"], again["deviance"]) == (first["items"], first["deviance"])


def test_a_run_records_its_data_rules_settings_and_software(pilot, calibrate):
    result = calibrate("--no-priors")
    assert result["batches"] == ["pilot"]
    assert result["rules"]["omission_seconds"] == 5
    assert result["settings"]["priors"] is False
    assert result["software"].keys() == {"itembank", "numpy", "scipy"}


def test_the_database_refuses_to_change_a_run(pilot, calibrate):
    calibrate()
    with pytest.raises(IntegrityError), transaction.atomic():
        Run.objects.update(summary={})


def test_a_stronger_and_wider_cohort_is_recovered_on_the_banks_scale(maths, banked, calibrate):
    new, truth = make_items(maths, 4), np.array([0, 0.5, 1, 2])
    simulate_batch(banked + new, [*DIFFICULTIES, *truth], 2000, mean=1, sd=1.5)
    result = calibrate()
    # The errors of both moments are about 0.04 with 2,000 persons.
    assert (result["mean"], result["variance"] ** 0.5) == pytest.approx((1, 1.5), abs=0.15)
    assert within_errors(result, new, truth)
    assert column(result, "b", banked) == pytest.approx(DIFFICULTIES)


def test_a_cohort_that_saw_no_anchor_is_refused(maths, banked, calibrate):
    simulate_batch(make_items(maths, 4), np.zeros(4), mean=1)
    with pytest.raises(CommandError, match="Nothing links these data"):
        calibrate()
    assert not Run.objects.exists()


def test_an_unlinked_batch_is_refused_by_name(maths, banked, pilot, calibrate):
    apart = make_items(maths, 4)
    simulate_batch(apart, np.zeros(4), name="island")
    with pytest.raises(CommandError, match=f"to the anchors: island: {apart[0]}"):
        calibrate()


def test_freeing_every_anchor_does_not_pass_for_an_anchored_run(banked, pilot, calibrate):
    with pytest.raises(CommandError, match="Nothing links these data"):
        calibrate(*(f"--reestimate={version}" for version in banked))


def test_a_chain_of_rising_groups_reaches_the_far_end_and_reports_weak_links(maths, calibrate):
    versions, truth = make_items(maths, 60), np.linspace(-1, 4, 60)
    for group in range(5):
        taken, day = slice(10 * group, 10 * group + 20), date(2026, 1 + group, 1)
        options = {"mean": 0.8 * group, "seed": group, "name": f"grade {group}", "day": day}
        simulate_batch(versions[taken], truth[taken], 1000, **options)
    result = calibrate()
    assert within_errors(result, versions[-10:], truth[-10:])
    assert [group["weak_link"] for group in result["populations"]] == [False] + [True] * 4


def test_batches_too_small_for_a_population_share_one(items, pilot, calibrate):
    for seed in (2, 3):
        simulate_batch(items, DIFFICULTIES, 2, name=f"day {seed}", seed=seed)
    result = calibrate()
    assert result["converged"]
    assert [group["n"] for group in result["populations"]] == [404]


def test_a_covariate_can_form_the_groups(items, rng, calibrate):
    table = np.vstack([draw(rng, DIFFICULTIES, 500, mean=mean) for mean in (0, 1)])
    store(items, table, columns={"covariate:Grade": np.repeat(["7", "8"], 500)[:, None]})
    younger, older = calibrate("--by", "grade")["populations"]
    assert (younger["group"], younger["mean"]) == ("7", 0)
    assert older["mean"] == pytest.approx(1, abs=4 * older["se_mean"])


def test_new_items_beside_3pl_anchors_get_the_model_that_was_asked_for(
    maths, items, rng, calibrate
):
    give_parameters(items, DIFFICULTIES, "3pl", a=1.3, c=0.2)
    new = make_items(maths, 2)
    store(items + new, draw(rng, np.r_[DIFFICULTIES, 0, 0], 800, a=1.3, c=0.2))
    rows = by_id(calibrate(model="2pl"))
    assert [(rows[str(v)]["model"], rows[str(v)]["c"]) for v in new] == [("2pl", 0)] * 2
    assert rows[str(items[0])]["c"] == 0.2


def test_guessing_follows_the_number_of_options_and_is_zero_for_open_answers(
    maths, banked, rng, calibrate
):
    responses = [SingleChoice(("",) * count, 0) for count in (2, 8)] + [ShortAnswer(("4",))]
    new = [make_items(maths, 1, response)[0] for response in responses]
    # Items so easy that the answers say nothing about c, which leaves it to the prior.
    store(banked + new, draw(rng, np.r_[DIFFICULTIES, -3, -3, -3], 300))
    assert column(calibrate(model="3pl"), "c", new) == pytest.approx([1 / 2, 1 / 8, 0], abs=0.06)


def test_what_cannot_be_estimated_is_labelled_and_the_rest_completes(maths, items, rng, calibrate):
    easy, essay = make_items(maths)[0], make_items(maths, 1, Essay(2))[0]
    table = draw(rng, DIFFICULTIES, 300)
    store([*items, easy, essay], np.column_stack([table, np.ones(300), 2 * table[:, 5]]))
    rows = by_id(calibrate("--adopt"))
    assert (rows[str(easy)]["flags"], rows[str(easy)]["b"]) == (["all_right"], None)
    assert (rows[str(essay)]["flags"], rows[str(essay)]["b"]) == (["empty_category"], None)
    assert ParameterRecord.objects.count() == len(items)


def test_an_option_that_nobody_chose_keeps_its_letter(items, rng, calibrate):
    store(items, np.where(draw(rng, DIFFICULTIES, 200), "B", "D"))
    shares = Run.objects.get(pk=calibrate()["run"]).details["charts"]["options"][str(items[0])]
    assert [letter for letter, each in shares["shares"].items() if any(each)] == ["B", "D"]


def test_thin_estimates_show_n_and_se_and_are_not_adopted_unnoticed(maths, items, rng, calibrate):
    new = make_items(maths, 4)
    table = draw(rng, np.r_[DIFFICULTIES, 0, 0, 0, 0], 2000)
    table[:2, -3] = True, False
    counts = [0, 5, 50, 2000]
    store(items + new, table, shown=np.arange(2000)[:, None] < [2000] * len(items) + counts)
    result = calibrate("--adopt")
    assert column(result, "n", new).tolist() == counts
    assert (np.diff(column(result, "se_b", new[1:])) < 0).all()
    assert [row["id"] for row in result["not_adopted"]] == [str(new[0]), str(new[1])]
    assert "5 answers are too few" in result["not_adopted"][1]["reason"]


def test_a_reversed_item_is_reported_by_name_and_opens_a_task(items, rng, calibrate):
    table = draw(rng, DIFFICULTIES, 600)
    table[:, 5] ^= True
    store(items, letters(rng, table))
    result = calibrate("--adopt", model="2pl")
    assert [row["id"] for row in result["not_adopted"]] == [str(items[5])]
    assert Task.objects.get(version=items[5]).kind == "negative_slope"


def test_two_items_that_share_their_answers_are_dependent(items, rng, calibrate):
    table = draw(rng, DIFFICULTIES, 600)
    table[:300, 6] = table[:300, 5]
    store(items, table)
    [pair] = calibrate()["dependent_pairs"]
    assert (pair["first"], pair["second"]) == (str(items[5]), str(items[6]))


def test_since_estimates_an_item_from_that_month_on(banked, calibrate):
    leaked = np.r_[-3, DIFFICULTIES[1:]]
    simulate_batch(banked, DIFFICULTIES, name="before", day=date(2026, 2, 28))
    after = simulate_batch(banked, leaked, name="after", seed=2, day=date(2026, 3, 1))
    result = calibrate("--since", f"{banked[0]}=2026-03", "--adopt")
    assert result["adopted"] == [str(banked[0])]
    assert within_errors(result, banked[:1], -3)
    record = ParameterRecord.objects.latest("pk")
    assert (record.n, record.since, record.batches) == (400, "2026-03", [after.pk])


def test_a_drifted_item_is_no_anchor(banked, calibrate):
    simulate_batch(banked, np.r_[DIFFICULTIES[:-1], 0], 1000)
    rows = calibrate()["items"]
    assert [row["id"] for row in rows if not row["anchor"]] == [str(banked[-1])]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--batch", "other"], "no batch “other”. It has: pilot"),
        (["--reestimate", "X1"], "no item “X1”"),
        (["--since", "M0011111=March"], "not a month"),
        (["--by", "sex"], "no column “sex”"),
        (["--link", "haebara"], "has no scale yet"),
        (["--out", "table.pdf"], "must end in .csv or .xlsx"),
    ],
)
def test_a_bad_option_is_refused_with_its_cause(pilot, calibrate, options, message):
    with pytest.raises(CommandError, match=message):
        calibrate(*options)
    assert not Run.objects.exists()


def test_models_of_the_same_answers_are_compared(items, rng, calibrate, command):
    store(items, draw(rng, DIFFICULTIES, 1000, a=np.tile([0.5, 2], 6)))
    rasch, general = calibrate(), calibrate(model="2pl")
    simulate_batch(items, DIFFICULTIES, name="later")
    calibrate()
    comparison = command("compare", "main", rasch["run"])
    assert [model["run"] for model in comparison["models"]] == [rasch["run"], general["run"]]
    test = comparison["models"][1]
    assert comparison["best"] == general["run"]
    assert (test["df"], test["chi_square"]) == (11, rasch["deviance"] - general["deviance"])


def test_answers_that_all_await_scoring_are_refused(maths, calibrate):
    store(make_items(maths, 2, Essay()), np.array([["One text", "Another"]]))
    with pytest.raises(CommandError, match="no scored answers"):
        calibrate()


def test_answers_to_a_version_and_to_its_key_correction_count_once(items, rng, calibrate, command):
    command("correct-key", "main", items[0], "C")
    table = letters(rng, draw(rng, np.r_[DIFFICULTIES, 0], 100))
    store([*items, items[0].item.latest], table)
    assert {row["n"] for row in calibrate()["items"]} == {100}


def test_the_model_is_by_default_the_domains(pilot, command, calibrate):
    assert command("calibrate", "main", "--domain", "M")["model"] == "rasch"
    calibrate("--adopt", model="2pl")
    assert command("calibrate", "main", "--domain", "M")["model"] == "2pl"
