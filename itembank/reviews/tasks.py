"""Tasks that flags and alarms open on items."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, require
from itembank.errors import Conflict, NotFound, Refusal
from itembank.items.models import Status
from itembank.reviews.models import Task
from itembank.reviews.remarks import remark

ALARM = "drift"  # the kind of task that only a decision closes


def open_tasks(tasks: Iterable[Task]) -> None:
    """Saves those whose like is neither open nor was settled on the same evidence."""
    Task.objects.bulk_create(tasks, ignore_conflicts=True)


def pending_tasks(bank: Bank) -> QuerySet[Task]:
    """Retiring a version, as a key correction does, makes its tasks moot."""
    tasks = Task.objects.filter(version__bank=bank, closed_at=None)
    return (
        tasks.exclude(version__status=Status.RETIRED)
        .select_related("version__item")
        .defer("version__data")
    )


def most_pressing_first(bank: Bank) -> QuerySet[Task]:
    """A wrong key or a drifted item spoils scores for as long as it waits."""
    urgent = Q(kind__in=("likely_miskey", "proposed_key", ALARM))
    return pending_tasks(bank).annotate(urgent=urgent).order_by("-urgent", "-pk")


def find_task(bank: Bank, pk: int) -> Task:
    if task := pending_tasks(bank).filter(pk=pk).first():
        return task
    raise NotFound(_("The bank has no open task {number}.").format(number=pk))


def settle(actor: Actor, tasks: QuerySet[Task], verdict: str) -> int:
    """Closes those that are open, as part of an operation that checks and audits."""
    return tasks.filter(closed_at=None).update(
        closed_at=timezone.now(), closed_by=actor.user, verdict=verdict
    )


@transaction.atomic
def close_task(actor: Actor, task: Task, verdict: str) -> None:
    bank = task.version.item.bank
    require(actor, bank, Can.REVIEW)
    if not (verdict := remark(verdict)):
        raise Refusal(_("Say what you found."))
    if task.kind == ALARM:
        raise Refusal(_("A drift alarm needs a maintainer's decision, on the item's drift page."))
    if not settle(actor, Task.objects.filter(pk=task.pk), verdict):
        raise Conflict(_("This task is closed already."))
    audit.record(actor, bank, "closed a task on", task.version, kind=task.kind, verdict=verdict)
