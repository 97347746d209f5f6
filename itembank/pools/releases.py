"""Choosing the usable items of a domain or pool, and freezing them as a release."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.models import Bank, Domain
from itembank.banks.permissions import Can, require
from itembank.checksums import checksum
from itembank.errors import Conflict, Refusal, some
from itembank.items import rights
from itembank.items.lookup import versions_of
from itembank.items.models import FormatName, Item, ItemVersion, Media, Status
from itembank.parameters.history import current_records
from itembank.parameters.models import ParameterRecord, ScaleState
from itembank.pools.blueprints import Blueprint, refuse_shortfalls
from itembank.pools.cat_settings import CatSettings
from itembank.pools.enemies import enemies_among
from itembank.pools.models import Kind, Release, ReleaseItem
from itembank.pools.names import check_name, find_named

Obstacle = tuple[str, str]  # a code and a sentence


@dataclass(frozen=True)
class Selection:
    """Only a pilot takes versions without a record."""

    taken: list[tuple[ItemVersion, ParameterRecord | None]]
    left_out: list[dict[str, Any]]

    @property
    def versions(self) -> list[ItemVersion]:
        return [version for version, _record in self.taken]

    @property
    def causes(self) -> str:
        return some([f"{entry['id']}: {entry['reason']}" for entry in self.left_out], 3, " ")

    def without(self, obstacle_to: Callable[[ItemVersion], Obstacle | None]) -> "Selection":
        rest = Selection([], list(self.left_out))
        for version, record in self.taken:
            if obstacle := obstacle_to(version):
                source_id = version.item.source_id
                rest.left_out.append(left_out_entry(version.structured_id, source_id, *obstacle))
            else:
                rest.taken.append((version, record))
        return rest


@dataclass(frozen=True)
class Recipe:
    """Which items are wanted, and for what test. `among` narrows the domain to these items."""

    domain: Domain
    kind: str = Kind.POOL
    purpose: str = ""
    among: frozenset[int] | None = None
    blueprint: Blueprint = field(default_factory=Blueprint)
    cat_settings: CatSettings = field(default_factory=CatSettings)
    pool: str = ""
    pilot: bool = False  # takes uncalibrated items
    drafts: bool = False  # takes each item's latest version, approved or not

    @property
    def adaptive(self) -> bool:
        return self.kind == Kind.POOL

    @property
    def scale(self) -> ScaleState | None:
        return ScaleState.objects.filter(scale__domain=self.domain).order_by("pk").last()

    def select(self) -> Selection:
        """What it would take today. Every other item is named, with the reason."""
        versions = versions_of(self.domain.bank).filter(item__domain=self.domain)
        versions = versions.select_related("stimulus")
        by_item = {version.item_id: version for version in versions.filter(is_latest=True)}
        for version in versions.current():
            if not self.drafts or by_item[version.item_id].status == Status.RETIRED:
                by_item[version.item_id] = version
        wanted = [v for item, v in by_item.items() if self.among is None or item in self.among]
        selection = self._usable(wanted, versions)
        if not self.adaptive:
            return selection
        sides, length = list(self.blueprint.sides(self.domain)), self.cat_settings.max_length
        unwanted = ("not_in_blueprint", _("The blueprint has no place for its class."))
        return selection.without(
            lambda v: None if all(side.has_room_for(v, length) for side in sides) else unwanted
        )

    def select_exactly(self, versions: Sequence[ItemVersion]) -> Selection:
        return self._usable(versions, ItemVersion.objects.filter(pk__in=[v.pk for v in versions]))

    def check(self, selection: Selection) -> None:
        """Refuses what cannot be released."""
        if self.pilot and self.adaptive:
            raise Refusal(_("Only a fixed form can hold uncalibrated items."))
        if not selection.taken:
            message = _("No item in {domain} can be released. {causes}")
            raise Refusal(
                message.format(domain=self.pool or self.domain, causes=selection.causes),
                left_out=selection.left_out,
            )
        if self.blueprint:
            from itembank.pools.demands import check_together

            versions = selection.versions
            length = self.cat_settings.max_length
            lacking = self.blueprint.shortfalls(self.domain, versions, length)
            refuse_shortfalls(lacking, left_out=selection.left_out)
            if not self.adaptive and len(versions) > length:
                message = _(
                    "A fixed form takes all {count} items, and the blueprint is for {length}. "
                    "Assemble a form from the pool."
                )
                raise Refusal(message.format(count=len(versions), length=length))
            check_together(self.blueprint, self.domain, versions, length, adaptive=self.adaptive)

    def settings_for(self, selection: Selection) -> CatSettings:
        """A blueprint takes the place of any other content balance."""
        shares: dict[str, Any] = {
            f"{side.field}_shares": side.weights(selection.versions, self.cat_settings.max_length)
            for side in self.blueprint.sides(self.domain)
        }
        if not shares:
            return self.cat_settings
        return msgspec.structs.replace(self.cat_settings, content_balance="blueprint", **shares)

    def _usable(self, wanted: Sequence[ItemVersion], within: QuerySet[ItemVersion]) -> Selection:
        records, media = current_records(within), rights.restricted_media(within)
        selection = Selection([(version, records.get(version.pk)) for version in wanted], [])
        return selection.without(lambda v: self._obstacle(v, media[v.pk], v.pk in records))

    def _obstacle(
        self, version: ItemVersion, media: list[Media], calibrated: bool
    ) -> Obstacle | None:
        if version.status == Status.RETIRED:
            return "retired", _("It is retired.")
        if version.status != Status.APPROVED and not self.drafts:
            return "unapproved", _("It is not approved.")
        if obstacle := rights.obstacle(version.item, media, self.purpose, timezone.localdate()):
            return obstacle
        if self.adaptive and version.format == FormatName.ESSAY:
            return "not_machine_scorable", _("It is an essay, which is not machine-scorable.")
        if not calibrated and not self.pilot:
            return "uncalibrated", _("It is not calibrated: it has no adopted parameters.")
        return None


def left_out_entry(id: str, source_id: str, code: str, reason: str) -> dict[str, Any]:
    return {"id": id, "source_id": source_id or None, "code": code, "reason": reason}


def select_items(domain: Domain, kind: str = Kind.POOL, purpose: str = "") -> Selection:
    return Recipe(domain, kind, purpose).select()


def create_release(
    actor: Actor, domain: Domain, name: str, *, kind: str = Kind.POOL, purpose: str = ""
) -> Release:
    """Of a whole domain, with the standard CAT."""
    return freeze_release(actor, Recipe(domain, kind, purpose), name)


@transaction.atomic
def freeze_release(
    actor: Actor, recipe: Recipe, name: str, selection: Selection | None = None
) -> Release:
    """Whoever brings the `selection` has made it under the bank's lock."""
    bank = recipe.domain.bank
    require(actor, bank, Can.MAINTAIN)
    bank.lock()
    check_name(name, recipe.purpose)
    if bank.releases.filter(name=name).exists():
        raise Conflict(
            _("There is a release named “{name}” already, and it cannot change.").format(name=name)
        )
    selection = selection or recipe.select()
    recipe.check(selection)
    release = Release(
        bank=bank,
        domain=recipe.domain,
        name=name,
        kind=recipe.kind,
        purpose=recipe.purpose.strip(),
        pool=recipe.pool,
        scale=recipe.scale,
        cat_settings=recipe.settings_for(selection).as_dict() if recipe.adaptive else {},
        left_out=selection.left_out,
        user=actor.user,
    )
    entries = _entries(release, selection)
    release.checksum = checksum_of(release, entries)
    release.save()
    ReleaseItem.objects.bulk_create(entries)
    audit.record(actor, bank, "released", release, checksum=release.checksum)
    return release


