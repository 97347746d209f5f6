"""Finding item versions by the names that people use."""

from collections.abc import Collection

from django.utils.translation import gettext as _

from itembank.banks.models import Bank
from itembank.errors import NotFound, some
from itembank.items.models import ItemVersion, VersionQuerySet


def versions_of(bank: Bank) -> VersionQuerySet:
    return ItemVersion.objects.filter(item__bank=bank).in_order()


def latest_versions(bank: Bank) -> VersionQuerySet:
    """One row for each item, from an index that has them in this order."""
    latest = ItemVersion.objects.filter(bank=bank, is_latest=True)
    return latest.in_order().order_by("place", "item_id")


def find_version(bank: Bank, name: str) -> ItemVersion:
    """A structured ID names that version, and a source ID the item's latest."""
    return find_versions(bank, [name])[0]


def find_versions(bank: Bank, names: Collection[str]) -> list[ItemVersion]:
    """In the order of the names, and each once."""
    return loaded(version_keys(bank, names))


def version_keys(bank: Bank, names: Collection[str]) -> list[int]:
    keys = keys_by_name(bank, names)
    if unknown := [name for name in names if name not in keys]:
        raise NotFound(_("The bank has no item “{name}”.").format(name=some(unknown)))
    return list(dict.fromkeys(keys[name] for name in names))


def keys_by_name(bank: Bank, names: Collection[str]) -> dict[str, int]:
    """Of the versions, for the names that the bank knows."""
    issued = bank.issued_ids.filter(text__among=[name.upper() for name in names])
    by_id = dict(issued.values_list("text", "version"))
    keys = {name: by_id[name.upper()] for name in names if name.upper() in by_id}
    if rest := [name for name in names if name not in keys]:
        items = bank.items.exclude(source_id="").filter(source_id__among=rest)
        keys.update(items.filter(versions__is_latest=True).values_list("source_id", "versions"))
    return keys


def loaded(keys: Collection[int]) -> list[ItemVersion]:
    """For a page of a list, which is cheaper to sort and to skip through as keys alone."""
    found = {v.pk: v for v in ItemVersion.objects.filter(pk__among=keys).in_order()}
    return [found[key] for key in keys]
