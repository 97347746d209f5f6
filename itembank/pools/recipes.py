"""Choosing the usable items of a domain or saved pool."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import msgspec
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from itembank.banks.models import Domain
from itembank.errors import Refusal, some
from itembank.items import rights
from itembank.items.models import FormatName, Item, ItemVersion, Status
from itembank.parameters.history import CALIBRATED, current_records
from itembank.parameters.models import ParameterRecord, ScaleState
from itembank.pools.blueprints import Blueprint, refuse_shortfalls
from itembank.pools.cat_settings import CatSettings
from itembank.pools.models import Kind

Obstacle = tuple[str, str]  # a code and a sentence


@dataclass(frozen=True)
class Selection:
    """Only a pilot, and an adaptive test with pretest slots, takes versions without a record."""

    taken: list[tuple[ItemVersion, ParameterRecord | None]]
    left_out: list[dict[str, Any]]

    @property
    def versions(self) -> list[ItemVersion]:
        return [version for version, _record in self.taken]

    @property
    def calibrated(self) -> list[ItemVersion]:
        return [version for version, record in self.taken if record]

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
    def needs_tuning(self) -> bool:
        return self.adaptive and self.cat_settings.needs_tuning

    @property
    def scale(self) -> ScaleState | None:
        return ScaleState.objects.filter(scale__domain=self.domain).order_by("pk").last()

    def select(self) -> Selection:
        """What it would take today. Every other item is named, with the reason."""
        versions = ItemVersion.objects.filter(item__domain=self.domain)
        if self.among is not None:
            versions = versions.filter(item__among=self.among)
        in_use = versions.filter(is_latest=True) | versions.current()
        by_item: dict[int, Any] = {}
        for row in _outlines(in_use.order_by("item__number", "item__position", "number")):
            if row.item not in by_item or (self.drafts and row.status != Status.RETIRED):
                by_item[row.item] = row
        selection = self._usable(by_item.values(), versions)
        if not (self.adaptive and self.blueprint):
            return selection
        sides, length = list(self.blueprint.sides(self.domain)), self.cat_settings.max_length
        unwanted = ("not_in_blueprint", _("The blueprint has no place for its class."))
        return selection.without(
            lambda v: None if all(side.has_room_for(v, length) for side in sides) else unwanted
        )

    def select_exactly(self, wanted: Sequence[ItemVersion]) -> Selection:
        versions = ItemVersion.objects.filter(pk__in=[version.pk for version in wanted])
        rows = {row.pk: row for row in _outlines(versions)}
        return self._usable([rows[version.pk] for version in wanted], versions)

    def scored(self, selection: Selection) -> list[ItemVersion]:
        """Those that count towards a test's length, which pretest items do not."""
        return selection.calibrated if self.adaptive else selection.versions

    def check(self, selection: Selection) -> None:
        """Refuses what cannot be released."""
        if self.pilot and self.adaptive:
            raise Refusal(
                _(
                    "Only a fixed form can be a pilot. For uncalibrated items in an adaptive test, "
                    "give a saved pool pretest slots."
                )
            )
        if not (versions := self.scored(selection)):
            message = _("No item in {domain} can be released. {causes}")
            causes = _("None is calibrated.") if selection.taken else selection.causes
            raise Refusal(
                message.format(domain=self.pool or self.domain, causes=causes).strip(),
                left_out=selection.left_out,
            )
        if self.blueprint:
            from itembank.pools.demands import check_together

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
        versions, length = self.scored(selection), self.cat_settings.max_length
        shares: dict[str, Any] = {
            f"{side.field}_shares": side.weights(versions, length)
            for side in self.blueprint.sides(self.domain)
        }
        if not shares:
            return self.cat_settings
        return msgspec.structs.replace(self.cat_settings, content_balance="blueprint", **shares)

    def _usable(self, rows: Iterable[Any], within: QuerySet[ItemVersion]) -> Selection:
        """Most of a large domain is left out, so only what is taken is loaded in full."""
        obstacle_to = self._judge(within)
        keys, left_out = [], []
        for row in rows:
            if obstacle := obstacle_to(row):
                left_out.append(left_out_entry(row.structured_id, row.item__source_id, *obstacle))
            else:
                keys.append(row.pk)
        taken = ItemVersion.objects.filter(pk__among=keys)
        records = current_records(taken)
        versions = {v.pk: v for v in taken.select_related("item__rights", "stimulus")}
        subdomains, demands = self.domain.subdomains.in_bulk(), self.domain.demands.in_bulk()
        for version in versions.values():
            version.item.domain = self.domain
            version.subdomain = subdomains[version.subdomain_id]
            version.demand = demands[version.demand_id]
        return Selection([(versions[pk], records.get(pk)) for pk in keys], left_out)

    def _judge(self, within: QuerySet[ItemVersion]) -> Callable[[Any], Obstacle | None]:
        media, terms = rights.restricted_media(within), self.domain.bank.rights.in_bulk()
        owner = cache(lambda source, key: Item(source=source, rights=terms.get(key)))
        today = timezone.localdate()
        takes_new = self.pilot or (self.adaptive and self.cat_settings.pretest_slots)
        retired = "retired", _("It is retired.")
        unapproved = "unapproved", _("It is not approved.")
        essay = "not_machine_scorable", _("It is an essay, which is not machine-scorable.")
        uncalibrated = "uncalibrated", _("It is not calibrated: it has no adopted parameters.")

        def obstacle_to(row: Any) -> Obstacle | None:
            if row.status == Status.RETIRED:
                return retired
            if row.status != Status.APPROVED and not self.drafts:
                return unapproved
            item = owner(row.item__source, row.item__rights)
            if obstacle := rights.obstacle(item, media.get(row.pk, ()), self.purpose, today):
                return obstacle
            if row.format == FormatName.ESSAY and self.adaptive:
                return essay
            return None if row.calibrated or takes_new else uncalibrated

        return obstacle_to


def left_out_entry(id: str, source_id: str, code: str, reason: str) -> dict[str, Any]:
    return {"id": id, "source_id": source_id or None, "code": code, "reason": reason}


def _outlines(versions: QuerySet[ItemVersion]) -> Iterable[Any]:
    return versions.annotate(calibrated=CALIBRATED).values_list(
        *("pk", "item", "structured_id", "status", "format", "calibrated"),
        *("item__source_id", "item__source", "item__rights"),
        named=True,
    )
