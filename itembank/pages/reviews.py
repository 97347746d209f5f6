"""The bank's items by stage, what can be done to many at once, and the open tasks."""

import re
from collections import defaultdict
from typing import Any

from django import forms
from django.http import HttpResponse
from django.urls import path
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from itembank.banks.permissions import Can
from itembank.errors import Forbidden, Refusal
from itembank.items.lookup import loaded
from itembank.items.models import UNAPPROVED, ItemVersion
from itembank.loop.stages import Stage, all_at_stage
from itembank.pages.base import POST, Visit, bank_page
from itembank.pages.fields import DayField
from itembank.reviews import access, approval, assigning, queues, tasks


class SendForm(forms.Form):
    reviewer: forms.ModelChoiceField = forms.ModelChoiceField(
        None, label=_("Reviewer"), required=False, empty_label=_("Anyone"), to_field_name="username"
    )
    due = DayField(label=_("Due"), required=False)
    answer_first = forms.BooleanField(label=_("Answers before seeing the key"), required=False)

    def __init__(self, visit: Visit, data: Any = None) -> None:
        super().__init__(data)
        reviewer: Any = self.fields["reviewer"]
        reviewer.queryset = assigning.possible_reviewers(visit.actor, visit.bank)
        if visit.bank.rules.answer_first:  # it then holds for everyone
            del self.fields["answer_first"]

    def appointment(self) -> assigning.Appointment | None:
        if not self.is_valid():
            raise Refusal(" ".join(f"{f.label}: {f.errors[0]}" for f in self if f.errors))
        return assigning.appointment(**self.cleaned_data)


def reviewed_in(visit: Visit) -> list[tuple[ItemVersion, int]]:
    """Each value of `reviewed` is a version's key and the revision that the page showed."""
    pairs = (
        re.fullmatch(r"(\d{1,18}):(\d{1,9})", v) for v in visit.request.POST.getlist("reviewed")
    )
    revisions = {int(pair[1]): int(pair[2]) for pair in pairs if pair}
    if versions := list(ItemVersion.objects.filter(bank=visit.bank, pk__among=revisions)):
        return [(version, revisions[version.pk]) for version in versions]
    raise Refusal(gettext("Tick some items first."))


@bank_page("review")
def by_stage(visit: Visit) -> HttpResponse:
    bank, stage = visit.bank, visit.request.GET.get("stage", "")
    stage = stage if stage in Stage.values else ""
    listed = all_at_stage(bank, stage) if stage else queues.waiting(bank)
    page = visit.paginate(listed.values_list("pk", flat=True), 200)
    versions = loaded(list(page))
    shown = ItemVersion.objects.filter(pk__among=page)
    hidden = set(access.unanswered(visit.actor, bank, shown).values_list("pk", flat=True))
    assignments = defaultdict(list)
    standing = access.open_assignments(bank).filter(version__item__in=shown.values("item"))
    for each in standing.select_related("user", "version"):
        assignments[each.version.item_id].append(each)
    return visit.render(
        "reviews/stages.html",
        page=page,
        rows=[(v, v.pk in hidden, assignments[v.item_id]) for v in versions],
        own=set(approval.written_by(visit.actor, bank, versions)),
        stage=stage,
        stages=Stage.choices,
        unapproved=not stage or stage in UNAPPROVED,
        form=SendForm(visit),
    )


@bank_page("review", Can.REVIEW, POST)
def approve(visit: Visit) -> HttpResponse:
    reviewed = reviewed_in(visit)
    try:
        approval.approve(visit.actor, visit.bank, reviewed)
    except Forbidden as own_text:  # the role is right, so they stay on their page
        raise Refusal(str(own_text)) from own_text
    count = len(reviewed)
    saying = ngettext("{count} item approved.", "{count} items approved.", count)
    if "stay" in visit.request.POST:
        return visit.redirect("item", reviewed[0][0], saying=saying.format(count=count))
    return visit.redirect("review", saying=saying.format(count=count))


@bank_page("review", Can.WRITE, POST)
def send(visit: Visit) -> HttpResponse:
    sent, posted = reviewed_in(visit), visit.request.POST
    assigning.send_for_review(visit.actor, visit.bank, sent, SendForm(visit, posted).appointment())
    count = len(sent)
    saying = ngettext("{count} item is in review.", "{count} items are in review.", count)
    if "stay" in posted:
        return visit.redirect("review-item", sent[0][0], saying=saying.format(count=count))
    return visit.redirect("review", saying=saying.format(count=count))


@bank_page("tasks")
def task_list(visit: Visit) -> HttpResponse:
    return visit.render(
        "reviews/tasks.html", page=visit.paginate(tasks.most_pressing_first(visit.bank))
    )


@bank_page("tasks", Can.REVIEW, POST)
def close_task(visit: Visit, pk: int) -> HttpResponse:
    task = tasks.find_task(visit.bank, pk)
    tasks.close_task(visit.actor, task, visit.request.POST.get("verdict", ""))
    return visit.redirect("item", task.version, saying=gettext("The task is closed."))


urlpatterns = [
    path("review/", by_stage, name="review"),
    path("review/approve/", approve, name="approve"),
    path("review/send/", send, name="send-for-review"),
    path("tasks/", task_list, name="tasks"),
    path("tasks/<int:pk>/close/", close_task, name="close-task"),
]
