"""Asking for a simulation, and finding it afterwards."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from msgspec import Meta

from itembank.banks.models import Bank, Domain
from itembank.banks.permissions import Can
from itembank.errors import NotFound, Refusal
from itembank.jobs.queue import Order
from itembank.loop.pools import recipe_for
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
    pool: str = ""  # a saved one
    source: Literal["calibrated", "provisional", "planned"] = "calibrated"
    purpose: str = ""
    examinees: Annotated[int, Meta(ge=10, le=200_000)] = 20_000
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
    pool: str = "",
    settings: Mapping[str, Any] | None = None,
    **options: Any,
) -> Request:
    """`settings` overrides the release's, the pool's or the standard ones. None is a default."""
    options = {name: value for name, value in options.items() if value is not None}
    standing: dict[str, Any] = {}
    if release or pool:
        if (release and pool) or options.get("source", Source.CALIBRATED) != Source.CALIBRATED:
            raise Refusal(_("A release or a pool brings its own items. Name one source only."))
        own, options["purpose"], standing = (
            _of_release(bank, release) if release else _of_pool(bank, pool)
        )
        if domain and bank.domain(domain) != own:
            raise Refusal(_("“{name}” is of another domain.").format(name=release or pool))
        domain = own.code
    if not domain:
        raise Refusal(_("Name a domain, a pool or a release."))
    checked = CatSettings.of({**standing, **(settings or {})})
    options |= {"release": release, "pool": pool}
    values = {"domain": bank.domain(domain).code, "settings": checked.as_dict()}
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
        pool=request.release or request.pool or pool, length=request.settings.max_length
    )


def listed_simulations(bank: Bank) -> QuerySet[Simulation]:
    return bank.simulations.select_related("domain").defer("details")


def find_simulation(bank: Bank, number: int) -> Simulation:
    if simulation := bank.simulations.filter(pk=number).first():
        return simulation
    raise NotFound(_("The bank has no simulation {number}.").format(number=number))


def _of_release(bank: Bank, name: str) -> tuple[Domain, str, dict[str, Any]]:
    release = find_release(bank, name)
    if release.kind != Kind.POOL:
        raise Refusal(_("“{name}” is no CAT pool, so it is not adaptive.").format(name=name))
    return release.domain, release.purpose, release.cat_settings


def _of_pool(bank: Bank, name: str) -> tuple[Domain, str, dict[str, Any]]:
    recipe = recipe_for(bank, pool=name)
    settings = recipe.settings_for(recipe.select()) if recipe.blueprint else recipe.cat_settings
    return recipe.domain, recipe.purpose, settings.as_dict()
