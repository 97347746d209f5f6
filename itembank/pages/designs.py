"""Pilot designs and assembled forms, and their way onto paper."""

from collections.abc import Iterator
from math import ceil
from typing import Any

from django import forms
from django.db.models import Count
from django.http import HttpResponse
from django.urls import path
from django.utils.translation import gettext_lazy as _

from itembank.banks.models import Bank
from itembank.banks.permissions import Can
from itembank.items.formats import numbers_in
from itembank.items.models import ItemVersion
from itembank.pages.base import FORM, Visit, attachment, attempt, bank_page, bound
from itembank.pages.blueprint_form import BlueprintForm
from itembank.pages.releases import to_frozen
from itembank.pools import designs, printing
from itembank.pools.cat_settings import LONGEST, CatSettings
from itembank.pools.models import Design
from itembank.pools.saved import find_pool

USUAL_LENGTH = 12
MOST_COPIES = 100  # that the form suggests


class NumbersField(forms.CharField):
    def clean(self, value: Any) -> list[float]:
        readings = [
            numbers_in(part.rstrip(",")) for part in super().clean(value).replace(";", " ").split()
        ]
        if not all(readings):
            raise forms.ValidationError(_("Type numbers with spaces between, such as -1 0 1."))
        return [reading[0] for reading in readings]


class DesignForm(forms.Form):
    name = forms.CharField(label=_("Name"), help_text=_("It is printed on the booklets."))
    purpose = forms.CharField(
        label=_("Purpose"), required=False, help_text=_("What the items' rights must cover.")
    )


class PilotForm(DesignForm):
    drafts = forms.BooleanField(
        label=_("Take drafts too"),
        required=False,
        help_text=_("Printing freezes them, so a later edit starts the next version."),
    )

    def __init__(self, *args: Any, bank: Bank, **options: Any) -> None:
        super().__init__(*args, **options)
        self.domains = list(bank.domains.prefetch_related("pools"))
        approved = ItemVersion.objects.filter(item__bank=bank).current()
        self.approved = dict(approved.values_list("item__domain").annotate(Count("pk")))
        sizes: dict[str, Any] = {"min_value": 1, "max_value": LONGEST, "required": False}
        for domain in self.domains:
            only = self.approved.keys() == {domain.pk}
            usual = min(self.approved[domain.pk], USUAL_LENGTH) if only else None
            pools = [("", _("All items")), *((p.name, p.name) for p in domain.pools.all())]
            self.fields |= {
                f"length-{domain.code}": forms.IntegerField(
                    label=_("Items a booklet"), initial=usual, **sizes
                ),
                f"block-{domain.code}": forms.IntegerField(
                    label=_("In blocks of"), initial=1, **sizes
                ),
                f"pool-{domain.code}": forms.ChoiceField(
                    label=_("From"), choices=pools, required=False
                ),
            }

    def sections(self) -> Iterator[tuple[Any, int, list[forms.BoundField]]]:
        for domain in self.domains:
            fields = [self[f"{name}-{domain.code}"] for name in ("length", "block", "pool")]
            yield domain, self.approved.get(domain.pk, 0), fields

    def clean(self) -> dict[str, Any]:
        values, sections = self.cleaned_data, []
        for domain in self.domains:
            length, block, pool = (
                values.pop(f"{n}-{domain.code}", None) for n in ("length", "block", "pool")
            )
            if length:
                source = {"pool": pool} if pool else {"domain": domain.code}
                sections.append({"length": length, "block": block or 1, **source})
        if not sections and not self.errors:
            raise forms.ValidationError(_("Say for a domain how many items a booklet holds."))
        return values | {"sections": sections}


class AssemblyForm(BlueprintForm, DesignForm):
    length = forms.IntegerField(label=_("Items a form"), min_value=1, max_value=LONGEST)
    minutes = forms.FloatField(
        label=_("Time limit in minutes"),
        min_value=0.5,
        required=False,
        help_text=_("By the items' expected times."),
    )
    theta = NumbersField(
        label=_("Abilities (θ) to measure at"),
        required=False,
        help_text=_("Such as -1 0 1. Empty: the mean, and one standard deviation to each side."),
    )
    information = NumbersField(
        label=_("Information target at each"),
        required=False,
        help_text=_("4 gives a standard error of 0.5, and 9 of 0.33. Empty: as much as possible."),
    )
    uncalibrated = forms.IntegerField(
        label=_("Of these, uncalibrated"),
        min_value=0,
        required=False,
        help_text=_("The rest are anchors. Empty: none, or all in a domain with no scale yet."),
    )
    max_uses = forms.IntegerField(label=_("Forms an item may be in"), initial=1, min_value=1)
    search_seconds = forms.FloatField(
        label=_("Seconds to search"), initial=20, min_value=1, max_value=600
    )
    forms = forms.IntegerField(
        label=_("Parallel forms"), initial=1, min_value=1, max_value=designs.MAX_FORMS
    )


