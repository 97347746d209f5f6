"""Gathering the items that a request asks for, with their times."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl
from django.utils.translation import gettext as _

from itembank.banks.models import Bank, Domain
from itembank.drift.models import DriftStatus, Verdict
from itembank.errors import Refusal, some
from itembank.items.lookup import latest_versions, versions_of
from itembank.items.models import FormatName, ItemVersion, Status
from itembank.loop.pools import recipe_for
from itembank.parameters.curves import item_of
from itembank.parameters.history import current_records
from itembank.parameters.models import Adoption, ModelName
from itembank.pools import releases
from itembank.pools.adaptive import Design, Member, members_of
from itembank.responses.batches import read_batch
from itembank.responses.lookup import batches_in
from itembank.responses.models import BatchItem
from itembank.simulations.models import Source
from itembank.simulations.orders import Request
from itembank.simulations.provisional import planned_members, provisional_curves

TIMED_BATCHES = 12  # the newest, which is a year of monthly ones


def design_of(bank: Bank, request: Request, *, timed: bool = True) -> tuple[Design, list[str]]:
    """The test, and notes on what had to be assumed. Without `timed`, no batch is opened."""
    code = "" if request.pool else request.domain
    recipe = recipe_for(bank, code, request.pool, purpose=request.purpose)
    domain, scale = recipe.domain, recipe.scale
    notes: list[str] = []
    if request.release:
        release = releases.find_release(bank, request.release)
        members, scale = [Member.of_entry(e) for e in releases.entries_of(release)], release.scale
    elif request.source == Source.PLANNED:
        rasch = _is_rasch(domain, request)
        members = planned_members(domain, request.planned_items, request.planned_options, rasch)
    elif request.source == Source.PROVISIONAL:
        members = _provisional(domain, request, notes)
    else:
        members = _releasable(recipe)
    if request.settings.pretest_slots and request.source == Source.CALIBRATED:
        members += _pretest(recipe, members)
    if request.settings.rare_slots:
        unseen = Verdict.objects.filter(watch__domain=domain, status=DriftStatus.TOO_LITTLE_DATA)
        rare = set(unseen.values_list("version__structured_id", flat=True))
        members = [replace(member, rare=member.id in rare) for member in members]
    if timed:
        members = _with_times(domain, members, request.seconds, notes)
    return Design(members, request.settings, scale), notes


def _releasable(recipe: releases.Recipe) -> list[Member]:
    selection = recipe.select()
    if not selection.taken:
        message = _(
            "No item in {pool} could be released, so there is no test yet. You can simulate "
            "provisional parameters or a planned pool. {causes}"
        )
        pool = recipe.pool or recipe.domain
        raise Refusal(message.format(pool=pool, causes=selection.causes).strip())
    return members_of([(v, item_of(record)) for v, record in selection.taken if record])


def _pretest(recipe: releases.Recipe, members: Sequence[Member]) -> list[Member]:
    """The items that lack only their calibration, and are not in the test in another version."""
    present = {member.version.item_id: member.version for member in members if member.version}
    usable = replace(recipe, pilot=True).select().taken
    new = [version for version, record in usable if not record and version.item_id not in present]
    return members_of([(version, None) for version in (*new, *present.values())])[: len(new)]


def _provisional(domain: Domain, request: Request, notes: list[str]) -> list[Member]:
    approved = versions_of(domain.bank).filter(item__domain=domain).current()
    by_item = {v.item_id: v for v in latest_versions(domain.bank).filter(item__domain=domain)}
    by_item |= {version.item_id: version for version in approved}
    usable = [
        v for v in by_item.values() if v.status != Status.RETIRED and v.format != FormatName.ESSAY
    ]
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


def _with_times(
    domain: Domain, members: Sequence[Member], usual: float | None, notes: list[str]
) -> list[Member]:
    observed = _mean_seconds(domain) if any(member.version for member in members) else {}

    def seconds(version: ItemVersion | None) -> float | None:
        known = observed.get(version.item_id) or version.item.expected_seconds if version else None
        return known or usual

    timed = [replace(member, seconds=seconds(member.version)) for member in members]
    if 0 < (unknown := sum(not member.seconds for member in timed)) < len(timed):
        text = _("Items without a known time, which are given the others' mean: {count}.")
        notes.append(text.format(count=unknown))
    return timed


def _mean_seconds(domain: Domain) -> dict[int, float]:
    """By item, over its versions."""
    batches = list(batches_in(domain).order_by("-last_date", "-pk")[:TIMED_BATCHES])
    answered = BatchItem.objects.filter(batch__in=batches)
    items = dict(answered.values_list("version", "version__item"))
    frames = [
        read_batch(batch).select("version", "seconds").filter(pl.col("seconds") > 0)
        for batch in batches
    ]
    if not frames:
        return {}
    by_item = pl.concat(frames).group_by(pl.col("version").replace_strict(items))
    return dict(by_item.agg(pl.col("seconds").mean()).iter_rows())
