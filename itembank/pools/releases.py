"""Freezing what a recipe takes as a release."""

from collections.abc import Callable
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.utils.translation import gettext as _

from itembank import rows
from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.models import Bank, Domain
from itembank.banks.permissions import Can, require
from itembank.checksums import checksum
from itembank.errors import Conflict
from itembank.items import rights
from itembank.items.models import Item, ItemVersion, Status
from itembank.pools.enemies import enemies_among
from itembank.pools.models import Kind, Release, ReleaseItem
from itembank.pools.names import check_name, find_named
from itembank.pools.recipes import Recipe, Selection

Tuned = dict[int, dict[str, Any]]  # by parameter record: the `admission` and `rare` of its item


def create_release(
    actor: Actor, domain: Domain, name: str, *, kind: str = Kind.POOL, purpose: str = ""
) -> Release:
    """Of a whole domain, with the standard CAT."""
    return freeze_release(actor, Recipe(domain, kind, purpose), name)


def freeze_release(
    actor: Actor,
    recipe: Recipe,
    name: str,
    selection: Selection | None = None,
    tuned: Tuned | None = None,
) -> Release:
    """Whoever brings the `selection` has made it under the bank's lock."""
    bank = recipe.domain.bank
    require(actor, bank, Can.MAINTAIN)
    check_new_name(recipe, name)
    if tuned is None:
        tuned = tune_items(recipe)  # it simulates for seconds, so not under the lock
    with transaction.atomic():
        bank.lock()
        check_new_name(recipe, name)
        selection = selection or recipe.select()
        recipe.check(selection)
        if tuned and tuned.keys() != {record.pk for _version, record in selection.taken if record}:
            raise Conflict(_("The items changed while the test was being tuned. Release it again."))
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
        entries = _entries(release, selection, tuned)
        release.checksum = checksum_of(release, entries)
        release.save()
        for entry in entries:
            entry.release = release
        rows.create(entries)
        audit.record(actor, bank, "released", release, checksum=release.checksum)
    return release


def check_new_name(recipe: Recipe, name: str) -> None:
    check_name(name, recipe.purpose)
    if recipe.domain.bank.releases.filter(name=name).exists():
        message = _("There is a release named “{name}” already, and it cannot change.")
        raise Conflict(message.format(name=name))


def find_release(bank: Bank, name: str) -> Release:
    missing = _("The bank has no release “{name}”. It has: {known}.")
    return find_named(bank.releases.all(), name, missing)


def entries_of(release: Release) -> QuerySet[ReleaseItem]:
    return release.items.select_related("version__item", "version__stimulus", "record")


def listed_releases(releases: QuerySet[Release]) -> QuerySet[Release]:
    """Newest first, with their `size`. What a release of a large domain leaves out is megabytes."""
    sizes = ReleaseItem.objects.filter(release=OuterRef("pk")).order_by("-place").values("place")
    return releases.select_related("domain").defer("left_out").annotate(size=Subquery(sizes[:1]))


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
                    *([e.admission, e.rare] if e.is_tuned else ()),
                ]
                for e in entries
            ),
        ]
    )


def tune_items(recipe: Recipe, progress: Callable[[float], None] | None = None) -> Tuned:
    if not recipe.needs_tuning:
        return {}
    from itembank.pools.adaptive import AdaptiveTest

    selection = recipe.select()
    recipe.check(selection)
    tuning = AdaptiveTest.of(recipe, selection).tune(progress)
    admission, rare = dict(enumerate(tuning.admission)), set(tuning.rare)
    records = [record for _version, record in selection.taken if record]
    return {r.pk: {"admission": admission.get(n), "rare": n in rare} for n, r in enumerate(records)}


def _entries(release: Release, selection: Selection, tuned: Tuned) -> list[ReleaseItem]:
    versions = {version.item_id: version for version, _record in selection.taken}
    enemies = enemies_among(selection.versions, sharing_stimulus=release.kind == Kind.POOL)
    media = rights.restricted_media(
        ItemVersion.objects.filter(pk__among=[version.pk for version in selection.versions])
    )
    return [
        ReleaseItem(
            place=place,
            version=version,
            record=record,
            source_id=version.item.source_id,
            subdomain=version.subdomain.name,
            demand=version.demand.name,
            rights=rights.credit(version.item, media[version.pk]),
            enemies=sorted(str(versions[pk]) for pk in enemies[version.item_id]),
            **tuned.get(record.pk if record else 0, {}),
        )
        for place, (version, record) in enumerate(selection.taken, 1)
    ]