class PrintForm(forms.Form):
    first = forms.IntegerField(label=_("From booklet"), initial=1, min_value=1)
    last = forms.IntegerField(label=_("To booklet"), min_value=1)
    copies = forms.IntegerField(
        label=_("Copies of each booklet"),
        min_value=1,
        help_text=_("One for each person. Unused copies in the sheet do no harm."),
    )

    def __init__(self, *args: Any, design: Design) -> None:
        count = len(design.booklets)
        copies = min(ceil(design.report.get("persons", MOST_COPIES) / count), MOST_COPIES)
        super().__init__(*args)
        self.initial = {"last": min(count, printing.AT_ONCE), "copies": copies}


class FormReleaseForm(forms.Form):
    name = forms.CharField(label=_("Name of the release"))


@bank_page("designs")
def design_list(visit: Visit) -> HttpResponse:
    return visit.render(
        "pools/designs.html", page=visit.paginate(visit.bank.designs.defer("left_out"))
    )


@bank_page("designs", Can.MAINTAIN, FORM)
def new_pilot(visit: Visit) -> HttpResponse:
    form = bound(PilotForm, visit.request, bank=visit.bank)
    started = attempt(form, lambda **values: visit.start(designs.pilot_order(visit.bank, **values)))
    return started or visit.render("pools/new_pilot.html", form=form)


@bank_page("designs", Can.MAINTAIN, FORM)
def new_forms(visit: Visit) -> HttpResponse:
    def start(**values: Any) -> HttpResponse:
        source = {"pool": pool.name} if pool else {"domain": domain.code}
        return visit.start(designs.forms_order(visit.bank, **source, **values))

    given, bank = visit.request.GET, visit.bank
    pool = find_pool(bank, given["pool"]) if given.get("pool") else None
    domain = bank.domain(given["domain"]) if given.get("domain") else bank.domains.all()[0]
    initial: dict[str, Any] = {}
    if pool:
        domain = pool.domain
        initial = {"length": CatSettings.of(pool.cat_settings).max_length, "purpose": pool.purpose}
    blueprint = pool.blueprint if pool else {}
    form = bound(AssemblyForm, visit.request, domain=domain, blueprint=blueprint, initial=initial)
    return attempt(form, start) or visit.render(
        "pools/new_forms.html", form=form, domain=domain, pool=pool
    )


@bank_page("designs", methods=FORM, to_post=Can.MAINTAIN)
def design(visit: Visit, name: str) -> HttpResponse:
    def hand_out(copies: int, **span: int) -> HttpResponse:
        match visit.request.POST.get("what"):
            case "sheet":
                sheet = printing.printed_sheet(visit.actor, found, copies=copies, **span)
                return attachment(f"{found}-answers.xlsx", sheet)
            case "key":
                return HttpResponse(printing.printed_key(visit.actor, found, **span))
        return HttpResponse(printing.printed_booklets(visit.actor, found, **span))

    found = designs.find_design(visit.bank, name)
    form = bound(PrintForm, visit.request, design=found)
    if handed_out := attempt(form, hand_out):
        return handed_out
    booklets = designs.booklets_of(found)
    return visit.render(
        "pools/design.html",
        design=found,
        report=found.report,
        form=form,
        page=visit.paginate(list(enumerate(booklets, 1)), 20),
        unprintable=printing.unprintable(booklets),
    )


@bank_page("designs", methods=FORM, to_post=Can.MAINTAIN)
def booklet(visit: Visit, name: str, number: int) -> HttpResponse:
    def release(name: str) -> HttpResponse:
        return to_frozen(visit, designs.release_booklet(visit.actor, found, number, name).name)

    found = designs.find_design(visit.bank, name)
    versions = designs.booklet_of(found, number)
    form = bound(FormReleaseForm, visit.request, initial={"name": f"{found}-{number}"})
    return attempt(form, release) or visit.render(
        "pools/booklet.html",
        design=found,
        number=number,
        versions=versions,
        form=form,
        one_domain=len({version.item.domain_id for version in versions}) == 1,
    )


urlpatterns = [
    path("designs/", design_list, name="designs"),
    path("new-pilot/", new_pilot, name="new-pilot"),
    path("new-forms/", new_forms, name="new-forms"),
    path("designs/<str:name>/", design, name="design"),
    path("designs/<str:name>/booklets/<int:number>/", booklet, name="booklet"),
]
