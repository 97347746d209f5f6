"""Starting simulations, reading them, and setting two beside each other."""

from typing import Any

from django import forms
from django.http import Http404, HttpResponse
from django.urls import path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from itembank.banks.models import Bank
from itembank.banks.permissions import Can
from itembank.errors import Refusal
from itembank.pages.base import FORM, Visit, attempt, bank_page, bound
from itembank.pages.cat_form import CatSettingsForm, describe
from itembank.pages.fields import domain_field
from itembank.pools.cat_settings import CatSettings
from itembank.pools.models import Kind
from itembank.simulations import orders
from itembank.simulations.models import Simulation, Source

STOPS = {
    "length": _("It reached its length."),
    "precision": _("The standard error was small enough."),
    "decision": _("Pass or fail was certain enough."),
    "time": _("The time was up."),
    "exhausted": _("The pool had no item left."),
}


class TestForm(CatSettingsForm):
    """Which test: a release's, a pool's, or one on the bank's items. `like` fills the fields."""

    source = forms.ChoiceField(label=_("Items"), choices=Source.choices[:2])
    purpose = forms.CharField(
        label=_("Purpose"),
        required=False,
        help_text=_("Items whose rights name purposes are taken only for one of those."),
    )

    def __init__(self, *args: Any, bank: Bank, like: dict[str, Any]) -> None:
        super().__init__(*args, cat_settings=CatSettings.of(like["settings"]), initial=like)
        self.bank, self.release, self.pool = bank, like["release"], like["pool"]
        self.named = self.release or self.pool
        self.fields["domain"] = domain_field(bank)
        for name in ("domain", "source", "purpose") if self.named else ():
            del self.fields[name]

    def request(self, cat_settings: CatSettings, domain: Any = None, **more: Any) -> orders.Request:
        code = domain.code if domain else ""
        return orders.request_for(
            self.bank, code, self.release, self.pool, cat_settings.as_dict(), **more
        )


class SimulationForm(TestForm):
    source = forms.ChoiceField(label=_("Items"), choices=Source.choices)
    reliability = forms.FloatField(
        label=_("Wanted reliability"),
        min_value=0.3,
        max_value=0.99,
        help_text=_("You get the length and time for it. 0.8 suits groups, 0.9 single persons."),
    )
    planned_items = forms.IntegerField(label=_("Planned items"), min_value=1, required=False)
    planned_options = forms.IntegerField(
        label=_("Options of a planned item"),
        min_value=0,
        required=False,
        help_text=_("0 if answers cannot be guessed."),
    )
    model = forms.ChoiceField(
        label=_("Model"),
        required=False,
        choices={"": _("Rasch on a Rasch scale, else 3PL"), "rasch": _("Rasch"), "3pl": _("3PL")},
    )
    seconds = forms.FloatField(
        label=_("Seconds for an item"),
        min_value=1,
        required=False,
        help_text=_("For items with neither measured nor expected times."),
    )
    examinees = forms.IntegerField(label=_("Examinees"), min_value=10, required=False)
    seed = forms.IntegerField(
        label=_("Seed"), min_value=0, required=False, help_text=_("The same seed repeats a result.")
    )


def asked_for(visit: Visit) -> dict[str, Any]:
    """The request that the address names: of a simulation, release, pool or domain."""
    bank, asked = visit.bank, visit.request.GET
    if "like" in asked:
        return numbered(visit, "like")[0].request
    domain = asked.get("domain") or bank.domains.values_list("code", flat=True)[0]
    release, pool = asked.get("release", ""), asked.get("pool", "")
    return orders.request_for(bank, "" if release or pool else domain, release, pool).as_dict()


def numbered(visit: Visit, name: str) -> list[Simulation]:
    numbers = visit.request.GET.getlist(name)[:3]
    if not all(number.isdecimal() for number in numbers):
        raise Http404
    return [orders.find_simulation(visit.bank, int(number[:18])) for number in numbers]


@bank_page("simulation")
def simulation_list(visit: Visit) -> HttpResponse:
    page = visit.paginate(orders.listed_simulations(visit.bank))
    return visit.render("simulations/list.html", page=page)


@bank_page("simulation", Can.MAINTAIN, FORM)
def new_simulation(visit: Visit) -> HttpResponse:
    def start(**values: Any) -> HttpResponse:
        return visit.start(orders.simulation_order(visit.bank, form.request(**values)))

    form = bound(SimulationForm, visit.request, bank=visit.bank, like=asked_for(visit))
    return attempt(form, start) or visit.render(
        "simulations/new.html",
        form=form,
        releases=visit.bank.releases.filter(kind=Kind.POOL).only("name", "bank")[:8],
        pools=visit.bank.pools.all()[:20],
    )


@bank_page("simulation")
def simulation(visit: Visit, pk: int) -> HttpResponse:
    found = orders.find_simulation(visit.bank, pk)
    return visit.render(
        "simulations/simulation.html",
        simulation=found,
        pool=visit.bank.pools.filter(name=found.request["pool"]).first(),
        summary=found.summary,
        details=found.details,
        settings=describe(CatSettings.of(found.request["settings"])),
        stops=[(STOPS[name], share) for name, share in found.summary["stops"].items()],
        page=visit.paginate(found.details["items"], 20),
        query=f"simulation={pk}",
        timed=bool(found.details["by_time"]),
    )


@bank_page("simulation")
def compare(visit: Visit) -> HttpResponse:
    pair = numbered(visit, "simulation")
    if len(pair) != 2:
        raise Refusal(gettext("Tick exactly two simulations to compare them."))
    return visit.render(
        "simulations/compare.html",
        sides=[(one, describe(CatSettings.of(one.request["settings"]))) for one in pair],
        query="&".join(f"simulation={one.pk}" for one in pair),
        timed=all(one.details["by_time"] for one in pair),
    )


@bank_page("simulation")
def chart(visit: Visit, name: str) -> HttpResponse:
    from itembank.pages.charts import simulations

    if name not in simulations.CHARTS:
        raise Http404
    return simulations.draw(name, numbered(visit, "simulation"))


urlpatterns = [
    path("simulations/", simulation_list, name="simulations"),
    path("simulations/new/", new_simulation, name="new-simulation"),
    path("simulations/compare/", compare, name="compare-simulations"),
    path("simulations/charts/<slug:name>.svg", chart, name="simulation-chart"),
    path("simulations/<int:pk>/", simulation, name="simulation"),
]
