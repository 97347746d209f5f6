"""The list of banks, and a bank's overview, settings, members and audit trail."""

from typing import Any

import msgspec
from django import forms
from django.core.files import File
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from itembank.accounts.users import find_user, require_administrator
from itembank.banks import administration, frameworks
from itembank.banks.models import Role
from itembank.banks.permissions import Can, granted, visible_banks
from itembank.jobs.queue import visible_jobs
from itembank.loop.overview import overview_of
from itembank.pages.base import FORM, Visit, actor_of, attempt, bank_page, bound
from itembank.pages.fields import LinesField


class BankForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=200)
    framework = forms.FileField(
        label=_("Framework"),
        required=False,
        help_text=_(
            "A TOML file with your domains, subdomains and cognitive demands. Without one the bank "
            "has Mathematics, Reading and Science."
        ),
    )


class MemberForm(forms.Form):
    username = forms.CharField(label=_("User name"))
    roles = forms.MultipleChoiceField(
        label=_("Roles"),
        choices=Role.choices,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("These replace the person's roles. With none ticked, the person leaves."),
    )


class SettingsForm(forms.Form):
    self_approval = forms.BooleanField(
        label=_("Authors may approve their own items (for a team of one)"), required=False
    )
    answer_first = forms.BooleanField(
        label=_("Reviewers answer an item before they see its key"), required=False
    )
    checklist = LinesField(
        label=_("Review checklist"), required=False, help_text=_("One entry on each line.")
    )
    rights_warning_days = forms.IntegerField(label=_("Warn this many days before rights expire"))
    omission_seconds = forms.FloatField(
        label=_("Seconds on screen from which an unanswered item counts as wrong")
    )
    min_answers = forms.IntegerField(label=_("Answers that an estimate needs to be adopted"))
    min_p = forms.FloatField(label=_("Flag as too hard below this share of right answers"))
    max_p = forms.FloatField(label=_("Flag as too easy above this share of right answers"))
    min_item_total = forms.FloatField(label=_("Flag an item-total correlation below"))
    max_distractor_correlation = forms.FloatField(label=_("Flag a distractor's correlation above"))
    max_infit = forms.FloatField(label=_("Flag a significant infit above"))
    dif_alpha = forms.FloatField(label=_("Significance level for DIF"))
    drift_size = forms.FloatField(label=_("Smallest drift that matters, in logits"))
    maintenance_days = forms.IntegerField(
        label=_("Days between maintenance reports"), help_text=_("With 0, only on request.")
    )
    dif_covariates = forms.CharField(
        label=_("Covariates that maintenance checks for DIF"),
        required=False,
        help_text=_("Column names of your response files, separated by commas."),
    )


def home(request: HttpRequest) -> HttpResponse:
    banks = visible_banks(actor_of(request), Can.ENTER).annotate(size=Count("items", distinct=True))
    return render(
        request,
        "banks/list.html",
        {"banks": banks.order_by("name"), "viewable": visible_banks(actor_of(request))},
    )


def new_bank(request: HttpRequest) -> HttpResponse:
    require_administrator(actor_of(request))

    def create(name: str, framework: File | None) -> HttpResponse:
        plan = frameworks.read_framework(framework)
        slug = slugify(name)[:50] or f"bank-{visible_banks(actor_of(request)).count() + 1}"
        bank = administration.create_bank(actor_of(request), slug, name, plan)
        return redirect("overview", bank.slug)

    form = bound(BankForm, request)
    context = {"form": form, "title": _("New bank"), "button": _("Create bank")}
    return attempt(form, create) or render(request, "parts/form_page.html", context)


@bank_page("overview", Can.ENTER)
def overview(visit: Visit) -> HttpResponse:
    if Can.VIEW not in granted(visit.actor, visit.bank):
        return visit.redirect("queue")
    jobs = visible_jobs(visit.actor, visit.bank)[:5]
    return visit.render("banks/overview.html", overview=overview_of(visit.bank), jobs=jobs)


@bank_page("settings", Can.MAINTAIN, FORM)
def settings(visit: Visit) -> HttpResponse:
    def save(**changes: Any) -> HttpResponse:
        administration.configure(visit.actor, visit.bank, changes)
        return visit.redirect("settings", saying=str(_("The settings are saved.")))

    now = msgspec.structs.asdict(visit.bank.rules)
    form = bound(SettingsForm, visit.request, initial=now)
    return attempt(form, save) or visit.render("banks/settings.html", form=form)


@bank_page("members", Can.MANAGE, FORM)
def members(visit: Visit) -> HttpResponse:
    def save(username: str, roles: list[str]) -> HttpResponse:
        administration.set_roles(visit.actor, visit.bank, find_user(username), roles)
        return visit.redirect("members", saying=str(_("The roles are saved.")))

    form = bound(MemberForm, visit.request)
    rows = visit.bank.memberships.select_related("user").order_by("user__username", "role")
    return attempt(form, save) or visit.render("banks/members.html", form=form, memberships=rows)


@bank_page("audit", Can.MAINTAIN)
def audit(visit: Visit) -> HttpResponse:
    return visit.render("banks/audit.html", page=visit.paginate(visit.bank.audit.order_by("-pk")))


urlpatterns = [
    path("", home, name="home"),
    path("new-bank/", new_bank, name="new-bank"),
    path("banks/<slug:bank>/", overview, name="overview"),
    path("banks/<slug:bank>/settings/", settings, name="settings"),
    path("banks/<slug:bank>/members/", members, name="members"),
    path("banks/<slug:bank>/audit/", audit, name="audit"),
]
