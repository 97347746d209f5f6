from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone

from itembank.accounts.actors import OPERATOR
from itembank.banks.administration import set_roles
from itembank.banks.permissions import Can
from itembank.errors import Refusal
from itembank.jobs import queue, work
from itembank.jobs.models import Job
from tests.builders import make_items

meanwhile = []  # what happens elsewhere while the handler computes


def add_an_item(running):
    while meanwhile:
        meanwhile.pop()(running.job)
    with running.finishing() as result:
        result["id"] = str(make_items(running.bank.domain("M"), actor=running.actor)[0])
        if running.arguments.get("fail"):
            raise ZeroDivisionError("a secret")


@pytest.fixture
def submit(bank, settings):
    settings.JOB_HANDLERS = {"add": f"{__name__}.add_an_item"}

    def make(actor=OPERATOR, uploads=(), foreground=False, **arguments):
        order = queue.Order("add", "Add an item", Can.WRITE, arguments, uploads)
        return queue.submit(actor, bank, order, foreground=foreground)

    return make


def fall_silent(job, **fields):
    long_ago = timezone.now() - queue.SILENCE - timedelta(seconds=1)
    Job.objects.filter(pk=job.pk).update(heartbeat_at=long_ago, **fields)


def test_a_job_delivered_twice_takes_effect_once(bank, submit):
    job = submit()
    work.run(job.pk)
    work.run(job.pk)
    assert (Job.objects.get().result, bank.items.count()) == ({"id": "M0011111"}, 1)


def test_a_worker_that_was_given_up_for_dead_changes_nothing(bank, submit):
    def take_over(job):
        fall_silent(job)
        queue.recover()
        work.run(job.pk)

    meanwhile.append(take_over)
    work.run(submit().pk)
    assert (Job.objects.get().attempts, bank.items.count()) == (2, 1)


def test_a_cancelled_job_changes_nothing(bank, submit):
    meanwhile.append(lambda job: queue.cancel(OPERATOR, job))
    work.run(submit().pk)
    assert (Job.objects.get().state, bank.items.count()) == ("cancelled", 0)


def test_a_crash_fails_the_job_visibly_and_undoes_its_changes(bank, submit):
    work.run(submit(fail=True).pk)
    job = Job.objects.get()
    assert (job.state, bank.items.count()) == ("failed", 0)
    assert "secret" not in job.error


def test_a_job_runs_with_the_roles_that_its_owner_has_then(bank, submit, member):
    author = member("author")
    job = submit(author)
    set_roles(OPERATOR, bank, author.user, ["viewer"])
    work.run(job.pk)
    assert "needs one of these roles" in Job.objects.get().error


def test_a_job_that_keeps_killing_its_worker_is_given_up(submit):
    fall_silent(submit(), state="running", attempts=queue.MAX_ATTEMPTS)
    queue.recover()
    assert Job.objects.get().state == "failed"


def test_a_starting_server_leaves_a_commands_job_alone(submit):
    Job.objects.filter(pk=submit(foreground=True).pk).update(state="running")
    queue.recover(restarted=True)
    assert Job.objects.get().state == "running"


def test_uploads_are_deleted_when_the_job_ends(submit, storage, django_capture_on_commit_callbacks):
    job = submit(uploads=[ContentFile(b"names", "people.csv")], fail=True)
    assert len(list(storage.glob("uploads/*"))) == 1
    with django_capture_on_commit_callbacks(execute=True):
        work.run(job.pk)
    assert not list(storage.glob("uploads/*"))


def test_uploads_are_taken_up_to_the_limit(submit, settings):
    settings.MAX_UPLOAD_BYTES = 10
    submit(uploads=[ContentFile(b"x" * 10, "a.csv")])
    with pytest.raises(Refusal, match="at most"):
        submit(uploads=[ContentFile(b"x" * 11, "a.csv")])
