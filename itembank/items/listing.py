"""Reading one page of a filtered list at a cost that does not grow with the bank.

There are two cheap ways. If a filter lets few items through, start from those and sort them. If
every filter lets many through, walk an index in the list's order and stop when the page is full.
No database can tell which applies from a query's text, so a bounded count asks each filter.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from django.db import connection
from django.db.models import Exists, F, OuterRef, QuerySet

from itembank.banks.models import Bank
from itembank.items.models import ItemVersion, VersionQuerySet

FEW = 2000
PAGE_SIZE = 50
LAST_PAGE = 10**6


@dataclass(frozen=True)
class Window:
    """A page of the list. Unless `is_exact`, the list has more than `count` items."""

    versions: list[ItemVersion]
    number: int
    count: int
    is_exact: bool

    @property
    def first(self) -> int:
        return (self.number - 1) * PAGE_SIZE + 1

    @property
    def last(self) -> int:
        return self.first + len(self.versions) - 1

    @property
    def has_next(self) -> bool:
        return self.last < self.count


class Listing:
    """Narrows the latest versions of one bank, and remembers which way is cheap."""

    def __init__(self, bank: Bank) -> None:
        self.bank = bank
        self.is_short = self.tests_rows = False

    def among(
        self,
        versions: VersionQuerySet,
        rows: QuerySet[Any],
        link: str = "item",
        to: str = "item",
        candidates: QuerySet[Any] | None = None,
    ) -> VersionQuerySet:
        """Those whose field `to` is the `link` of one of the rows.

        `candidates` stand in for rows that are slow to find: when few, they are just those.
        """
        source = (rows if candidates is None else candidates).order_by()
        found = list(source.values_list(link, flat=True)[: FEW + 1])
        if len(found) > FEW:
            self.tests_rows = True
            return versions.filter(Exists(rows.filter(**{link: OuterRef(to)})))
        return self.only(versions, found, to)

    def only(
        self, versions: VersionQuerySet, keys: Iterable[int], to: str = "item"
    ) -> VersionQuerySet:
        """Those whose field `to` is one of the keys, which the list then starts from."""
        self.is_short = True
        return versions.filter(**{f"{to}__among": keys})

    def in_bank(self, versions: VersionQuerySet) -> VersionQuerySet:
        """The last step."""
        if not self.is_short or connection.vendor != "sqlite":
            return versions.filter(bank=self.bank)
        # SQLite has no statistics. As a sum the column matches no index, so it starts from the few.
        return versions.alias(bank_key=F("bank_id") + 0).filter(bank_key=self.bank.pk)

    def window(self, number: int, read: Callable[[int, int], tuple[list[int], int]]) -> Window:
        """`read(needed, limit)` gives at least the keys needed, in order, and a bounded count."""
        number = min(max(number, 1), LAST_PAGE)
        ahead = 2 * PAGE_SIZE if self.tests_rows and not self.is_short else FEW
        bound = (number - 1) * PAGE_SIZE + ahead
        keys, found = read(number * PAGE_SIZE, bound + 1)
        number = min(number, max(found - 1, 0) // PAGE_SIZE + 1)
        shown = keys[(number - 1) * PAGE_SIZE : number * PAGE_SIZE]
        rows = ItemVersion.objects.select_related("item", "subdomain", "demand").defer("data")
        by_key = rows.prefetch_related("item__tags").in_bulk(shown)
        page = [by_key[key] for key in shown]
        return Window(page, number, min(found, bound), found <= bound)
