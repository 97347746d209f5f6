"""Sets of booklets, a pilot's or assembled forms: ordering, keeping and releasing them."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

import msgspec
from django.db import transaction
from django.utils.translation import gettext as _
from msgspec import Meta, Struct

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, require
from itembank.errors import Conflict, NotFound, Refusal
from itembank.items.models import ItemVersion
from itembank.jobs.queue import Order
from itembank.pools.cat_settings import Length, Theta
from itembank.pools.models import Design, Kind, Release
from itembank.pools.names import check_name, find_named
from itembank.pools.recipes import Recipe
from itembank.pools.releases import freeze_release

MAX_FORMS = 20


class Options(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    name: str
    purpose: str = ""

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        given = {name: value for name, value in values.items() if value is not None}
        try:
            return msgspec.convert(given, cls, strict=False)
        except msgspec.ValidationError as error:
            raise Refusal(_("The options are wrong: {cause}.").format(cause=error)) from None


class SectionOptions(Struct, frozen=True, forbid_unknown_fields=True):
    """The items of a domain, or of a saved pool, and how many of them a booklet holds."""

    length: Length
    domain: str = ""
    pool: str = ""
    block: Length = 1


class PilotOptions(Options, frozen=True, kw_only=True):
    sections: Annotated[list[SectionOptions], Meta(min_length=1, max_length=8)]
    drafts: bool = False


class FormOptions(Options, frozen=True, kw_only=True):
    """A pool supplies the length, blueprint and purpose that are not given here."""

    domain: str = ""
    pool: str = ""
    length: Length | None = None
    forms: Annotated[int, Meta(ge=1, le=MAX_FORMS)] = 1
    blueprint: dict[str, Any] | None = None
    theta: Annotated[list[Theta], Meta(max_length=9)] = []
    information: list[Annotated[float, Meta(gt=0, le=1000)]] = []
    minutes: Annotated[float, Meta(gt=0, le=1000)] | None = None
    max_uses: Annotated[int, Meta(ge=1, le=MAX_FORMS)] = 1
    uncalibrated: Annotated[int, Meta(ge=0)] | None = None
    search_seconds: Annotated[float, Meta(gt=0, le=600)] = 20


def pilot_order(bank: Bank, **values: Any) -> Order:
    return _order(bank, "design_pilot", _("Design the pilot {name}"), PilotOptions.of(values))


def forms_order(bank: Bank, **values: Any) -> Order:
    options = FormOptions.of(values)
    if len(set(options.theta)) < len(options.theta):
        raise Refusal(_("Name each θ once."))
    if options.information and len(options.information) != len(options.theta):
        raise Refusal(_("An information target needs one θ for each of its values."))
    return _order(bank, "assemble", _("Assemble the forms {name}"), options)


def find_design(bank: Bank, name: str) -> Design:
    missing = _("The bank has no pilot or forms named “{name}”. It has: {known}.")
    return find_named(bank.designs.all(), name, missing)


def store_design(actor: Actor, design: Design) -> None:
    """Call this inside a transaction."""
    require(actor, design.bank, Can.MAINTAIN)
    design.bank.lock()
    _check_free(design.bank, design.name)
    design.user = actor.user
    design.save()
    audit.record(actor, design.bank, "designed", design)


def booklets_of(design: Design, first: int = 1, last: int | None = None) -> list[list[ItemVersion]]:
    """A key correction since takes the place of the version that it corrects."""
    last = len(design.booklets) if last is None else last
    if not 1 <= first <= last <= len(design.booklets):
        message = _("“{name}” has the booklets 1 to {last}.")
        raise NotFound(message.format(name=design, last=len(design.booklets)))
    rows = design.booklets[first - 1 : last]
    designed = ItemVersion.objects.filter(pk__among={pk for row in rows for pk in row})
    texts = {pk: (item, n) for pk, item, n in designed.values_list("pk", "item", "edition")}
    versions = ItemVersion.objects.filter(item__in=designed.values("item")).in_order()
    newest = {(v.item_id, v.edition): v for v in versions.select_related("stimulus")}
    return [[newest[texts[pk]] for pk in row] for row in rows]


def booklet_of(design: Design, number: int) -> list[ItemVersion]:
    return booklets_of(design, number, number)[0]


@transaction.atomic
def release_booklet(actor: Actor, design: Design, number: int, name: str) -> Release:
    """A fixed form of exactly these versions, in this order."""
    design.bank.lock()
    versions = booklet_of(design, number)
    if len({version.item.domain_id for version in versions}) > 1:
        raise Refusal(_("A release holds one domain, and this booklet has several."))
    recipe = Recipe(versions[0].item.domain, Kind.FORM, design.purpose, pilot=True)
    selection = recipe.select_exactly(versions)
    if selection.left_out:
        message = _("Booklet {number} cannot be released as it is. {causes}")
        raise Refusal(
            message.format(number=number, causes=selection.causes), left_out=selection.left_out
        )
    return freeze_release(actor, recipe, name, selection)


def _order(bank: Bank, kind: str, title: str, options: Options) -> Order:
    check_name(options.name, options.purpose)
    _check_free(bank, options.name)
    return Order(kind, title.format(name=options.name), Can.MAINTAIN, msgspec.to_builtins(options))


def _check_free(bank: Bank, name: str) -> None:
    if bank.designs.filter(name=name).exists():
        raise Conflict(_("There is a pilot or a set of forms named “{name}”.").format(name=name))
