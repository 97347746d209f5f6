"""The forms that start an analysis, and the one for a scale."""

import re
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpResponse
from django.urls import path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from itembank.analyses import orders
from itembank.analyses.models import WITH_ESTIMATES, Kind
from itembank.analyses.orders import FACET_MODELS, AnchorRule, LinkMethod
from itembank.banks.models import Bank
from itembank.banks.permissions import Can
from itembank.errors import NotFound
from itembank.jobs.queue import Order
from itembank.pages.base import FORM, Visit, attempt, bank_page, bound
from itembank.pages.fields import domain_field
from itembank.parameters.history import update_scale
from itembank.parameters.models import ModelName
from itembank.responses.models import Batch, BatchItem

RUNS_OFFERED = 30


class ListField(forms.CharField):
    def clean(self, value: Any) -> list[str]:
        return [part.strip() for part in re.split(r"[,;\n]", super().clean(value)) if part.strip()]


def link_field() -> forms.ChoiceField:
    return forms.ChoiceField(label=_("Linking method"), choices=LinkMethod.choices, required=False)


def rule_field() -> forms.ChoiceField:
    label = _("Common items that differ from the bank")
    return forms.ChoiceField(label=label, choices=AnchorRule.choices, required=False)


def model_field() -> forms.ChoiceField:
    return forms.ChoiceField(label=_("Model"), choices=FACET_MODELS, required=False)


def paper_batches(bank: Bank) -> QuerySet[Batch]:
    """Those in which no item analysis has recognised an adaptive test."""
    adaptive = bank.runs.filter(kind=Kind.CLASSICAL, domain=None, summary__adaptive=True)
    return bank.batches.exclude(runs__in=adaptive)


