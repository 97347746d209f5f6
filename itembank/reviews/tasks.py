"""Tasks that flags and alarms open on items."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, require
from itembank.errors import Conflict, Refusal
from itembank.items.models import Status
from itembank.reviews.models import Task


def open_tasks(tasks: Iterable[Task]) -> None:
    """Saves those whose like is neither open nor was settled on the same evidence."""
    Task.objects.bulk_create(tasks, ignore_conflicts=True)


def pending_tasks(bank: Bank) -> QuerySet[Task]:
    """Retiring a version, as a key correction does, makes its tasks moot."""
    tasks = Task.objects.filter(version__item__bank=bank, closed_at=None)
    return tasks.exclude(version__status=Status.RETIRED).select_related("version__item")


@transaction.atomic
def close_task(actor: Actor, task: Task, verdict: str) -> None:
    bank = task.version.item.bank
    require(actor, bank, Can.REVIEW)
    if not verdict.strip():
        raise Refusal(_("Say what you found."))
    closed = Task.objects.filter(pk=task.pk, closed_at=None).update(
        closed_at=timezone.now(), closed_by=actor.user, verdict=verdict.strip()
    )
    if not closed:
        raise Conflict(_("This task is closed already."))
    audit.record(actor, bank, "closed a task on", task.version, kind=task.kind, verdict=verdict)
