import numpy as np
import pytest
from django.core.management import CommandError
from django.utils import timezone

from itembank.accounts.actors import OPERATOR
from itembank.accounts.users import set_email
from itembank.drift import measuring
from itembank.drift.anchors import unfit_to_anchor
from itembank.drift.lookup import is_up_to_date
from itembank.items.versions import correct_key
from itembank.parameters.history import update_scale
from itembank.reviews.tasks import pending_tasks
from tests.builders import give_parameters, make_batch, make_items, simulate_batch
from tests.drift.year import SHIFT, B, add_month, banked_pool


@pytest.fixture
def pool(maths):
    return banked_pool(maths)


@pytest.fixture
def check(command):
    return lambda: {item["id"]: item for item in command("drift", "main", "--domain", "M")["items"]}


@pytest.fixture
def reads(monkeypatch):
    """The names of the batches whose files the watch opens."""
    names, score = [], measuring.score_batches

    def counting(batches, domain, **options):
        names.extend(batch.name for batch in batches)
        return score(batches, domain, **options)

    monkeypatch.setattr(measuring, "score_batches", counting)
    return names


def test_a_drifted_item_is_found_with_its_size_and_month_in_a_rising_cohort(pool, check):
    for month in range(1, 7):
        add_month(pool, month)
    first, *others = check().values()
    assert (first["id"], first["status"], first["since"]) == ("M0011111", "drifted", "2026-04")
    assert abs(first["shift"] - SHIFT) < 3 * first["se"]
    assert "drifted" not in {item["status"] for item in others}


def test_the_order_in_which_batches_arrive_does_not_matter(bank, pool, check, command):
    science = banked_pool(bank.domain("N"))
    for month, shuffled in zip(range(1, 7), (5, 1, 6, 3, 2, 4), strict=True):
        add_month(pool, month)
        add_month(science, shuffled, name=f"science {shuffled}")
        other = command("drift", "main", "--domain", "N")["items"]
    in_order = list(check().values())
    assert [item["status"] for item in other] == [item["status"] for item in in_order]
    assert [item["shift"] for item in other] == pytest.approx(
        [item["shift"] for item in in_order], abs=1e-6
    )


def test_an_item_with_no_new_answers_is_never_called_stable(maths, pool, check):
    [unseen] = make_items(maths)
    give_parameters([unseen])
    add_month(pool, 1)
    assert check()[str(unseen)]["status"] == "too_little_data"


def test_the_answers_that_a_value_came_from_are_no_evidence_for_it(pool, check, command):
    add_month(pool, 1)
    command(
        "calibrate", "main", "--domain", "M", "--model", "rasch", "--reestimate", pool[1], "--adopt"
    )
    verdicts = check()
    assert (verdicts[str(pool[1])]["n"], verdicts[str(pool[2])]["n"]) == (0, 500)


def test_a_new_month_opens_only_its_own_file(pool, check, reads):
    add_month(pool, 1)
    check()
    add_month(pool, 2)
    give_parameters(pool[:1], 0.1)
    check()
    assert reads == ["month 1", "month 2"]


def test_a_key_correction_has_the_months_of_that_item_measured_again(pool, check, reads):
    add_month(pool, 1)
    add_month(make_items(pool[0].item.domain, len(pool)), 2)
    check()
    correct_key(OPERATOR, pool[3], "A")
    check()
    assert reads == ["month 1", "month 2", "month 1"]


def test_tests_that_are_posted_a_few_at_a_time_count_together(pool, check):
    for index in range(30):
        add_month(pool, 5, persons=4, seed=index, name=f"post {index}")
    assert {item["n"] for item in check().values()} == {120}


def test_an_alarm_is_one_task_and_one_notice_however_often_it_is_checked(
    bank, pool, check, member, settings, mailoutbox, django_capture_on_commit_callbacks
):
    settings.SENDS_EMAIL = True
    maintainer, author = member("maintainer"), member("author")
    set_email(maintainer, maintainer.user, "maintainer@example.invalid")
    with django_capture_on_commit_callbacks(execute=True):
        for month in (4, 5, 6):
            add_month(pool, month)
            check()
    [task] = pending_tasks(bank)
    assert "logits easier since 2026-04" in task.reason
    assert (maintainer.user.notices.count(), author.user.notices.count()) == (1, 0)
    [mail] = mailoutbox
    assert "M0011111 has drifted" in mail.body
    assert pool[0].title not in mail.body + mail.subject


def test_a_drifted_item_is_no_anchor(maths, pool):
    for month in (3, 4, 5):
        add_month(pool, month)
    assert unfit_to_anchor(maths).since[pool[0].pk] == "2026-04"


def test_a_domain_with_no_parameters_says_what_to_do(bank, check):
    with pytest.raises(CommandError, match="Calibrate and adopt first"):
        check()


def test_an_undated_pilot_counts_as_older_than_the_dated_answers_after_it(maths, check, command):
    pool = make_items(maths, len(B))
    simulate_batch(pool, B, 1500, seed=99, day=timezone.localdate())
    calibrate = ("calibrate", "main", "--domain", "M", "--model", "rasch", "--adopt")
    command(*calibrate)
    for month in range(2, 6):
        add_month(pool, month)
    first, *others = check().values()
    assert (first["id"], first["status"], first["since"]) == (str(pool[0]), "drifted", "2026-04")
    assert {item["n"] for item in others} == {2000}
    assert command(*calibrate)["items"][0]["n"] == 1000
    assert check()[str(pool[0])]["n"] == 0


def test_someone_who_met_an_item_before_and_after_its_key_correction_counts_once(pool, check):
    corrected = correct_key(OPERATOR, pool[0], "A")
    give_parameters([corrected])
    met = [*pool[:4], corrected]
    answers = np.random.default_rng(1).choice(["A", "B"], 50 * len(met))
    columns = {"person": np.repeat(range(50), len(met)), "version": [v.pk for v in met] * 50}
    make_batch(met, columns | {"answer": answers})
    assert check()[str(corrected)]["n"] == 50


def test_an_item_that_is_harder_only_by_its_place_in_the_test_has_not_drifted(maths, pool, check):
    rng, persons, places = np.random.default_rng(1), 1000, np.arange(1, len(pool) + 1)
    logit = rng.normal(size=(persons, 1)) - B - 0.8 * (places == 12)
    right = rng.logistic(size=logit.shape) < logit
    columns = {
        "person": np.repeat(range(persons), len(pool)),
        "version": [version.pk for version in pool] * persons,
        "position": np.tile(places, persons),
        "score": right.ravel().astype(np.int8),
    }
    make_batch(pool, columns)
    assert check()[str(pool[-1])]["status"] == "drifted"
    update_scale(OPERATOR, maths.scale, position_effects=[[1, 11, 0.0], [12, 12, 0.8]])
    assert not is_up_to_date(maths)
    assert {item["status"] for item in check().values()} == {"stable"}


def test_a_check_with_nothing_new_judges_nothing(pool, check, monkeypatch):
    add_month(pool, 4)
    first = check()
    monkeypatch.delattr("calibration.drift.judge")
    assert check() == first