class AnalysisForm(forms.Form):
    """`advanced` names the fields that are folded away."""

    title: Any
    lead: Any
    button: Any
    advanced: tuple[str, ...] = ("batches",)

    batches = forms.MultipleChoiceField(
        label=_("Batches"),
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "scroll"}),
        help_text=_("With none ticked, all batches with answers in the domain."),
    )

    def __init__(self, *args: Any, bank: Bank, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields = {"domain": domain_field(bank), **self.fields}
        batches = list(bank.batches.reverse().values_list("name", "covariates"))
        self.columns = sorted({column for _name, columns in batches for column in columns})
        self.offer("batches", [name for name, _columns in batches])
        self.prepare(bank)

    def offer(self, name: str, values: list[str], *others: tuple[str, Any]) -> None:
        field: Any = self.fields[name]
        field.choices = [*others, *zip(values, values, strict=True)]

    def prepare(self, bank: Bank) -> None:
        """Fits the fields to the bank."""

    def order(self, **values: Any) -> Order:
        raise NotImplementedError


class CalibrationForm(AnalysisForm):
    title = Kind.CALIBRATION.label
    lead = _(
        "Estimates how hard each item is. On a domain that has a scale, the banked items stay "
        "fixed and the new ones join them. Nothing changes until you adopt the result."
    )
    button = _("Calibrate")
    advanced = ("batches", "reestimate", "by", "basis", "link", "anchor_rule", "no_priors")

    model = forms.ChoiceField(
        label=_("Model"),
        choices=ModelName.choices,
        help_text=_(
            "Rasch needs about 100 answers for an item. 2PL adds a slope and needs about 500. "
            "3PL adds guessing and needs about 1,000."
        ),
    )
    reestimate = ListField(
        label=_("Banked items to estimate anew"), required=False, help_text=_("IDs, with commas.")
    )
    by = forms.ChoiceField(label=_("Groups that may differ in ability"), required=False)
    basis = forms.ChoiceField(
        label=_("Tie to the scale"),
        required=False,
        choices=[
            ("", _("Keep the banked items fixed")),
            ("link", _("Estimate all items, then link them")),
            ("free", _("None: estimate all items, to look at only")),
        ],
    )
    link = link_field()
    anchor_rule = rule_field()
    no_priors = forms.BooleanField(label=_("No priors on slopes and guessing"), required=False)

    def prepare(self, bank: Bank) -> None:
        self.offer("by", self.columns, ("", _("The batches")))
        if domain := bank.domains.filter(code=self.initial["domain"]).first():
            self.initial.setdefault("model", orders.model_of(domain))

    def order(self, **values: Any) -> Order:
        basis, link = values.pop("basis", ""), values.pop("link", LinkMethod.MEAN_MEAN)
        return orders.calibration_order(
            free=bool(basis),
            link=link if basis == "link" else "",
            priors=not values.pop("no_priors", False),
            **values,
        )


class PaperForm(AnalysisForm):
    title = _("Link a paper form")
    lead = _(
        "Brings a fixed form onto the scale through its banked items, so that its scores can be "
        "compared with all others. Items that work differently on paper are found and left out "
        "of the link, and the form's new items get parameters."
    )
    button = _("Link the form")
    advanced = ("model", "link", "anchor_rule")

    model = forms.ChoiceField(
        label=_("Model"), choices=[("", _("That of the scale")), *ModelName.choices], required=False
    )
    link = link_field()
    anchor_rule = rule_field()

    def prepare(self, bank: Bank) -> None:
        self.offer("batches", list(paper_batches(bank).reverse().values_list("name", flat=True)))
        self.fields["batches"].required = True
        self.fields["batches"].help_text = _("Tick the batch with the answers to the form.")

    def order(self, **values: Any) -> Order:
        return orders.calibration_order(form=True, **values)


class DifForm(AnalysisForm):
    title = Kind.DIF.label
    lead = _("Finds items that are harder for one group than for equally able people of another.")
    button = _("Check for DIF")
    advanced = ("batches", "reference", "covariates", "model")

    by = forms.ChoiceField(
        label=_("Groups"), help_text=_("A further column of the file of responses.")
    )
    reference = forms.CharField(
        label=_("Reference group"),
        required=False,
        help_text=_("By default the first in the alphabet."),
    )
    covariates = forms.MultipleChoiceField(
        label=_("Also allow for"), required=False, widget=forms.CheckboxSelectMultiple
    )
    model = model_field()

    def prepare(self, bank: Bank) -> None:
        self.offer("by", list(dict.fromkeys([*self.columns, "batch"])))
        self.offer("covariates", self.columns)

    def order(self, **values: Any) -> Order:
        return orders.dif_order(**values)


class PositionsForm(AnalysisForm):
    title = Kind.POSITIONS.label
    lead = _(
        "Measures whether items turn harder or easier late in the test. It needs answers with "
        "their positions, and the same items at different places."
    )
    button = _("Measure position effects")
    advanced = ("batches", "bands", "model")

    bands = forms.RegexField(
        r"^\d{1,4}([\s,;]+\d{1,4})*$",
        label=_("First position of each band"),
        required=False,
        strip=True,
        help_text=_("Such as 1, 6, 11. By default up to seven bands of equal width."),
    )
    model = model_field()

    def order(self, bands: str = "", **values: Any) -> Order:
        return orders.positions_order(bands=list(map(int, re.findall(r"\d+", bands))), **values)


class DimensionsForm(AnalysisForm):
    title = Kind.DIMENSIONS.label
    lead = _("Checks whether one scale is enough, or whether the parts measure different things.")
    button = _("Check the dimensions")
    advanced = ("batches", "only")

    only = ListField(
        label=_("Only these"),
        required=False,
        help_text=_("Two to four subdomains or domains, by name or number, with commas."),
    )

    def prepare(self, bank: Bank) -> None:
        self.fields["domain"] = domain_field(
            bank, label=_("Subdomains of"), required=False, empty_label=_("None: compare domains")
        )

    def order(self, **values: Any) -> Order:
        return orders.dimensions_order(values.pop("domain", None), **values)


class ScoresForm(AnalysisForm):
    title = Kind.SCORES.label
    lead = _("Gives each person a score with its standard error, to download as a file.")
    button = _("Compute scores")
    advanced = ("batches", "expected_on")

    expected_on = ListField(
        label=_("Expected points on"),
        required=False,
        help_text=_("Item IDs or subdomains, separated by commas. By default the whole pool."),
    )

    def prepare(self, bank: Bank) -> None:
        runs = bank.runs.filter(kind__in=WITH_ESTIMATES)
        offered = list(runs.values_list("pk", flat=True)[:RUNS_OFFERED])
        self.fields["run"] = forms.ModelChoiceField(
            runs.filter(pk__in=offered),
            label=_("Item parameters"),
            required=False,
            empty_label=_("The adopted ones"),
        )

    def order(self, **values: Any) -> Order:
        return orders.scores_order(**values)


class ParametersForm(AnalysisForm):
    title = _("Parameters from elsewhere")
    lead = _(
        "Brings parameters that were estimated elsewhere onto this bank's scale. The table needs "
        "at least three items that have adopted parameters here."
    )
    button = _("Link")
    advanced = ("link", "anchor_rule", "scaling", "sheet")

    file = forms.FileField(
        label=_("Item table"),
        help_text=_(
            "A row for each item, with the columns id (or source_id), model, D, b, se_b and, where "
            "they apply, a and c. Such as: M0011111, rasch, 1, -0.42, 0.08."
        ),
    )
    link = link_field()
    anchor_rule = rule_field()
    scaling = forms.FloatField(label=_("D, if the table gives none"), required=False)
    sheet = forms.CharField(label=_("Sheet"), required=False)

    def prepare(self, bank: Bank) -> None:
        del self.fields["batches"]

    def order(self, **values: Any) -> Order:
        return orders.parameters_order(**values)


class ReportingForm(forms.Form):
    reporting_mean = forms.FloatField(label=_("Mean"))
    reporting_sd = forms.FloatField(label=_("Standard deviation"))


FORMS: dict[str, type[AnalysisForm]] = {
    Kind.CALIBRATION: CalibrationForm,
    "form": PaperForm,
    Kind.DIF: DifForm,
    Kind.POSITIONS: PositionsForm,
    Kind.DIMENSIONS: DimensionsForm,
    Kind.SCORES: ScoresForm,
    Kind.IMPORTED: ParametersForm,
}


@bank_page("calibration", Can.MAINTAIN, FORM)
def new_run(visit: Visit, kind: str = Kind.CALIBRATION) -> HttpResponse:
    def start(**values: Any) -> HttpResponse:
        given = {name: value for name, value in values.items() if value not in (None, "")}
        return visit.start(form.order(**given))

    if kind not in FORMS:
        raise NotFound(gettext("There is no such analysis."))
    asked = visit.request.GET
    initial: dict[str, Any] = {**asked.dict(), "batches": asked.getlist("batches")}
    if "domain" not in asked:
        answered = BatchItem.objects.filter(batch__bank=visit.bank).order_by("-pk")
        if initial["batches"]:
            answered = answered.filter(batch__name__in=initial["batches"])
        initial["domain"] = answered.values_list("version__item__domain__code", flat=True).first()
    form = bound(FORMS[kind], visit.request, bank=visit.bank, initial=initial)
    return attempt(form, start) or visit.render(
        "analyses/new.html",
        form=form,
        kind=kind,
        kinds={name: each.title for name, each in FORMS.items()},
        unfolded=form.is_bound or (initial["batches"] and "batches" in form.advanced),
        has_data=kind == Kind.IMPORTED or visit.bank.batches.exists(),
    )


@bank_page("calibration", Can.MAINTAIN, FORM)
def reporting(visit: Visit, domain: str) -> HttpResponse:
    def save(**values: float) -> HttpResponse:
        update_scale(visit.actor, scale, **values)
        return visit.redirect("calibrations", saying=gettext("The reporting scale is saved."))

    scale = orders.scale_of(visit.bank.domain(domain))
    form = bound(ReportingForm, visit.request, initial=forms.model_to_dict(scale.state))
    return attempt(form, save) or visit.render(
        "parts/form_page.html",
        form=form,
        title=gettext("Reported scores in {domain}").format(domain=scale.domain),
        lead=_("The scale's population gets this mean and spread. Earlier score files stay."),
        button=_("Save"),
    )


urlpatterns = [
    path("calibration/new/", new_run, name="new-calibration"),
    path("calibration/new/<slug:kind>/", new_run, name="new-run"),
    path("calibration/scales/<str:domain>/", reporting, name="reporting-scale"),
]
