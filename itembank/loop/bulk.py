"""Changing many items at once, after a look at what that would do."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext as _
from msgspec import Struct

from itembank.accounts.actors import Actor
from itembank.banks.ids import IdParts
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, require
from itembank.checksums import checksum
from itembank.errors import Conflict, Refusal
from itembank.items import enemies
from itembank.items.attributes import Attributes, Difference, Vocabulary, set_attributes
from itembank.items.lookup import version_keys
from itembank.items.models import ItemVersion, Status, VersionQuerySet
from itembank.items.rights.terms import find_rights, set_rights
from itembank.items.versions import Draft, Edit, retire_items, save_drafts
from itembank.loop.filters import ItemFilter
from itembank.parameters.history import CALIBRATED

MAX_ITEMS = 100_000


class BulkChange(Struct, frozen=True):
    """What is empty stays as it is. `licence` is a key, and `retire` the reason for retiring."""

    attributes: Attributes = Attributes()
    subdomain: str = ""
    demand: str = ""
    make_enemies: bool = False
    licence: int | None = None
    retire: str = ""


@dataclass(frozen=True)
class Effect:
    """What the change does to one item. `id` is that of its latest version afterwards."""

    version: ItemVersion
    id: str
    draft: Draft | None
    difference: Difference
    gains_enemies: bool
    gains_licence: bool
    is_retiring: bool
    is_calibrated: bool

    @property
    def changes(self) -> bool:
        others = (self.gains_enemies, self.gains_licence, self.is_retiring)
        return any((self.draft, self.difference, *others))

    @property
    def starts_version(self) -> bool:
        return bool(self.draft) and self.version.frozen

    @property
    def leaves_parameters_behind(self) -> bool:
        return self.starts_version and self.is_calibrated

    @property
    def leaves_review(self) -> bool:
        return bool(self.draft) and self.version.status == Status.IN_REVIEW


@dataclass(frozen=True)
class Preview:
    """`token` stands for exactly these effects."""

    effects: list[Effect]
    token: str

    @property
    def changed(self) -> list[Effect]:
        """Those that start a version come first."""
        changed = (effect for effect in self.effects if effect.changes)
        return sorted(changed, key=lambda effect: not effect.starts_version)

    @property
    def new_versions(self) -> int:
        return sum(effect.starts_version for effect in self.effects)


def named(bank: Bank, names: list[str]) -> VersionQuerySet:
    """The latest version of each item, by any of its IDs or its source ID."""
    check_size(len(names))
    items = ItemVersion.objects.filter(pk__among=version_keys(bank, names)).values("item")
    return ItemVersion.objects.filter(item__in=items, is_latest=True).in_order()


def named_or_matching(
    actor: Actor, bank: Bank, names: list[str] | None, filters: Mapping[str, str] | None
) -> VersionQuerySet:
    if bool(names) == (filters is not None):
        raise Refusal(_("Give either IDs or filters."))
    return named(bank, names) if names else ItemFilter.of_view(actor, bank, filters or {}).checked()


def check_size(count: int) -> None:
    if not count:
        raise Refusal(_("No item is chosen. Tick some in the list first."))
    if count > MAX_ITEMS:
        message = _("A bulk edit takes {limit:,} items at most. Narrow the list.")
        raise Refusal(message.format(limit=MAX_ITEMS))


def preview(actor: Actor, bank: Bank, versions: VersionQuerySet, change: BulkChange) -> Preview:
    """Nothing is written."""
    require(actor, bank, Can.MAINTAIN if change.retire or change.licence else Can.WRITE)
    if change == BulkChange():
        raise Refusal(_("Say what to change."))
    licence = None if change.licence is None else find_rights(bank, change.licence)
    chosen = _chosen(bank, versions, change)
    drafts = _reclassified(chosen, change)
    differences = Vocabulary(bank).differences([(v.item, change.attributes) for v in chosen])
    hostile = dict(enemies.missing_pairs(chosen)) if change.make_enemies else {}
    retiring = _versions_of(chosen if change.retire else []).exclude(status=Status.RETIRED)
    in_use = set(retiring.values_list("item", flat=True))
    redrafted = _versions_of([v for v, draft in zip(chosen, drafts, strict=True) if draft])
    last = dict(redrafted.values_list("item").annotate(Max("number")))
    calibrated = set(redrafted.filter(CALIBRATED).values_list("pk", flat=True))
    effects = [
        Effect(
            version,
            _id_after(bank, version, draft, last[version.item_id]) if draft else str(version),
            draft,
            difference,
            version.item_id in hostile,
            licence is not None and version.item.rights_id != licence.pk,
            version.item_id in in_use,
            version.pk in calibrated,
        )
        for version, draft, difference in zip(chosen, drafts, differences, strict=True)
    ]
    states = [
        (e.version.pk, e.version.revision, e.version.status, e.id, e.difference.details)
        for e in effects
    ]
    return Preview(effects, checksum([change, states]))


@transaction.atomic
def apply(
    actor: Actor, bank: Bank, versions: VersionQuerySet, change: BulkChange, token: str | None
) -> Preview:
    """Does all that the preview with this token showed, or nothing. None asks for no preview."""
    require(actor, bank, Can.WRITE)
    bank.lock()
    planned = preview(actor, bank, versions, change)
    if token not in (None, planned.token):
        raise Conflict(_("The items or the change differ from the preview. Look at it again."))
    effects = planned.effects
    if described := [(e.version.item, change.attributes) for e in effects if e.difference]:
        set_attributes(actor, bank, described)
    if edits := [Edit(e.version, e.draft, e.version.revision) for e in effects if e.draft]:
        save_drafts(actor, bank, edits)
    if change.make_enemies:
        enemies.make_enemies(actor, bank, [effect.version for effect in effects])
    if change.licence and (licensed := [e.version.item for e in effects if e.gains_licence]):
        set_rights(actor, bank, licensed, None, find_rights(bank, change.licence))
    if retiring := [effect.version.item for effect in effects if effect.is_retiring]:
        retire_items(actor, bank, retiring, change.retire)
    return planned


def _chosen(bank: Bank, versions: VersionQuerySet, change: BulkChange) -> list[ItemVersion]:
    """With no more of each than the change needs."""
    versions = versions.select_related(None).select_related("item")
    if change.subdomain or change.demand:
        versions = versions.prefetch_related("item__domain", "subdomain", "demand", "stimulus")
    else:
        of_item = (
            f"item__{n}" for n in ("bank", "source_id", "rights", "band", "expected_seconds")
        )
        versions = versions.only("structured_id", "title", "revision", "status", "frozen", *of_item)
    chosen = list(versions[: MAX_ITEMS + 1])
    check_size(len(chosen))
    for version in chosen:
        version.item.bank = bank
    return chosen


def _versions_of(latest: list[ItemVersion]) -> VersionQuerySet:
    return ItemVersion.objects.filter(item__among=[version.item_id for version in latest])


def _reclassified(chosen: list[ItemVersion], change: BulkChange) -> list[Draft | None]:
    """A retired item stays as it is, since a new draft would bring it back."""
    if not (change.subdomain or change.demand):
        return [None] * len(chosen)
    if change.retire:
        raise Refusal(_("Either classify the items anew or retire them."))
    domain, *others = {version.item.domain for version in chosen}
    if others:
        raise Refusal(_("Only items of one domain can be classified together."))
    wanted: dict[str, Any] = {
        name: getattr(domain, name)(text)
        for name, text in (("subdomain", change.subdomain), ("demand", change.demand))
        if text
    }
    return [
        replace(Draft.of(version), **wanted)
        if version.status != Status.RETIRED
        and any(getattr(version, name) != value for name, value in wanted.items())
        else None
        for version in chosen
    ]


def _id_after(bank: Bank, version: ItemVersion, draft: Draft, last: int) -> str:
    item, number = version.item, last + 1 if version.frozen else version.number
    classes = (draft.subdomain.number, draft.demand.number)
    return bank.ids.format(IdParts(item.domain.code, item.number, number, item.position, *classes))
