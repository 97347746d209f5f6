"""Freezing the usable items of a domain as a release."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.models import Bank, Domain
from itembank.banks.permissions import Can, require
from itembank.checksums import checksum
from itembank.errors import Conflict, NotFound, Refusal, some
from itembank.items import rights
from itembank.items.lookup import versions_of
from itembank.items.models import FormatName, Item, ItemVersion, Media, Status
from itembank.parameters.history import current_records
from itembank.parameters.models import ParameterRecord
from itembank.pools.cat_settings import CatSettings
from itembank.pools.models import Kind, Release, ReleaseItem


@dataclass(frozen=True)
class Selection:
    taken: list[tuple[ItemVersion, ParameterRecord]]
    left_out: list[dict[str, Any]]


def left_out_entry(id: str, source_id: str, code: str, reason: str) -> dict[str, Any]:
    return {"id": id, "source_id": source_id or None, "code": code, "reason": reason}


def select_items(domain: Domain, kind: str = Kind.POOL, purpose: str = "") -> Selection:
    """What a release would take today. Every other item of the domain is named, with the reason."""
    versions = versions_of(domain.bank).filter(item__domain=domain)
    by_item = {version.item_id: version for version in versions.filter(is_latest=True)}
    by_item |= {version.item_id: version for version in versions.current()}
    records = current_records(versions.current())
    media = rights.restricted_media(versions.current())
    selection = Selection([], [])
    for version in by_item.values():
        if obstacle := _obstacle(version, media[version.pk], version.pk in records, kind, purpose):
            entry = left_out_entry(version.structured_id, version.item.source_id, *obstacle)
            selection.left_out.append(entry)
        else:
            selection.taken.append((version, records[version.pk]))
    return selection


@transaction.atomic
def create_release(
    actor: Actor, domain: Domain, name: str, *, kind: str = Kind.POOL, purpose: str = ""
) -> Release:
    bank = domain.bank
    require(actor, bank, Can.MAINTAIN)
    bank.lock()
    if not re.fullmatch(r"\w([-\w .]{0,98}\w)?", name):
        raise Refusal(_("Name the release with up to 100 letters, digits, spaces, . - and _."))
    if len(purpose) > 100:
        raise Refusal(_("A purpose can have 100 characters at most."))
    if bank.releases.filter(name=name).exists():
        raise Conflict(
            _("There is a release named “{name}” already, and it cannot change.").format(name=name)
        )
    selection = select_items(domain, kind, purpose)
    if not selection.taken:
        causes = [f"{entry['id']}: {entry['reason']}" for entry in selection.left_out]
        raise Refusal(
            _("No item in {domain} can be released. {causes}").format(
                domain=domain, causes=some(causes, 3)
            ),
            left_out=selection.left_out,
        )
    release = Release(
        bank=bank,
        domain=domain,
        name=name,
        kind=kind,
        purpose=purpose.strip(),
        scale=domain.scale.state,
        cat_settings=CatSettings().as_dict() if kind == Kind.POOL else {},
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
    if release := bank.releases.filter(name=name).first():
        return release
    raise NotFound(
        _("The bank has no release “{name}”. It has: {known}.").format(
            name=name, known=some(list(bank.releases.values_list("name", flat=True))) or "–"
        )
    )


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
            [release.kind, release.cat_settings, scale.mean, scale.variance],
            [scale.position_effects, scale.reporting_mean, scale.reporting_sd],
            *(
                [
                    [e.version.structured_id, e.version.title, e.version.data],
                    e.version.stimulus.pages if e.version.stimulus else None,
                    [e.record.model, e.record.a, e.record.b, e.record.c, e.record.steps],
                    [e.source_id, e.subdomain, e.demand, e.enemies],
                ]
                for e in entries
            ),
        ]
    )


def _obstacle(
    version: ItemVersion, media: list[Media], calibrated: bool, kind: str, purpose: str
) -> tuple[str, str] | None:
    if version.status == Status.RETIRED:
        return "retired", _("It is retired.")
    if version.status != Status.APPROVED:
        return "unapproved", _("It is not approved.")
    if obstacle := rights.obstacle(version.item, media, purpose, timezone.localdate()):
        return obstacle
    if kind == Kind.POOL and version.format == FormatName.ESSAY:
        return "not_machine_scorable", _("It is an essay, which is not machine-scorable.")
    if not calibrated:
        return "uncalibrated", _("It is not calibrated: it has no adopted parameters.")
    return None


def _entries(release: Release, selection: Selection) -> list[ReleaseItem]:
    versions = {version.item_id: version for version, _record in selection.taken}
    enemies: dict[int, set[int]] = defaultdict(set)
    pairs = Item.objects.filter(domain=release.domain, enemies__isnull=False)
    for item, enemy in pairs.values_list("pk", "enemies"):
        enemies[item].add(enemy)
    if release.kind == Kind.POOL:
        sharing: dict[int, set[int]] = defaultdict(set)
        for item, version in versions.items():
            if version.stimulus:
                sharing[version.stimulus.stimulus_id].add(item)
        for group in sharing.values():
            for item in group:
                enemies[item] |= group - {item}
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
            enemies=sorted(str(versions[pk]) for pk in enemies[version.item_id] if pk in versions),
        )
        for place, (version, record) in enumerate(selection.taken, 1)
    ]
