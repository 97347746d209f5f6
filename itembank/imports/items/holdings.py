"""What the bank holds of the items that an import names, loaded in a few queries."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet

from itembank.banks.models import Bank
from itembank.imports.facts import Parameters
from itembank.imports.models import Fingerprint
from itembank.items.models import DraftSave, Item, ItemVersion
from itembank.parameters.models import ParameterRecord

BATCH = 10_000  # of items that one operation is given


@dataclass
class Holding:
    """One item of the bank, with its versions by primary key, oldest first."""

    item: Item
    versions: dict[int, ItemVersion] = field(default_factory=dict)
    forms: dict[str, tuple[int, int]] = field(default_factory=dict)  # digest: version, revision
    details: set[str] = field(default_factory=set)
    records: list[tuple[int, Parameters]] = field(default_factory=list)
    was_imported: bool = False
    was_edited: bool = False  # its last save was made by hand

    @property
    def latest(self) -> ItemVersion:
        return next(version for version in self.versions.values() if version.is_latest)


class Holdings:
    """The look-ups give item keys for the names and digests asked for. `load` fetches items."""

    def __init__(self, bank: Bank, names: Collection[str], digests: Iterable[str]) -> None:
        self._bank = bank
        ids = {name.upper() for name in names}
        numbers = {parts.number for parts in map(bank.ids.parse, ids) if parts}
        numbered = Item.objects.filter(domain__bank=bank, number__among=numbers)
        self.by_number: dict[tuple[str, int, int], int] = {
            row[1:]: row[0]
            for row in numbered.values_list("pk", "domain__code", "number", "position")
        }
        sourced = bank.items.exclude(source_id="").filter(source_id__among=names)
        self.by_source_id: dict[str, int] = dict(sourced.values_list("source_id", "pk"))
        issued = bank.issued_ids.filter(text__among=ids)
        self.by_id: dict[str, tuple[int, int]] = {
            row[0]: row[1:] for row in issued.values_list("text", "version__item", "version")
        }
        # With the bank in the query, SQLite would start from all of its items.
        forms = Fingerprint.objects.filter(digest__among=digests).order_by("pk")
        self.by_digest: dict[str, int] = {
            digest: item
            for digest, item, key in forms.values_list("digest", "version__item", "version__bank")
            if key == bank.pk
        }
        self.loaded: dict[int, Holding] = {}

    def load(self, keys: Iterable[int]) -> None:
        wanted = sorted(set(keys))
        for item in Item.objects.filter(pk__among=wanted).prefetch_related("domain", "rights"):
            item.bank = self._bank
            self.loaded[item.pk] = Holding(item)
        versions = ItemVersion.objects.filter(item__among=wanted).order_by("number")
        for version in versions.prefetch_related("subdomain", "demand", "stimulus"):
            holding = self.loaded[version.item_id]
            version.item = holding.item
            holding.versions[version.pk] = version
        self._load_history(wanted)

    def _load_history(self, keys: Sequence[int]) -> None:
        def rows(query: QuerySet[Any], *names: str) -> Iterator[tuple[Holding, list[Any]]]:
            found = query.filter(version__item__among=keys).order_by("pk")
            for item, *values in found.values_list("version__item", *names):
                yield self.loaded[item], values

        for holding, (digest, version, revision, details) in rows(
            Fingerprint.objects.all(), "digest", "version", "revision", "details"
        ):
            holding.forms[digest] = version, revision
            holding.details.update(details)
        for holding, (imported,) in rows(DraftSave.objects.all(), "imported"):
            holding.was_imported |= imported
            holding.was_edited = not imported
        for holding, (version, *values) in rows(
            ParameterRecord.objects.filter(adoptions__isnull=False),
            "version",
            *Parameters.__struct_fields__,
        ):
            holding.records.append((version, Parameters(*values)))
