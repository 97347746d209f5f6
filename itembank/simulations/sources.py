"""Gathering the items that a request asks for."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec
from django.utils.translation import gettext as _

from calibration.cat import Tuning
from itembank.banks.models import Bank, Domain
from itembank.errors import Refusal, some
from itembank.items.models import FormatName, ItemVersion, Status
from itembank.loop.pools import recipe_for
from itembank.parameters.curves import item_of
from itembank.parameters.history import current_records
from itembank.parameters.models import Adoption, ModelName
from itembank.pools.adaptive import AdaptiveTest
from itembank.pools.cat_settings import CatSettings
from itembank.pools.members import Member, members_of, rarely_seen, selected_members, with_times
from itembank.pools.models import ReleaseItem
from itembank.pools.recipes import Recipe
from itembank.pools.releases import entries_of, find_release
from itembank.simulations.models import Source
from itembank.simulations.orders import Request
from itembank.simulations.provisional import planned_members, provisional_curves


def requested_test(
    bank: Bank, request: Request, *, timed: bool = True
) -> tuple[AdaptiveTest, list[str]]:
    """The test, and notes on what had to be assumed. Without `timed`, no batch is opened."""
    code, settings = "" if request.pool else request.domain, request.settings
    recipe = recipe_for(bank, code, request.pool, purpose=request.purpose)
    slots = msgspec.structs.replace(recipe.cat_settings, pretest_slots=settings.pretest_slots)
    recipe = replace(recipe, cat_settings=slots)
    domain, scale, frozen = recipe.domain, recipe.scale, None
    notes: list[str] = []
    if request.release:
        release = find_release(bank, request.release)
        entries, released = list(entries_of(release)), CatSettings.of(release.cat_settings)
        members, scale = list(map(Member.of_entry, entries)), release.scale
        if settings == released:
            frozen = _frozen_tuning(entries)
        elif settings.pretest_slots and not released.pretest_slots:
            members += _pretest(recipe, members)
    elif request.source == Source.PLANNED:
        rasch = _is_rasch(domain, request)
        members = planned_members(domain, request.planned_items, request.planned_options, rasch)
    elif request.source == Source.PROVISIONAL:
        members = _provisional(domain, request, notes)
    else:
        members = _releasable(recipe)
    if timed:
        members = with_times(domain, members, request.seconds)
    return AdaptiveTest(members, settings, scale, rarely_seen(domain), frozen), notes


def _frozen_tuning(entries: Sequence[ReleaseItem]) -> Tuning | None:
    scored = [entry for entry in entries if entry.record]
    admission = [entry.admission for entry in scored if entry.admission is not None]
    rare = [index for index, entry in enumerate(scored) if entry.rare]
    return Tuning(admission, rare) if admission or rare else None


def _releasable(recipe: Recipe) -> list[Member]:
    selection = recipe.select()
    if not selection.calibrated:
        message = _(
            "No item in {pool} could be released, so there is no test yet. You can simulate "
            "provisional parameters or a planned pool. {causes}"
        )
        pool = recipe.pool or recipe.domain
        raise Refusal(message.format(pool=pool, causes=selection.causes).strip())
    return selected_members(selection)


def _pretest(recipe: Recipe, members: Sequence[Member]) -> list[Member]:
    """The items that lack only their calibration, and are not in the test in another version."""
    present = {member.version.item_id: member.version for member in members if member.version}
    usable = recipe.select().taken
    new = [version for version, record in usable if not record and version.item_id not in present]
    return members_of([(version, None) for version in (*new, *present.values())])[: len(new)]


def _provisional(domain: Domain, request: Request, notes: list[str]) -> list[Member]:
    versions = ItemVersion.objects.filter(item__domain=domain)
    approved = versions.current()
    in_use = (versions.filter(is_latest=True) | approved).exclude(status=Status.RETIRED)
    by_item: dict[int, ItemVersion] = {}
    for version in in_use.in_order().select_related("stimulus"):
        by_item.setdefault(version.item_id, version)
    usable = [version for version in by_item.values() if version.format != FormatName.ESSAY]
    curves = {pk: item_of(record) for pk, record in current_records(approved).items()}
    uncalibrated = [version for version in usable if version.pk not in curves]
    assumed = provisional_curves(uncalibrated, _is_rasch(domain, request))
    curves |= assumed
    if not any(version.pk in curves for version in usable):
        message = _("No item in {domain} has parameters or an expected difficulty.")
        raise Refusal(message.format(domain=domain))
    if assumed:
        text = _("Items with provisional parameters, from their expected difficulty: {count}.")
        notes.append(text.format(count=len(assumed)))
    if unrated := [v.structured_id for v in usable if v.pk not in curves]:
        text = _("Left out, having neither parameters nor an expected difficulty: {ids}.")
        notes.append(text.format(ids=some(unrated)))
    return members_of([(version, curves[version.pk]) for version in usable if version.pk in curves])


def _is_rasch(domain: Domain, request: Request) -> bool:
    adopted = Adoption.objects.filter(is_current=True, version__item__domain=domain)
    models = {request.model} if request.model else adopted.values_list("record__model", flat=True)
    return set(models) == {ModelName.RASCH}