def find_release(bank: Bank, name: str) -> Release:
    missing = _("The bank has no release “{name}”. It has: {known}.")
    return find_named(bank.releases.all(), name, missing)


def entries_of(release: Release) -> QuerySet[ReleaseItem]:
    return release.items.select_related("version__item", "version__stimulus", "record")


def withdrawn(entries: QuerySet[ReleaseItem]) -> QuerySet[ReleaseItem]:
    """Those retired since, with `wrong_key` set where a key correction did that."""
    corrections = ItemVersion.objects.filter(
        item=OuterRef("version__item"),
        edition=OuterRef("version__edition"),
        number__gt=OuterRef("version__number"),
    )
    return entries.filter(version__status=Status.RETIRED).annotate(wrong_key=Exists(corrections))


def releases_holding(item: Item) -> list[str]:
    releases = Release.objects.filter(items__version__item=item)
    return list(releases.values_list("name", flat=True))


def checksum_of(release: Release, entries: list[ReleaseItem]) -> str:
    """Covers what a player would use. Pictures count through their names, which are hashes."""
    scale = release.scale
    return checksum(
        [
            [release.kind, release.cat_settings, scale and [scale.mean, scale.variance]],
            scale and [scale.position_effects, scale.reporting_mean, scale.reporting_sd],
            *(
                [
                    [e.version.structured_id, e.version.title, e.version.data],
                    e.version.stimulus.pages if e.version.stimulus else None,
                    e.parameters,
                    [e.source_id, e.subdomain, e.demand, e.enemies],
                ]
                for e in entries
            ),
        ]
    )


def _entries(release: Release, selection: Selection) -> list[ReleaseItem]:
    versions = {version.item_id: version for version, _record in selection.taken}
    enemies = enemies_among(selection.versions, sharing_stimulus=release.kind == Kind.POOL)
    media = rights.restricted_media(versions.values())
    return [
        ReleaseItem(
            release=release,
            place=place,
            version=version,
            record=record,
            source_id=version.item.source_id,
            subdomain=version.subdomain.name,
            demand=version.demand.name,
            rights=rights.credit(version.item, media[version.pk]),
            enemies=sorted(
                str(versions[pk]) for pk in enemies.get(version.item_id, ()) if pk in versions
            ),
        )
        for place, (version, record) in enumerate(selection.taken, 1)
    ]
