"""Finding item versions by the names that people use."""

from collections.abc import Collection

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from itembank.banks.models import Bank
from itembank.errors import NotFound
from itembank.items.models import Item, ItemVersion, VersionQuerySet


def versions_of(bank: Bank) -> VersionQuerySet:
    return ItemVersion.objects.filter(item__bank=bank).in_order()


def latest_versions(bank: Bank) -> VersionQuerySet:
    """One row for each item."""
    return versions_of(bank).filter(is_latest=True)


def find_version(bank: Bank, name: str) -> ItemVersion:
    """A structured ID names that version, and a source ID the item's latest."""
    by_id = versions_of(bank).filter(issued_ids__bank=bank, issued_ids__text=name.upper())
    by_source = latest_versions(bank).filter(item__source_id=name).exclude(item__source_id="")
    if version := by_id.first() or by_source.first():
        return version
    raise NotFound(_("The bank has no item “{name}”.").format(name=name))


def item_keys(bank: Bank, names: Collection[str]) -> dict[str, int]:
    """For each of the names that is an ID or a source ID, its item's key."""
    issued = bank.issued_ids.filter(text__in=[name.upper() for name in names])
    by_id = dict(issued.values_list("text", "version__item"))
    by_source = dict(
        _with_source_id(bank).filter(source_id__in=names).values_list("source_id", "pk")
    )
    found = {name: by_id.get(name.upper()) or by_source.get(name) for name in names}
    return {name: key for name, key in found.items() if key}


def _with_source_id(bank: Bank) -> QuerySet[Item]:
    return bank.items.exclude(source_id="")
