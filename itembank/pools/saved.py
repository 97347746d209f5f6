"""Saved pools: which items a release takes, and for what test."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.models import Bank, Domain
from itembank.banks.permissions import Can, require
from itembank.errors import Conflict, Refusal, some
from itembank.items.lookup import find_versions
from itembank.pools.blueprints import Blueprint
from itembank.pools.cat_settings import CatSettings
from itembank.pools.models import Pool
from itembank.pools.names import check_name, find_named

MAX_PICKED = 5000


@dataclass(frozen=True)
class Definition:
    """With neither a `query` of the item list nor `items` picked by ID, it is the whole domain."""

    domain: Domain
    purpose: str = ""
    query: str = ""
    items: Sequence[str] = ()
    blueprint: Mapping[str, Any] = field(default_factory=dict)
    cat_settings: Mapping[str, Any] = field(default_factory=dict)


def find_pool(bank: Bank, name: str) -> Pool:
    return find_named(bank.pools.all(), name, _("The bank has no pool “{name}”. It has: {known}."))


def definition_of(pool: Pool) -> Definition:
    picked = pool.picked.filter(versions__is_latest=True).order_by("number", "position")
    ids = list(picked.values_list("versions__structured_id", flat=True))
    return Definition(pool.domain, pool.purpose, pool.query, ids, pool.blueprint, pool.cat_settings)


@transaction.atomic
def store_pool(actor: Actor, name: str, wanted: Definition, revision: int | None) -> Pool:
    """`revision` is the one that was edited, or None for a new pool. The query is not checked."""
    domain, bank = wanted.domain, wanted.domain.bank
    require(actor, bank, Can.MAINTAIN)
    bank.lock()
    check_name(name, wanted.purpose)
    pool = bank.pools.filter(name=name).first() or Pool(bank=bank, name=name)
    if pool.revision != (revision or 0):
        taken = _("There is a pool named “{name}” already.")
        changed = _("The pool “{name}” was changed in the meantime. Open it again.")
        raise Conflict((changed if revision else taken).format(name=name))
    if wanted.query and wanted.items:
        raise Refusal(_("A pool has a filter or a list of items, not both."))
    blueprint, settings = (
        Blueprint.of(domain, wanted.blueprint),
        CatSettings.of(wanted.cat_settings),
    )
    blueprint.check_sums(domain, settings.max_length)
    if settings.subdomain_shares or settings.demand_shares:
        raise Refusal(_("A pool's shares come from its blueprint, not from its CAT settings."))
    pool.domain, pool.purpose, pool.query = domain, wanted.purpose.strip(), wanted.query
    pool.blueprint, pool.cat_settings = blueprint.as_dict(), settings.as_dict()
    pool.revision += 1
    pool.save()
    pool.picked.set(_picked(domain, wanted.items))
    audit.record(actor, bank, "changed" if revision else "created", pool)
    return pool


@transaction.atomic
def delete_pool(actor: Actor, pool: Pool) -> None:
    """Its releases and designs stay as they are."""
    require(actor, pool.bank, Can.MAINTAIN)
    audit.record(actor, pool.bank, "deleted", pool)
    pool.delete()


def _picked(domain: Domain, ids: Sequence[str]) -> list[int]:
    if len(ids) > MAX_PICKED:
        raise Refusal(_("Pick up to {limit} items, or use a filter.").format(limit=MAX_PICKED))
    versions = find_versions(domain.bank, ids)
    if strangers := [str(v) for v in versions if v.item.domain_id != domain.pk]:
        message = _("These items are not in {domain}: {ids}.")
        raise Refusal(message.format(domain=domain, ids=some(strangers)))
    return [version.item_id for version in versions]
