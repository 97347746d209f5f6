import pytest
from django.core.management import CommandError

from itembank.accounts.actors import OPERATOR
from itembank.errors import Refusal
from itembank.parameters.history import current_records
from itembank.reviews.tasks import ALARM, close_task, pending_tasks
from tests.drift.year import SHIFT, B, add_month, banked_pool

ID = "M0011111"


@pytest.fixture
def pool(maths, command):
    """With an open alarm on its first item, which a release holds."""
    versions = banked_pool(maths)
    command("release", "main", "--domain", "M", "--name", "first")
    for month in (2, 3, 4, 5):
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


def test_accepting_needs_a_reason(pool, command):
    with pytest.raises(CommandError, match="Say why"):
        command("decide", "main", ID, "accept")


def test_a_recalibration_uses_the_answers_since_the_change_and_waits_for_a_person(
    pool, command, alarms_after
):
    run = command("decide", "main", ID, "recalibrate")["run"]
    assert current_records(pool)[pool[0].pk].b == B[0]
    assert alarms_after() == []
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
