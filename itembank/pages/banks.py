"""The list of banks, a new bank, and a bank's overview, members and audit trail."""

from itertools import count
from typing import Any

from django import forms
from django.core.files import File
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.text import slugify
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from itembank.accounts.audit import trail
from itembank.accounts.models import User
from itembank.accounts.users import find_user, needs_administrator, require_administrator
from itembank.banks import administration, frameworks
from itembank.banks.models import Bank, Role
from itembank.banks.permissions import Can, granted, visible_banks
from itembank.jobs.queue import listed_jobs
from itembank.loop.overview import overview_of
from itembank.pages.base import FORM, Visit, actor_of, attempt, bank_page, bound
from itembank.pages.fields import LinesField

ROLES_MAY = {
    Role.VIEWER: _("Sees all items with their keys, and the statistics"),
    Role.AUTHOR: _("Also writes and imports drafts"),
    Role.GUEST_REVIEWER: _("Sees and reviews only the items assigned to them"),
    Role.REVIEWER: _("Sees all items, and approves others' drafts"),
    Role.MAINTAINER: _("Writes, reviews, calibrates, releases and changes settings"),
    Role.ADMIN: _("Does what a maintainer does, and gives roles"),
}


class BankForm(forms.Form):
    DOMAIN = ("domain", "code", "subdomains", "demands")

    name = forms.CharField(label=_("Name"), max_length=200)
    alone = forms.BooleanField(
        label=_("I work alone: authors may approve their own items"), required=False
    )
    domain = forms.CharField(label=_("Domain"), required=False, help_text=_("Such as Geography."))
    code = forms.CharField(
        label=_("Code"), required=False, help_text=_("Its letters in item IDs, such as G.")
    )
    subdomains = LinesField(
        label=_("Subdomains"),
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text=_("Its topics, one on each line."),
    )
    demands = LinesField(
        label=_("Cognitive demands"),
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text=_("Such as Recall and Apply, one on each line."),
    )
    framework = forms.FileField(label=_("Framework"), required=False)

    def clean(self) -> None:
        typed = [name for name in self.DOMAIN if self.cleaned_data.get(name)]
        if typed and self.cleaned_data.get("framework"):
            self.add_error(None, _("Describe a domain or choose a file, but not both."))
        elif typed:
            for name in set(self.DOMAIN).difference(typed):
                self.add_error(name, _("A domain needs this too."))


class MemberForm(forms.Form):
    username = forms.CharField(
        label=_("User name"), widget=forms.TextInput({"list": "accounts", "autocomplete": "off"})
    )
    roles = forms.MultipleChoiceField(
        label=_("Roles"),
        choices=Role.choices,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("These replace the person's roles. With none ticked, the person leaves."),
    )


def home(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    viewable = set(visible_banks(actor))
    banks = [
        (bank, bank.items.count() if bank in viewable else None)
        for bank in visible_banks(actor, Can.ENTER)
    ]
    context = {"banks": banks, "needs_administrator": needs_administrator}
    return render(request, "banks/list.html", context)


def new_bank(request: HttpRequest) -> HttpResponse:
    require_administrator(actor := actor_of(request))

    @transaction.atomic
    def create(
        name: str, alone: bool, framework: File | None, domain: str, code: str, **classes: Any
    ) -> HttpResponse:
        plan = (
            frameworks.framework_with([(code.upper(), frameworks.DomainPlan(domain, **classes))])
            if domain
            else frameworks.read_framework(framework)
        )
        bank = administration.create_bank(actor, _slug(name), name, plan)
        if alone:
            administration.configure(actor, bank, {"self_approval": True})
        return redirect("overview", bank.slug)

    form = bound(BankForm, request)
    context = {"form": form, "example": frameworks.as_toml(frameworks.EXAMPLE)}
    return attempt(form, create) or render(request, "banks/new.html", context)


def _slug(name: str) -> str:
    """A name in another script may leave nothing, or only what another name left too."""
    slug = slugify(name)[:50]
    if slug and not Bank.objects.filter(slug=slug).exclude(name__iexact=name).exists():
        return slug
    numbered = (f"{slug[:40] or 'bank'}-{number}" for number in count(1 + bool(slug)))
    return next(each for each in numbered if not Bank.objects.filter(slug=each).exists())


@bank_page("overview", Can.ENTER)
def overview(visit: Visit) -> HttpResponse:
    if Can.VIEW not in granted(visit.actor, visit.bank):
        return visit.redirect("queue")
    jobs = listed_jobs(visit.actor, visit.bank).exclude(kind__regex="^(preview|draw)_")[:5]
    return visit.render("banks/overview.html", overview=overview_of(visit.bank), jobs=jobs)


@bank_page("members", Can.MANAGE, FORM)
def members(visit: Visit) -> HttpResponse:
    def save(username: str, roles: list[str]) -> HttpResponse:
        user = find_user(username, active_only=False)
        administration.set_roles(visit.actor, visit.bank, user, roles)
        if Can.MANAGE not in granted(visit.actor, visit.bank):
            return redirect("home")
        return visit.redirect("members", saying=gettext("The roles are saved."))

    held = administration.members_of(visit.bank)
    name = visit.request.GET.get("username", "")
    roles = next((roles for user, roles in held.items() if user.username == name), [])
    form = bound(MemberForm, visit.request, initial={"username": name, "roles": roles})
    # A bank's admin is not shown who else has an account.
    known = User.objects.filter(is_active=True) if visit.actor.administers_installation else held
    return attempt(form, save) or visit.render(
        "banks/members.html", form=form, members=held.items(), known=known, may=ROLES_MAY.items()
    )


@bank_page("audit", Can.MAINTAIN)
def audit(visit: Visit) -> HttpResponse:
    entries = trail(visit.bank, visit.request.GET.get("search", ""))
    return visit.render("banks/audit.html", page=visit.paginate(entries))


urlpatterns = [
    path("", home, name="home"),
    path("new-bank/", new_bank, name="new-bank"),
    path("banks/<slug:bank>/", overview, name="overview"),
    path("banks/<slug:bank>/members/", members, name="members"),
    path("banks/<slug:bank>/audit/", audit, name="audit"),
]
