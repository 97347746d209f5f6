"""What waits for approval, and the open tasks."""

import re

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from itembank.banks.permissions import Can
from itembank.errors import Refusal
from itembank.items.lookup import latest_versions, versions_of
from itembank.items.models import UNAPPROVED
from itembank.pages.base import POST, Visit, bank_page
from itembank.reviews import approval, tasks


@bank_page("review")
def queue(visit: Visit) -> HttpResponse:
    waiting = latest_versions(visit.bank).filter(status__in=UNAPPROVED)
    return visit.render("reviews/queue.html", page=visit.paginate(waiting, 200))


@bank_page("review", Can.REVIEW, POST)
def approve(visit: Visit) -> HttpResponse:
    """Each value of `reviewed` is a version's ID and the revision that the page showed."""
    pairs = (
        re.fullmatch(r"(\d{1,18}):(\d{1,9})", v) for v in visit.request.POST.getlist("reviewed")
    )
    revisions = {int(pair[1]): int(pair[2]) for pair in pairs if pair}
    versions = list(versions_of(visit.bank).filter(pk__in=revisions))
    if not versions:
        raise Refusal(_("Tick the items that you want to approve."))
    approval.approve(visit.actor, visit.bank, [(v, revisions[v.pk]) for v in versions])
    count = len(versions)
    saying = ngettext("{count} item approved.", "{count} items approved.", count).format(
        count=count
    )
    if "stay" in visit.request.POST:
        return visit.redirect("item", versions[0], saying=saying)
    return visit.redirect("review", saying=saying)


@bank_page("tasks")
def task_list(visit: Visit) -> HttpResponse:
    return visit.render("reviews/tasks.html", page=visit.paginate(tasks.pending_tasks(visit.bank)))


@bank_page("tasks", Can.REVIEW, POST)
def close_task(visit: Visit, pk: int) -> HttpResponse:
    task = get_object_or_404(tasks.pending_tasks(visit.bank), pk=pk)
    tasks.close_task(visit.actor, task, visit.request.POST.get("verdict", ""))
    return visit.redirect("item", task.version, saying=_("The task is closed."))


urlpatterns = [
    path("review/", queue, name="review"),
    path("review/approve/", approve, name="approve"),
    path("tasks/", task_list, name="tasks"),
    path("tasks/<int:pk>/close/", close_task, name="close-task"),
]
