"""A domain's coverage, its targets, and what to write next."""

from dataclasses import replace
from datetime import date
from typing import Any

from django import forms
from django.http import HttpResponse
from django.urls import path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from itembank.accounts.models import User
from itembank.banks.models import Bank, Domain
from itembank.banks.permissions import Can, people_who
from itembank.errors import Conflict
from itembank.items.models import Band
from itembank.loop import targets
from itembank.loop.coverage import coverage_of
from itembank.loop.gaps import what_to_write
from itembank.loop.pool_health import health_of
from itembank.pages.base import FORM, Visit, attempt, bank_page, bound
from itembank.pages.fields import DayField
from itembank.reviews.writing import MAX_COUNT, Wanted, assign_writing, open_writing


class AssignForm(forms.Form):
    author = forms.ModelChoiceField(User.objects.none(), label=_("Author"), empty_label="–")
    due = DayField(label=_("Due"), required=False)
    note = forms.CharField(label=_("Note"), required=False)

    def __init__(self, *arguments: Any, bank: Bank) -> None:
        super().__init__(*arguments)
        self.fields["author"].queryset = people_who(Can.WRITE, bank).order_by("username")  # type: ignore[attr-defined]


class TargetsForm(forms.Form):
    items = forms.IntegerField(
        label=_("Items in the finished pool"), min_value=0, max_value=targets.MAX_ITEMS
    )
    reserve = forms.IntegerField(
        label=_("Reserve in percent"),
        min_value=0,
        max_value=targets.MAX_RESERVE,
        help_text=_("Extra items, since pretesting costs some. Set it to 0 once that is over."),
    )

    def __init__(self, *arguments: Any, domain: Domain) -> None:
        now = targets.targets_of(domain)
        super().__init__(*arguments)
        self.initial = {"items": now.items, "reserve": now.reserve}
        self.labels: dict[str, dict[int, Any]] = {
            "subdomains": dict(domain.subdomains.values_list("number", "name")),
            "demands": dict(domain.demands.values_list("number", "name")),
            "bands": dict(Band.choices),
        }
        for group, labels in self.labels.items():
            for number, label in labels.items():
                weight = getattr(now, group)[number]
                self.fields[f"{group}_{number}"] = forms.IntegerField(
                    label=label, initial=weight, min_value=0, max_value=targets.MAX_WEIGHT
                )

    def groups(self) -> list[tuple[Any, list[forms.BoundField]]]:
        titles = (_("Subdomains"), _("Cognitive demands"), _("Difficulty bands"))
        return [
            (title, [self[f"{group}_{number}"] for number in labels])
            for title, (group, labels) in zip(titles, self.labels.items(), strict=True)
        ]


def _key(wanted: Wanted) -> str:
    classes = (each.number if each else 0 for each in (wanted.subdomain, wanted.demand))
    return "-".join(map(str, (*classes, wanted.band or 0, wanted.count)))


@bank_page("planning", methods=FORM, to_post=Can.MAINTAIN)
def planning(visit: Visit, code: str | None = None) -> HttpResponse:
    domains = list(visit.bank.domains.all())
    domain = visit.bank.domain(code) if code else domains[0]
    coverage = coverage_of(domain)
    gaps = {_key(wanted): wanted for wanted in what_to_write(coverage)}
    ticked = set(visit.request.POST.getlist("gap"))

    def assign(author: User, due: date | None, note: str) -> HttpResponse:
        if ticked - gaps.keys():
            raise Conflict(gettext("The gaps have changed in the meantime. Tick them again."))
        wanted = [replace(w, count=min(w.count, MAX_COUNT)) for k, w in gaps.items() if k in ticked]
        assign_writing(visit.actor, visit.bank, author, wanted, due=due, note=note)
        saying = gettext("{name} is asked to write them.").format(name=author.username)
        return visit.redirect("coverage", domain.code, saying=saying)

    form = bound(AssignForm, visit.request, bank=visit.bank)
    promised = (p for p in open_writing(visit.bank) if p.assignment.domain_id == domain.pk)
    return attempt(form, assign) or visit.render(
        "planning/coverage.html",
        domains=domains,
        domain=domain,
        coverage=coverage,
        demands=list(domain.demands.all()),
        bands=Band.labels,
        health=health_of(domain),
        gaps=[(key, w, w.band and Band(w.band).label) for key, w in gaps.items()],
        ticked=ticked,
        to_write=sum(wanted.count for wanted in gaps.values()),
        promised=sum(progress.missing for progress in promised),
        form=form,
    )


@bank_page("planning", Can.MAINTAIN, FORM)
def edit_targets(visit: Visit, code: str) -> HttpResponse:
    domain = visit.bank.domain(code)
    form = bound(TargetsForm, visit.request, domain=domain)

    def save(items: int, reserve: int, **weights: int) -> HttpResponse:
        given: dict[str, Any] = {
            group: {number: weights[f"{group}_{number}"] for number in labels}
            for group, labels in form.labels.items()
        }
        targets.set_targets(visit.actor, domain, given | {"items": items, "reserve": reserve})
        return visit.redirect("coverage", domain.code, saying=gettext("The targets are saved."))

    return attempt(form, save) or visit.render("planning/targets.html", form=form, domain=domain)


urlpatterns = [
    path("planning/", planning, name="planning"),
    path("planning/<str:code>/", planning, name="coverage"),
    path("planning/<str:code>/targets/", edit_targets, name="edit-targets"),
]
