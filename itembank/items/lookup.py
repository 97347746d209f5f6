"""Finding item versions by the names that people use."""

from django.utils.translation import gettext as _

from itembank.banks.models import Bank
from itembank.errors import NotFound
from itembank.items.models import ItemVersion, VersionQuerySet
from itembank.items.search import holding, words_in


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


def search(versions: VersionQuerySet, text: str) -> VersionQuerySet:
    return versions.filter(item__in=holding(words_in(text)).values("item"))
