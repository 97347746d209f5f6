"""Asking for a simulation, and finding it afterwards."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from msgspec import Meta

from itembank.banks.models import Bank
from itembank.banks.permissions import Can
from itembank.errors import NotFound, Refusal
from itembank.jobs.queue import Order
from itembank.pools.cat_settings import CatSettings
from itembank.pools.models import Kind
from itembank.pools.releases import find_release
from itembank.simulations.models import Simulation, Source

MOST_ANSWERS = 10_000_000


class Request(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A test to simulate or to try. Build it with `request_for`."""

    domain: str
    settings: CatSettings
    release: str = ""
    source: Literal["calibrated", "provisional", "planned"] = "calibrated"
    purpose: str = ""
    examinees: Annotated[int, Meta(ge=10, le=200_000)] = 5000
    seed: Annotated[int, Meta(ge=0, le=2**53)] = 1
    reliability: Annotated[float, Meta(ge=0.3, le=0.99)] = 0.85  # the wanted one
    # For an item whose time is not known.
    seconds: Annotated[float, Meta(ge=1, le=3600)] | None = None
    # For provisional parameters. By default Rasch on a Rasch scale, and else 3PL.
    model: Literal["", "rasch", "3pl"] = ""
    planned_items: Annotated[int, Meta(ge=1, le=5000)] = 100
    planned_options: Annotated[int, Meta(ge=0, le=26)] = 4  # 0: answers cannot be guessed

    def as_dict(self) -> dict[str, Any]:
        return msgspec.to_builtins(self)


def request_for(
    bank: Bank,
    domain: str = "",
    release: str = "",
    settings: Mapping[str, Any] | None = None,
    **options: Any,
) -> Request:
    """`settings` overrides those of the release, or of the standard CAT. None means the default."""
    standing: dict[str, Any] = {}
    options = {name: value for name, value in options.items() if value is not None}
    if release:
        frozen = find_release(bank, release)
        if frozen.kind != Kind.POOL:
            raise Refusal(_("“{name}” is no CAT pool, so it is not adaptive.").format(name=release))
        if domain and bank.domain(domain) != frozen.domain:
            raise Refusal(_("The release “{name}” is of another domain.").format(name=release))
        if options.get("source", Source.CALIBRATED) != Source.CALIBRATED:
            raise Refusal(_("A release brings its own items. Ask for it or for another source."))
        domain, standing, options["purpose"] = (
            frozen.domain.code,
            frozen.cat_settings,
            frozen.purpose,
        )
    if not domain:
        raise Refusal(_("Name a domain or a release."))
    checked = CatSettings.of({**standing, **(settings or {})})
    values = {"domain": bank.domain(domain).code, "release": release, "settings": checked.as_dict()}
    try:
        request = msgspec.convert(values | options, Request)
    except msgspec.ValidationError as error:
        raise Refusal(_("This cannot be simulated: {cause}.").format(cause=error)) from None
    if request.planned_options == 1:
        raise Refusal(_("An item has 2 options or more, or 0 if it cannot be guessed."))
    if request.examinees * checked.max_length > MOST_ANSWERS:
        message = _("Tests of this length can be simulated for {count} examinees at most.")
        raise Refusal(message.format(count=MOST_ANSWERS // checked.max_length))
    return request


def simulation_order(bank: Bank, request: Request) -> Order:
    title = _("Simulate {test}").format(test=title_of(bank, request))
    return Order("simulate", title, Can.MAINTAIN, request.as_dict())


def title_of(bank: Bank, request: Request) -> str:
    pool = {
        "calibrated": "{domain}",
        "provisional": _("{domain} (provisional)"),
        "planned": _("{domain} ({count} planned items)"),
    }[request.source].format(domain=bank.domain(request.domain), count=request.planned_items)
    return _("{pool}, length {length}").format(
        pool=request.release or pool, length=request.settings.max_length
    )


def listed_simulations(bank: Bank) -> QuerySet[Simulation]:
    return bank.simulations.select_related("domain").defer("details")


def find_simulation(bank: Bank, number: int) -> Simulation:
    if simulation := bank.simulations.filter(pk=number).first():
        return simulation
    raise NotFound(_("The bank has no simulation {number}.").format(number=number))
