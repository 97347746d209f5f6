from dataclasses import replace

import numpy as np
import pytest
from django.core.management import CommandError

from itembank.accounts.actors import OPERATOR
from itembank.errors import Refusal
from itembank.items.models import Item
from itembank.items.versions import Draft, save_draft
from itembank.parameters.history import carry_over, current_records
from itembank.reviews.tasks import ALARM, close_task, pending_tasks
from tests.builders import make_items, simulate_batch
from tests.drift.year import SHIFT, B, add_month, banked_pool

ID = "M0011111"
CALIBRATE = ("calibrate", "main", "--domain", "M", "--model", "rasch")


@pytest.fixture
def pool(maths, command):
    """With an open alarm on its first item, which a release holds."""
    versions = banked_pool(maths)
    command("release", "main", "--domain", "M", "--name", "first")
    for month in (3, 4, 5):
        add_month(versions, month)
    assert command("drift", "main", "--domain", "M")["items"][0]["alarm"]
    return versions


@pytest.fixture
def alarms_after(bank, pool, command):
    def run(*months, shift=None):
        for month in months:
            add_month(pool, month, shift)
        command("drift", "main", "--domain", "M")
        return [str(task.version) for task in pending_tasks(bank).filter(kind=ALARM)]

    return run


def test_retiring_lists_the_releases_that_hold_the_item_and_the_next_leaves_it_out(
    command, alarms_after
):
    assert command("decide", "main", ID, "retire")["releases"] == ["first"]
    release = command("release", "main", "--domain", "M", "--name", "second")
    assert [(entry["id"], entry["code"]) for entry in release["left_out"]] == [(ID, "retired")]
    assert alarms_after(6) == []


def test_revision_retires_the_version_and_leaves_a_draft(pool, command):
    command("decide", "main", ID, "revise")
    versions = pool[0].item.versions.order_by("number")
    assert [version.status for version in versions] == ["retired", "changes_requested"]


def test_an_accepted_change_comes_back_only_with_new_evidence(command, alarms_after):
    command("decide", "main", ID, "accept", "--reason", "The topic is now taught earlier")
    assert alarms_after(6, 7) == []
    assert alarms_after(8, 9, shift=2 * SHIFT) == [ID]
    run = command("decide", "main", ID, "recalibrate")["run"]
    assert alarms_after() == [ID]
    assert command("adopt", "main", run)["adopted"] == [ID]
    assert alarms_after() == []


def test_accepting_needs_a_reason(pool, command):
    with pytest.raises(CommandError, match="Say why"):
        command("decide", "main", ID, "accept")


def test_a_recalibration_uses_the_answers_since_the_change_and_waits_for_a_person(
    pool, command, alarms_after
):
    run = command("decide", "main", ID, "recalibrate")["run"]
    assert current_records(pool)[pool[0].pk].b == B[0]
    assert alarms_after() == [ID]
    command("adopt", "main", run)
    record = current_records(pool)[pool[0].pk]
    assert (record.n, record.since) == (1000, "2026-04")
    assert abs(record.b - (B[0] + SHIFT)) < 3 * record.se_b
    assert alarms_after(6, 7) == []


def test_an_alarm_cannot_be_closed_like_any_task(bank, pool):
    with pytest.raises(Refusal, match="needs a maintainer's decision"):
        close_task(OPERATOR, pending_tasks(bank).get(kind=ALARM), "looks fine")


def test_a_stable_item_has_nothing_to_decide(pool, command):
    with pytest.raises(CommandError, match="no drift to decide on"):
        command("decide", "main", pool[5], "retire")


def test_adopting_a_proposal_ends_the_alarm_for_good(pool, command, alarms_after):
    assert command(*CALIBRATE, "--adopt")["adopted"] == [ID]
    assert alarms_after() == alarms_after(6, 7) == []
    assert command(*CALIBRATE, "--adopt")["adopted"] == []


def test_a_verdict_on_parameters_that_were_replaced_cannot_be_decided(pool, command):
    command(*CALIBRATE, "--adopt")
    with pytest.raises(CommandError, match="no drift to decide on"):
        command("decide", "main", ID, "retire")


def test_accepted_parameters_are_replaced_only_by_name(pool, command):
    command("decide", "main", ID, "accept", "--reason", "The topic is now taught earlier")
    result = command(*CALIBRATE, "--adopt")
    assert [row["id"] for row in result["not_adopted"]] == [ID]
    assert current_records(pool)[pool[0].pk].b == B[0]
    assert command("adopt", "main", result["run"], ID)["adopted"] == [ID]


def test_an_unlinked_pilot_does_not_hold_up_a_recalibration(maths, pool, command):
    simulate_batch(make_items(maths, 5), np.zeros(5), name="pilot")
    run = command("decide", "main", ID, "recalibrate")["run"]
    assert command("adopt", "main", run)["adopted"] == [ID]


def test_a_recalibration_that_fails_leaves_the_alarm_open(bank, maths, command):
    pool = banked_pool(maths)
    for month, shift in ((2, 0), (3, 0), (4, -30), (5, -30)):
        add_month(pool, month, shift)
    command("drift", "main", "--domain", "M")
    with pytest.raises(CommandError, match="Everybody got full marks"):
        command("decide", "main", ID, "recalibrate")
    assert pending_tasks(bank).get(kind=ALARM).version == pool[0]
    assert not bank.runs.exists()


def test_a_source_id_names_the_drifted_version_and_not_its_draft(pool, command):
    Item.objects.filter(pk=pool[0].item_id).update(source_id="Q1")
    save_draft(OPERATOR, pool[0], replace(Draft.of(pool[0]), title="New"), revision=1)
    assert command("decide", "main", "Q1", "accept", "--reason", "Harmless")["id"] == ID


def test_creep_is_recalibrated_from_no_older_answers_than_the_adopted_value(maths, command):
    pool = banked_pool(maths)
    for month in (1, 2, 3):
        add_month(pool, month, -0.2 * month, persons=1000)
    command(*CALIBRATE, "--batch", "month 3", "--since", f"{ID}=2026-01", "--adopt")
    add_month(pool, 4, -0.6, persons=1000)
    first = command("drift", "main", "--domain", "M")["items"][0]
    assert (first["id"], first["kind"], first["n"]) == (ID, "creep", 1000)
    command("adopt", "main", command("decide", "main", ID, "recalibrate")["run"])
    record = current_records(pool)[pool[0].pk]
    assert (record.since, record.n) == ("2026-03", 2000)


def test_parameters_under_an_alarm_are_not_carried_over(pool):
    second = save_draft(OPERATOR, pool[0], replace(Draft.of(pool[0]), title="New"), revision=1)
    with pytest.raises(Refusal, match="Decide on its alarm first"):
        carry_over(OPERATOR, second, "Only the title changed")
