"""A person's own queue, and everyone's assignments."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils.translation import gettext as _

from itembank.banks.permissions import Can
from itembank.pages.base import POST, Visit, bank_page
from itembank.reviews import queues, writing
from itembank.reviews.access import assigned_to, open_assignments
from itembank.reviews.assigning import withdraw_review


@bank_page("queue", Can.ENTER)
def queue(visit: Visit) -> HttpResponse:
    entries = queues.to_review(visit.actor, visit.bank)
    unassigned = queues.for_anyone(visit.actor, visit.bank)
    ready = (entry.version for entry in entries if entry.is_ready)
    return visit.render(
        "reviews/queue.html",
        entries=entries,
        further=assigned_to(visit.actor, visit.bank).count() - len(entries),
        first=next(ready, None) or unassigned.first(),
        unassigned=unassigned.count(),
        writing=writing.open_writing(visit.bank, visit.actor.user),
        page=visit.paginate(queues.own_drafts(visit.actor, visit.bank), 25),
    )


@bank_page("review")
def assignments(visit: Visit) -> HttpResponse:
    page = visit.paginate(queues.in_turn(open_assignments(visit.bank)))
    return visit.render(
        "reviews/assignments.html",
        page=page,
        entries=queues.entries(page),
        writing=writing.open_writing(visit.bank),
    )


@bank_page("review", Can.WRITE, POST)
def withdraw_reviewer(visit: Visit, pk: int) -> HttpResponse:
    assignment = get_object_or_404(open_assignments(visit.bank), pk=pk)
    withdraw_review(visit.actor, assignment)
    saying = _("The assignment is withdrawn.")
    if "stay" in visit.request.POST:
        return visit.redirect("review-item", assignment.version, saying=saying)
    return visit.redirect("assignments", saying=saying)


@bank_page("review", Can.MAINTAIN, POST)
def withdraw_writer(visit: Visit, pk: int) -> HttpResponse:
    writing.withdraw_writing(visit.actor, get_object_or_404(writing.standing(visit.bank), pk=pk))
    return visit.redirect("assignments", saying=_("The assignment is withdrawn."))


urlpatterns = [
    path("queue/", queue, name="queue"),
    path("assignments/", assignments, name="assignments"),
    path("assignments/review/<int:pk>/withdraw/", withdraw_reviewer, name="withdraw-review"),
    path("assignments/writing/<int:pk>/withdraw/", withdraw_writer, name="withdraw-writing"),
]
